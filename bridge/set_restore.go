package bridge

import (
	"errors"
	"reflect"
	"slices"
	"unsafe"

	"github.com/molt/molt/ecs"
	"github.com/molt/molt/internal/deep"
	"github.com/molt/molt/internal/friend"
)

// A snapshot may name the tags before this run of the program has used them.
func init() {
	deep.PlanOf(reflect.TypeFor[tracked]())
	deep.PlanOf(reflect.TypeFor[listed]())
}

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

// savedMember is an object that has an entity. It loads by its fields' names.
type savedMember struct {
	Object   any
	Entity   ecs.Entity
	Disabled bool
}
