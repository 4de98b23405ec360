//go:build !purego

package cpu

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

func cpuid(leaf uint32) (eax, ebx, ecx uint32)

func savedState() uint32
