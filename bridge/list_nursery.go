package bridge

import (
	"fmt"
	"reflect"
	"slices"
	"unsafe"

	"github.com/molt/molt/internal/layout"
)

// A nursery holds the components of entities that are yet to be spawned. Its memory is used again after
// each commit.
type nursery struct {
	binding *binding
	views   []unsafe.Pointer
	used    int
}

// keptViews bounds what a burst of spawns leaves behind, and what a list holds while its world does not run it.
const keptViews = 4096

func (n *nursery) next(components []any) unsafe.Pointer {
	parts := n.binding.parts
	if n.used == keptViews {
		n.views, n.used = nil, 0
	}
	if n.used == len(n.views) {
		view := reflect.New(n.binding.object).UnsafePointer()
		for _, p := range parts {
			*p.slotIn(view) = reflect.New(p.Component).UnsafePointer()
		}
		n.views = append(n.views, view)
	}
	view, given := n.views[n.used], 0
	n.used++
	for at, p := range parts {
		row := *p.slotIn(view)
		if i := indexOfType(components, p.Component, at); i >= 0 {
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

// indexOfType returns the place of the value of type t, or -1. It tries the likely one first.
func indexOfType(values []any, t reflect.Type, likely int) int {
	if likely < len(values) && layout.KeyOf(&values[likely]) == layout.Key(t) {
		return likely
	}
	return slices.IndexFunc(values, func(value any) bool { return reflect.TypeOf(value) == t })
}

func (n *nursery) reset() {
	for _, p := range n.binding.parts {
		if p.memory.HasPointers() {
			for _, view := range n.views[:n.used] {
				p.memory.Release(*p.slotIn(view), 1)
			}
		}
	}
	n.used = 0
}
