package game

import (
	"github.com/molt/molt/ecs"
	"github.com/molt/molt/samples/internal/play"
)

// newPure has no objects: the lure is a resource.
func newPure(count int) play.Form {
	w := ecs.NewWorld()
	lure := ecs.Resource[Lure](w)
	*lure = firstLure
	return play.NewPure(w, play.Populate(w, count, play.Mote, lure.show), play.Steer("follow", (*Lure).follow), ecs.Update2(circleMote))
}

func circleMote(m play.Body, lure ecs.Res[Lure]) play.Body { return circle(m, lure.Value) }
