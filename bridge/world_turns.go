package bridge

import (
	"unsafe"

	"github.com/molt/molt/ecs"
	"github.com/molt/molt/internal/friend"
)

// turns runs systems on one object at a time.
type turns struct {
	track *track
	Systems
}

// turning is what a track keeps for turns.
type turning struct {
	runRow  func(ecs.Entity) // nil if the systems cannot be given one row
	program *program         // that runRow is for
	alone   *group           // where a row waits, or is run by other systems
	stands  []int            // by entity index: how often the container lists it, during all
}

// all runs the whole group as often as each of its objects stands in the container, and the turns that are left one by one.
func (t turns) all() {
	r, home := t.track.set.registry, t.track.container.groupOf(t.binding)
	stands := grownTo(t.track.turning.stands[:0], len(r.members))
	t.track.turning.stands = stands
	standing := func(object unsafe.Pointer) *int {
		if m := r.memberOf(t.binding, object); m != nil && m.group == home && m.entity.Index() < len(stands) {
			return &stands[m.entity.Index()]
		}
		return nil
	}
	for _, object := range t.track.objects {
		if object == nil {
			continue
		}
		if n := standing(object); n != nil {
			*n++
		}
	}
	rounds := 0
	for _, n := range stands {
		if n > 0 && (rounds == 0 || n < rounds) {
			rounds = n
		}
	}
	for range rounds {
		t.track.runGroup(t.Systems, home)
	}
	for _, object := range t.track.objects {
		if object == nil {
			continue
		}
		if n := standing(object); n == nil {
			t.one(object)
		} else if *n > rounds {
			*n--
			t.one(object)
		}
	}
}

func (t turns) one(object unsafe.Pointer) {
	r, c := t.track.set.registry, t.track.container
	if c.despawned[object] {
		return
	}
	m := r.memberOf(t.binding, object)
	if m == nil { // the loop's body has run the container again
		c.admit(t.binding, object)
		m = r.memberOf(t.binding, object)
	}
	state := &t.track.turning
	if state.program != t.program {
		state.program, state.runRow = t.program, friend.WorldOf(r.world).RowRunner(t.schedule).(func(ecs.Entity))
	}
	if state.runRow == nil {
		t.inGroupOfOne(m)
		return
	}
	t.setResources(r.world)
	t.copyRow(m, true)
	state.runRow(m.entity)
	t.copyRow(m, false)
}

// copyRow is [track.copyRows] for one member.
func (t turns) copyRow(m *member, in bool) {
	for _, c := range m.group.columns {
		if c.Layout == LayoutView || !t.copies(c.Component, in) || !c.store.Has(m.entity) {
			continue
		}
		if row := c.store.Edit(m.entity); in {
			c.read(m.object, row)
		} else {
			c.write(m.object, row)
		}
	}
}

// inGroupOfOne moves the member's row away from the others meanwhile, which suits any system.
func (t turns) inGroupOfOne(m *member) {
	r, e, home := t.track.set.registry, m.entity, m.group.tag
	alone := t.track.alone(t.binding)
	r.tags.Set(e, alone.tag)
	t.track.runGroup(t.Systems, alone)
	if r.world.Alive(e) {
		r.tags.Set(e, home)
	}
}

func (t *track) alone(b *binding) *group {
	if t.turning.alone == nil {
		t.turning.alone = t.set.registry.newGroup(t.container, b)
	}
	return t.turning.alone
}
