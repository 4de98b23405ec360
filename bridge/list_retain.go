package bridge

import (
	"reflect"
	"unsafe"
)

// Retain despawns all but some entities. The views are of those that stay, in their order, and then of any to add.
//
//go:noinline
func (l *List[T]) Retain(views ...*T) {
	l.DespawnIf(func(view *T) bool {
		if len(views) == 0 || !Same(view, views[0]) {
			return true
		}
		views = views[1:]
		return false
	})
	l.Add(views...)
}

// Make is make([]T, n) for views: each has components of its own, which are zero.
func Make[T any](n int) []T {
	views := make([]T, n)
	for _, p := range bindingOf(reflect.TypeFor[T]()).onlyViews().parts {
		column := reflect.MakeSlice(reflect.SliceOf(p.Component), n, n)
		for i := range views {
			*p.slotIn(unsafe.Pointer(&views[i])) = column.Index(i).Addr().UnsafePointer()
		}
	}
	return views
}
