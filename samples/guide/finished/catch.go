package main

import "github.com/molt/molt/ecs"

// Caught is the event of a star that has landed in the basket.
type Caught struct {
	Position
	Worth
}

var catchSystem = ecs.NewSystem("catch", func(s *ecs.Setup) func() {
	stars := ecs.NewQuery(s, ecs.With[Worth]())
	positions, worths := ecs.LookupOf[Position](s), ecs.LookupOf[Worth](s)
	frame, caught, commands := ecs.ReadResource[Frame](s), ecs.EventsOf[Caught](s), s.Commands()
	return func() {
		for e := range stars.EntitiesInOrder() {
			if p := positions.Get(e); frame().Basket.Holds(p.x, p.y) {
				caught.Send(Caught{p, worths.Get(e)})
				commands.Despawn(e)
			}
		}
	}
})
