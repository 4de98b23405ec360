package bridge

import (
	"iter"
	"maps"
	"unsafe"

	"github.com/molt/molt/ecs"
)

// Map is entities by key. It takes the place of a map of objects, and is otherwise like a [List].
type Map[K comparable, T any] struct {
	table   *table
	entries map[K]entry[T]
	added   []K // in order, so that entities are spawned alike in every run
}

type entry[T any] struct {
	entity  ecs.Entity
	pending *T
	view    *T `ecs:"-"` // of the entity
}

// Set spawns an entity with the components that the view points to, in place of any that has the key.
func (m *Map[K, T]) Set(key K, view *T) {
	if m.entries == nil {
		m.entries = map[K]entry[T]{}
	}
	m.doom(m.entries[key])
	m.entries[key], m.added = entry[T]{pending: view}, append(m.added, key)
}

// Despawn despawns the entity that has the key, if there is one.
func (m *Map[K, T]) Despawn(key K) {
	m.doom(m.entries[key])
	delete(m.entries, key)
}

func (m *Map[K, T]) doom(e entry[T]) {
	if !e.entity.IsZero() {
		m.table.doom(e.entity)
	}
}

// Reset despawns every entity. A loop that has begun goes on over the old ones.
func (m *Map[K, T]) Reset() {
	for _, e := range m.entries {
		m.doom(e)
	}
	m.entries, m.added = nil, nil
}

// Len returns the number of entities.
func (m *Map[K, T]) Len() int { return len(m.settled()) }

// At returns a view of the entity that has the key, or nil.
func (m *Map[K, T]) At(key K) *T { return m.view(key, m.settled()[key]) }

// Lookup is At, and also reports whether there is one.
func (m *Map[K, T]) Lookup(key K) (*T, bool) {
	view := m.At(key)
	return view, view != nil
}

func (m *Map[K, T]) view(key K, e entry[T]) *T {
	if e.entity.IsZero() {
		return e.pending
	}
	if e.view == nil { // it has been restored
		e.view = new(T)
		m.entries[key] = e
	}
	m.table.aim(unsafe.Pointer(e.view), e.entity)
	return e.view
}

// All yields each key and a view of its entity, as a range over a map does. The loop may Set and Despawn.
func (m *Map[K, T]) All() iter.Seq2[K, *T] {
	return func(yield func(K, *T) bool) {
		began := *m // in case its owner is overwritten meanwhile
		for key, e := range m.settled() {
			if began.table == nil { // the loop may have run the map for the first time
				began.table = m.table
			}
			if !yield(key, began.view(key, e)) {
				return
			}
		}
	}
}

// Views returns a view of each entity, by key.
func (m *Map[K, T]) Views() map[K]*T { return maps.Collect(m.All()) }

// settled returns the entries, less those whose entities a system has despawned.
func (m *Map[K, T]) settled() map[K]entry[T] {
	if t := m.table; t != nil && t.stale {
		maps.DeleteFunc(m.entries, func(_ K, e entry[T]) bool { return e.pending == nil && t.isGone(e.entity) })
		t.stale = false
	}
	return m.entries
}

func (m *Map[K, T]) commit(s *worldState) *table {
	if m.table == nil {
		m.table = newTable(s.ecs, viewBinding[T]())
	}
	m.table.despawnDoomed()
	for _, key := range m.added {
		if view := m.entries[key].pending; view != nil {
			m.entries[key] = entry[T]{entity: m.table.spawn(unsafe.Pointer(view)), view: view}
		}
	}
	clear(m.added)
	m.added = m.added[:0]
	return m.table
}
