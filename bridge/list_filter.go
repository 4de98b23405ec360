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
		for _, run := range runsOf[T, C](l) {
			column, n := unsafe.Slice((*C)(run.first), run.length), uint(0)
			for i := range column {
				if condition(column[i]) {
					found[n%chunkRows] = uint16(i)
					n++
				}
			}
			if n > 0 {
				l.doomIn(run, found[:n])
			}
		}
		l.endFilter()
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

// runsOf returns all of a list's values of C.
func runsOf[T, C any](l *List[T]) []columnRun {
	component, parts := reflect.TypeFor[C](), l.nursery.parts()
	at := slices.IndexFunc(parts, func(p *part) bool { return p.Component == component })
	if at < 0 {
		panic(fmt.Sprintf("bridge: %v is not a component of %v: take one that is, by value", component, reflect.TypeFor[T]()))
	}
	l.runs = l.runs[:0]
	if t := l.table; t != nil {
		if t.queries[component] == nil {
			t.queries[component] = t.query(ecs.Reads[C]())
		}
		for chunk := range t.queries[component].Chunks() {
			column := ecs.Read[C](chunk)
			l.runs = append(l.runs, columnRun{first: unsafe.Pointer(unsafe.SliceData(column)), length: len(column), entities: chunk.Entities()})
		}
	}
	for i, view := range l.pending {
		l.runs = append(l.runs, columnRun{first: *parts[at].view(unsafe.Pointer(view)), length: 1, pending: i})
	}
	return l.runs
}

func (l *List[T]) doomIn(run columnRun, rows []uint16) {
	if run.entities == nil {
		l.pending[run.pending] = nil
		return
	}
	for _, row := range rows {
		l.table.found = append(l.table.found, run.entities[row])
	}
}

func (l *List[T]) endFilter() {
	if t := l.table; t != nil && len(t.found) > 0 {
		for _, e := range t.found {
			t.doom(e)
		}
		t.found, t.stale = t.found[:0], true
	}
	clear(l.runs)
	l.pending = slices.DeleteFunc(l.pending, func(view *T) bool { return view == nil })
}
