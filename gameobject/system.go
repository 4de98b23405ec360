package gameobject

import (
	"reflect"
	"unsafe"
)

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

// FixedSystemUpdater is [SystemUpdater] for a [FixedUpdater].
type FixedSystemUpdater interface{ FixedUpdateSystem() System }

// SystemFor returns the system that gives run the components of type *T, each time that they are to be updated.
func SystemFor[T any](run func(members Members[T], dt float64)) System {
	return System{reflect.TypeFor[*T](), func(g *group, dt float64) { run(Members[T]{g, len(g.members)}, dt) }}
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
	return (*T)(m.group.seats[i].Component), member.object
}

// findSystems notes the methods by which the type of a group gives its systems.
func (g *group) findSystems(component any) {
	g.typ = reflect.TypeOf(component)
	if _, ok := component.(interface {
		Updater
		SystemUpdater
	}); ok {
		g.system = reflect.New(g.typ.Elem()).Interface().(SystemUpdater).UpdateSystem
	}
	if _, ok := component.(interface {
		FixedUpdater
		FixedSystemUpdater
	}); ok {
		g.fixedSystem = reflect.New(g.typ.Elem()).Interface().(FixedSystemUpdater).FixedUpdateSystem
	}
	if g.system != nil || g.fixedSystem != nil {
		g.holders = map[unsafe.Pointer]int{}
	}
}

// runSystem runs one of the group's systems, and reports whether it has that one.
func (g *group) runSystem(get func() System, dt float64) bool {
	if get == nil {
		return false
	}
	system := get()
	if system.of != g.typ {
		return false
	}
	system.run(g, dt)
	return true
}
