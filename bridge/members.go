package bridge

import (
	"iter"
	"reflect"
	"unsafe"

	"github.com/molt/molt/ecs"
	"github.com/molt/molt/gameobject"
	"github.com/molt/molt/internal/friend"
)

// WorldOf returns the world that holds the entities of a tree's components. It ends with the tree.
func WorldOf(tree *gameobject.Tree) *World {
	held := friend.TreeOf(tree).World()
	if *held == nil {
		*held = new(World)
	}
	return (*held).(*World)
}

// RunMembers is [World.Run] for a tree's components of one type, in the world of that tree. Each that is to
// be updated has an entity, with the components of its systems and its object's [gameobject.Transform]. These
// are copied in and out. If a system despawns the entity, the object is destroyed.
func RunMembers[T any](members gameobject.Members[T], systems Systems) {
	pass := beginMembers(friend.RosterOf(members), systems.seated(reflect.TypeFor[T]()), false)
	for len(pass.waiting) > 0 {
		component, _ := members.At(pass.waiting[0])
		pass.turn(component != nil)
	}
}

// Turns is [RunMembers] for a loop that goes on to finish each component's update. It yields them as a tree
// would call them. The systems run first, on all at once. But they wait for the turn of a component that objects
// share and, if a turn [Systems.MayDestroy] its object, for that of a component beneath another.
func Turns[T any](members gameobject.Members[T], systems Systems) iter.Seq2[*T, *gameobject.Object] {
	return func(yield func(*T, *gameobject.Object) bool) {
		pass := beginMembers(friend.RosterOf(members), systems.seated(reflect.TypeFor[T]()), true)
		for i := range members.Len() {
			component, o := members.At(i)
			if len(pass.waiting) > 0 && pass.waiting[0] == i {
				pass.turn(component != nil)
				component, o = members.At(i)
			}
			if component != nil && !yield(component, o) {
				return
			}
		}
	}
}

// MayDestroy returns the systems for [Turns] in which a component may destroy its object, and so those beneath it.
func (s Systems) MayDestroy() Systems {
	s.mayDestroy = true
	return s
}

// A memberPass holds the systems for the members that have to wait for their turns.
type memberPass struct {
	world  *worldState
	roster friend.Roster
	seats  *seats
	turns
	waiting []int // their places
}

// beginMembers runs the systems on the members that need not wait.
func beginMembers(r friend.Roster, systems Systems, hasRest bool) memberPass {
	w := WorldOf(r.Tree().(*gameobject.Tree))
	s := w.lock()
	t := s.trackOf(w, source{}, systems)
	if t.tree == nil {
		t.tree = &seats{version: -1}
	}
	seats := t.tree.(*seats)
	t.source = sourceOf(&seats.list)
	defer seats.destroyLeavers()
	defer s.mu.Unlock()

	seats.catchUp(r)
	t.follow()
	pass := memberPass{world: s, roster: r, seats: seats, turns: turns{t, systems}}
	if len(systems.writes) > 0 || systems.exclusive {
		pass.waiting = seats.entangled(r, hasRest || systems.writesOwn(), systems.mayDestroy)
		pass.runOthers()
	}
	return pass
}

// runOthers moves the rows of the members that wait to a group of their own meanwhile.
func (p *memberPass) runOthers() {
	t, r := p.track, p.track.set.registry
	home := t.container.groupOf(p.binding)
	var aside []ecs.Entity
	for _, place := range p.waiting {
		if m := r.memberOf(p.binding, unsafe.Pointer(p.roster.SeatAt(place))); m != nil {
			aside = append(aside, m.entity)
			r.tags.Set(m.entity, t.alone(p.binding).tag)
		}
	}
	defer func() {
		for _, e := range aside {
			if r.world.Alive(e) {
				r.tags.Set(e, home.tag)
			}
		}
		if len(t.container.despawned) > 0 {
			t.follow()
		}
	}()
	if t.container.linked > len(aside) {
		t.runGroup(p.Systems, home)
	}
}

// turn runs the systems on the next member that waits, if it is still to be updated.
func (p *memberPass) turn(isUpdating bool) {
	seat := unsafe.Pointer(p.roster.SeatAt(p.waiting[0]))
	if p.waiting = p.waiting[1:]; !isUpdating {
		return
	}
	defer p.seats.destroyLeavers()
	p.world.mu.Lock()
	defer p.world.mu.Unlock()
	if p.track.set.registry.memberOf(p.binding, seat) != nil {
		p.one(seat)
	}
	if len(p.track.container.despawned) > 0 {
		p.track.follow()
	}
}

func objectAt(seat *friend.Seat) *gameobject.Object { return (*gameobject.Object)(seat.Object) }

// seats is the container of a track that follows a tree's components.
type seats struct {
	list    []*friend.Seat
	version int
	// leavers are those whose entities a system has despawned.
	leavers []*friend.Seat
	rows    seatedRows
	// waiting has the answer to each question that has been put to Roster.Entangled, for this version.
	waiting map[[2]bool][]int
}

func (s *seats) catchUp(r friend.Roster) {
	if s.version == r.Version() {
		return
	}
	old := s.list
	if s.list, s.version = r.Updating(old[:0]), r.Version(); len(s.list) < len(old) {
		clear(old[len(s.list):])
		s.rows.forgetFrom(len(s.list))
	}
	s.waiting = map[[2]bool][]int{}
}

func (s *seats) entangled(r friend.Roster, shared, nested bool) []int {
	places, ok := s.waiting[[2]bool{shared, nested}]
	if !ok {
		places = r.Entangled(shared, nested)
		s.waiting[[2]bool{shared, nested}] = places
	}
	return places
}

func (s *seats) destroyLeavers() {
	for _, seat := range s.leavers {
		objectAt(seat).Destroy()
	}
	s.leavers = nil
}

func (s *seats) leave(seat unsafe.Pointer) { s.leavers = append(s.leavers, (*friend.Seat)(seat)) }

func (s *seats) copyRows(g *group, systems Systems, in bool) { s.rows.copy(g, systems, in) }
