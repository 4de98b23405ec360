package bridge

import (
	"fmt"
	"slices"
	"unsafe"

	"github.com/molt/molt/ecs"
)

// valueRows are the rows that stand for the positions of a slice.
type valueRows struct {
	container container
	group     *group
	entities  []ecs.Entity
	base      unsafe.Pointer // the slice that they point into
	pointers  any            // a *[]*T
}

func (b *binding) mustCopy() {
	if b.viewed {
		panic(fmt.Sprintf("bridge: %v has a View part, but the elements of a []%[1]v are copied when the slice grows: use Copy", b.object))
	}
}

// follow makes the rows stand for the n elements at base, unless the world refuses structural changes.
func (v *valueRows) follow(set *Set, b *binding, base unsafe.Pointer, n int) {
	c := &v.container
	c.set, c.positional, c.guest = set, true, set.registry.frozen()
	if !c.guest {
		c.repair()
		v.cover(c.groupOf(b), base, n)
	}
}

func (v *valueRows) cover(g *group, base unsafe.Pointer, n int) {
	r := g.container.set.registry
	if g.container.linked != len(v.entities) || g != v.group {
		v.entities = slices.DeleteFunc(v.entities, func(e ecs.Entity) bool { return r.member(e) == nil })
		v.base = nil
		if g != v.group {
			v.truncate(0)
		}
	}
	clear(g.container.despawned)
	v.truncate(n)
	size := int(g.binding.object.Size())
	if base != v.base {
		for i, e := range v.entities {
			r.members[e.Index()].object = unsafe.Add(base, i*size)
		}
	}
	for i := len(v.entities); i < n; i++ {
		v.entities = append(v.entities, r.spawn(g, unsafe.Add(base, i*size)))
	}
	v.group, v.base, g.container.bound = g, base, n
}

func (v *valueRows) truncate(n int) {
	for last := len(v.entities) - 1; last >= n; last-- {
		r := v.container.set.registry
		if m := r.member(v.entities[last]); m != nil {
			r.unlink(m)
		}
		v.entities = v.entities[:last]
	}
}

func (v *valueRows) release() {
	v.truncate(0)
	v.base, v.pointers = nil, nil
}
