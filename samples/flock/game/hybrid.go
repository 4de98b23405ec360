package game

import (
	"github.com/molt/molt/bridge"
	"github.com/molt/molt/gameobject"
	"github.com/molt/molt/samples/internal/play"
)

type hawkObject struct{ Hawk }

func (h *hawkObject) Update(o *gameobject.Object, _ float64) { h.hunt(play.InputOf(o)) }

// newHybrid keeps the hawk as an object, and makes the birds entities.
func newHybrid(count int) play.Form {
	b := bridge.New(surveyAir(), flyBirds())
	play.Mirror(b, "Hawk", &hawkObject{}, func(h *hawkObject) *Hawk { return &h.Hawk })
	return play.Hybrid(b, play.Populate[Hawk](b.World(), count, play.Bird))
}
