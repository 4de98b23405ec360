package bridge

import (
	"cmp"
	"iter"
	"maps"
	"unsafe"

	"github.com/molt/molt/ecs"
)

// Keys is entities with a value each. It takes the place of a map whose keys are the objects, such as a
// map[*T]struct{}, and is otherwise like a [Map]. An entity keeps the view that it was added by.
type Keys[T, V any] struct {
	table   *table
	entries map[*T]*keyEntry[V] // as in Map
	added   []*T
}

type keyEntry[V any] struct {
	entity ecs.Entity // zero until the next commit
	value  V
}

// Set gives an entity a value. If the view is not of one that is here, it spawns one with those components.
func (k *Keys[T, V]) Set(view *T, value V) {
	if k.entries == nil {
		k.entries = map[*T]*keyEntry[V]{}
	}
	e := k.entries[view]
	if e == nil {
		e, k.added = &keyEntry[V]{}, append(k.added, view)
	}
	e.value, k.entries[view] = value, e
}

// Despawn despawns the view's entity, if it is here.
func (k *Keys[T, V]) Despawn(view *T) {
	if e := k.entries[view]; e != nil && !e.entity.IsZero() {
		k.table.doom(e.entity)
	}
	delete(k.entries, view)
}

// Reset despawns every entity. A loop that has begun goes on over the old ones.
func (k *Keys[T, V]) Reset() {
	for _, e := range k.entries {
		if !e.entity.IsZero() {
			k.table.doom(e.entity)
		}
	}
	k.entries, k.added = nil, nil
}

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
		t := k.table // in case its owner is overwritten meanwhile
		for view, e := range k.settled() {
			if !e.entity.IsZero() {
				t = cmp.Or(t, k.table) // the loop may have run it for the first time
				t.aim(unsafe.Pointer(view), e.entity)
			}
			if !yield(view, e.value) {
				return
			}
		}
	}
}

// Views returns the values, by a view of each entity.
func (k *Keys[T, V]) Views() map[*T]V { return maps.Collect(k.All()) }

func (k *Keys[T, V]) settled() map[*T]*keyEntry[V] {
	if t := k.table; t != nil && t.stale {
		maps.DeleteFunc(k.entries, func(_ *T, e *keyEntry[V]) bool { return !e.entity.IsZero() && t.isGone(e.entity) })
		t.stale = false
	}
	return k.entries
}

func (k *Keys[T, V]) commit(s *worldState) *table {
	if k.table == nil {
		k.table = newTable(s.ecs, viewBinding[T]())
	}
	k.table.despawnDoomed()
	for _, view := range k.added {
		if e, ok := k.entries[view]; ok && e.entity.IsZero() {
			e.entity = k.table.spawn(unsafe.Pointer(view))
		}
	}
	clear(k.added)
	k.added = k.added[:0]
	return k.table
}
