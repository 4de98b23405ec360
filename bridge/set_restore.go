package bridge

import (
	"cmp"
	"errors"
	"reflect"
	"slices"
	"unsafe"

	"github.com/molt/molt/ecs"
	"github.com/molt/molt/internal/deep"
	"github.com/molt/molt/internal/friend"
)

func init() { ecs.Register([]any{tracked{}, listed{}}) }

// A snapshot of the world alone holds no containers, so they stay the truth.
// An object that is in both takes its saved components, any other gets a new
// entity at the next pass, and a saved entity that has no object goes.
func (r *registry) followSnapshots() {
	var before []member
	friend.WorldOf(r.world).OnSnapshot(friend.SnapshotHooks{
		BeforeSave: func() error {
			for _, c := range r.inOrder {
				if !c.isNewer() {
					c.gatherAll()
				}
			}
			return nil
		},
		BeforeRestore: func() {
			before = slices.DeleteFunc(slices.Clone(r.members), func(m member) bool { return m.group == nil })
			for _, m := range before {
				r.forget(r.member(m.entity))
			}
		},
		AfterRestore: func() {
			for _, m := range before {
				if r.tags.Has(m.entity) && !m.group.container.positional {
					r.relink(m)
				}
			}
			before, r.awaited = nil, nil
			r.despawnObjectless()
		},
	})
}

func (r *registry) relink(m member) {
	for _, c := range m.group.columns {
		if c.store.Has(m.entity) {
			c.write(m.object, c.store.Edit(m.entity))
		}
	}
	r.awaited = map[unsafe.Pointer]savedMember{m.object: {Entity: m.entity, Disabled: true}} // and so stays as it is
	r.link(m.group, m.object)
}

func (r *registry) despawnObjectless() {
	for _, e := range slices.Collect(r.all.Entities()) {
		if r.member(e) == nil {
			r.world.Despawn(e)
		}
	}
}

var errListed = errors.New("a World: its Lists and Maps are no part of a snapshot; save their owner with bridge.Saves")

func refuseSnapshots(w *ecs.World) {
	refuse := func() error { return errListed }
	friend.WorldOf(w).OnSnapshot(friend.SnapshotHooks{BeforeSave: refuse, MayRestore: refuse})
}

// savedMembers returns the objects that are known by their addresses, and are still in the game.
func (r *registry) savedMembers(inGame map[unsafe.Pointer]bool) (saved []savedMember) {
	disabled := ecs.LookupOf[ecs.Disabled](r.world)
	for _, m := range r.members {
		if m.group != nil && !m.group.container.positional && inGame[m.object] {
			saved = append(saved, savedMember{reflect.NewAt(m.group.binding.object, m.object).Interface(), m.entity, disabled.Has(m.entity)})
		}
	}
	for object, m := range r.awaited {
		if inGame[object] {
			saved = append(saved, m)
		}
	}
	slices.SortFunc(saved, func(a, b savedMember) int { return cmp.Compare(a.Entity.Index(), b.Entity.Index()) })
	return saved
}

// awaitObjects keeps restored entities from the systems until a pass over their objects' containers finds them.
func (r *registry) awaitObjects(members []savedMember) {
	r.awaited = map[unsafe.Pointer]savedMember{}
	waiting := tracked{} // no group has it
	kept := map[ecs.Entity]bool{}
	for _, m := range members {
		if object, ok := deep.ReferenceTo(m.Object); ok && r.tags.Has(m.Entity) && !kept[m.Entity] {
			r.awaited[object.Address], kept[m.Entity] = m, true
			r.world.SetAny(m.Entity, waiting, ecs.Disabled{})
		}
	}
	for _, e := range slices.Collect(r.all.Entities()) {
		if !kept[e] {
			r.world.Despawn(e)
		}
	}
}

// entityFor returns the restored entity that waits for an object, or else a new one.
func (r *registry) entityFor(g *group, object unsafe.Pointer) ecs.Entity {
	if len(r.awaited) == 0 {
		return g.spawner.Spawn()
	}
	m := r.awaited[object]
	if delete(r.awaited, object); !r.world.Alive(m.Entity) {
		return g.spawner.Spawn()
	}
	r.tags.Set(m.Entity, g.tag)
	if !m.Disabled {
		ecs.StoreOf[ecs.Disabled](r.world).Remove(m.Entity)
	}
	for _, c := range g.columns {
		if !c.store.Has(m.Entity) {
			r.world.SetAny(m.Entity, reflect.Zero(c.Component).Interface())
		}
	}
	return m.Entity
}
