package game

import (
	"github.com/molt/molt/ecs"
	"github.com/molt/molt/samples/internal/play"
)

// newPure makes the hawk an entity too. Hunting and surveying share no data, so they may run at once.
func newPure(count int) play.Form {
	w := ecs.NewWorld()
	w.Spawn(Hawk{})
	return play.Pure(w, play.Populate[Hawk](w, count, play.Bird), play.Steer("hunt", (*Hawk).hunt), surveyAir(), flyBirds())
}

// surveyAir goes in spawn order, since a sum of floats depends on its order.
func surveyAir() ecs.System {
	return ecs.NewSystem("surveyAir", func(s *ecs.Setup) func() {
		birds, air := ecs.NewQuery1[play.Body](s, ecs.Reads[play.Body]()), ecs.Resource[Air](s)
		return func() {
			*air = Air{}
			for _, b := range birds.InOrder() {
				air.add(*b)
			}
		}
	})
}

func flyBirds() ecs.System {
	return ecs.NewSystem("flyBirds", func(s *ecs.Setup) func() {
		birds, theAir, theHawk := ecs.NewQuery(s, ecs.Writes[play.Body]()), ecs.ReadResource[Air](s), play.Only[Hawk](s)
		move := func(chunk ecs.Chunk, _ *ecs.Commands) {
			air, hawk, bodies := theAir(), theHawk(), ecs.Write[play.Body](chunk)
			for i := range bodies {
				bodies[i] = fly(bodies[i], &air, hawk)
			}
		}
		return func() { birds.Parallel(move) }
	})
}
