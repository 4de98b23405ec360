package ecs

import (
	"reflect"
	"sync/atomic"
	"unsafe"

	"github.com/molt/molt/internal/layout"
)

// chunkTicks holds a tick for each chunk of a segment.
type chunkTicks [segmentRows / chunkRows]atomic.Uint64

// cell is one component's storage in one segment. It is zero if the segment lacks the component.
type cell struct {
	base    unsafe.Pointer
	changed *chunkTicks // nil for a shared component
}

// component is one type's state in one world.
type component struct {
	cells  []cell  // by segment id
	stride uintptr // zero for tags and shared components
	editList
	typeInfo
	id int

	// toggled leads from an archetype, by id, to the one that differs in this component.
	toggled []*archetype
	groups  map[any]*group
	hooks   []hook
	// watched is set if afterSet has work to do.
	watched bool
	// inherited is, for Disabled and Prefab, the mark of those that have it from a parent.
	inherited *component

	// toggles says, by entity index, when the component last came or went.
	// It is kept once a query asks for Added or Removed.
	toggles     []toggle
	keepToggles atomic.Bool
	// asked is the tick of the latest query that filtered on changes to it.
	asked atomic.Uint64

	// spare is a column that a batch removal left, for the next batch addition.
	spare     unsafe.Pointer
	spareRows int
}

type toggle struct {
	tick  uint64
	stamp uint32
}

func (c *component) cell(segment int) cell {
	if uint(segment) < uint(len(c.cells)) {
		return c.cells[segment]
	}
	return cell{}
}

// at returns the component's address in a row, or nil if the row lacks it.
func (c *component) at(l location) unsafe.Pointer {
	base := c.cell(l.segment()).base
	if base == nil {
		return nil
	}
	return unsafe.Add(base, uintptr(l.row())*c.stride)
}

func (w *World) noteToggle(c *component, e Entity) {
	inline(func() {
		if c.keepToggles.Load() {
			w.noteToggles(c, []Entity{e})
		}
	})
}

func (w *World) noteToggles(c *component, entities []Entity) {
	if !c.keepToggles.Load() {
		return
	}
	for _, e := range entities {
		c.toggles = extended(c.toggles, e.Index())
		c.toggles[e.Index()] = toggle{w.tick.Load(), e.stamp()}
	}
}

func (c *component) toggledSince(e Entity, since uint64) bool {
	if e.Index() >= len(c.toggles) {
		return false
	}
	t := c.toggles[e.Index()]
	return t.stamp == e.stamp() && isAfter(t.tick, since)
}

// tickStep keeps ticks odd, so that zero can mean never.
const tickStep = 2

// isAfter compares ticks in a way that survives the counter's wrap.
func isAfter(tick, since uint64) bool { return tick != 0 && int64(tick-since) > 0 }

// extended returns s, lengthened with zero values if it has no element i.
func extended[T any](s []T, i int) []T {
	if i < len(s) {
		return s
	}
	return append(s, make([]T, i+1-len(s))...)
}

// componentIndex finds a component by its type's address, several times faster
// than a map. It is at most half full, and never changes once published.
type componentIndex []indexEntry

type indexEntry struct {
	key       uintptr
	component *component
}

func (index componentIndex) slot(key uintptr) *indexEntry {
	for i := uint64(key) * 0x9E3779B97F4A7C15 >> 40; ; i++ {
		if entry := &index[i&uint64(len(index)-1)]; entry.key == key || entry.key == 0 {
			return entry
		}
	}
}

func componentFor[T any](w *World) *component { return w.component(reflect.TypeFor[T]()) }

func (w *World) component(t reflect.Type) *component {
	if c := w.known(t); c != nil {
		return c
	}
	return w.register(t)
}

func (w *World) known(t reflect.Type) *component {
	return w.index.Load().slot(layout.Key(t)).component
}

func (w *World) register(t reflect.Type) *component {
	if err := CheckComponent(t); err != nil {
		panic(err.Error())
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if c := w.known(t); c != nil {
		return c
	}
	c := &component{typeInfo: *infoOf(t), id: len(w.components)}
	if c.shared {
		c.groups = map[any]*group{}
	} else {
		c.stride = c.Size
	}
	w.components = append(w.components, c)

	size := 16
	for size < 2*len(w.components) {
		size *= 2
	}
	index := make(componentIndex, size)
	for _, c := range w.components {
		key := layout.Key(c.Type)
		*index.slot(key) = indexEntry{key, c}
	}
	w.index.Store(&index)
	return c
}
