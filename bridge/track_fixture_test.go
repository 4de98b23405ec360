package bridge_test

import (
	"iter"

	"github.com/molt/molt/bridge"
	"github.com/molt/molt/ecs"
)

type (
	drift struct{ x, vx int }
	wear  struct{ age int }
	glow  struct{ level int }
	// burning is a component that no binding knows.
	burning struct{ heat int }
)

// A mote has a part of each layout.
type mote struct {
	*drift
	wear
	light int
	link  bridge.Link
}

var moteParts = []bridge.Part[mote]{
	bridge.View(func(m *mote) **drift { return &m.drift }),
	bridge.Copy(func(m *mote) *wear { return &m.wear }),
	bridge.Mirror(func(m *mote) glow { return glow{m.light} }, func(m *mote, g glow) { m.light = g.level }),
	bridge.Linked(func(m *mote) *bridge.Link { return &m.link }),
}

var (
	moteBinding     = bridge.Bind(moteParts...)
	linklessBinding = bridge.Bind(moteParts[:3]...)
)

func newMote(vx int) *mote { return &mote{drift: &drift{vx: vx}} }

func newMotes(n int) []*mote {
	motes := make([]*mote, n)
	for i := range motes {
		motes[i] = newMote(i + 1)
	}
	return motes
}

func newMoteSet() (*ecs.World, *bridge.Set) {
	world := ecs.NewWorld()
	return world, bridge.NewSet(world, moteBinding)
}

// step is the plain form of stepMotes.
func (m *mote) step() {
	m.x += m.vx
	m.age++
	m.light += 2
}

func stepMotes(rows bridge.Rows) {
	for column := range bridge.Column[drift](rows) {
		for i := range column {
			column[i].x += column[i].vx
		}
	}
	for column := range bridge.Column[wear](rows) {
		for i := range column {
			column[i].age++
		}
	}
	for column := range bridge.Column[glow](rows) {
		for i := range column {
			column[i].level += 2
		}
	}
}

// stepAll runs one pass, and returns the number of batches.
func stepAll[K, V any](pass iter.Seq[*bridge.Batch[K, V]]) (batches int) {
	for batch := range pass {
		stepMotes(batch)
		batches++
	}
	return batches
}

func entityOf(set *bridge.Set, object any) ecs.Entity {
	e, _ := set.Entity(object)
	return e
}
