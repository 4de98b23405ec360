package bridge

import (
	"iter"
	"unsafe"
)

// Rows is the part of a [Batch] that systems see. Range over it with [Column].
type Rows interface {
	rows() *span
}

// Batch is a stretch of a container, as one pass over it yields it: usually all of it. K and V are what
// a range over the container itself yields. A Batch is valid only inside the loop that yields it.
type Batch[K, V any] struct {
	span
	keys   []K
	values []V
	// Objects yields count pairs, from position first on, in steps of 1 or -1.
	first, count, step int
}

// Objects yields the batch's elements in the order of the loop. It yields those that were in the container
// when the pass began, whatever has been done to the container since; but see [Branch].
func (b *Batch[K, V]) Objects() iter.Seq2[K, V] {
	return func(yield func(K, V) bool) {
		values, step := b.values, b.step
		keys := b.keys[:len(values)]
		for i, n := b.first, b.count; n > 0; i, n = i+step, n-1 {
			if !yield(keys[i], values[i]) {
				return
			}
		}
	}
}

// A span says which rows a batch covers: all of a container's, or one object's.
type span struct {
	set       *Set
	container *container // nil if the batch is one object

	binding *binding       // the object's, or nil if its type has none
	object  unsafe.Pointer // nil for a nil element
}

func (s *span) rows() *span { return s }

// deliver yields a pass's batches. The elements are b's keys or b's values.
func deliver[K, V, E any](b *Batch[K, V], c *container, elements []E, step int, yield func(*Batch[K, V]) bool) {
	if len(elements) == 0 {
		return
	}
	b.first, b.step = 0, step
	if step < 0 {
		b.first = len(elements) - 1
	}
	if c.regular() {
		b.container, b.count = c, len(elements)
		yield(b)
		return
	}
	types := typesOf[E](b.set)
	b.container, b.count = nil, 1
	for range elements {
		b.binding, b.object = types.resolve(elements[b.first])
		if !yield(b) {
			return
		}
		b.first += step
	}
}

// reuse returns the T in a slot, which it first fills if the slot holds something else.
func reuse[T any](slot *any) *T {
	held, ok := (*slot).(*T)
	if !ok {
		held = new(T)
		*slot = held
	}
	return held
}
