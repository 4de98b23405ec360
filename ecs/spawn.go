package ecs

import (
	"fmt"
	"reflect"
	"slices"
	"unsafe"

	"github.com/molt/molt/internal/deep"
)

// part is a component and the address of a value for it.
type part struct {
	*component
	value unsafe.Pointer
}

// Spawn creates an entity with the given components, which are values such as
// Position{X: 1}. Go allocates a box for each that is not a constant; a
// [Spawner] avoids that.
func (w *World) Spawn(components ...any) Entity {
	w.scope()
	r := w.recipes.of(w, components)
	w.beginChange("Spawn", nil, Entity{})
	return w.spawnFrom(r, components)
}

func (w *World) appendParts(parts []part, components []any) []part {
	for i, value := range components {
		c := w.component(reflect.TypeOf(value))
		c.mustBeFree()
		if slices.ContainsFunc(parts, func(p part) bool { return p.component == c }) {
			panic(fmt.Sprintf("ecs: %v is given twice, and an entity has one component of each type; drop one, or declare a second type", c.Type))
		}
		parts = append(parts, part{c, c.Unbox(&components[i])})
	}
	return parts
}

// tableFor returns the table for an entity with these parts, which have distinct types.
func (w *World) tableFor(parts []part) *table {
	a := w.archetypes[0]
	groups := make([]*group, 0, 8)
	for _, p := range parts {
		a = w.toggle(a, p.component)
		if p.shared {
			groups = append(groups, p.groupOf(p.value))
		}
	}
	return w.tableLike(a, w.archetypes[0].only, groups...)
}

func (w *World) noteSpawned(s *segment, start, end int) {
	w.noteAll(s.entities[start:end])
	for _, c := range w.toggling {
		if c.cell(s.id()).base != nil {
			w.noteToggles(c, s.entities[start:end])
		}
	}
}

// Spawner creates entities that all start with the same components.
type Spawner struct {
	_      deep.Machinery
	world  *World
	parts  []part
	values []unsafe.Pointer // one for each column of the table
	table  *table
	serial uint64 // of table: it changes if the table is reclaimed
}

// NewSpawner returns a spawner of entities that start with copies of the given
// components. As with assignment, the copies share what slices, maps and pointers refer to.
func NewSpawner(w *World, components ...any) *Spawner {
	s := &Spawner{world: w.scope().world, parts: w.appendParts(nil, slices.Clone(components))}
	slices.SortFunc(s.parts, func(a, b part) int { return compareComponents(a.component, b.component) })
	for _, p := range s.parts {
		if p.stride != 0 {
			s.values = append(s.values, p.value)
		}
	}
	return s
}

func (s *Spawner) target() *table {
	inline(func() {
		if s.table == nil || s.table.serial != s.serial {
			s.table = s.world.tableFor(s.parts)
			s.serial = s.table.serial
		}
	})
	return s.table
}

// Spawn creates one entity. Set what differs through [Store.Edit].
func (s *Spawner) Spawn() Entity {
	w := s.world
	w.beginChange("Spawn", nil, Entity{})
	e, seg, row := w.spawnRow(s.target())
	columns := seg.columns
	for i, value := range s.values {
		columns[i].put(row, value)
	}
	w.reportSpawned(seg, row, row+1)
	return e
}

// SpawnBatch creates n entities. If init is not nil, it is given their rows in
// spawn order, a chunk at a time, and may [Write] any of their components.
func (s *Spawner) SpawnBatch(n int, init func(Chunk)) {
	w := s.world
	s.checkCount("SpawnBatch", n)
	if n == 0 {
		return
	}
	t := s.target()
	w.expect(n)
	if fresh := n - len(w.free); fresh > cap(w.records)-len(w.records) {
		w.grow(max(fresh, len(w.records)/4))
	}
	for n > 0 {
		seg := w.makeRoom(t, n)
		start := seg.len
		end := min(start+n, len(seg.entities))
		w.spawnRows(seg, start, end)
		for i, c := range seg.columns {
			c.Fill(c.row(start), s.values[i], end-start)
		}
		if init != nil {
			w.initRows(seg, start, end, init)
		}
		w.reportSpawned(seg, start, end)
		n -= end - start
	}
}

func (s *Spawner) checkCount(action string, n int) {
	s.world.beginChange(action, nil, Entity{})
	if room := maxEntities - s.world.live(); n < 0 || n > room {
		panic(fmt.Sprintf("ecs: %s of %d entities; pass a number from 0 to %d", action, n, room))
	}
}

func (w *World) spawnRows(s *segment, start, end int) {
	entities := s.entities[start:end]
	reused := min(len(entities), len(w.free))
	free, records := w.free[len(w.free)-reused:], w.records
	at, birth := s.first+location(start), w.births
	for i := range free {
		e := free[len(free)-1-i]
		entities[i] = e
		records[e.Index()] = record{e.stamp(), at + location(i), birth + uint32(i)}
	}
	w.free = w.free[:len(w.free)-reused]
	for i := reused; i < len(entities); i++ {
		e := w.extend()
		entities[i] = e
		w.records[e.Index()] = record{e.stamp(), at + location(i), birth + uint32(i)}
	}
	w.births += uint32(len(entities))
	s.len = end
	w.markArrived(s, start, end)
	w.noteSpawned(s, start, end)
}

func (w *World) initRows(s *segment, start, end int, init func(Chunk)) {
	w.chunkLoops.Add(1)
	defer w.chunkLoops.Add(-1)
	for start < end {
		next := min(end, chunkEnd(start))
		init(w.spawning.chunk(s, start, next))
		start = next
	}
	// A query that init used must not take itself to be up to date with later rows.
	w.edits += editStep
}

// Reserve makes room for n more entities, so that spawning them allocates
// nothing. The world keeps the room until [World.Shrink].
func (s *Spawner) Reserve(n int) {
	w := s.world
	s.checkCount("Reserve", n)
	if n == 0 {
		return
	}
	w.grow(n - len(w.free))
	w.reserved = max(w.reserved, w.live()+n)
	// Writing to new memory now takes its page faults out of later frames.
	clear(w.records[len(w.records):cap(w.records)])

	t := s.target()
	if t.tail.len < segmentRows {
		w.makeRoom(t, n)
	}
	t.reserved = max(t.reserved, (t.len()+n+segmentRows-1)/segmentRows)
	for len(t.segments)+len(t.spare) < t.reserved {
		seg := newSegment(t.archetype, segmentRows)
		clear(seg.entities)
		for _, c := range seg.columns {
			clear(unsafe.Slice((*byte)(c.base), segmentRows*c.stride))
		}
		t.spare = append(t.spare, seg)
	}
}
