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

// order is a query's matches in spawn order. Query.mu guards it until it is published.
type order struct {
	slotList
	// published is the world's edits plus one, if the list is right for them and has no gap.
	published atomic.Uint64
	edits     uint64 // the same, with a gap or without
	reads     int    // by At, since the last change

	read       uint64 // how much of the journal is applied
	renumbered int

	holes    []uint64 // a bit for each slot
	arrivals []slot
}

// inOrder returns the matches in spawn order.
func (q *Query) inOrder() []slot {
	if q.order.published.Load() != q.world.edits+1 {
		q.lockOrder()
		q.order.publish()
		q.mu.Unlock()
	}
	return q.order.slots
}

// nth returns one match in spawn order, or false if there is none so far along.
func (q *Query) nth(n int) (slot, bool) {
	o := &q.order
	if o.published.Load() != q.world.edits+1 {
		q.lockOrder()
		defer q.mu.Unlock()
		// Closing the gap is put off until enough reads have shared its cost.
		const slotsPerRead = 16
		if o.reads++; o.reads*slotsPerRead > o.len() {
			o.publish()
		}
	}
	if n < 0 || n >= o.len() {
		return 0, false
	}
	return *o.at(n), true
}

func (o *order) publish() {
	if o.published.Load() != o.edits {
		o.closeGap()
		o.published.Store(o.edits)
	}
}

// lockOrder takes q.mu and brings the order up to date.
func (q *Query) lockOrder() {
	if q.filtered {
		panic("ecs: a query with Changed, Added or Removed has no spawn order; use a second query without them")
	}
	if q.system == nil && q.world.frozen&inHook != 0 {
		panic("ecs: there is no spawn order inside a hook, where rows are on the move; ask afterwards")
	}
	spans := q.current()
	q.mu.Lock()
	w, o, j := q.world, &q.order, &q.world.journal
	if o.edits == w.edits+1 {
		return
	}
	// Past a few entries for each match, sorting afresh is cheaper.
	const entriesPerMatch = 2
	if o.edits == 0 || o.renumbered != w.renumbered || o.read < j.dropped || j.end()-o.read > uint64(entriesPerMatch*o.len()) {
		j.on.Store(true)
		o.rebuild(w, spans)
	} else {
		q.replay(j.entries[o.read-j.dropped:])
	}
	if o.gap > o.len() {
		o.closeGap()
	}
	if cap(o.slots) > max(8*len(o.slots), segmentRows) {
		o.slots, o.holes = slices.Clone(o.slots), nil
	}
	o.read, o.renumbered, o.edits, o.reads = j.end(), w.renumbered, w.edits+1, 0
}

func (o *order) rebuild(w *World, spans []span) {
	o.slotList = slotList{slots: o.slots[:0]}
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
	firstWord, lastWord := len(o.holes), -1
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
			*o.at(i) = slotOf(r)
		case found:
			o.holes[i/64] |= 1 << (i % 64)
			firstWord, lastWord = min(firstWord, i/64), max(lastWord, i/64)
		case matches:
			o.arrivals = append(o.arrivals, slotOf(r))
		}
	}
	o.removeHoles(firstWord, lastWord)
	slices.Sort(o.arrivals)
	o.merge(slices.Compact(o.arrivals))
}

func (o *order) removeHoles(firstWord, lastWord int) {
	removed := 0
	for i := firstWord; i <= lastWord; i++ {
		for word := o.holes[i]; word != 0; word &= word - 1 {
			o.remove(i*64 + bits.TrailingZeros64(word) - removed)
			removed++
		}
		o.holes[i] = 0
	}
}
