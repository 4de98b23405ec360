package bridge

import "unsafe"

// A snapshot is a container's elements at its last pass.
type snapshot[E any] []E

func (s *snapshot[E]) forget() { *s = overwrite(*s, nil, 0) }

// reconcile makes a container's members agree with its elements. It returns a copy of the elements that
// stays as it is until the container's next pass.
func reconcile[E any](c *container, elements []E) []E {
	seen, ok := c.seen.(*snapshot[E])
	if !ok {
		seen = new(snapshot[E])
		c.seen, c.tangled = seen, c.linked > 0
	}
	diff := &c.set.registry.changes
	findChanges(diff, *seen, elements)
	if !c.guest {
		clear(c.despawned)
		c.repair()
		if !c.tangled {
			patch(c, diff, *seen, elements)
		}
		// The counts differ if a member was despawned, or taken by another container, and is still here.
		if c.tangled || c.linked != c.bound {
			recount(c, elements)
		}
	}
	*seen = overwrite(*seen, elements, diff.same)
	c.length = len(elements)
	return *seen
}

// patch touches only the objects that came or went.
func patch[E any](c *container, diff *changes, old, now []E) {
	r, types := c.set.registry, typesOf[E](c.set)
	warmLinks(r, types, old, diff.gone)
	for _, i := range diff.gone {
		b, object := types.resolve(old[i])
		if c.tally(b, object, -1) {
			if m := r.memberOf(b, object); m != nil && m.group.container == c {
				r.loosen(m)
			}
		}
	}
	// Those that only moved come first, since they keep their entities.
	newcomers := diff.came[:0]
	for _, i := range diff.came {
		if b, object := types.resolve(now[i]); object != nil && r.memberOf(b, object) == nil {
			newcomers = append(newcomers, i)
		} else {
			c.admit(b, object)
		}
	}
	// In turns, each newcomer takes the entity slot and then the row that has just been used, and so is cached.
	r.warmLooseRows()
	for _, i := range newcomers {
		c.admit(types.resolve(now[i]))
		r.unlinkOne()
	}
	r.unlinkLoose()
}

// recount touches every object, and assumes nothing about the last pass.
func recount[E any](c *container, elements []E) {
	r, types := c.set.registry, typesOf[E](c.set)
	c.tangled, c.bound, c.nils, c.branches = false, 0, 0, 0
	c.loosenAll()
	for _, e := range elements {
		c.admit(types.resolve(e))
	}
	r.unlinkLoose()
}

// tally counts an element in or out, and reports whether it is an object that needs a row.
func (c *container) tally(b *binding, object unsafe.Pointer, by int) bool {
	switch {
	case b == nil:
		return false
	case b.branch:
		c.branches += by
		return false
	case object == nil:
		c.nils += by
		return false
	}
	c.bound += by
	return true
}

// admit makes an object a member, unless it is one already or another pass is using its row.
func (c *container) admit(b *binding, object unsafe.Pointer) {
	if !c.tally(b, object, 1) {
		return
	}
	r := c.set.registry
	home, m := r.find(b, object)
	switch {
	case m == nil:
		r.link(c.groupOf(b), object)
	case m.loose && m.group.binding == b:
		m.loose = false
	case m.group.container.active && !m.loose:
		c.tangled = true
	case home == r && m.group.binding == b:
		r.transfer(m, c.groupOf(b))
	default:
		former := m.group.container
		home.unlink(m)
		former.letGoIfDrained()
		r.link(c.groupOf(b), object)
	}
}

// overwrite returns dst with the contents of src, given that the first same elements are equal already.
func overwrite[E any](dst, src []E, same int) []E {
	const small = 64
	if cap(dst) > 4*len(src)+small {
		return append([]E(nil), src...)
	}
	if len(src) < len(dst) {
		clear(dst[len(src):])
	}
	return append(dst[:same], src[same:]...)
}
