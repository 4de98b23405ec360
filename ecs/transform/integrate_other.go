//go:build !amd64 || purego

package transform

func integrate(positions []Position, velocities []Velocity, dt float64) {
	integrateScalar(positions, velocities, dt)
}
