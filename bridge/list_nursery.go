package bridge

import (
	"fmt"
	"reflect"
	"slices"
	"unsafe"
)

// A nursery holds the components of entities that are yet to be spawned. Its memory is used again after
// each commit.
type nursery[T any] struct {
	binding *binding
	views   []*T
	used    int
}

// keptViews bounds what a burst of spawns leaves behind.
const keptViews = 4096

func (n *nursery[T]) next(components []any) *T {
	if n.binding == nil {
		n.binding = viewBinding[T]()
	}
	if n.used == len(n.views) {
		view := new(T)
		for _, p := range n.binding.parts {
			*p.view(unsafe.Pointer(view)) = reflect.New(p.Component).UnsafePointer()
		}
		n.views = append(n.views, view)
	}
	view, given := n.views[n.used], 0
	n.used++
	for _, p := range n.binding.parts {
		row := *p.view(unsafe.Pointer(view))
		if i := slices.IndexFunc(components, func(c any) bool { return reflect.TypeOf(c) == p.Component }); i >= 0 {
			p.memory.Copy(row, p.memory.Unbox(&components[i]))
			given++
		} else {
			p.memory.Value(row).SetZero()
		}
	}
	if given != len(components) {
		panic(fmt.Sprintf("bridge: Spawn was given a component twice, or one that %v does not have: give each of its own once, by value", n.binding.object))
	}
	return view
}

func (n *nursery[T]) reset() {
	if n.used > keptViews {
		n.views, n.used = nil, 0
	}
	for _, view := range n.views[:n.used] {
		for _, p := range n.binding.parts {
			p.memory.Release(*p.view(unsafe.Pointer(view)), 1)
		}
	}
	n.used = 0
}
