package friend

import "unsafe"

// RosterOf returns the way into a gameobject.Members.
var RosterOf func(members any) Roster

// A Seat is one component on one *gameobject.Object. Neither alone can stand for an entity: objects may share a
// component, and an object may exchange one for another.
type Seat struct{ Component, Object unsafe.Pointer }

// Roster is a tree's components of one type, as the bridge sees them.
type Roster interface {
	// Tree returns the *gameobject.Tree.
	Tree() any
	// Version changes whenever the result of Updating or Entangled may.
	Version() int
	// Updating appends the seats of the components that are to be updated now, in order.
	Updating(to []*Seat) []*Seat
	// SeatAt returns the seat in a place.
	SeatAt(i int) *Seat
	// Entangled returns the places of those that are to be updated now, and that another's turn may affect: if shared
	// is set, because it has the same component, and if nested is, because its object is above theirs.
	Entangled(shared, nested bool) []int
}
