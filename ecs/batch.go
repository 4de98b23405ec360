package ecs

import (
	"slices"
	"unsafe"
)

// Despawn despawns every entity that matches, with its descendants.
func (q *Query) Despawn() {
	w := q.world
	w.beginChange("Query.Despawn", nil, Entity{})
	tables, singles := q.split(func(a *archetype) bool { return !a.linked && !a.cleanup })
	for _, t := range tables {
		w.clearTable(t)
	}
	for _, e := range singles {
		w.Despawn(e)
	}
	if len(w.free) >= w.trimAt {
		w.trim()
	}
}

// SetAll gives this value of T to every entity that matches q.
func (s Store[T]) SetAll(q *Query, value T) {
	s.mustBeMade()
	w, c := s.world, s.component
	q.beginBatch("SetAll of", w, c)
	tables, singles := q.split(c.changesInBulk)
	var groups []*group
	if c.shared {
		groups = append(groups, groupOfValue(c, value))
	}
	// Tables that have T go first: the others may then move into them.
	for _, has := range [...]bool{true, false} {
		for i, t := range tables {
			if t == nil || t.archetype.has(c) != has {
				continue
			}
			tables[i] = nil
			to, start := t, 0
			if !has {
				to = w.tableLike(w.toggle(t.archetype, c), t, groups...)
			} else if c.shared {
				to = w.tableLike(t.archetype, t, groups...)
			}
			if to != t {
				start = to.len()
				w.moveTable(t, to, c)
			}
			fill(w, to, start, c, value)
			if !has {
				w.reportAddedFrom(to, start, c)
			}
		}
	}
	for _, e := range singles {
		if w.Alive(e) {
			s.Set(e, value)
		}
	}
}

// changesInBulk reports whether c can be added to a's tables, and removed, with no look at single entities.
func (c *component) changesInBulk(a *archetype) bool {
	return !a.despawned && (c.inherited == nil || !a.linked)
}

// fill sets c in t's rows from start on.
func fill[T any](w *World, t *table, start int, c *component, value T) {
	if c.shared {
		return
	}
	for _, s := range t.segments[start/segmentRows:] {
		cell, from := c.cells[s.id()], start%segmentRows
		first := (*T)(unsafe.Add(cell.base, uintptr(from)*c.stride))
		*first = value
		c.Fill(unsafe.Pointer(first), unsafe.Pointer(first), s.len-from)
		for chunk := from / chunkRows; chunk*chunkRows < s.len; chunk++ {
			if s.arrived[chunk] != w.tick.Load() {
				touch(&cell.changed[chunk], w.tick.Load())
			}
		}
		start = 0
	}
}

// RemoveAll takes T away from every entity that matches q.
func (s Store[T]) RemoveAll(q *Query) {
	s.mustBeMade()
	w, c := s.world, s.component
	q.beginBatch("RemoveAll of", w, c)
	tables, singles := q.split(c.changesInBulk)
	for _, t := range tables {
		if !t.archetype.has(c) {
			continue
		}
		for _, seg := range t.segments {
			w.reportRemoving(seg, 0, seg.len, c)
		}
		w.moveTable(t, w.tableLike(w.toggle(t.archetype, c), t), c)
	}
	for _, e := range singles {
		w.remove(e, c)
	}
}

func (q *Query) beginBatch(action string, w *World, c *component) {
	if q.world != w {
		panic("ecs: " + action + " " + c.Type.String() + " was given a query of another world; make both from the same one")
	}
	w.beginChange(action, c, Entity{})
}

// split returns the matches as tables where they can be handled whole, and otherwise as entities.
func (q *Query) split(whole func(*archetype) bool) (tables []*table, singles []Entity) {
	tables = q.batch[:0]
	if q.filtered {
		return nil, slices.Collect(q.Entities())
	}
	for _, s := range q.current() {
		switch {
		case s.len == 0:
		case !whole(s.archetype):
			singles = append(singles, s.entities[:s.len]...)
		case s.segment == s.table.tail:
			tables = append(tables, s.table)
		}
	}
	q.batch = tables
	return tables, singles
}

// moveTable appends all rows of one table to another, which differs in c.
func (w *World) moveTable(from, to *table, c *component) {
	for _, s := range from.segments {
		if from.archetype != to.archetype {
			w.noteToggles(c, s.entities[:s.len])
		}
		w.noteAll(s.entities[:s.len])
	}
	if to.len() == 0 {
		w.exchangeSegments(from, to, c)
		return
	}
	for _, source := range from.segments {
		for done := 0; done < source.len; {
			s := w.makeRoom(to, source.len-done)
			start, n := s.len, min(source.len-done, len(s.entities)-s.len)
			for i, e := range source.entities[done : done+n] {
				s.entities[start+i] = e
				w.records[e.Index()].at = s.first + location(start+i)
			}
			for _, column := range s.columns {
				if column.component != c {
					column.CopyN(column.row(start), column.at(source.first+location(done)), n)
				}
			}
			s.len += n
			done += n
			w.markArrived(s, start, s.len)
			if s.archetype.hooked {
				w.reportMoved(s, start, s.len, from.archetype)
			}
		}
	}
	w.dropRows(from)
}

// exchangeSegments moves rows to an empty table by handing it their segments.
// No row moves, so no record changes and no hook is due.
func (w *World) exchangeSegments(from, to *table, c *component) {
	from.segments, to.segments = to.segments, from.segments
	from.tail, to.tail = to.tail, from.tail
	// The table that loses c goes first, so that the other can have its column.
	loser, gainer := from, to
	if from.archetype.has(c) {
		loser, gainer = to, from
	}
	for _, t := range [...]*table{loser, gainer} {
		for _, s := range t.segments {
			w.adopt(t, s, c)
		}
	}
	if len(from.groups) == 0 {
		return
	}
	if len(from.segments) == 0 {
		w.reclaim(from)
	} else {
		w.dropTail(from)
	}
}

// adopt adds c to s or drops it, to suit t.
func (w *World) adopt(t *table, s *segment, c *component) {
	w.withdraw(s)
	if c.stride != 0 {
		i, has := slices.BinarySearchFunc(s.columns, c, func(a column, b *component) int { return compareComponents(a.component, b) })
		if has {
			c.Release(s.columns[i].base, s.len)
			c.spare, c.spareRows = s.columns[i].base, len(s.entities)
			s.columns = slices.Delete(s.columns, i, i+1)
		} else {
			s.columns = slices.Insert(s.columns, i, c.columnAt(c.takeColumn(len(s.entities))))
		}
	}
	s.archetype = t.archetype
	if n := len(s.archetype.components); n > len(s.changed) {
		s.changed = make([]chunkTicks, n)
	}
	w.markArrived(s, 0, s.len)
	w.publish(s, t)
}

func (c *component) takeColumn(rows int) unsafe.Pointer {
	if c.spareRows < rows {
		return c.Alloc(rows)
	}
	base := c.spare
	c.spare, c.spareRows = nil, 0
	return base
}
