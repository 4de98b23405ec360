package ecs

import (
	"fmt"
	"slices"
)

const (
	rowBits     = 14
	segmentRows = 1 << rowBits // the most rows in one allocation
	rowMask     = segmentRows - 1
	maxSegments = 1<<(32-rowBits) - 1
	firstRows   = 8

	// chunkRows is the unit of change detection and of parallel work.
	chunkRows = 1024
)

// table holds the entities that have the same component types and shared
// values. Its rows are dense: all its segments but the last are full. The first
// segment doubles up to segmentRows, and after that growth copies nothing.
type table struct {
	tail      *segment
	archetype *archetype
	groups    []*group // one for each of archetype.shared
	segments  []*segment
	spare     []*segment
	reserved  int    // segments to keep however few rows there are
	serial    uint64 // orders tables of shared values by age; zero once reclaimed
}

type segment struct {
	len       int
	first     location // of row 0
	entities  []Entity // as long as the segment's capacity
	columns   []column // of the components that take space in a row
	table     *table
	archetype *archetype
	// arrived is when a row was last placed in each chunk.
	arrived [segmentRows / chunkRows]uint64
	changed []chunkTicks // one for each of archetype.components
}

// noSegment is the tail of a table that has no segments. It is always full.
var noSegment segment

func (s *segment) id() int { return s.first.segment() }

func (t *table) len() int { return max(0, len(t.segments)-1)*segmentRows + t.tail.len }

func newSegment(a *archetype, rows int) *segment {
	s := &segment{archetype: a, entities: make([]Entity, rows), changed: make([]chunkTicks, len(a.components))}
	for _, c := range a.components {
		if c.stride != 0 {
			s.columns = append(s.columns, c.columnAt(c.Alloc(rows)))
		}
	}
	return s
}

// makeRoom returns t's last segment with at least one free row, and with up to want if it can.
func (w *World) makeRoom(t *table, want int) *segment {
	s := t.tail
	if s == &noSegment || s.len == segmentRows {
		s = w.addSegment(t, want)
	}
	if rows := len(s.entities); rows < segmentRows && rows-s.len < want {
		w.resize(s, min(segmentRows, max(2*rows, s.len+want)))
	}
	return s
}

func (w *World) addSegment(t *table, want int) *segment {
	if len(w.freeSegments) == 0 {
		if len(w.segments) == maxSegments {
			panic(fmt.Sprintf("ecs: a world holds at most %d combinations of component types and shared values; make a shared component with many values an ordinary one", maxSegments))
		}
		w.freeSegments = append(w.freeSegments, len(w.segments))
		w.segments = append(w.segments, nil)
	}
	var s *segment
	switch last := len(t.spare) - 1; {
	case last >= 0:
		s, t.spare[last], t.spare = t.spare[last], nil, t.spare[:last]
	case len(t.segments) == 0:
		s = newSegment(t.archetype, min(segmentRows, max(firstRows, want)))
	default:
		s = newSegment(t.archetype, segmentRows)
	}
	id := w.freeSegments[len(w.freeSegments)-1]
	w.freeSegments = w.freeSegments[:len(w.freeSegments)-1]
	w.segments[id], s.first = s, location(id)<<rowBits
	t.segments, t.tail = append(t.segments, s), s
	w.publish(s, t)
	return s
}

// publish makes s's columns reachable from their components.
func (w *World) publish(s *segment, t *table) {
	s.table = t
	columns, groups := s.columns, t.groups
	for i, c := range s.archetype.components {
		entry := cell{noColumn.base, &s.changed[i]}
		switch {
		case c.shared:
			entry, groups = cell{base: groups[0].data()}, groups[1:]
		case c.stride != 0:
			entry.base, columns = columns[0].base, columns[1:]
		}
		c.cells = extended(c.cells, s.id())
		c.cells[s.id()] = entry
	}
	w.shape++
}

func (w *World) withdraw(s *segment) {
	for _, c := range s.archetype.components {
		c.cells[s.id()] = cell{}
	}
	w.shape++
}

func (w *World) resize(s *segment, rows int) {
	s.entities = append(make([]Entity, 0, rows), s.entities[:s.len]...)[:rows]
	for i, old := range s.columns {
		s.columns[i].base = old.Alloc(rows)
		old.CopyN(s.columns[i].base, old.base, s.len)
	}
	w.publish(s, s.table)
	if s.archetype.hooked {
		w.reportMoved(s, 0, s.len, s.archetype)
	}
}

// dropTail gives up t's last segment, which is empty, unless it is all that an
// ordinary table has. One is kept spare, so that a count that hovers at a
// boundary does not allocate.
func (w *World) dropTail(t *table) {
	last := len(t.segments) - 1
	if last == 0 && len(t.groups) == 0 {
		return
	}
	s := t.tail
	w.withdraw(s)
	w.segments[s.id()], w.freeSegments = nil, append(w.freeSegments, s.id())
	t.segments = slices.Delete(t.segments, last, last+1)
	if len(t.spare) == 0 || len(t.segments)+len(t.spare) < t.reserved {
		t.spare = append(t.spare, s)
	} else {
		s.free()
	}
	if last > 0 {
		t.tail = t.segments[last-1]
		return
	}
	t.tail = &noSegment
	w.reclaim(t)
}

// free lets go of s's memory at once. A query that has not run since may still point to s.
func (s *segment) free() {
	clear(s.columns)
	s.entities = nil
}

// dropSpares keeps at most n spare segments.
func (t *table) dropSpares(n int) {
	n = min(n, len(t.spare))
	for _, s := range t.spare[n:] {
		s.free()
	}
	t.spare = slices.Delete(t.spare, n, len(t.spare))
}
