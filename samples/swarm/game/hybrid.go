package game

import (
	"github.com/molt/molt/bridge"
	"github.com/molt/molt/gameobject"
	"github.com/molt/molt/samples/internal/play"
)

type lureObject struct{ Lure }

func (l *lureObject) Update(o *gameobject.Object, _ float64) { l.follow(play.InputOf(o)) }

// newHybrid keeps the lure as an object, and makes the motes entities.
func newHybrid(count int) play.Form {
	b := bridge.New(circleMotes())
	play.Mirror(b, "Lure", &lureObject{firstLure}, func(l *lureObject) *Lure { return &l.Lure })
	return play.Hybrid(b, play.Populate[Lure](b.World(), count, play.Mote))
}
