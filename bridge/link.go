package bridge

import (
	"unsafe"

	"github.com/molt/molt/ecs"
)

// Link is the field by which a tracked object finds its entity; see [Linked]. The zero value is unlinked,
// and so is a copy.
type Link struct {
	registry *registry `ecs:"-"`
	index    int       `ecs:"-"` // the entity's
}

// A member is a linked object.
type member struct {
	object unsafe.Pointer
	entity ecs.Entity
	group  *group // nil in a free slot
	loose  bool   // to be unlinked, unless this pass finds it again
}

// An address names an object whose type holds no link. A struct and its first field share a pointer.
type address struct {
	binding *binding
	object  unsafe.Pointer
}

// member returns the member that an entity stands for, or nil. The pointer is good until the next link.
func (r *registry) member(e ecs.Entity) *member {
	if i := e.Index(); i < len(r.members) && r.members[i].entity == e && r.members[i].group != nil {
		return &r.members[i]
	}
	return nil
}

// find returns the member that holds an object's link, and its registry. That may be another world's, and
// the member's type may be another one that embeds the same link.
func (r *registry) find(b *binding, object unsafe.Pointer) (*registry, *member) {
	if b.link == nil {
		if i, ok := r.linkless[address{b, object}]; ok {
			return r, &r.members[i]
		}
		return nil, nil
	}
	link := b.link(object)
	if link.registry == nil {
		return nil, nil
	}
	m := &link.registry.members[link.index]
	if m.group == nil || m.group.container.positional {
		return nil, nil
	}
	if holder := m.group.binding; (holder == b && m.object == object) || (holder.link != nil && holder.link(m.object) == link) {
		return link.registry, m
	}
	return nil, nil // the struct was copied, link and all
}

// memberOf returns the object's member in this world, or nil.
func (r *registry) memberOf(b *binding, object unsafe.Pointer) *member {
	if home, m := r.find(b, object); m != nil && home == r && m.group.binding == b {
		return m
	}
	return nil
}

// link gives an object an entity in a group.
func (r *registry) link(g *group, object unsafe.Pointer) {
	index := r.spawn(g, object).Index()
	if b := g.binding; b.link != nil {
		*b.link(object) = Link{r, index}
	} else {
		r.linkless[address{b, object}] = index
	}
}

func (r *registry) spawn(g *group, object unsafe.Pointer) ecs.Entity {
	e := r.entityFor(g, object)
	if missing := e.Index() + 1 - len(r.members); missing > 0 {
		r.members = append(r.members, make([]member, missing)...)
	}
	r.members[e.Index()] = member{object: object, entity: e, group: g}
	g.container.linked++
	for _, p := range g.columns {
		p.attach(e, object)
	}
	return e
}

// transfer moves a member to another container. It keeps its entity, and what systems have added to that.
func (r *registry) transfer(m *member, to *group) {
	former := m.group.container
	former.linked--
	to.container.linked++
	m.group = to
	r.tags.Set(m.entity, to.tag)
	former.letGoIfDrained()
}

func (r *registry) unlink(m *member) {
	e := m.entity
	r.forget(m)
	r.world.Despawn(e)
}

// forget ends a link while its row still holds the object's values.
func (r *registry) forget(m *member) {
	b, object, index := m.group.binding, m.object, m.entity.Index()
	for _, p := range m.group.columns {
		if p.isNewer() {
			p.settle(m.entity, object)
		}
		p.detach(object)
	}
	switch {
	case m.group.container.positional:
	case b.link == nil:
		delete(r.linkless, address{b, object})
	case *b.link(object) == Link{r, index}:
		*b.link(object) = Link{}
	}
	m.group.container.linked--
	*m = member{}
}

// despawned is called when somebody else despawns a member's entity.
func (r *registry) despawned(m *member) {
	c := m.group.container
	if c.despawned == nil {
		c.despawned = map[unsafe.Pointer]bool{}
	}
	c.despawned[m.object] = true
	r.forget(m)
}

func (r *registry) loosen(m *member) {
	m.loose = true
	r.loose = append(r.loose, m.entity.Index())
}

func (r *registry) unlinkLoose() {
	r.warmLooseRows()
	for len(r.loose) > 0 {
		r.unlinkOne()
	}
}

func (r *registry) unlinkOne() {
	if last := len(r.loose) - 1; last >= 0 {
		m := &r.members[r.loose[last]]
		if r.loose = r.loose[:last]; m.loose {
			r.unlink(m)
		}
	}
}

// grownTo returns s, lengthened with zero values if it has no element i.
func grownTo[T any](s []T, i int) []T {
	if i < len(s) {
		return s
	}
	return append(s, make([]T, i+1-len(s))...)
}
