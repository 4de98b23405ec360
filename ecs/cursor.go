package ecs

import (
	"slices"
	"unsafe"
)

// editStep is what a structural change adds to World.edits. It is no less than
// the longest run of rows, so that a loop that counts down towards World.edits
// learns from one comparison that its rows are used up or that they have moved.
const editStep = segmentRows

// cursor is the place of one loop in a query: a run of rows within one segment.
type cursor struct {
	next       int // the index of the span after this one
	segment    *segment
	start, end int
	edits      uint64 // of the world, when the loop began
	seen       window
}

// span is a segment that a query matches.
type span struct {
	*segment
	// For a typed loop: the columns that it yields, and the ticks of those that it writes.
	yielded [2]*column
	written [2]*chunkTicks
}

func chunkEnd(row int) int { return (row | (chunkRows - 1)) + 1 }

// peek returns a cursor that leaves no trace in the query.
func (q *Query) peek() cursor {
	q.current()
	c := cursor{segment: &noSegment, edits: q.world.edits}
	if q.filtered {
		c.seen = window{q.seen.value, !q.seen.set}
		if q.system == nil && q.seen.restores != q.world.restores {
			c.seen = window{q.world.restoredAt, true}
		}
	}
	return c
}

func (q *Query) begin() cursor {
	w := q.world
	if q.system == nil && w.frozen != 0 {
		for _, c := range q.reads {
			w.checkOutside(Access{ComponentAccess, c.Type, slices.Contains(q.writes, c)})
		}
	}
	if q.filtered {
		// The run has a tick to itself, so it can tell its own writes from later ones.
		q.runTick = w.tick.Add(2*tickStep) - tickStep
		for _, c := range q.changed {
			c.asked.Store(q.runTick)
		}
	}
	return q.peek()
}

func (q *Query) finish() {
	if q.filtered {
		q.seen.value, q.seen.set, q.seen.restores = q.runTick, true, q.world.restores
	}
}

// writeTick returns the tick with which the query's loop marks a write to c.
// If another query has looked for changes since the loop began, it must see the write as a later one.
func (q *Query) writeTick(c *component) uint64 {
	if q.filtered && !isAfter(c.asked.Load(), q.runTick) {
		return q.runTick
	}
	return q.world.tick.Load()
}

// advance moves to the next run of matching rows within one chunk.
func (q *Query) advance(c *cursor) bool {
	for {
		for c.end >= c.segment.len {
			if c.next == len(q.spans) {
				return false
			}
			c.segment, c.end = q.spans[c.next].segment, 0
			c.next++
		}
		c.start, c.end = c.end, min(c.segment.len, chunkEnd(c.end))
		if !q.filtered || q.narrow(c) {
			return true
		}
	}
}

// narrow cuts the cursor down to its first run of rows that pass the change terms.
func (q *Query) narrow(c *cursor) bool {
	if !q.chunkIsNews(c.segment, c.start/chunkRows, c.seen) {
		return false
	}
	if len(q.added)+len(q.removed) == 0 {
		return true
	}
	entities := c.segment.entities[:c.end]
	for c.start < c.end && !q.entityIsNews(entities[c.start], c.seen) {
		c.start++
	}
	for c.end = c.start; c.end < len(entities) && q.entityIsNews(entities[c.end], c.seen); {
		c.end++
	}
	return c.start < c.end
}

func (q *Query) steppedFields() []field { return q.fields[:min(len(q.fields), 2)] }

// step moves a typed loop, whose cursor starts as zero, to its next rows. It
// returns their first two fields and their number, which is zero at the end, and whether
// they are known to be the last.
func (q *Query) step(c *cursor) (a, b unsafe.Pointer, n int, last bool) {
	w := q.world
	if c.segment == nil {
		if q.filtered || q.shape.Load() != w.shape || q.system == nil && w.frozen != 0 {
			*c = q.begin()
		}
		c.edits = w.edits
	}
	if q.filtered {
		return q.stepFiltered(c)
	}
	for spans, i := q.spans, c.next; i < len(spans); i++ {
		s := &spans[i]
		if n = s.len; n > 0 {
			tick := w.tick.Load()
			touchAll(s.written[0], n, tick)
			touchAll(s.written[1], n, tick)
			c.segment, c.next = s.segment, i+1
			return s.yielded[0].base, s.yielded[1].base, n, i+1 == len(spans)
		}
	}
	return nil, nil, 0, true
}

func (q *Query) stepFiltered(c *cursor) (a, b unsafe.Pointer, n int, last bool) {
	if !q.advance(c) {
		q.finish()
		return nil, nil, 0, true
	}
	var fields [2]unsafe.Pointer
	for i, f := range q.steppedFields() {
		fields[i] = q.chunkAt(c).open(f.component, f.write)
	}
	return fields[0], fields[1], c.end - c.start, false
}

// touchAll marks the chunks of the first n rows, if there are ticks.
func touchAll(changed *chunkTicks, n int, tick uint64) {
	for row := uint(0); changed != nil && row < uint(n); row += chunkRows {
		touch(&changed[row&rowMask/chunkRows], tick)
	}
}
