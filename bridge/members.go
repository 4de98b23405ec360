package bridge

import (
	"iter"
	"reflect"
	"unsafe"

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
	for i := 0; pass != nil && i < members.Len(); i++ {
		if component, _ := members.At(i); component != nil {
			pass.turn(i)
		}
	}
}

// Turns is [RunMembers] for a loop that goes on to finish each component's update. It yields them as a tree
// would call them. The systems run first, on all at once; but on each in its turn if objects share a
// component, or if a turn [Systems.MayDestroy] another's object.
func Turns[T any](members gameobject.Members[T], systems Systems) iter.Seq2[*T, *gameobject.Object] {
	return func(yield func(*T, *gameobject.Object) bool) {
		pass := beginMembers(friend.RosterOf(members), systems.seated(reflect.TypeFor[T]()), true)
		for i := range members.Len() {
			component, o := members.At(i)
			if component != nil && (pass == nil || pass.turn(i)) && !yield(component, o) {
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

// A memberPass holds the systems that have to run on one member at a time.
type memberPass struct {
	world  *worldState
	roster friend.Roster
	turns
}

// beginMembers runs the systems on all the members, or else returns the pass that runs them on each.
func beginMembers(r friend.Roster, systems Systems, hasRest bool) *memberPass {
	w := WorldOf(r.Tree().(*gameobject.Tree))
	s := w.lock()
	t := s.trackOf(w, source{}, systems)
	if t.seats == nil {
		t.seats = &seats{version: -1, nestedAt: -1}
	}
	t.source = sourceOf(&t.seats.list)
	defer t.seats.destroyLeavers()
	defer s.mu.Unlock()

	t.seats.catchUp(r)
	t.follow()
	isIdle := len(systems.writes) == 0 && !systems.exclusive
	if !isIdle && (r.Shared() && (hasRest || systems.writesOwn()) || systems.mayDestroy && t.seats.areNested(r)) {
		return &memberPass{s, r, turns{t, systems}}
	}
	t.run(systems)
	return nil
}

// turn runs the systems on the member in a place, and reports whether it is still there.
func (p *memberPass) turn(place int) bool {
	seat := p.roster.SeatAt(place)
	func() {
		p.world.mu.Lock()
		defer p.world.mu.Unlock()
		// One that an earlier turn has enabled gets its entity at the next pass.
		if p.track.set.registry.memberOf(p.binding, unsafe.Pointer(seat)) != nil {
			p.one(unsafe.Pointer(seat))
		}
	}()
	if p.track.container.despawned[unsafe.Pointer(seat)] {
		objectAt(seat).Destroy()
	}
	return !objectAt(seat).Destroyed()
}

func objectAt(seat *friend.Seat) *gameobject.Object { return (*gameobject.Object)(seat.Object) }

// seats is the container of a track that follows a tree's components.
type seats struct {
	list    []*friend.Seat
	version int
	// leavers are those whose entities a system has despawned.
	leavers []*friend.Seat
	rows    seatedRows

	nested   bool
	nestedAt int // the version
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
}

func (s *seats) areNested(r friend.Roster) bool {
	if s.nestedAt != r.Version() {
		s.nested, s.nestedAt = r.Nested(), r.Version()
	}
	return s.nested
}

func (s *seats) destroyLeavers() {
	for _, seat := range s.leavers {
		objectAt(seat).Destroy()
	}
	s.leavers = nil
}
