package ecs

import (
	"bytes"
	"sync/atomic"

	"github.com/molt/molt/internal/friend"
)

// Changes are known by chunk, so a few scattered edits make every chunk look
// changed. A component can also list the entities that were written one by one.
// A chunk with no other writes then gets the even number below the tick, which
// is news to the same queries, but which one that reads the list can skip.

// editList is one component's edits since they were last taken.
type editList struct {
	edited   []byte // 1 or 0, by entity index: bytes can be written in parallel
	anyEdits atomic.Bool
	takenAt  uint64
}

// noteWrite marks a write to one entity's component.
func (c *component) noteWrite(index uint, changed *atomic.Uint64, tick uint64) {
	if index < uint(len(c.edited)) {
		c.noteEdit(index, changed, tick)
	} else {
		touch(changed, tick)
	}
}

func (l *editList) noteEdit(index uint, changed *atomic.Uint64, tick uint64) {
	l.edited[index] = 1
	if !l.anyEdits.Load() {
		l.anyEdits.Store(true)
	}
	old := changed.Load()
	if old|1 == tick {
		return
	}
	if !onlyEdits(old) && isAfter(old, l.takenAt) || tick == 1 {
		changed.Store(tick)
	} else {
		changed.CompareAndSwap(old, tick-1)
	}
}

func onlyEdits(tick uint64) bool { return tick%2 == 0 }

// editReader takes the edits of the components that some queries have Changed terms for.
type editReader struct {
	queries  []*Query
	restores int
	entities []Entity
}

func init() {
	friend.TrackEdits = func(queries ...any) func() any {
		r := &editReader{restores: -1}
		for _, q := range queries {
			r.queries = append(r.queries, q.(*Query))
		}
		return r.take
	}
}

func (r *editReader) take() any {
	w, components := r.queries[0].world, r.queries[0].changed
	edits := 0
	for _, c := range components {
		if c.anyEdits.Load() {
			edits += bytes.Count(c.edited, []byte{1})
		}
	}
	// A saved world has ticks but no lists, and past a share of the entities whole chunks are faster.
	const entitiesPerEdit = 8
	listed := r.restores == w.restores && edits*entitiesPerEdit <= w.Len()
	r.restores, r.entities = w.restores, r.entities[:0]
	for _, c := range components {
		if c.anyEdits.Swap(false) {
			if listed {
				r.collect(w, c.edited)
			}
			clear(c.edited)
		}
		if len(c.edited) < len(w.records) || len(c.edited) > 2*cap(w.records) {
			c.edited = make([]byte, cap(w.records))
		}
		c.takenAt = w.tick.Load()
	}
	for _, q := range r.queries {
		q.skipsEdits = listed
	}
	return &r.entities
}

func (r *editReader) collect(w *World, edited []byte) {
	edited = edited[:min(len(edited), len(w.records))]
	for index := 0; ; index++ {
		skipped := bytes.IndexByte(edited[index:], 1)
		if skipped < 0 {
			return
		}
		if index += skipped; w.records[index].stamp != vacant {
			r.entities = append(r.entities, w.handle(index))
		}
	}
}
