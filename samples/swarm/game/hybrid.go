package game

import (
	"github.com/molt/molt/bridge"
	"github.com/molt/molt/ecs"
	"github.com/molt/molt/gameobject"
	"github.com/molt/molt/samples/internal/play"
)

type lureObject struct{ Lure }

func (l *lureObject) Update(o *gameobject.Object, _ float64) {
	l.follow(play.InputOf(o))
	*ecs.Resource[Lure](bridge.Of(o).World()) = l.Lure
}

// newHybrid keeps the lure as an object, and makes the motes entities.
func newHybrid(count int) play.Form {
	b, lure := bridge.New(ecs.Update2(circleMote)), &lureObject{firstLure}
	b.Tree().Add(gameobject.New("Lure", lure))
	return play.NewHybrid(b, play.Populate(b.World(), count, play.Mote, lure.show))
}
