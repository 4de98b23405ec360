package bridge

import (
	"cmp"
	"reflect"
	"slices"
	"unsafe"

	"github.com/molt/molt/ecs"
	"github.com/molt/molt/internal/deep"
)

var savedMembersPlan = deep.PlanOf(reflect.TypeFor[[]savedMember]())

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

// recountTables follows a restore, and despawns the entities of the lists that the game no longer has.
func recountTables(w *ecs.World) {
	byTag, tags := ecs.Local[tables](w).byTag, ecs.LookupOf[listed](w)
	all := ecs.NewQuery(w, withHidden(ecs.With[listed]())...)
	for _, e := range slices.Collect(all.Entities()) {
		if !tags.Has(e) {
			continue
		}
		if i := tags.Get(e).table; uint(i) >= uint(len(byTag)) || byTag[i] == nil {
			w.Despawn(e)
		}
	}
	for _, t := range byTag {
		if t != nil {
			t.live, t.isAimed, t.views, t.count, t.stale = nil, nil, nil, 0, true
			for e := range t.all.Entities() {
				t.enter(e)
			}
		}
	}
}
