package bridge

import (
	"reflect"
	"unsafe"

	"github.com/molt/molt/ecs"
)

// A track follows the objects of one type in one container of a [World].
type track struct {
	owner  *World
	source source
	place  uintptr

	set       *Set
	container *container
	turning   turning
	values    valueRows
	tree      treeSide         // nil unless the container is a tree's
	objects   []unsafe.Pointer // in the container's order
	gathered  []unsafe.Pointer
}

// treeSide is what a track asks of a tree's components. It keeps other games from needing package gameobject.
type treeSide interface {
	// leave notes that a system has despawned the entity of a seat.
	leave(seat unsafe.Pointer)
	copyRows(g *group, systems Systems, in bool)
}

// follow makes the entities agree with the container, and the container with what systems have despawned.
func (t *track) follow() {
	b := t.set.bindings[0]
	if c := t.container; c != nil && len(c.despawned) > 0 && t.source.removable() {
		t.source.each(func(object reflect.Value) bool {
			left := c.despawned[object.UnsafePointer()]
			if left && t.tree != nil {
				t.tree.leave(object.UnsafePointer())
			}
			return !left
		})
	}
	if first, n, ok := t.source.flat(b.object); ok {
		b.mustCopy()
		t.container, t.set.containers[nil] = &t.values.container, &t.values.container
		t.values.follow(t.set, b, first, n)
		return
	}
	// Other containers may have taken all its objects, and then it was retired.
	if t.container = t.set.containers[nil]; t.container == nil {
		t.container = t.set.newContainer()
		t.set.containers[nil] = t.container
	}
	t.container.active = true
	t.objects = reconcile(t.container, t.elements(b.pointer))
	t.container.active = false
	clear(t.gathered)
}

func (t *track) elements(pointer reflect.Type) []unsafe.Pointer {
	if first, n, ok := t.source.flat(pointer); ok {
		return unsafe.Slice((*unsafe.Pointer)(first), n)
	}
	t.gathered = t.gathered[:0]
	t.source.each(func(object reflect.Value) bool {
		if object.Type() == pointer {
			t.gathered = append(t.gathered, object.UnsafePointer())
		}
		return true
	})
	return t.gathered
}

// run runs the systems on all the objects at once.
func (t *track) run(systems Systems) {
	if t.container.linked == 0 {
		return
	}
	g := t.container.groupOf(systems.binding)
	t.runGroup(systems, g)
	if len(t.container.despawned) > 0 {
		t.follow()
	}
}

func (t *track) runGroup(systems Systems, g *group) {
	r := t.set.registry
	if systems.exclusive {
		RunSystems(r.world, func(w *ecs.World) { runOn(systems, w, g.tag) })
		return
	}
	t.copyRows(g, systems, true)
	r.running = systems.program
	defer func() { r.running = nil }()
	runOn(systems, r.world, g.tag)
	t.copyRows(g, systems, false)
}

// copyRows copies in what the systems read, or copies out what they write.
func (t *track) copyRows(g *group, systems Systems, in bool) {
	if t.tree != nil {
		t.tree.copyRows(g, systems, in)
		return
	}
	for _, c := range g.columns {
		if c.Layout != LayoutView && systems.copies(c.Component, in) {
			for chunk := range g.all.Chunks() {
				c.copyChunk(chunk, in)
			}
		}
	}
}
