package bridge

import (
	"fmt"
	"slices"

	"github.com/molt/molt/ecs"
	"github.com/molt/molt/gameobject"
)

// staleness is the set of changes to an object that its entity has yet to follow.
type staleness uint8

const (
	staleSyncs staleness = 1 << iota
	staleActive
	staleParent
	staleMoved // its Transform counts for once, whoever owns it
	staleDestroyed
)

func (t *linkTable) mark(p *pair, s staleness) {
	if p.stale == 0 {
		t.stale = append(t.stale, p)
	}
	p.stale |= s
}

func (b *Bridge) observe(c gameobject.Change) {
	p := b.links.byObject(c.Object)
	if p == nil {
		return
	}
	switch c.Kind {
	case gameobject.EnabledChanged:
		return
	case gameobject.ComponentAdded, gameobject.ComponentRemoved:
		b.links.mark(p, staleSyncs)
	case gameobject.ActiveChanged:
		b.links.mark(p, staleActive)
	case gameobject.Reparented:
		b.links.mark(p, staleParent|staleMoved)
	case gameobject.Destroyed:
		// The rest of the subtree is reported first.
		b.links.mark(p, staleDestroyed)
		b.tree.Defer(b.followSoon)
		return
	}
	// In a frame the change can wait for the next group of systems, which lets a loop over a query
	// make it. Only a new parent cannot: despawning the old one would take the entity along.
	if !b.stepping || c.Kind == gameobject.Reparented {
		b.followSoon()
	}
}

// followSoon waits for a delayed simulation only between frames. Within one,
// the change waits instead, until before the systems next run.
func (b *Bridge) followSoon() {
	if !b.stepping {
		b.world.Join()
	}
	b.follow()
}

// follow makes entities follow their objects, if the world can change. It calls no hooks.
func (b *Bridge) follow() {
	t := &b.links
	for len(t.stale) > 0 && !b.world.Locked() {
		// Following may make more pairs stale, so those go in another list.
		stale := t.stale
		t.stale, t.spare = t.spare, nil
		living, destroyed := stale[:0], []*pair(nil)
		for _, p := range stale {
			switch p.following, p.stale = p.stale, 0; {
			case !t.holds(p):
			case p.following&staleDestroyed != 0:
				destroyed = append(destroyed, p)
			case b.world.Alive(p.entity):
				living = append(living, p)
			}
		}
		// All leave their old parents first, or a parent and child that swapped would be a cycle.
		for _, p := range living {
			if p.following&staleParent != 0 && b.world.Parent(p.entity) != b.wantedParent(p) {
				b.reparent(p.entity, ecs.Entity{})
			}
		}
		for _, p := range living {
			b.followObject(p, p.following)
		}
		t.spare = slices.Delete(stale, 0, len(stale))
		b.endEntities(destroyed)
	}
}

func (b *Bridge) wantedParent(p *pair) ecs.Entity {
	if e := b.Entity(p.object.Parent()); b.world.Alive(e) {
		return e
	}
	return ecs.Entity{}
}

func (b *Bridge) followObject(p *pair, changes staleness) {
	if changes&staleParent != 0 {
		b.reparent(p.entity, b.wantedParent(p))
		changes |= staleSyncs // which then take the new values for no stray write
	}
	if changes&staleActive != 0 {
		if p.object.Active() {
			b.links.disabled.Remove(p.entity)
		} else {
			b.links.disabled.Set(p.entity, ecs.Disabled{})
		}
	}
	if changes&staleSyncs != 0 {
		b.attachSyncs(p)
		for _, x := range b.exposed {
			x.show(p)
		}
	}
	if changes&staleMoved != 0 {
		for _, s := range p.syncs {
			if c, ok := s.copier.(*transformCopier); ok {
				c.place(p)
			}
		}
	}
}

// reparent gives e another parent, and keeps its place in the world.
func (b *Bridge) reparent(e, parent ecs.Entity) {
	old := b.world.Parent(e)
	if old == parent {
		return
	}
	if err := b.world.SetParent(e, parent); err != nil {
		b.Report(fmt.Errorf("bridge: the entity of %q cannot follow it to its parent: %w", b.Object(e), err))
		return
	}
	local, _ := b.places.local(e).Rebase(b.places.world(old), b.places.world(parent)) // under a flat parent it stays as it is
	b.places.set(e, local, b.places.has(e))
}
