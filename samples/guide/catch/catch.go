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
	stars, prizes := ecs.NewQuery1[parts.Motion](s, ecs.Reads[parts.Motion]()), ecs.LookupOf[parts.Prize](s)
	basket := ecs.ReadResource[sky.Basket](s)
	caught, commands := ecs.EventsOf[Caught](s), s.Commands()
	return func() {
		for e, m := range stars.All() {
			if basket().Holds(m.X, m.Y) {
				caught.Send(Caught{prizes.Get(e).Worth})
				commands.Despawn(e)
			}
		}
	}
}
