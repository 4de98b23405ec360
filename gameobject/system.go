package gameobject

import "reflect"

// System updates all of a tree's components of one type in one call, in their
// place in the update order. Make one with [SystemFor]. The zero System is none.
type System struct {
	of  reflect.Type
	run func(*group, float64)
}

// SystemUpdater is an [Updater] whose type has a [System], which a tree runs in
// place of each one's Update. A type that only embeds one is updated as usual.
// The method is called on a zero value of the type.
type SystemUpdater interface{ UpdateSystem() System }

// SystemFor returns the system that gives run the components of type *T once a frame.
func SystemFor[T any](run func(members Members[T], dt float64)) System {
	return System{reflect.TypeFor[*T](), func(g *group, dt float64) { run(Members[T]{g, len(g.updaters)}, dt) }}
}

// Members is the components that a [System] is to update. It is good until the system returns.
type Members[T any] struct {
	group *group
	len   int
}

// Len returns the number of places, some of which may be empty.
func (m Members[T]) Len() int { return m.len }

// Count returns the number of components that are to be updated now.
func (m Members[T]) Count() int { return m.group.inMode[updating] }

// At returns the component in place i and its object. Both are nil if it is not
// to be updated now, which updating an earlier one may change.
func (m Members[T]) At(i int) (*T, *Object) {
	member := &m.group.members[:m.len][i]
	if member.mode != updating {
		return nil, nil
	}
	return any(m.group.updaters[i]).(*T), member.object
}

// runSystem runs the group's system, and reports whether it has one.
func (g *group) runSystem(dt float64) bool {
	if g.zero == nil {
		return false
	}
	system := g.zero.UpdateSystem()
	if system.of != reflect.TypeOf(g.zero) {
		return false
	}
	system.run(g, dt)
	return true
}
