package ecs

import (
	"math/bits"
	"slices"
	"sync/atomic"
)

// journal lists the entities whose rows changed, so that queries can keep their
// spawn order up to date without sorting. It is off until one of them asks.
type journal struct {
	on      atomic.Bool
	entries []journalEntry
	dropped uint64 // entries that came before entries[0]
}

type journalEntry struct{ index, birth uint32 }

const maxJournal = 1 << 15

func (w *World) note(e Entity) {
	if w.journal.on.Load() {
		w.addToJournal(e)
	}
}

func (w *World) addToJournal(e Entity) {
	j := &w.journal
	if len(j.entries) == maxJournal {
		j.entries = slices.Delete(j.entries, 0, maxJournal/2)
		j.dropped += maxJournal / 2
	}
	j.entries = append(j.entries, journalEntry{uint32(e.Index()), w.records[e.Index()].birth})
}

func (w *World) noteAll(entities []Entity) {
	if w.journal.on.Load() {
		for _, e := range entities {
			w.addToJournal(e)
		}
	}
}

func (j *journal) end() uint64 { return j.dropped + uint64(len(j.entries)) }

// slot is an entity's birth above its location, so slots sort into spawn order.
type slot uint64

func slotOf(r *record) slot { return slot(r.birth)<<32 | slot(r.at) }
func (s slot) at() location { return location(s) }

// order is a query's matches in spawn order.
type order struct {
	edits      atomic.Uint64 // of the world when it was last right, plus one
	slots      []slot
	read       uint64 // how much of the journal is applied
	renumbered int

	holes    []uint64 // a bit for each slot
	arrivals []slot
}

// inOrder returns the matches in spawn order.
func (q *Query) inOrder() []slot {
	if q.order.edits.Load() != q.world.edits+1 {
		q.updateOrder()
	}
	return q.order.slots
}

func (q *Query) updateOrder() {
	if q.filtered {
		panic("ecs: a query with Changed, Added or Removed has no spawn order; use a second query without them")
	}
	if q.system == nil && q.world.frozen&inHook != 0 {
		panic("ecs: there is no spawn order inside a hook, where rows are on the move; ask afterwards")
	}
	spans := q.current()
	q.mu.Lock()
	defer q.mu.Unlock()
	w, o, j := q.world, &q.order, &q.world.journal
	if o.edits.Load() == w.edits+1 {
		return
	}
	// Past a few entries for each match, sorting afresh is cheaper.
	const entriesPerMatch = 2
	if o.edits.Load() == 0 || o.renumbered != w.renumbered || o.read < j.dropped || j.end()-o.read > uint64(entriesPerMatch*len(o.slots)) {
		j.on.Store(true)
		o.rebuild(w, spans)
	} else {
		q.replay(j.entries[o.read-j.dropped:])
	}
	if cap(o.slots) > max(8*len(o.slots), segmentRows) {
		o.slots, o.holes = slices.Clone(o.slots), nil
	}
	o.read, o.renumbered = j.end(), w.renumbered
	o.edits.Store(w.edits + 1)
}

func (o *order) rebuild(w *World, spans []span) {
	o.slots = o.slots[:0]
	for _, s := range spans {
		for _, e := range s.entities[:s.len] {
			o.slots = append(o.slots, slotOf(&w.records[e.Index()]))
		}
	}
	slices.Sort(o.slots)
}

// replay gives each entity in the journal the slot that it has now, or none.
func (q *Query) replay(entries []journalEntry) {
	w, o := q.world, &q.order
	o.holes, o.arrivals = extended(o.holes, len(o.slots)/64), o.arrivals[:0]
	lastSegment, lastMatched := -1, false
	for _, entry := range entries {
		var r *record
		if int(entry.index) < len(w.records) {
			r = &w.records[entry.index]
		}
		matches := r != nil && r.stamp != vacant && r.birth == entry.birth
		if matches && r.at.segment() != lastSegment {
			lastSegment = r.at.segment()
			lastMatched = q.matchesTable(w.segments[lastSegment].table)
		}
		matches = matches && lastMatched
		switch i, found := o.find(entry.birth); {
		case found && matches:
			o.slots[i] = slotOf(r)
		case found:
			o.holes[i/64] |= 1 << (i % 64)
		case matches:
			o.arrivals = append(o.arrivals, slotOf(r))
		}
	}
	o.closeHoles()
	o.mergeArrivals()
}

// find searches without the branches that a processor would guess wrong, and
// in quarters, so that it waits for memory half as often.
func (o *order) find(birth uint32) (position uint, found bool) {
	slots := o.slots
	if uint32(slots[len(slots)-1]>>32) < birth {
		return 0, false
	}
	ifReached := func(step, i uint) uint { return step &^ uint((int64(birth)-int64(slots[i]>>32))>>63) }
	n := uint(len(slots))
	for ; n >= 4; n -= n / 4 * 3 {
		step := n / 4
		position += ifReached(step, position+step) + ifReached(step, position+2*step) + ifReached(step, position+3*step)
	}
	for ; n > 1; n -= n / 2 {
		position += ifReached(n/2, position+n/2)
	}
	return position, uint32(slots[position]>>32) == birth
}

func (o *order) closeHoles() {
	kept, from := 0, 0
	keep := func(end int) {
		if kept != from {
			copy(o.slots[kept:], o.slots[from:end])
		}
		kept, from = kept+end-from, end+1
	}
	for i, word := range o.holes {
		for ; word != 0; word &= word - 1 {
			keep(i*64 + bits.TrailingZeros64(word))
		}
		o.holes[i] = 0
	}
	keep(len(o.slots))
	o.slots = o.slots[:kept]
}

func (o *order) mergeArrivals() {
	slices.Sort(o.arrivals)
	arrivals := slices.Compact(o.arrivals)
	old := len(o.slots)
	o.slots = append(o.slots, arrivals...)
	if old == 0 || len(arrivals) == 0 || o.slots[old-1] < arrivals[0] {
		return
	}
	// Some are older entities that have only now come to match.
	for n, arrival := range slices.Backward(arrivals) {
		at, _ := slices.BinarySearch(o.slots[:old], arrival)
		copy(o.slots[at+n+1:], o.slots[at:old])
		o.slots[at+n], old = arrival, at
	}
}
