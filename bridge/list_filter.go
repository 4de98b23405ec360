package bridge

import (
	"fmt"
	"reflect"
	"slices"
	"unsafe"

	"github.com/molt/molt/ecs"
)

// DespawnWhere is [List.DespawnIf] for a pure condition of one component. It goes down the column, in no
// particular order, and is several times as fast.
func DespawnWhere[T, C any](l *List[T], condition func(C) bool) {
	inline(func() {
		var found [chunkRows]uint16 // so that the inner loop makes no call, and keeps its registers
		for _, run := range untyped(l).runsOf(reflect.TypeFor[T](), reflect.TypeFor[C]()) {
			column, n := unsafe.Slice((*C)(run.first), run.length), uint(0)
			for i := range column {
				if condition(column[i]) {
					found[n%chunkRows] = uint16(i)
					n++
				}
			}
			if n > 0 {
				untyped(l).doomIn(run, found[:n])
			}
		}
		untyped(l).endFilter()
	})
}

// chunkRows is the most that an [ecs.Chunk] has.
const chunkRows = 1024

// inline calls f. The compiler inlines a function literal that is called once, even a large one, and so the condition in it.
func inline(f func()) { f() }

// A columnRun is some values of one component that lie side by side: a chunk's, or that of one pending entity.
type columnRun struct {
	first    unsafe.Pointer
	length   int
	entities []ecs.Entity // nil if it is pending
	pending  int
}

// runsOf returns all of a list's values of one component.
func (l *anyList) runsOf(view, component reflect.Type) []columnRun {
	parts := l.parts(view)
	at := slices.IndexFunc(parts, func(p *part) bool { return p.Component == component })
	if at < 0 {
		panic(fmt.Sprintf("bridge: %v is not a component of %v: take one that is, by value", component, view))
	}
	runs := l.scratch.runs[:0]
	if t := l.table; t != nil {
		for chunk := range t.all.Chunks() {
			if column := t.stores[at].Read(chunk); column != nil {
				runs = t.appendLive(runs, parts[at], column, chunk.Entities())
			}
		}
	}
	for i, view := range l.pending {
		runs = append(runs, columnRun{first: *parts[at].slotIn(view), length: 1, pending: i})
	}
	l.scratch.runs = runs
	return runs
}

// appendLive appends a chunk's rows, less those that are despawned as far as the game can tell. A condition may
// rely on their being gone.
func (t *table) appendLive(runs []columnRun, p *part, column unsafe.Pointer, entities []ecs.Entity) []columnRun {
	for from := 0; from < len(entities); from++ {
		n := len(entities)
		if len(t.doomed) > 0 {
			n = countLive(entities[from:], t.live)
		}
		runs = append(runs, columnRun{first: p.memory.At(column, from), length: n, entities: entities[from:]})
		from += n
	}
	return runs
}

//go:noinline
func (l *anyList) doomIn(run columnRun, rows []uint16) {
	if run.entities == nil {
		l.pending[run.pending] = nil
		return
	}
	for _, row := range rows {
		l.table.found = append(l.table.found, run.entities[row])
	}
}

func (l *anyList) endFilter() {
	if t := l.table; t != nil && len(t.found) > 0 {
		for _, e := range t.found {
			t.doom(e)
		}
		t.found, t.stale = t.found[:0], true
	}
	if l.scratch != nil {
		clear(l.scratch.runs)
	}
	l.pending = slices.DeleteFunc(l.pending, func(view unsafe.Pointer) bool { return view == nil })
}

func (l *anyList) despawnIf(condition func(int, unsafe.Pointer) bool) {
	var doomed []int
	l.each(func(i int, view unsafe.Pointer) {
		if condition(i, view) {
			doomed = append(doomed, i)
		}
	})
	for _, i := range doomed {
		if i < len(l.order) {
			l.table.found = append(l.table.found, l.order[i])
		} else {
			l.pending[i-len(l.order)] = nil
		}
	}
	l.endFilter()
}
