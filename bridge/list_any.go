package bridge

import (
	"fmt"
	"reflect"
	"slices"
	"unsafe"

	"github.com/molt/molt/ecs"
)

// anyList is a [List] of any type, whose methods do the work. A game compiles each generic method again
// for each of its types, so those stay short. These take the type of the views where they need it.
type anyList struct {
	table   *table
	order   []ecs.Entity
	pending []unsafe.Pointer // views
	scratch *scratch         // nil until parts is called
}

func untyped[T any](l *List[T]) *anyList { return (*anyList)(unsafe.Pointer(l)) }

// The two are laid out alike.
var _ [unsafe.Sizeof(List[struct{}]{})]byte = [unsafe.Sizeof(anyList{})]byte{}

// scratch is the memory that a list uses again from frame to frame.
type scratch struct {
	nursery nursery
	runs    []columnRun
}

func (l *anyList) parts(view reflect.Type) []*part {
	if l.scratch == nil {
		l.scratch = &scratch{nursery: nursery{binding: bindingOf(view).onlyViews()}}
	}
	return l.scratch.nursery.binding.parts
}

func (l *anyList) spawn(view reflect.Type, components []any) {
	l.parts(view)
	l.pending = append(l.pending, l.scratch.nursery.next(components))
}

//go:noinline
func (l *anyList) add(views []unsafe.Pointer) {
	for _, view := range views {
		if t := l.table; t != nil && t.views != nil && uintptr(view)-uintptr(t.views) < uintptr(cap(t.live))*t.viewSize() {
			view = t.binding.duplicate(view) // its row may be gone before the commit reads it
		}
		l.pending = append(l.pending, view)
	}
}

// duplicate returns a view with copies of another's components.
func (b *binding) duplicate(view unsafe.Pointer) unsafe.Pointer {
	copied := reflect.New(b.object).UnsafePointer()
	for _, p := range b.parts {
		*p.slotIn(copied) = p.memory.Duplicate(*p.slotIn(view))
	}
	return copied
}

//go:noinline
func (l *anyList) reset() {
	for _, e := range l.order {
		l.table.doom(e)
	}
	l.order, l.pending = nil, nil
}

func (l *anyList) len() int {
	if l.table == nil {
		return len(l.pending)
	}
	return l.table.count + len(l.pending)
}

func (l *anyList) at(i int) unsafe.Pointer {
	if t := l.table; uint(i) < uint(len(l.order)) && !t.stale && t.isAimed[l.order[i].Index()] && t.aimedAt == t.tick.Load() {
		return t.viewOf(l.order[i])
	}
	return l.aimAt(i)
}

// aimAt marks only the one entity as changed.
func (l *anyList) aimAt(i int) unsafe.Pointer {
	switch l.refresh(); {
	case i < 0 || i >= l.len():
		panic(fmt.Sprintf("bridge: index %d of a list of %d: check Len first", i, l.len()))
	case i >= len(l.order):
		return l.pending[i-len(l.order)]
	}
	view := l.table.viewOf(l.order[i])
	l.table.aim(view, l.order[i])
	return view
}

func assign(parts []*part, to, from unsafe.Pointer) {
	for _, p := range parts {
		p.read(from, *p.slotIn(to))
	}
}

func (l *anyList) despawn(view reflect.Type, i, j int) {
	order := l.settled()
	if i < 0 || i > j || j > l.len() {
		panic(fmt.Sprintf("bridge: indices %d to %d of a list of %d %v: check Len first", i, j, l.len(), view))
	}
	from, to := min(i, len(order)), min(j, len(order))
	for _, e := range order[from:to] {
		l.table.doom(e)
	}
	l.order, l.pending = slices.Delete(order, from, to), slices.Delete(l.pending, i-from, j-to)
}

// settled returns the order, less the entities that are gone.
func (l *anyList) settled() []ecs.Entity {
	if t := l.table; t != nil && t.stale {
		l.order, t.stale = t.withoutGone(l.order), false
	}
	return l.order
}

func (l *anyList) commit(view reflect.Type, s *worldState) *table {
	if l.table == nil {
		l.table = newTable(s.ecs, bindingOf(view).onlyViews())
	}
	l.table.despawnDoomed()
	if len(l.order) > 2*l.table.count {
		l.settled()
	}
	if len(l.pending) > 0 {
		l.order = l.table.spawnAll(l.order, l.pending)
		l.pending = slices.Delete(l.pending, 0, len(l.pending))
	}
	if l.scratch != nil {
		l.scratch.nursery.reset()
	}
	return l.table
}

// enableFirst disables the entities from index n on, and enables the others.
func (l *anyList) enableFirst(n int) {
	t, order := l.table, l.settled()
	disabled, from, to := ecs.StoreOf[ecs.Disabled](t.world), 0, len(order)
	if n = min(n, to); t.isSorted {
		from, to = min(n, t.enabled), max(n, t.enabled)
	}
	for i := from; i < to; i++ {
		if i < n {
			disabled.Remove(order[i])
		} else {
			disabled.Set(order[i], ecs.Disabled{})
		}
	}
	t.enabled, t.isSorted = n, true
}
