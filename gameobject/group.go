package gameobject

import (
	"cmp"
	"reflect"
	"slices"
	"unsafe"

	"github.com/molt/molt/internal/friend"
)

// mode says which per-frame hooks a component gets.
type mode uint8

const (
	idle       mode = iota
	presenting      // LateUpdate and Draw
	updating        // all of them
)

// group holds a tree's components of one type, in the order they joined. A
// removal leaves a hole until the frame ends, so hooks may change the tree
// while a loop over the group is under way.
type group struct {
	tree     *Tree
	name     string
	priority int
	draws    bool

	typ                 reflect.Type
	system, fixedSystem func() System // nil if the type has none

	members []member
	// Each of these is either empty or parallel to members.
	fixedUpdaters []FixedUpdater
	updaters      []Updater
	lateUpdaters  []LateUpdater
	seats         []*friend.Seat // if it has a system

	holders map[unsafe.Pointer]int // how many seats each component has; nil with no system
	seated  int                    // their sum
	changes int                    // of a member's mode or place

	holes  int
	inMode [updating + 1]int // how many members are in each mode but idle
}

type member struct {
	object *Object
	slot   *slot
	mode   mode
}

func (t *Tree) groupFor(component any) *group {
	typ := reflect.TypeOf(component)
	if g, ok := t.groupByType[typ]; ok {
		return g
	}
	g := &group{tree: t, name: typ.String()}
	_, g.draws = typ.MethodByName("Draw")
	if p, ok := component.(Prioritized); ok {
		g.priority = p.Priority()
	}
	g.findSystems(component)
	t.groupByType[typ] = g
	// A copy, because a loop over the old slice may be under way.
	t.groups = append(slices.Clone(t.groups), g)
	slices.SortStableFunc(t.groups, func(a, b *group) int {
		return cmp.Or(cmp.Compare(a.priority, b.priority), cmp.Compare(a.name, b.name))
	})
	return g
}

func (g *group) add(s *slot) {
	s.group, s.index = g, len(g.members)
	g.members = append(g.members, member{object: s.object, slot: s})
	g.fixedUpdaters = appendHook(g.fixedUpdaters, s.component)
	g.updaters = appendHook(g.updaters, s.component)
	g.lateUpdaters = appendHook(g.lateUpdaters, s.component)
	if g.holders != nil {
		g.seat(s)
	}
	g.tree.drawStale = g.tree.drawStale || g.draws
}

func appendHook[H any](hooks []H, component any) []H {
	if hook, ok := component.(H); ok {
		return append(hooks, hook)
	}
	return hooks
}

func (g *group) remove(s *slot) {
	g.setMode(s, idle)
	if g.holders != nil {
		g.unseat(s)
	}
	g.members[s.index] = member{}
	g.holes++
	s.group = nil
	g.tree.drawStale = g.tree.drawStale || g.draws
}

// setMode only writes the member, so that it need not wait for it to be fetched.
func (g *group) setMode(s *slot, m mode) {
	g.inMode[s.mode]--
	g.inMode[m]++
	g.changes++
	s.mode, g.members[s.index].mode = m, m
}

// compact closes the holes once they are a quarter of the group, which keeps
// a removal's cost constant on average.
func (g *group) compact() {
	if g.holes*4 <= len(g.members) {
		return
	}
	g.fixedUpdaters = keepLiving(g.fixedUpdaters, g.members)
	g.updaters = keepLiving(g.updaters, g.members)
	g.lateUpdaters = keepLiving(g.lateUpdaters, g.members)
	g.seats = keepLiving(g.seats, g.members)
	g.members = keepLiving(g.members, g.members)
	for i, m := range g.members {
		m.slot.index = i
	}
	g.holes = 0
	g.changes++
}

func keepLiving[E any](list []E, members []member) []E {
	kept := list[:0]
	for i, e := range list {
		if members[i].slot != nil {
			kept = append(kept, e)
		}
	}
	clear(list[len(kept):])
	return kept
}

func (g *group) fixedUpdate(dt float64) {
	if g.runSystem(g.fixedSystem, dt) || g.inMode[updating] == 0 {
		return
	}
	for i, hook := range g.fixedUpdaters {
		if m := &g.members[i]; m.mode == updating {
			hook.FixedUpdate(m.object, dt)
		}
	}
}

func (g *group) update(dt float64) {
	if g.runSystem(g.system, dt) || g.inMode[updating] == 0 {
		return
	}
	for i, hook := range g.updaters {
		if m := &g.members[i]; m.mode == updating {
			hook.Update(m.object, dt)
		}
	}
}

func (g *group) lateUpdate(dt float64) {
	for i, hook := range g.lateUpdaters {
		if m := &g.members[i]; m.mode != idle {
			hook.LateUpdate(m.object, dt)
		}
	}
}
