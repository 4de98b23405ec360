//go:build !purego

package transform

var useAVX2 = hasAVX2()

// kernelRows is how many rows the kernel handles in each turn of its loop.
const kernelRows = 8

func integrate(positions []Position, velocities []Velocity, dt float64) {
	velocities = velocities[:len(positions)]
	done := 0
	if useAVX2 && len(positions) >= kernelRows {
		done = len(positions) - len(positions)%kernelRows
		integrateAVX2(&positions[0], &velocities[0], done, dt)
	}
	integrateScalar(positions[done:], velocities[done:], dt)
}

func hasAVX2() bool {
	const (
		osSavesState = 1 << 27 // leaf 1, ECX
		avx          = 1 << 28 // leaf 1, ECX
		avx2         = 1 << 5  // leaf 7, EBX
		vectorState  = 0b110   // XCR0: the XMM and YMM registers
	)
	if lastLeaf, _, _ := cpuid(0); lastLeaf < 7 {
		return false
	}
	_, _, features := cpuid(1)
	_, extended, _ := cpuid(7)
	return features&osSavesState != 0 && features&avx != 0 && extended&avx2 != 0 && savedState()&vectorState == vectorState
}

//go:noescape
func integrateAVX2(positions *Position, velocities *Velocity, rows int, dt float64)

func cpuid(leaf uint32) (eax, ebx, ecx uint32)

func savedState() uint32
