package ecs

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sync/atomic"
)

// journal lists the entities whose rows changed, so that queries can keep their
// spawn order up to date without sorting. It is off until one of them asks.
type journal struct {
	on      atomic.Bool
	indices []uint32
	dropped uint64 // entries that came before indices[0]
}

const maxJournal = 1 << 16

func (j *journal) note(e Entity) {
	if j.on.Load() {
		j.append(e)
	}
}

func (j *journal) append(e Entity) {
	if len(j.indices) == maxJournal {
		j.indices = j.indices[:copy(j.indices, j.indices[maxJournal/2:])]
		j.dropped += maxJournal / 2
	}
	j.indices = append(j.indices, uint32(e.Index()))
}

func (j *journal) noteAll(entities []Entity) {
	if j.on.Load() {
		for _, e := range entities {
			j.append(e)
		}
	}
}

func (j *journal) end() uint64 { return j.dropped + uint64(len(j.indices)) }

// forget makes every order start afresh.
func (j *journal) forget() { j.dropped, j.indices = j.end()+1, j.indices[:0] }

// order is a query's matches sorted by birth.
type order struct {
	edits  atomic.Uint64 // of the world when it was last right, plus one
	rows   []location
	births []uint32
	// rank gives, by entity index, the position plus one. Small queries go without, and sort.
	rank       []uint32
	read       uint64 // how much of the journal is applied
	renumbered int
	late       []arrival
}

type arrival struct {
	birth, index uint32
}

const hole = location(math.MaxUint32)

func (q *Query) ordered() *order {
	if q.order.edits.Load() != q.world.edits+1 {
		q.updateOrder()
	}
	return &q.order
}

func (q *Query) updateOrder() {
	if q.filtered {
		panic("ecs: a query with Changed, Added or Removed has no spawn order; use a second query without them")
	}
	segments := q.current()
	q.mu.Lock()
	defer q.mu.Unlock()
	w, o := q.world, &q.order
	if o.edits.Load() == w.edits+1 {
		return
	}
	w.journal.on.Store(true)
	o.rows, o.births, o.late = o.rows[:0], o.births[:0], o.late[:0]
	for _, s := range segments {
		for _, e := range s.entities[:s.len] {
			o.late = append(o.late, arrival{w.records[e.Index()].birth, uint32(e.Index())})
		}
	}
	slices.SortFunc(o.late, func(a, b arrival) int { return cmp.Compare(a.birth, b.birth) })
	for _, a := range o.late {
		o.rows = append(o.rows, w.records[a.index].at)
	}
	o.edits.Store(w.edits + 1)
}

// At returns the match that comes n-th in spawn order, counting from 0. Unlike
// a range loop, a loop over indices may spawn and despawn as it goes.
func (q *Query) At(n int) Entity {
	rows := q.ordered().rows
	if n < 0 || n >= len(rows) {
		panic(fmt.Sprintf("ecs: At(%d) of a query for %s that has %d matches; check Count first", n, typeNames(q.all), len(rows)))
	}
	return q.world.segments[rows[n].segment()].entities[rows[n].row()]
}
