package bridge

import (
	"iter"
	"reflect"
	"slices"
	"unsafe"
)

// TrackValues makes one pass over a slice of structs, and yields a pointer to each element. Such elements
// have no identity, so an entity stands for a position, in the slice that the set passed over last. The
// binding's parts must be [Copy] or [Mirror].
func TrackValues[S ~[]T, T any](set *Set, slice S) iter.Seq[*Batch[int, *T]] {
	return func(yield func(*Batch[int, *T]) bool) {
		passValues(set, slice, yield)
	}
}

func passValues[T any](set *Set, slice []T, yield func(*Batch[int, *T]) bool) {
	p := set.begin()
	defer set.end()
	b := set.bindingFor(reflect.TypeFor[T]())
	b.mustCopy()
	v, c := &p.values, &p.values.container
	batch := batchOf[int, *T](p)
	batch.keys, batch.values = set.registry.indices(len(slice)), pointersInto(slice, reuse[[]*T](&v.pointers))
	v.follow(set, b, unsafe.Pointer(unsafe.SliceData(slice)), len(slice))
	deliver(batch, c, batch.values, 1, yield)
	batch.values = nil
}

// pointersInto returns the address of each element. It adds to those in cache if the slice has not moved.
func pointersInto[T any](slice []T, cache *[]*T) []*T {
	known := min(len(slice), len(*cache))
	if known > 0 && (*cache)[0] != &slice[0] {
		known = 0
	}
	pointers := slices.Delete(*cache, known, len(*cache))
	for i := known; i < len(slice); i++ {
		pointers = append(pointers, &slice[i])
	}
	*cache = pointers
	return pointers
}
