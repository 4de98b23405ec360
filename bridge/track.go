package bridge

import (
	"container/list"
	"iter"
	"reflect"
	"slices"
	"unsafe"
)

// Track makes one pass over a slice of pointers or interfaces. It compares the slice with what the last pass
// saw, links the objects that are new and unlinks those that are gone. An object whose entity has been
// despawned is first taken out of the slice, and the others keep their order.
//
// It yields one batch that holds the whole slice, or none if the slice is empty. If an object stands in the
// slice twice, or an element is nil, it yields one batch for each element instead, so that the statements
// of the loop's body take turns as they would in a plain loop.
func Track[S ~[]E, E any](set *Set, slice *S) iter.Seq[*Batch[int, E]] {
	return func(yield func(*Batch[int, E]) bool) {
		passSlice(set, unsafe.Pointer(slice), *slice, slice, 1, yield)
	}
}

// TrackBackward is [Track] for a loop that counts down: objects come from the last index to the first.
func TrackBackward[S ~[]E, E any](set *Set, slice *S) iter.Seq[*Batch[int, E]] {
	return func(yield func(*Batch[int, E]) bool) {
		passSlice(set, unsafe.Pointer(slice), *slice, slice, -1, yield)
	}
}

// TrackWindow is [Track] for a slice that is not a lasting variable: pool[:n], array[:], a local or the
// result of a call. It cannot remove from the slice, so an object whose entity was despawned gets a new one.
func TrackWindow[S ~[]E, E any](set *Set, slice S) iter.Seq[*Batch[int, E]] {
	return func(yield func(*Batch[int, E]) bool) {
		passSlice(set, unsafe.Pointer(unsafe.SliceData(slice)), slice, nil, 1, yield)
	}
}

// TrackMap is [Track] for the values of a map. It ranges over the map once.
func TrackMap[M ~map[K]E, K comparable, E any](set *Set, m M) iter.Seq[*Batch[K, E]] {
	return func(yield func(*Batch[K, E]) bool) {
		passMap(set, m, func(b *Batch[K, E]) []E { return b.values }, yield)
	}
}

// TrackKeys is [Track] for the keys of a map. It ranges over the map once.
func TrackKeys[M ~map[E]V, E comparable, V any](set *Set, m M) iter.Seq[*Batch[E, V]] {
	return func(yield func(*Batch[E, V]) bool) {
		passMap(set, m, func(b *Batch[E, V]) []E { return b.keys }, yield)
	}
}

// TrackList is [Track] for the values of a list, from front to back.
func TrackList(set *Set, l *list.List) iter.Seq[*Batch[*list.Element, any]] {
	return func(yield func(*Batch[*list.Element, any]) bool) {
		passList(set, l, yield)
	}
}

// passSlice removes despawned objects through variable, if there is one.
func passSlice[S ~[]E, E any](set *Set, key unsafe.Pointer, elements S, variable *S, step int, yield func(*Batch[int, E]) bool) {
	p := set.begin()
	defer set.end()
	c := open(p, key, elements)
	if c == nil {
		return
	}
	if len(c.despawned) > 0 && variable != nil {
		elements = slices.DeleteFunc(elements, func(e E) bool { return wasDespawned(c, e) })
		*variable = elements
	}
	b := batchOf[int, E](p)
	b.values = reconcile(c, elements)
	if set.tree && !c.regular() {
		b.values = elements
	}
	b.keys = set.registry.indices(len(elements))
	deliver(b, c, b.values, step, yield)
	b.values = nil
}

func passMap[K comparable, V, E any](set *Set, m map[K]V, elements func(*Batch[K, V]) []E, yield func(*Batch[K, V]) bool) {
	p := set.begin()
	defer set.end()
	b := gatherInto[K, V](p)
	for key, value := range m {
		b.add(key, value)
	}
	c := open(p, reflect.ValueOf(m).UnsafePointer(), elements(b))
	if c == nil {
		return
	}
	if len(c.despawned) > 0 {
		dropDespawned(b, c, elements(b), func(key K) { delete(m, key) })
	}
	deliver(b, c, reconcile(c, elements(b)), 1, yield)
	b.empty()
}

func passList(set *Set, l *list.List, yield func(*Batch[*list.Element, any]) bool) {
	p := set.begin()
	defer set.end()
	b := gatherInto[*list.Element, any](p)
	for e := l.Front(); e != nil; e = e.Next() {
		b.add(e, e.Value)
	}
	c := open(p, unsafe.Pointer(l), b.values)
	if c == nil {
		return
	}
	if len(c.despawned) > 0 {
		dropDespawned(b, c, b.values, func(e *list.Element) { l.Remove(e) })
	}
	deliver(b, c, reconcile(c, b.values), 1, yield)
	b.empty()
}

// batchOf returns a batch whose keys and values the caller supplies.
func batchOf[K, V any](p *pass) *Batch[K, V] {
	b := reuse[Batch[K, V]](&p.borrowing)
	b.set = p.set
	return b
}

// gatherInto returns an empty batch that has buffers of its own.
func gatherInto[K, V any](p *pass) *Batch[K, V] {
	b := reuse[Batch[K, V]](&p.gathering)
	b.set = p.set
	b.empty()
	return b
}

func (b *Batch[K, V]) add(key K, value V) {
	b.keys, b.values = append(b.keys, key), append(b.values, value)
}

func (b *Batch[K, V]) empty() {
	clear(b.keys)
	clear(b.values)
	b.keys, b.values = b.keys[:0], b.values[:0]
}

// dropDespawned takes the objects whose entities were despawned out of the batch and, by remove, out of
// the user's container.
func dropDespawned[K, V, E any](b *Batch[K, V], c *container, elements []E, remove func(K)) {
	kept := 0
	for i, e := range elements {
		if wasDespawned(c, e) {
			remove(b.keys[i])
			continue
		}
		b.keys[kept], b.values[kept] = b.keys[i], b.values[i]
		kept++
	}
	b.keys, b.values = slices.Delete(b.keys, kept, len(b.keys)), slices.Delete(b.values, kept, len(b.values))
}

func wasDespawned[E any](c *container, element E) bool {
	_, object := typesOf[E](c.set).resolve(element)
	return c.despawned[object]
}
