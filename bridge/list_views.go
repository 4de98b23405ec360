package bridge

import (
	"unsafe"

	"github.com/molt/molt/ecs"
)

// refresh makes the order and the views ready for use. From then on the table keeps the views aimed.
func (l *anyList) refresh() {
	if t := l.table; t != nil {
		if l.settled(); t.views == nil {
			t.makeViews()
			for _, e := range l.order {
				t.follow(e)
			}
		}
	}
}

// startLoop returns the list as it is now, for viewAt, and marks all of its components as changed.
//
//go:noinline
func (l *anyList) startLoop() (order []ecs.Entity, views unsafe.Pointer, pending []unsafe.Pointer) {
	if l.refresh(); l.table == nil {
		return nil, nil, l.pending
	}
	l.table.markAll()
	return l.order, l.table.views, l.pending
}

// viewAt makes no call, so that a loop keeps its registers.
func viewAt(i int, size uintptr, order []ecs.Entity, views unsafe.Pointer, pending []unsafe.Pointer) unsafe.Pointer {
	if uint(i) < uint(len(order)) {
		return unsafe.Add(views, uintptr(order[i].Index())*size)
	}
	return pending[i-len(order)]
}

// each is [List.All].
func (l *anyList) each(visit func(int, unsafe.Pointer)) {
	var size uintptr
	if l.table != nil {
		size = l.table.viewSize()
	}
	order, views, pending := l.startLoop()
	for i := range len(order) + len(pending) {
		visit(i, viewAt(i, size, order, views, pending))
	}
}

// fill writes each entity's view to an array.
func (l *anyList) fill(array unsafe.Pointer) {
	views := unsafe.Slice((*unsafe.Pointer)(array), l.len())
	l.each(func(i int, view unsafe.Pointer) { views[i] = view })
}

// markAll marks every row as changed, unless no query has looked for changes since it last did.
func (t *table) markAll() {
	if now := t.tick.Load(); now != t.markedAt {
		t.markedAt = now
		for chunk := range t.all.Chunks() {
			for _, store := range t.stores {
				store.Column(chunk)
			}
		}
	}
}
