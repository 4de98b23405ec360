package engine

import (
	"math/bits"

	"github.com/molt/molt/ecs"
	"github.com/molt/molt/ecs/internal/geom"
	"github.com/molt/molt/ecs/physics/internal/crew"
	"github.com/molt/molt/ecs/physics/internal/solver"
)

// Pair is two items that are close, and all that one step tells the next. A is
// the trigger, or else the lower entity. Two triggers make two pairs.
type Pair struct {
	A, B     ecs.Entity
	forces   solver.Forces
	colour   solver.Colour
	Touching bool
	Trigger  bool
}

// Change is a pair that began or ceased to touch. Only a contact that began has a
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
		r.start, count = count, count+len(r.meetings)+len(r.overlaps)
	}
	return crew.Resize(pairs, count)
}

// meeting is a solid pair in this step. Several share one contact where walls lie in one line.
type meeting struct {
	first, second ecs.Entity
	a, b          *Item // as in its manifold
	link          int32
	near          bool // close enough to count as touching without a push
	wasTouching   bool
	touching      bool
	own           int32    // its own part of a shared contact, in region.parts; or whole, or bystander
	spot          geom.Vec // from a's centroid, unless it was touching
}

const (
	whole     = -1 // the contact is the meeting's alone
	bystander = -2 // the wall only lies in the contact's line, and keeps its forces for when it is reached
)

func (e *Engine) record(job int) {
	r := &e.regions[job]
	pairs := e.next[r.start:]
	for rest := r.meetings; len(rest) > 0; {
		count := 1
		for count < len(rest) && rest[count].link == rest[0].link {
			count++
		}
		e.recordContact(r, &e.links[job][rest[0].link], rest[:count], pairs)
		rest, pairs = rest[count:], pairs[count:]
	}
	copy(pairs, r.overlaps)
}

func (e *Engine) recordContact(r *region, link *solver.Link, meetings []meeting, pairs []Pair) {
	impulse := e.solver.Result(link, &pairs[0].forces)
	contact, a, b := &r.contacts[meetings[0].link], e.solver.Motion(int(link.A)), e.solver.Motion(int(link.B))
	touching := 0
	for i := range meetings {
		m := &meetings[i]
		m.touching = m.near || impulse > 0 && (m.own == whole ||
			m.own != bystander && float64(r.parts[m.own].GapAfter(a, b)-contact.GapAfter(a, b)) <= tolerance*m.b.Hull.Inner)
		if m.touching {
			touching++
		}
	}
	for i := range meetings {
		m := &meetings[i]
		p := &pairs[i]
		p.A, p.B, p.colour, p.Touching, p.Trigger = m.first, m.second, link.Colour, m.touching, false
		if i > 0 {
			p.forces = pairs[0].forces
		}
		if m.touching == m.wasTouching {
			continue
		}
		change := Change{A: m.first, B: m.second, Began: m.touching}
		if change.Began {
			change.Point, change.Normal = m.a.Hull.Center.Add(m.spot).Add(moved(a)), contact.Normal()
			if change.Impulse = float64(impulse) / float64(touching); m.first != m.a.Entity {
				change.Normal = change.Normal.Neg()
			}
		}
		r.changes = append(r.changes, change)
	}
}

// inOrder goes by entity, since ranks change from step to step.
func inOrder(a, b *Item) (first, second *Item) {
	if a.Entity.Index() > b.Entity.Index() {
		return b, a
	}
	return a, b
}
