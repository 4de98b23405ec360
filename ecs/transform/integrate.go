package transform

import "github.com/molt/molt/ecs"

// Integrate returns the system "transform.Integrate", which adds each entity's
// [Velocity] times the frame's [ecs.Time] to its [Position]. It uses AVX2 where
// there is some, and gives the same bits where there is none.
func Integrate() ecs.System {
	return ecs.NewSystem("transform.Integrate", func(s *ecs.Setup) func() {
		moving := ecs.NewQuery(s, ecs.Writes[Position](), ecs.Reads[Velocity]())
		now := ecs.ReadResource[ecs.Time](s)
		move := func(c ecs.Chunk, _ *ecs.Commands) {
			integrate(ecs.Write[Position](c), ecs.Read[Velocity](c), now().Delta)
		}
		return func() { moving.Parallel(move) }
	})
}

func integrateScalar(positions []Position, velocities []Velocity, dt float64) {
	velocities = velocities[:len(positions)]
	for i := range positions {
		positions[i].X += float64(velocities[i].X * dt)
		positions[i].Y += float64(velocities[i].Y * dt)
	}
}
