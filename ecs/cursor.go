package ecs

import "slices"

// cursor is the place of one loop in a query: a run of rows within one chunk.
type cursor struct {
	rest       []*segment
	segment    *segment
	start, end int
	edits      uint64 // of the world, when the loop began
	tick       uint64 // marks what the loop writes
	seen       window
}

func chunkEnd(row int) int { return row | (chunkRows - 1) + 1 }

// peek returns a cursor that leaves no trace in the query.
func (q *Query) peek() cursor {
	c := cursor{rest: q.current(), segment: &noSegment, edits: q.world.edits}
	if q.filtered {
		c.seen = window{q.seen.value, !q.seen.set}
		if q.system == nil && q.seen.restores != q.world.restores {
			c.seen = window{q.world.restoredAt, true}
		}
	}
	return c
}

func (q *Query) begin(c *cursor) {
	w := q.world
	if q.guard != 0 && w.frozen&q.guard != 0 {
		q.checkOutside()
	}
	*c = q.peek()
	if !q.filtered {
		c.tick = w.tick.Load()
		return
	}
	// The run has a tick to itself, so it can tell its own writes from later ones.
	c.tick = w.tick.Add(2*tickStep) - tickStep
	for _, component := range q.changed {
		component.asked.Store(c.tick)
	}
}

func (q *Query) checkOutside() {
	for _, c := range q.reads {
		q.world.checkOutside(Access{ComponentAccess, c.Type, slices.Contains(q.writes, c)})
	}
}

func (q *Query) finish(c *cursor) {
	if q.filtered {
		q.seen.value, q.seen.set, q.seen.restores = c.tick, true, q.world.restores
	}
}

// advance moves to the next run of matching rows.
func (q *Query) advance(c *cursor) bool {
	for {
		for c.end >= c.segment.len {
			if len(c.rest) == 0 {
				return false
			}
			c.segment, c.rest, c.end = c.rest[0], c.rest[1:], 0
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

// markWritten notes a write by a loop that began at tick. If another loop has
// looked for changes since then, it must see this write as a later one.
func (w *World) markWritten(c *component, changed *chunkTicks, row int, tick uint64) {
	if asked := c.asked.Load(); isAfter(asked, tick) {
		tick = w.tick.Load()
	}
	touch(&changed[row&rowMask/chunkRows], tick)
}
