package ecs

import (
	"reflect"
	"slices"

	"github.com/molt/molt/internal/deep"
)

// Clone returns an independent world in the same state, in which w's entities
// have the same handles. A schedule goes on in the clone as it would in w.
//
// What components, resources and events refer to is copied too, but for
// functions, channels, errors, images and files, the values of [Shared] components and fields
// tagged `ecs:"shared"`. Fields tagged `ecs:"-"` are zero in the clone.
func (w *World) Clone() *World {
	w.settle("Clone")
	clone := NewWorld()
	clone.workers = w.workers
	clone.copyState(w, &deep.Copier{FollowPointers: true})
	return clone
}

// settle makes sure that no system is in the middle of changing w.
func (w *World) settle(action string) {
	w.scope().world.refuseInSystems(action)
	w.Join()
}

// copyState makes the empty world w like source. Without a copier, it takes over source's memory.
func (w *World) copyState(source *World, copier *deep.Copier) {
	renumbered := w.renumbered
	w.directory = source.directory
	if copier != nil {
		w.records, w.free, w.floors = slices.Clone(w.records), slices.Clone(w.free), slices.Clone(w.floors)
	}
	w.renumbered = renumbered + 1
	w.restores++
	w.restoredAt = source.tick.Load()
	w.tick.Store(w.restoredAt + tickStep)

	w.forgetTicks()
	for _, t := range source.tables() {
		if t.len() > 0 {
			w.copyTable(t, copier)
		}
	}
	for _, c := range w.components {
		c.toggles = nil
		c.asked.Store(0)
	}
	for _, c := range source.toggling {
		w.recordToggles(w.component(c.Type)).toggles = slices.Clone(c.toggles)
	}
	for _, t := range sortedTypes(source, source.resources) {
		r := w.resource(t)
		r.Copy(r.data, source.resource(t).data)
		copier.Detach(r.plan, r.data, 1)
	}
	w.copyMarks(source)
	for t := range w.streams { // so that the readers of events that source lacks start afresh too
		source.streamOf(t)
	}
	for _, t := range sortedTypes(source, source.streams) {
		w.streamOf(t).load(source.streamOf(t).backlog(), w.readersOf(t))
		events := w.streamOf(t).backlog().events
		copier.Detach(infoOf(t).plan, events.UnsafePointer(), events.Len())
	}
	for _, t := range w.tables() {
		w.reportAddedFrom(t, 0, t.archetype.components...)
	}
}

// forgetTicks clears those of the empty segments, which may lie in the future of a restored world.
func (w *World) forgetTicks() {
	for _, a := range w.archetypes {
		for _, t := range slices.Concat(a.tables, a.spare) {
			for _, s := range slices.Concat(t.segments, t.spare) {
				clear(s.arrived[:])
				clear(s.changed)
			}
		}
	}
}

func (w *World) copyTable(source *table, copier *deep.Copier) {
	parts := make([]part, len(source.archetype.components))
	for i, c := range source.archetype.components {
		parts[i] = part{w.component(c.Type), c.at(source.tail.first)}
	}
	t := w.tableFor(parts)
	for _, from := range source.segments {
		if copier == nil && t.tail.len == segmentRows && len(t.spare) == 0 {
			t.spare = append(t.spare, segmentOver(t.archetype, from))
		}
		s := w.makeRoom(t, from.len)
		s.len, s.arrived = from.len, from.arrived
		for row, e := range from.entities[:from.len] {
			s.entities[row] = e
			w.records[e.Index()].at = s.first + location(row)
		}
		for i, c := range s.columns {
			if c.base != from.columns[i].base {
				c.CopyN(c.base, from.columns[i].base, s.len)
			}
			copier.Detach(c.plan, c.base, s.len)
		}
		for i := range parts {
			for chunk := range s.changed[i] {
				touch(&s.changed[i][chunk], from.changed[i][chunk].Load())
			}
		}
	}
}

// segmentOver returns an empty segment that takes over the memory of another world's.
func segmentOver(a *archetype, from *segment) *segment {
	s := &segment{archetype: a, entities: from.entities, changed: make([]chunkTicks, len(a.components))}
	for _, c := range a.components {
		if c.stride != 0 {
			s.columns = append(s.columns, c.columnAt(from.columns[len(s.columns)].base))
		}
	}
	return s
}

// copyMarks changes marks in place, since systems that are set up hold them.
func (w *World) copyMarks(source *World) {
	for _, m := range w.marks {
		m.set, m.value, m.missed = false, w.restoredAt, 0
	}
	for name, from := range source.marks {
		if w.marks[name] == nil {
			w.marks[name] = &mark{}
		}
		m := w.marks[name]
		claimed := m.claimed
		*m = *from
		m.claimed = claimed
	}
}

// readersOf returns the marks of the systems that read a type of event.
func (w *World) readersOf(t reflect.Type) []*mark {
	var readers []*mark
	for _, m := range w.marks {
		if m.events == t {
			readers = append(readers, m)
		}
	}
	return readers
}
