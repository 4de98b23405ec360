package ecs

import (
	"encoding/binary"
	"fmt"
	"slices"
	"unsafe"

	"github.com/molt/molt/internal/deep"
)

// savedPart is a component of a saved table. The component is nil if its type is gone.
type savedPart struct {
	part
	match   *deep.Match
	hasRows bool
}

// component reads a component's type. The match is nil after an error.
func (l *loader) component() (*component, *deep.Match) {
	m := l.Type()
	if m == nil || m.To == nil {
		return nil, m
	}
	if !l.Require(CheckComponent(m.To.Type) == nil, "a component has a type that none can have") {
		return nil, nil
	}
	return l.world.component(m.To.Type), m
}

func (l *loader) tables() {
	w := l.world
	for n := l.Count(); n > 0 && l.Err == nil; n-- {
		saved, parts := l.parts()
		if l.Err != nil {
			return
		}
		t := w.tableFor(parts)
		l.Require(!t.archetype.despawned || !t.archetype.linked, "a despawned entity has the wrong components")
		for n := max(1, l.Count()); n > 0 && l.Err == nil; n-- {
			l.segment(t, saved)
		}
	}
	if !l.Require(l.placed == w.live(), "an entity is in no table") {
		return
	}
	for _, t := range w.tables() {
		if a := t.archetype; a.despawned && !a.cleanup { // all that they waited for is gone from the game
			w.clearTable(t)
		}
	}
}

func (l *loader) parts() (saved []savedPart, kept []part) {
	for range l.Count() {
		c, m := l.component()
		if m == nil || !l.Require(!slices.ContainsFunc(kept, func(other part) bool { return other.component == c }), "a component is listed twice") {
			break
		}
		p := savedPart{part: part{component: c}, match: m, hasRows: true}
		var shared bool
		if l.Version1 && c != nil {
			shared, p.hasRows = c.shared, c.stride != 0
		} else {
			shared = l.Bool()
		}
		if c != nil && c.shared != shared {
			l.Fail(fmt.Errorf("%v has gained or lost ecs.Shared; give it a new name, and declare the old one with ecs.Dropped", c.Type))
		}
		if shared {
			p.value, p.hasRows = l.New(m), false
		}
		if saved = append(saved, p); c != nil && l.Err == nil {
			l.Require(!shared || isSelfEqual(p.Value(p.value)), "a shared value is not equal to itself")
			kept = append(kept, p.part)
		}
	}
	return saved, kept
}

// segment reads rows into t. The parts give the order of the components in the snapshot.
func (l *loader) segment(t *table, parts []savedPart) {
	w := l.world
	rows := l.Int(min(segmentRows, w.live()-l.placed))
	for _, p := range parts {
		if p.hasRows {
			l.Fits(p.match, rows)
		}
	}
	indices := l.uint32s(rows)
	if !l.Require(rows > 0 && len(w.segments) < maxSegments-1, "a table has the wrong length") {
		return
	}
	// Tables that differed only in what is gone become one, so the rows may not fit in one segment.
	runs := []rowRun{l.place(t, indices)}
	if rest := indices[4*runs[0].len:]; len(rest) > 0 {
		runs = append(runs, l.place(t, rest))
	}
	for _, p := range parts {
		if p.hasRows {
			l.column(p, runs, rows)
		}
	}
	for row := 0; row < rows; row += chunkRows {
		// In a table that was joined, the saved chunk lies across two.
		first, last := rowIn(runs, row), rowIn(runs, min(row+chunkRows, rows)-1)
		arrived := l.Uint()
		for _, at := range [...]location{first, last} {
			tick := &w.segments[at.segment()].arrived[at.row()/chunkRows]
			*tick = max(*tick, arrived)
		}
		for _, p := range parts {
			changed := l.Uint()
			for _, at := range [...]location{first, last} {
				if i := slices.Index(t.archetype.components, p.component); i >= 0 {
					tick := &w.segments[at.segment()].changed[i][at.row()/chunkRows]
					tick.Store(max(tick.Load(), changed))
				}
			}
		}
	}
}

// rowRun is some rows that lie together.
type rowRun struct {
	first location
	len   int
}

func rowIn(runs []rowRun, row int) location {
	if row < runs[0].len {
		return runs[0].first + location(row)
	}
	return runs[1].first + location(row-runs[0].len)
}

// place gives rows at t's end to as many of the entities as one segment has room for.
func (l *loader) place(t *table, indices []byte) rowRun {
	w := l.world
	s := w.makeRoom(t, len(indices)/4)
	placed := rowRun{s.first + location(s.len), min(len(indices)/4, len(s.entities)-s.len)}
	for i := range placed.len {
		index := uint(binary.LittleEndian.Uint32(indices[4*i:]))
		if index >= uint(len(w.records)) || w.records[index].stamp == vacant || w.records[index].at != unplaced {
			l.Require(false, "an entity is in two tables")
			break
		}
		s.entities[s.len+i], w.records[index].at = w.handle(int(index)), placed.first+location(i)
	}
	s.len += placed.len
	l.placed += placed.len
	return placed
}

func (l *loader) column(p savedPart, runs []rowRun, rows int) {
	read := l.Column
	if l.Version1 {
		read = l.Values
	}
	switch {
	case p.component == nil:
		read(p.match, nil, rows)
	case len(runs) == 1 || p.stride == 0:
		read(p.match, p.at(runs[0].first), rows)
	default:
		values := p.Alloc(rows)
		read(p.match, values, rows)
		p.CopyN(p.at(runs[0].first), values, runs[0].len)
		p.CopyN(p.at(runs[1].first), unsafe.Add(values, uintptr(runs[0].len)*p.stride), runs[1].len)
	}
}
