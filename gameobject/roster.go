package gameobject

import (
	"reflect"
	"slices"
	"unsafe"

	"github.com/molt/molt/internal/friend"
)

// roster is a group as the bridge sees it. Only a group that has a system keeps its seats.
type roster struct{ *group }

func init() {
	friend.RosterOf = func(members any) friend.Roster { return members.(interface{ roster() roster }).roster() }
}

func (m Members[T]) roster() roster { return roster{m.group} }

func (g *group) seat(s *slot) {
	component := reflect.ValueOf(s.component)
	g.seats = append(g.seats, &friend.Seat{Component: component.UnsafePointer(), Object: unsafe.Pointer(s.object)})
	if component.Type().Elem().Size() > 0 { // all values of an empty type may have one address
		g.seated++
		g.holders[component.UnsafePointer()]++
	}
}

func (g *group) unseat(s *slot) {
	component := g.seats[s.index].Component
	if g.seats[s.index] = nil; g.holders[component] > 0 {
		g.seated--
		if g.holders[component]--; g.holders[component] == 0 {
			delete(g.holders, component)
		}
	}
}

func (r roster) Tree() any                 { return r.tree }
func (r roster) Version() int              { return r.changes + r.tree.reparented }
func (r roster) SeatAt(i int) *friend.Seat { return r.seats[i] }

func (r roster) Updating(to []*friend.Seat) []*friend.Seat {
	for i := range r.members {
		if r.members[i].mode == updating {
			to = append(to, r.seats[i])
		}
	}
	return to
}

func (r roster) Entangled(shared, nested bool) (places []int) {
	if shared = shared && r.seated > len(r.holders); !shared && !nested {
		return nil
	}
	for i, m := range r.members {
		if m.mode == updating && (shared && r.holders[r.seats[i].Component] > 1 || nested && r.hasMemberAbove(m.object)) {
			places = append(places, i)
		}
	}
	return places
}

func (g *group) hasMemberAbove(o *Object) bool {
	for above := o.Parent(); above != nil; above = above.Parent() {
		if slices.ContainsFunc(above.slots, func(s *slot) bool { return s.group == g }) {
			return true
		}
	}
	return false
}
