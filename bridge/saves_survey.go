package bridge

import (
	"reflect"
	"slices"
	"unsafe"

	"github.com/molt/molt/internal/deep"
	"github.com/molt/molt/internal/friend"
)

// explorer returns an encoder that notes the worlds that it meets, and follows any other reference that enter accepts.
// It reports no fault, since the save itself will.
func (s *Saves) explorer(worlds *[]*worldState, enter func(reference any) bool) *deep.Encoder {
	e := &deep.Encoder{LastResort: func(any) *deep.Key { return &deep.Key{} }}
	s.provided.prepare(e)
	e.Keys = append(e.Keys, func(reference any) *deep.Key {
		switch r := reference.(type) {
		case *table:
			r.despawnDoomed() // a world that has just been restored does not know its containers yet
		case worldPointer:
			*worlds = append(*worlds, (*worldState)(r))
		default:
			if enter(r) {
				return nil
			}
		}
		return &deep.Key{}
	})
	return e
}

// catchUp brings a game's worlds in line with their containers. One that is part of a component stays as it is: it
// moves with its row, and so does not know where its containers are now.
func (s *Saves) catchUp(plan *deep.Plan, root unsafe.Pointer) {
	var worlds []*worldState
	s.explorer(&worlds, func(reference any) bool { return !pointsToView(reflect.TypeOf(reference)) }).Value(plan, root)
	for _, w := range worlds {
		w.catchUpAll()
	}
}

func pointsToView(t reflect.Type) bool {
	if t.Kind() != reflect.Pointer || t.Elem().Kind() != reflect.Struct {
		return false
	}
	for i := range t.Elem().NumField() {
		if field := t.Elem().Field(i); field.Type.Kind() != reflect.Pointer || field.Tag.Get("ecs") != "component" {
			return false
		}
	}
	return true
}

// survey finds the worlds in a game and in their components, and the addresses that those refer to.
func (s *Saves) survey(plan *deep.Plan, root unsafe.Pointer) (worlds []*worldState, reached map[unsafe.Pointer]bool) {
	reached = map[unsafe.Pointer]bool{}
	e := s.explorer(&worlds, func(reference any) bool {
		address, _ := deep.ReferenceTo(reference)
		reached[address.Address] = true
		return true
	})
	e.Value(plan, root)
	for i := 0; i < len(worlds); i++ { // each may add more
		e.Bytes = e.Bytes[:0]
		_ = friend.SnapshotsOf(worlds[i].ecs).Write(e)
	}
	return worlds, reached
}

func (s *worldState) catchUpAll() {
	s.mu.Lock()
	defer s.mu.Unlock()
	var owners []*World
	for _, t := range s.tracks {
		owners = append(owners, t.owner)
	}
	for _, l := range s.lists {
		owners = append(owners, l.owner)
	}
	for _, w := range slices.Compact(owners) {
		s.catchUp(w)
	}
}
