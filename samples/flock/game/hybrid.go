package game

import (
	"github.com/molt/molt/bridge"
	"github.com/molt/molt/ecs"
	"github.com/molt/molt/gameobject"
	"github.com/molt/molt/samples/internal/play"
)

type hawkObject struct{ Hawk }

func (h *hawkObject) Update(o *gameobject.Object, _ float64) {
	h.hunt(play.InputOf(o))
	*ecs.Resource[Hawk](bridge.Of(o).World()) = h.Hawk
}

// newHybrid keeps the hawk as an object, and makes the birds entities.
func newHybrid(count int) play.Form {
	b, hawk := bridge.New(ecs.NewSystem("lookAround", lookAround), ecs.Update3(flyBird)), &hawkObject{}
	b.Tree().Add(gameobject.New("Hawk", hawk))
	return play.NewHybrid(b, play.Populate(b.World(), count, play.Bird, hawk.show, Company{}))
}
