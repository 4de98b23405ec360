package bridge

import (
	"maps"
	"slices"
)

// keyed is what a [Map] and [Keys] have in common: entities with views of type T, each with a key and a value.
type keyed[K comparable, T, V any] struct {
	table *table
	// entries is written only where the game's own map would be, so that molt verify can give both one order.
	entries map[K]*entry[T, V]
	added   []*entry[T, V] // in order, so that entities are spawned alike in every run
}

type entry[T, V any] struct {
	value V
	slot[*T]
}

func (e *entry[T, V]) drop() {
	if e != nil {
		e.doom()
		e.plain = nil
	}
}

// add spawns an entity in place of any that has the key.
func (k *keyed[K, T, V]) add(key K, view *T, value V) {
	if k.entries == nil {
		k.entries = map[K]*entry[T, V]{}
	}
	k.entries[key].drop()
	if len(k.added) > 2*len(k.entries) { // its world may not run it for a long time
		k.added = slices.DeleteFunc(k.added, func(e *entry[T, V]) bool { return e.plain == nil })
	}
	e := &entry[T, V]{value, slot[*T]{plain: view}}
	k.entries[key], k.added = e, append(k.added, e)
}

func (k *keyed[K, T, V]) despawn(key K) {
	k.entries[key].drop()
	delete(k.entries, key)
}

// reset leaves the old entries to a loop that has begun, unless inPlace is set.
func (k *keyed[K, T, V]) reset(inPlace bool) {
	for _, e := range k.entries {
		e.doom()
	}
	if k.added = nil; inPlace {
		clear(k.entries)
	} else {
		k.entries = nil
	}
}

// settled returns the entries, less those whose entities a system has despawned.
func (k *keyed[K, T, V]) settled() map[K]*entry[T, V] {
	if t := k.table; t != nil && t.stale {
		maps.DeleteFunc(k.entries, func(_ K, e *entry[T, V]) bool { return e.table != nil && t.isGone(e.entity) })
		t.stale = false
	}
	return k.entries
}

func (k *keyed[K, T, V]) commit(s *worldState) *table {
	if k.table == nil {
		k.table = newTable(s.ecs, viewBinding[T]())
	}
	k.table.despawnDoomed()
	for _, e := range k.added {
		if e.plain != nil {
			e.spawn(k.table)
		}
	}
	clear(k.added)
	k.added = k.added[:0]
	return k.table
}
