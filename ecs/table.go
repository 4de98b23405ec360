package ecs

import (
	"fmt"
	"slices"
	"unsafe"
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

type column struct {
	base unsafe.Pointer
	*component
}

func (c column) row(i int) unsafe.Pointer { return unsafe.Add(c.base, uintptr(i)*c.stride) }

// noSegment is the tail of a table that has no segments. It is always full.
var noSegment segment

// noData is the address of every tag.
var noData uint64

func (s *segment) id() int { return s.first.segment() }

func (t *table) len() int { return max(0, len(t.segments)-1)*segmentRows + t.tail.len }

func newSegment(a *archetype, rows int) *segment {
	s := &segment{archetype: a, entities: make([]Entity, rows), changed: make([]chunkTicks, len(a.components))}
	for _, c := range a.components {
		if c.stride != 0 {
			s.columns = append(s.columns, column{c.Alloc(rows), c})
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
		entry := cell{unsafe.Pointer(&noData), &s.changed[i]}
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
		w.reportMoved(s, 0, s.len, nil)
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
	}
	if last > 0 {
		t.tail = t.segments[last-1]
		return
	}
	t.tail = &noSegment
	w.reclaim(t)
}

// appendRow gives e a row in t. The caller fills its columns and its record.
func (w *World) appendRow(t *table, e Entity) (*segment, int) {
	s := t.tail
	if s.len == len(s.entities) {
		s = w.makeRoom(t, 1)
	}
	row := s.len
	s.len++
	s.entities[row] = e
	s.arrived[row&rowMask/chunkRows] = w.tick.Load()
	return s, row
}

// markArrived records that rows from start to end were placed just now.
func (w *World) markArrived(s *segment, start, end int) {
	for chunk := start / chunkRows; chunk*chunkRows < end; chunk++ {
		s.arrived[chunk] = w.tick.Load()
	}
}

// removeRow fills a row with the last of its table.
func (w *World) removeRow(s *segment, row int) {
	tail := s.table.tail
	tail.len--
	last := tail.len
	filled := s != tail || row != last
	if filled {
		moved := tail.entities[last]
		s.entities[row] = moved
		s.arrived[row&rowMask/chunkRows] = w.tick.Load()
		w.records[moved.Index()].at = s.first + location(row)
		w.journal.note(moved)
		for i, c := range s.columns {
			c.Copy(c.row(row), tail.columns[i].row(last))
		}
	}
	for _, c := range tail.columns {
		if c.HasPointers() {
			c.Release(c.row(last), 1)
		}
	}
	if last == 0 {
		w.dropTail(s.table)
	}
	if filled && s.archetype.hooked {
		w.reportMoved(s, row, row+1, nil)
	}
}

// move takes e to another table, with the components that both have. If the
// table also has added, the caller fills that in.
func (w *World) move(e Entity, r *record, to *table, added *component) {
	from, fromRow := w.segments[r.at.segment()], r.at.row()
	s, row := w.appendRow(to, e)
	for _, c := range s.columns {
		if c.component != added {
			c.Copy(c.row(row), c.at(r.at))
		}
	}
	r.at = s.first + location(row)
	w.journal.note(e)
	w.removeRow(from, fromRow)
	if s.archetype.hooked {
		w.reportMoved(s, row, row+1, added)
	}
}
