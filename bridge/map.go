package bridge

import (
	"iter"
	"maps"
)

// Map is entities by key. It takes the place of a map of objects, and is otherwise like a [List].
type Map[K comparable, T any] struct {
	table *table
	// entries is written only where the game's own map would be, so that molt verify can give both one order.
	entries map[K]*slot[*T]
	added   []*slot[*T] // in order, so that entities are spawned alike in every run
}

// Set spawns an entity with the components that the view points to, in place of any that has the key.
func (m *Map[K, T]) Set(key K, view *T) {
	if m.entries == nil {
		m.entries = map[K]*slot[*T]{}
	}
	m.drop(m.entries[key])
	entry := &slot[*T]{plain: view}
	m.entries[key], m.added = entry, append(m.added, entry)
}

// Despawn despawns the entity that has the key, if there is one.
func (m *Map[K, T]) Despawn(key K) {
	m.drop(m.entries[key])
	delete(m.entries, key)
}

func (m *Map[K, T]) drop(entry *slot[*T]) {
	if entry != nil {
		entry.doom()
		entry.plain = nil
	}
}

// Reset despawns every entity. A loop that has begun goes on over the old ones.
func (m *Map[K, T]) Reset() {
	for _, entry := range m.entries {
		entry.doom()
	}
	m.entries, m.added = nil, nil
}

// Len returns the number of entities.
func (m *Map[K, T]) Len() int { return len(m.settled()) }

// At returns a view of the entity that has the key, or nil.
func (m *Map[K, T]) At(key K) *T {
	view, _ := m.Lookup(key)
	return view
}

// Lookup is At, and also reports whether the key is there.
func (m *Map[K, T]) Lookup(key K) (*T, bool) {
	if entry, ok := m.settled()[key]; ok {
		return entry.element(), true
	}
	return nil, false
}

// All yields each key and a view of its entity, as a range over a map does. The loop may Set and Despawn.
func (m *Map[K, T]) All() iter.Seq2[K, *T] {
	return func(yield func(K, *T) bool) {
		for key, entry := range m.settled() {
			if !yield(key, entry.element()) {
				return
			}
		}
	}
}

// Views returns a view of each entity, by key.
func (m *Map[K, T]) Views() map[K]*T { return maps.Collect(m.All()) }

// settled returns the entries, less those whose entities a system has despawned.
func (m *Map[K, T]) settled() map[K]*slot[*T] {
	if t := m.table; t != nil && t.stale {
		maps.DeleteFunc(m.entries, func(_ K, entry *slot[*T]) bool { return entry.table != nil && t.isGone(entry.entity) })
		t.stale = false
	}
	return m.entries
}

func (m *Map[K, T]) commit(s *worldState) *table {
	if m.table == nil {
		m.table = newTable(s.ecs, viewBinding[T]())
	}
	m.table.despawnDoomed()
	for _, entry := range m.added {
		if entry.plain != nil {
			entry.spawn(m.table)
		}
	}
	clear(m.added)
	m.added = m.added[:0]
	return m.table
}
