package game

import (
	"github.com/molt/molt/ecs"
	"github.com/molt/molt/samples/internal/play"
)

// newPure makes the lure an entity too.
func newPure(count int) play.Form {
	w := ecs.NewWorld()
	w.Spawn(firstLure)
	return play.Pure(w, play.Populate[Lure](w, count, play.Mote), play.Steer("follow", (*Lure).follow), circleMotes())
}

func circleMotes() ecs.System {
	return ecs.NewSystem("circleMotes", func(s *ecs.Setup) func() {
		motes, theLure := ecs.NewQuery(s, ecs.Writes[play.Body]()), play.Only[Lure](s)
		move := func(chunk ecs.Chunk, _ *ecs.Commands) {
			lure, bodies := theLure(), ecs.Write[play.Body](chunk)
			for i := range bodies {
				bodies[i] = circle(bodies[i], lure)
			}
		}
		return func() { motes.Parallel(move) }
	})
}
