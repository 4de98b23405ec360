package bridge

import (
	"reflect"
	"unsafe"

	"github.com/molt/molt/ecs"
)

// listState is a list's entities. A loop keeps a copy, and so goes over those that it began with.
type listState struct {
	table   *table
	order   []ecs.Entity
	pending []unsafe.Pointer // views
}

func (l *anyList) refresh() {
	if l.table != nil {
		l.table.renewAims()
		l.settled()
	}
}

// startLoop returns the length of the loop.
//
//go:noinline
func (l *anyList) startLoop(loop *listState) int {
	l.refresh()
	*loop = l.listState
	return len(l.order) + len(l.pending)
}

// aimed returns the view at an index if it is ready, or nil. It is small enough to be inlined.
func (s *listState) aimed(i int, size uintptr) unsafe.Pointer {
	if i < len(s.order) {
		if index := s.order[i].Index(); s.table.isAimed[index] {
			return unsafe.Add(s.table.views.first, uintptr(index)*size)
		}
	}
	return nil
}

func (s *listState) aim(i int) unsafe.Pointer {
	if i >= len(s.order) {
		return s.pending[i-len(s.order)]
	}
	t, e := s.table, s.order[i]
	if e.Index() >= t.views.length {
		n := cap(t.isAimed)
		t.views = viewCache{reflect.MakeSlice(reflect.SliceOf(t.binding.object), n, n).UnsafePointer(), n}
		clear(t.isAimed)
	}
	view := unsafe.Add(t.views.first, uintptr(e.Index())*t.viewSize())
	t.point(view, e)
	t.isAimed[e.Index()] = true
	return view
}

func (s *listState) view(i int) unsafe.Pointer {
	if s.table != nil {
		if view := s.aimed(i, s.table.viewSize()); view != nil {
			return view
		}
	}
	return s.aim(i)
}

// viewSize is that of a struct with a pointer for each part.
func (t *table) viewSize() uintptr { return uintptr(len(t.stores)) * unsafe.Sizeof(t.views.first) }

// fill writes each entity's view to an array.
func (l *anyList) fill(array unsafe.Pointer) {
	var began listState
	views := unsafe.Slice((*unsafe.Pointer)(array), l.startLoop(&began))
	for i := range views {
		views[i] = began.view(i)
	}
}
