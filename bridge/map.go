package bridge

import (
	"iter"
	"maps"
)

// Map is entities by key. It takes the place of a map of objects, and is otherwise like a [List].
type Map[K comparable, T any] struct{ keyed[K, T, struct{}] }

// Set spawns an entity with the components that the view points to, in place of any that has the key.
func (m *Map[K, T]) Set(key K, view *T) { m.add(key, view, struct{}{}) }

// Despawn despawns the entity that has the key, if there is one.
func (m *Map[K, T]) Despawn(key K) { m.despawn(key) }

// Reset despawns every entity. A loop that has begun goes on over the old ones.
func (m *Map[K, T]) Reset() { m.reset(false) }

// Clear is Reset, but ends a loop that has begun, as the built-in clear does.
func (m *Map[K, T]) Clear() { m.reset(true) }

// Len returns the number of entities.
func (m *Map[K, T]) Len() int { return len(m.settled()) }

// At returns a view of the entity that has the key, or nil.
func (m *Map[K, T]) At(key K) *T {
	view, _ := m.Lookup(key)
	return view
}

// Lookup is At, and also reports whether the key is there.
func (m *Map[K, T]) Lookup(key K) (*T, bool) {
	if e, ok := m.settled()[key]; ok {
		return e.element(), true
	}
	return nil, false
}

// All yields each key and a view of its entity, as a range over a map does. The loop may Set and Despawn.
func (m *Map[K, T]) All() iter.Seq2[K, *T] {
	return func(yield func(K, *T) bool) {
		for key, e := range m.settled() {
			if !yield(key, e.element()) {
				return
			}
		}
	}
}

// Views returns a view of each entity, by key.
func (m *Map[K, T]) Views() map[K]*T { return maps.Collect(m.All()) }
