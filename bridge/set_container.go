package bridge

import (
	"slices"
	"unsafe"
)

// A container is what a set remembers about one instance of the user's container.
type container struct {
	set    *Set
	key    unsafe.Pointer
	seen   interface{ forget() } // a *snapshot
	groups []*group

	length   int // elements
	bound    int // those that point to an object of a bound type
	nils     int
	branches int
	linked   int // members; equal to bound unless the container is tangled

	// despawned holds the objects that are to leave at the next pass.
	despawned map[unsafe.Pointer]bool

	active     bool // in a pass
	tangled    bool // an object stands in it twice, or is a member of another container that is in a pass
	guest      bool // a stand-in that links nothing, for a pass that may not move rows
	positional bool // its members are the positions of a slice of structs

	queued
}

// regular reports whether the container's rows are its objects, once each, and nothing else updates them.
func (c *container) regular() bool {
	return !c.guest && !c.tangled && c.branches == 0 && c.linked == c.bound && (c.nils == 0 || c.set.skipNil)
}

func (c *container) groupOf(b *binding) *group {
	for _, g := range c.groups {
		if g.binding == b {
			return g
		}
	}
	g := c.set.registry.newGroup(c, b)
	c.groups = append(c.groups, g)
	return g
}

func (c *container) loosenAll() {
	r := c.set.registry
	for _, g := range c.groups {
		for e := range g.all.Entities() {
			if m := r.member(e); m != nil {
				r.loosen(m)
			}
		}
	}
}

// repair undoes what other systems have done that would make the rows differ from the members.
func (c *container) repair() {
	r := c.set.registry
	for _, e := range r.stripped {
		if m := r.member(e); m != nil {
			for _, column := range m.group.columns {
				column.restore(e, m.object)
			}
		}
	}
	r.stripped = r.stripped[:0]

	rows := 0
	for _, g := range c.groups {
		rows += g.all.Count()
	}
	if rows == c.linked {
		return
	}
	// World.Instantiate and World.Restore make entities that have a group's tag and no object.
	for _, g := range c.groups {
		for _, e := range slices.Collect(g.all.Entities()) {
			if r.member(e) == nil {
				r.tags.Remove(e)
			}
		}
	}
}

// letGo unlinks every member. The record is used again, with its groups, so the world's archetypes are as
// many as the containers that were ever held at once.
func (c *container) letGo() {
	c.loosenAll()
	c.set.registry.unlinkLoose()
	c.retire()
}

// letGoIfDrained drops a container whose members have all gone to others.
func (c *container) letGoIfDrained() {
	if c.linked == 0 && !c.active && len(c.despawned) == 0 {
		c.retire()
	}
}

func (c *container) retire() {
	s := c.set
	c.dequeue()
	delete(s.containers, c.key)
	if c.seen != nil {
		c.seen.forget()
	}
	*c = container{set: s, seen: c.seen, groups: c.groups}
	s.spare = append(s.spare, c)
}
