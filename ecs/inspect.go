package ecs

import (
	"cmp"
	"reflect"
	"slices"
)

// Archetype describes the entities that have the same component types and shared values.
type Archetype struct {
	Types []reflect.Type
	// Shared holds the values of those types that are [Shared].
	Shared []any
	// Len is the number of entities, and Cap the number that there is memory for.
	Len, Cap int
	// Chunks holds the entities of each chunk. A slice's capacity is its
	// chunk's. They are the world's own: read them only, and before the next
	// structural change.
	Chunks [][]Entity
}

// Archetypes describes the storage that has entities in it, in the order in which queries visit it.
func (w *World) Archetypes() []Archetype {
	var all []Archetype
	for _, t := range w.tables() {
		if t.len() == 0 {
			continue
		}
		a := Archetype{Types: t.archetype.types(), Len: t.len()}
		for _, g := range t.groups {
			a.Shared = append(a.Shared, g.value)
		}
		for _, s := range t.segments {
			a.Cap += len(s.entities)
			for start := 0; start < s.len; start += chunkRows {
				a.Chunks = append(a.Chunks, s.entities[start:min(s.len, start+chunkRows):min(len(s.entities), start+chunkRows)])
			}
		}
		all = append(all, a)
	}
	return all
}

func (a *archetype) types() []reflect.Type {
	types := make([]reflect.Type, len(a.components))
	for i, c := range a.components {
		types[i] = c.Type
	}
	return types
}

// Components returns copies of e's components, sorted by type, or nil for a stale or foreign handle.
func (w *World) Components(e Entity) []any {
	r := w.find(e)
	if r == nil {
		return nil
	}
	var values []any
	for _, c := range w.segments[r.at.segment()].archetype.components {
		w.checkOutside(Access{ComponentAccess, c.Type, false})
		values = append(values, c.Value(c.at(r.at)).Interface())
	}
	return values
}

// Resources returns copies of the resources, sorted by type.
func (w *World) Resources() []any {
	var values []any
	for _, t := range sortedTypes(w, w.resources) {
		w.checkOutside(Access{ResourceAccess, t, false})
		r := w.resource(t)
		values = append(values, r.Value(r.data).Interface())
	}
	return values
}

// EventCount is how many events of one type were sent in this frame and the one before.
type EventCount struct {
	Type  reflect.Type
	Count int
}

// EventCounts returns a count for each type of event that the world has met, sorted by type.
func (w *World) EventCounts() []EventCount {
	var counts []EventCount
	for _, t := range sortedTypes(w, w.streams) {
		counts = append(counts, EventCount{t, w.streamOf(t).recent()})
	}
	return counts
}

// sortedTypes returns the keys of one of the maps that w.mu guards.
func sortedTypes[V any](w *World, m map[reflect.Type]V) []reflect.Type {
	w.mu.Lock()
	defer w.mu.Unlock()
	types := make([]reflect.Type, 0, len(m))
	for t := range m {
		types = append(types, t)
	}
	slices.SortFunc(types, func(a, b reflect.Type) int {
		return cmp.Or(cmp.Compare(infoOf(a).name, infoOf(b).name), cmp.Compare(infoOf(a).serial, infoOf(b).serial))
	})
	return types
}
