package bridge

import (
	"slices"

	"github.com/molt/molt/ecs"
	"github.com/molt/molt/gameobject"
)

// Lifetime says which sides of a link outlive the other. With none, the
// default, each ends with the other.
//
// An entity goes at the end of the frame in which its object is destroyed. An object goes after the group of systems
// that despawned its entity or, if something else despawned, reset or restored it, in the next [Bridge.Step].
type Lifetime uint8

// The ways to opt out. Combine them with |.
const (
	// ObjectSurvives keeps the object when its entity is despawned.
	ObjectSurvives Lifetime = 1 << iota
	// EntitySurvives keeps the entity when its object is destroyed.
	EntitySurvives
)

// SetLifetime sets the lifetime of o's link. It panics if o has none.
func (b *Bridge) SetLifetime(o *gameobject.Object, lifetime Lifetime) {
	b.pairOf(o, "set the lifetime").lifetime = lifetime
}

// settle brings each side up to date with what the other did, if the world can change.
func (b *Bridge) settle() {
	// An OnDestroy hook may despawn more entities.
	for again := true; again && !b.world.Locked(); {
		b.follow()
		again = b.reapUnmarked() || b.reapDespawned()
	}
}

// reapDespawned ends the links of despawned entities, and reports whether there were any.
func (b *Bridge) reapDespawned() bool {
	if b.links.despawned.Count() == 0 {
		return false
	}
	var ended []*pair
	for _, e := range slices.Collect(b.links.despawned.Entities()) {
		if p := b.links.byEntity(e); p != nil {
			ended = append(ended, p)
		} else {
			b.links.marks.Remove(e) // a snapshot brought it back without its object
		}
	}
	b.endObjects(ended)
	return true
}

// reapUnmarked does the same after the world was reset or restored. An entity
// that the restore brought back keeps its link.
func (b *Bridge) reapUnmarked() bool {
	if len(b.links.unmarked) == 0 {
		return false
	}
	b.endObjects(b.sortOutUnmarked())
	return true
}

func (b *Bridge) sortOutUnmarked() (ended []*pair) {
	t := &b.links
	for _, p := range t.unmarked {
		switch {
		case !t.holds(p):
		case b.world.Alive(p.entity):
			t.marks.Set(p.entity, HasObject{})
			t.mark(p, staleSyncs|staleActive)
		default:
			ended = append(ended, p)
		}
	}
	t.unmarked = nil
	return ended
}

// worldRestored follows a restore of the world alone, before any handle can be used again.
func (b *Bridge) worldRestored() {
	if !b.restoring {
		ended := b.sortOutUnmarked()
		b.unmarkOrphans()
		b.endObjects(ended)
	}
}

// unmarkOrphans lets the entities that came back without their objects live on alone.
func (b *Bridge) unmarkOrphans() {
	for _, e := range slices.Collect(b.links.marked.Entities()) {
		if b.links.byEntity(e) == nil {
			b.links.marks.Remove(e)
		}
	}
}

// endObjects releases every pair before any hook runs, so that hooks see a whole state.
func (b *Bridge) endObjects(pairs []*pair) {
	for some := range slices.Chunk(pairs, warmed) {
		b.warm(some, false)
		for _, p := range some {
			if b.release(p); p.lifetime&ObjectSurvives != 0 {
				p.resume()
			}
		}
	}
	for some := range slices.Chunk(pairs, warmed) {
		b.warm(some, true)
		for _, p := range some {
			if p.lifetime&ObjectSurvives == 0 {
				p.object.Destroy()
			}
		}
	}
}

const warmed = 64

// warm reads what ending some pairs will touch. They lie anywhere in memory, and
// in a short loop the processor waits for many at once.
func (b *Bridge) warm(pairs []*pair, components bool) {
	n := 0
	for _, p := range pairs {
		if b.links.holds(p) || p.object.Destroyed() {
			n++
		}
	}
	for _, p := range pairs {
		n += p.object.Layer
		if components {
			for range p.object.Components() {
				n++
			}
		} else if b.world.Alive(p.entity) {
			n++
		}
	}
	b.warmth = n // so that the loads are not optimised away
}

// endEntities releases every pair before it despawns, so that a survivor is
// out of reach by the time its parent takes its children along.
func (b *Bridge) endEntities(pairs []*pair) {
	for _, p := range pairs {
		parent := b.links.byEntity(b.world.Parent(p.entity))
		if p.lifetime&EntitySurvives != 0 && parent != nil && parent.object.Destroyed() && parent.lifetime&EntitySurvives == 0 {
			b.reparent(p.entity, ecs.Entity{})
		}
	}
	for _, p := range pairs {
		b.release(p)
	}
	for _, p := range pairs {
		if p.lifetime&EntitySurvives == 0 {
			b.world.Despawn(p.entity)
		}
	}
}

// release ends a link, and neither of its sides.
func (b *Bridge) release(p *pair) {
	t := &b.links
	if !t.holds(p) {
		return
	}
	t.remove(p)
	if b.converter != nil {
		b.converter.Unlinked(p.entity.Index())
	}
	p.detachSyncs()
	for _, x := range b.exposed {
		x.hide(p.entity)
	}
	t.marks.Remove(p.entity)
}

// resume lets an object that has lost its entity do its own work again.
func (p *pair) resume() {
	for c := range p.object.Components() {
		p.object.SetSuspended(c, false)
	}
}
