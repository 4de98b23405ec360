package bridge

import (
	"iter"
	"maps"
	"unsafe"
)

// Keys is entities with a value each. It takes the place of a map whose keys are the objects, such as a
// map[*T]struct{}, and is otherwise like a [Map]. An entity keeps the view that it was added by.
type Keys[T, V any] struct{ keyed[*T, T, V] }

// Set gives an entity a value. If the view is not of one that is here, it spawns one with those components.
func (k *Keys[T, V]) Set(view *T, value V) {
	if e := k.entries[view]; e != nil {
		e.value, k.entries[view] = value, e
	} else {
		k.add(view, view, value)
	}
}

// Despawn despawns the view's entity, if it is here.
func (k *Keys[T, V]) Despawn(view *T) { k.despawn(view) }

// Reset is as [Map.Reset].
func (k *Keys[T, V]) Reset() { k.reset(false) }

// Clear is as [Map.Clear].
func (k *Keys[T, V]) Clear() { k.reset(true) }

// Len returns the number of entities.
func (k *Keys[T, V]) Len() int { return len(k.settled()) }

// At returns an entity's value, or the zero V.
func (k *Keys[T, V]) At(view *T) V {
	value, _ := k.Lookup(view)
	return value
}

// Lookup is At, and also reports whether the entity is here.
func (k *Keys[T, V]) Lookup(view *T) (value V, ok bool) {
	if e, ok := k.settled()[view]; ok {
		return e.value, true
	}
	return value, false
}

// All yields a view of each entity and its value, as a range over a map does. The loop may Set and Despawn.
func (k *Keys[T, V]) All() iter.Seq2[*T, V] {
	return func(yield func(*T, V) bool) {
		for view, e := range k.settled() {
			if e.table != nil {
				e.table.aim(unsafe.Pointer(view), e.entity)
			}
			if !yield(view, e.value) {
				return
			}
		}
	}
}

// Views returns the values, by a view of each entity.
func (k *Keys[T, V]) Views() map[*T]V { return maps.Collect(k.All()) }
