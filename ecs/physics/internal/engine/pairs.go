package engine

import (
	"math/bits"

	"github.com/molt/molt/ecs"
	"github.com/molt/molt/ecs/internal/geom"
	"github.com/molt/molt/ecs/physics/internal/crew"
	"github.com/molt/molt/ecs/physics/internal/solver"
)

// Pair is two items that are close, and all that one step tells the next. A
// trigger is A.
type Pair struct {
	A, B     ecs.Entity
	forces   solver.Forces
	colour   solver.Colour
	Touching bool
	Trigger  bool
}

// Change is a pair that began or ceased to touch. Only one that began has a
// place and an impulse.
type Change struct {
	A, B           ecs.Entity
	Began, Trigger bool
	Point, Normal  geom.Vec
	Impulse        float64
}

// recall finds the pairs of the last step.
type recall struct {
	pairs []Pair
	slots []int32 // a hash table of places in pairs, counted from 1
	found []bool
	none  Pair
}

func (r *recall) index() {
	size := 2 << bits.Len(uint(len(r.pairs)))
	r.slots, r.found = crew.Resize(r.slots, size), crew.Resize(r.found, len(r.pairs))
	clear(r.slots)
	clear(r.found)
	for i := range r.pairs {
		at := hash(r.pairs[i].A, r.pairs[i].B) & (size - 1)
		for r.slots[at] != 0 {
			at = (at + 1) & (size - 1)
		}
		r.slots[at] = int32(i + 1)
	}
}

func hash(a, b ecs.Entity) int {
	return int((uint64(a.Index())*0x9e3779b97f4a7c15 + uint64(b.Index())*0xc2b2ae3d27d4eb4f) >> 33)
}

// find returns the zero Pair for a new one. Different pairs may be found at the
// same time. Pairs mostly come in the same order as before, so *guess, the place
// after the caller's last find, saves a look at the table.
func (r *recall) find(a, b ecs.Entity, trigger bool, guess *int) *Pair {
	i, mask := *guess, len(r.slots)-1
	for at := hash(a, b); i >= len(r.pairs) || !r.pairs[i].is(a, b, trigger); at++ {
		if i = int(r.slots[at&mask]) - 1; i < 0 {
			return &r.none
		}
	}
	r.found[i], *guess = true, i+1
	return &r.pairs[i]
}

func (p *Pair) is(a, b ecs.Entity, trigger bool) bool {
	return p.A == a && p.B == b && p.Trigger == trigger
}

// appendLost reports the pairs that touched and are no longer even close.
func (r *recall) appendLost(changes []Change) []Change {
	for i, found := range r.found {
		if p := &r.pairs[i]; !found && p.Touching {
			changes = append(changes, Change{A: p.A, B: p.B, Trigger: p.Trigger})
		}
	}
	return changes
}

// allot gives each region its part of the new pairs, in the memory of the old.
func (e *Engine) allot(pairs []Pair) []Pair {
	count := 0
	for i := range e.regions {
		r := &e.regions[i]
		r.start, count = count, count+len(r.solids)+len(r.overlaps)
	}
	return crew.Resize(pairs, count)
}

func (e *Engine) record(job int) {
	r := &e.regions[job]
	pairs := e.next[r.start:]
	for i, link := range e.links[job] {
		c := &r.solids[i]
		forces, impulse := e.solver.Result(link)
		pairs[i] = Pair{A: c.a, B: c.b, forces: forces, colour: link.Colour, Touching: c.near || impulse > 0}
		if pairs[i].Touching != c.wasTouching {
			r.changes = append(r.changes, e.change(c, link.A, false, impulse))
		}
	}
	pairs = pairs[len(r.solids):]
	for i := range r.overlaps {
		o := &r.overlaps[i]
		// A wall may have stopped a body short of the trigger in its way.
		reached := o.Closes(e.solver.Motion(int(o.A)), e.solver.Motion(int(o.B)))
		pairs[i] = Pair{A: o.a, B: o.b, Touching: reached, Trigger: true}
		if reached != o.wasTouching {
			r.changes = append(r.changes, e.change(&o.solid, o.A, true, 0))
		}
	}
}

func (e *Engine) change(c *solid, rankA int32, trigger bool, impulse float32) Change {
	change := Change{A: c.a, B: c.b, Began: !c.wasTouching, Trigger: trigger}
	if change.Began {
		point, normal := c.Where()
		moved := e.solver.Motion(int(rankA))
		point = point.Add(e.item(rankA).Hull.Center).Add(geom.Vec{X: float64(moved.MovedX), Y: float64(moved.MovedY)})
		change.Point, change.Normal, change.Impulse = point, normal, float64(impulse)
	}
	return change
}
