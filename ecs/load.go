package ecs

import (
	"fmt"
	"math"
	"reflect"
	"slices"

	"github.com/molt/molt/internal/deep"
)

// loader reads the body of a snapshot into a new world, and checks every rule that a world relies on.
type loader struct {
	deep.Decoder
	world  *World
	placed int
}

// unplaced is the location of a live entity that no table has claimed yet.
const unplaced = location(math.MaxUint32)

func loadSnapshot(snapshot []byte, preferred func(reflect.Type) bool) (*World, error) {
	body, err := snapshotBody(snapshot)
	if err != nil {
		return nil, err
	}
	l := loader{Decoder: deep.Decoder{Bytes: body, Preferred: preferred}, world: NewWorld()}
	for _, section := range [...]func(){l.directory, l.tables, l.toggles, l.resources, l.events, l.marks} {
		if section(); l.Err != nil {
			return nil, l.Err
		}
	}
	if l.Require(len(l.Bytes) == 0, "it goes on after its end") {
		l.Require(l.world.hierarchyIsSound(), "parents and children do not agree")
	}
	return l.world, l.Err
}

func (l *loader) directory() {
	w := l.world
	w.setTag(deep.Handle(l.Uint()) & tagMask)
	w.tick.Store(l.Uint() | 1)
	w.trimAt, w.reserved = l.Int(2*maxEntities), l.Int(maxEntities)
	w.floors = make([]uint16, l.Count())
	for i := range w.floors {
		w.floors[i] = uint16(l.Int(lastVersion))
	}

	w.records = make([]record, l.Int(min(len(l.Bytes), maxEntities)))
	for i := range w.records {
		w.records[i].stamp = vacant
		if version := l.Int(lastVersion); version != 0 {
			w.records[i] = record{stamp: makeEntity(w.tag, i, uint16(version)).stamp(), at: unplaced}
			w.births++
		}
	}
	listed := make([]bool, len(w.records))
	list := func(live bool) (index int, ok bool) {
		index = l.Int(len(w.records) - 1)
		if ok = l.Err == nil && l.Require(!listed[index] && live == (w.records[index].stamp != vacant), "an entity is listed twice"); ok {
			listed[index] = true
		}
		return index, ok
	}
	for birth := range w.births {
		if index, ok := list(true); ok {
			w.records[index].birth = birth
		}
	}
	for range l.Count() {
		if index, ok := list(false); ok {
			w.free = append(w.free, makeEntity(w.tag, index, uint16(max(1, l.Int(lastVersion)))))
		}
	}
	w.retired = len(w.records) - int(w.births) - len(w.free)
}

// component reads a component's type. It returns nil after an error.
func (l *loader) component() *component {
	p := l.Type()
	if p == nil || !l.Require(CheckComponent(p.Type) == nil, "a component has a type that none can have") {
		return nil
	}
	return l.world.component(p.Type)
}

func (l *loader) tables() {
	w := l.world
	for n := l.Count(); n > 0 && l.Err == nil; n-- {
		parts := l.parts()
		if l.Err != nil {
			return
		}
		t := w.tableFor(parts)
		l.Require(t.len() == 0, "a table is listed twice")
		l.Require(!t.archetype.despawned || t.archetype.cleanup && !t.archetype.linked, "a despawned entity has the wrong components")
		for n := max(1, l.Count()); n > 0 && l.Err == nil; n-- {
			l.segment(t, parts)
		}
	}
	l.Require(l.placed == w.live(), "an entity is in no table")
}

func (l *loader) parts() []part {
	var parts []part
	for range l.Count() {
		p := part{component: l.component()}
		if l.Err != nil || !l.Require(!slices.ContainsFunc(parts, func(other part) bool { return other.component == p.component }), "a component is listed twice") {
			break
		}
		if p.shared {
			p.value = l.New(p.plan)
			l.Require(isSelfEqual(p.Value(p.value)), "a shared value is not equal to itself")
		}
		parts = append(parts, p)
	}
	return parts
}

// segment reads rows into t. The parts give the order of the components in the snapshot.
func (l *loader) segment(t *table, parts []part) {
	w := l.world
	rows := l.Int(min(segmentRows, w.live()-l.placed))
	for _, p := range parts {
		if p.stride != 0 {
			l.Fits(p.plan, rows)
		}
	}
	if !l.Require(rows > 0 && t.len()%segmentRows == 0 && len(w.segments) < maxSegments, "a table has the wrong length") {
		return
	}
	s := w.makeRoom(t, rows)
	s.len = rows
	l.placed += rows
	for row := range rows {
		index := l.Int(len(w.records) - 1)
		if r := &w.records[index]; l.Require(r.stamp != vacant && r.at == unplaced, "an entity is in two tables") {
			s.entities[row], r.at = w.handle(index), s.first+location(row)
		}
	}
	for _, p := range parts {
		if p.stride != 0 {
			l.Values(p.plan, p.at(s.first), rows)
		}
	}
	for chunk := 0; chunk*chunkRows < rows; chunk++ {
		s.arrived[chunk] = l.Uint()
		for _, p := range parts {
			s.changed[slices.Index(t.archetype.components, p.component)][chunk].Store(l.Uint())
		}
	}
}

func (l *loader) toggles() {
	for range l.Count() {
		c := l.component()
		if c == nil {
			return
		}
		l.world.recordToggles(c).toggles = make([]toggle, l.Count())
		for i := range c.toggles {
			c.toggles[i] = toggle{l.Uint(), uint32(l.Uint())}
		}
	}
}

func (l *loader) resources() {
	for range l.Count() {
		p := l.Type()
		if p == nil {
			return
		}
		r := l.world.resource(p.Type)
		r.Copy(r.data, l.New(p))
	}
}

func (l *loader) events() {
	for l.Bool() {
		p := l.Type()
		if p == nil || !l.Require(l.world.streams[p.Type] == nil, "events are listed twice") {
			return
		}
		s := l.world.streamOf(p.Type)
		if s == nil {
			l.Fail(fmt.Errorf("this program has not used %v as an event; pass a value of it to ecs.Register first", p.Type))
			return
		}
		first, n := l.Uint(), l.Count()
		current := l.Int(n)
		previous := l.Int(current)
		if l.Fits(p, n) && l.Require(first < math.MaxInt64, "a number is out of range") {
			events := reflect.MakeSlice(reflect.SliceOf(p.Type), n, n)
			l.Values(p, events.UnsafePointer(), n)
			s.startAt(first)
			s.load(backlog{events, first, previous, current}, nil)
		}
	}
}

func (l *loader) marks() {
	for range l.Count() {
		name := l.Text()
		m := &mark{named: true, kind: markKind(l.Int(int(runningMark))), set: l.Bool(), value: l.Uint()}
		if m.kind == eventMark {
			p := l.Type()
			if p == nil || !l.Require(l.world.streams[p.Type] != nil, "a reader has no events") {
				return
			}
			m.events, m.missed, m.lag, m.listed = p.Type, l.Uint(), l.Int(maxHeldFrames+1), l.Bool()
			b := l.world.streams[p.Type].backlog()
			l.Require(!m.set || m.value <= b.first+uint64(b.events.Len()), "a reader is ahead of its events")
		}
		l.world.marks[name] = m
	}
}
