//go:build !purego

package transform

import "github.com/molt/molt/ecs/internal/cpu"

// kernelRows is how many rows the kernel handles in each turn of its loop.
const kernelRows = 8

func integrate(positions []Position, velocities []Velocity, dt float64) {
	velocities = velocities[:len(positions)]
	done := 0
	if cpu.AVX2 && len(positions) >= kernelRows {
		done = len(positions) - len(positions)%kernelRows
		integrateAVX2(&positions[0], &velocities[0], done, dt)
	}
	integrateScalar(positions[done:], velocities[done:], dt)
}

//go:noescape
func integrateAVX2(positions *Position, velocities *Velocity, rows int, dt float64)
