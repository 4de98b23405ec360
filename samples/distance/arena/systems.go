package arena

import (
	"math"

	"github.com/molt/molt/convert"
	"github.com/molt/molt/ecs"
	"github.com/molt/molt/ecs/transform"
)

// Range is how far an entity is from its target.
type Range struct {
	Target   ecs.Entity
	Distance float64
}

// Blast is the event that despawns the enemies in a circle.
type Blast struct {
	Centre transform.Position
	Radius float64
}

func bounce(v transform.Velocity, p transform.Position) transform.Velocity {
	return transform.Velocity{X: inward(v.X, p.X, Width), Y: inward(v.Y, p.Y, Height)}
}

func inward(velocity, position, limit float64) float64 {
	if position < 0 && velocity < 0 || position > limit && velocity > 0 {
		return -velocity
	}
	return velocity
}

func distance(a, b transform.Position) float64 { return math.Hypot(a.X-b.X, a.Y-b.Y) }

func measure(s *ecs.Setup) func() {
	enemies := ecs.NewQuery2[Range, transform.Position](s, ecs.Reads[transform.Position]())
	positions := ecs.LookupOf[transform.Position](s)
	return func() {
		for r, p := range enemies.All() {
			if positions.Has(r.Target) {
				r.Distance = distance(*p, positions.Get(r.Target))
			}
		}
	}
}

func blast(s *ecs.Setup) func() {
	blasts := ecs.ReaderOf[Blast](s)
	tagged := ecs.NewQuery1[convert.Tag](s, ecs.Reads[convert.Tag]())
	positions := ecs.LookupOf[transform.Position](s)
	return func() {
		for b := range blasts.Read() {
			for e, tag := range tagged.All() {
				if *tag == "enemy" && distance(positions.Get(e), b.Centre) < b.Radius {
					s.Commands().Despawn(e)
				}
			}
		}
	}
}
