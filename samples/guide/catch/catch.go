// Package catch finds the stars in the basket, and tells of them by events.
package catch

import (
	"github.com/molt/molt/ecs"
	"github.com/molt/molt/samples/guide/parts"
	"github.com/molt/molt/samples/guide/sky"
)

// Caught is the event of a star that has landed in the basket.
type Caught struct{ Worth int }

// Stars sets up the system that despawns the stars in the basket, a resource.
func Stars(s *ecs.Setup) func() {
	stars := ecs.NewQuery(s, ecs.Reads[parts.Motion](), ecs.Reads[parts.Prize]())
	basket := ecs.ReadResource[sky.Basket](s)
	caught, commands := ecs.EventsOf[Caught](s), s.Commands()
	return func() {
		for chunk := range stars.Chunks() {
			for i, m := range ecs.Read[parts.Motion](chunk) {
				if basket().Holds(m.X, m.Y) {
					caught.Send(Caught{ecs.Read[parts.Prize](chunk)[i].Worth})
					commands.Despawn(chunk.Entities()[i])
				}
			}
		}
	}
}
