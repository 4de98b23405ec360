package bridge

import (
	"iter"
	"reflect"
	"slices"
	"time"

	"github.com/molt/molt/ecs"
)

// Layout says how a component's value crosses between an object and the ECS.
type Layout uint8

// The layouts of the parts that [View], [Copy] and [Mirror] make.
const (
	LayoutView Layout = iota
	LayoutCopy
	LayoutMirror
)

// String returns "view", "copy" or "mirror".
func (l Layout) String() string { return [...]string{"view", "copy", "mirror"}[l] }

// PartInfo describes one component of a [Binding].
type PartInfo struct {
	Component reflect.Type
	Layout    Layout
}

// Type returns the struct type that is bound.
func (b Binding) Type() reflect.Type { return b.binding.object }

// Parts describes the components.
func (b Binding) Parts() []PartInfo {
	infos := make([]PartInfo, len(b.binding.parts))
	for i, p := range b.binding.parts {
		infos[i] = p.PartInfo
	}
	return infos
}

// Sets returns a world's sets, in the order in which they were made.
func Sets(world *ecs.World) []*Set { return slices.Clone(registryOf(world).sets) }

// Bindings returns the bindings that the set was made with, branches aside.
func (s *Set) Bindings() []Binding {
	var bindings []Binding
	for _, b := range s.bindings {
		if !b.branch {
			bindings = append(bindings, Binding{b})
		}
	}
	return bindings
}

// Len returns the number of objects that are linked through the set.
func (s *Set) Len() int {
	n := 0
	for _, c := range s.containers {
		n += c.linked
	}
	for _, p := range s.passes {
		n += p.values.container.linked
	}
	return n
}

// Entities yields the entities of the set's objects, by index.
func (s *Set) Entities() iter.Seq[ecs.Entity] {
	return func(yield func(ecs.Entity) bool) {
		for i := 0; i < len(s.registry.members); i++ {
			if m := s.registry.members[i]; m.group != nil && m.group.container.set == s && !yield(m.entity) {
				return
			}
		}
	}
}

// Entity returns the entity of an object, which is a pointer to a bound type, and whether it has one in
// the set's world. An element of a slice of structs has none of its own.
func (s *Set) Entity(object any) (ecs.Entity, bool) {
	if b, pointer := typesOf[any](s).resolve(object); pointer != nil {
		if m := s.registry.memberOf(b, pointer); m != nil {
			return m.entity, true
		}
	}
	return ecs.Entity{}, false
}

// TrackedObject returns the pointer that an entity stands for, and its binding. The pointer is nil if no
// set tracks the entity.
func TrackedObject(world *ecs.World, e ecs.Entity) (any, Binding) {
	m := registryOf(world).member(e)
	if m == nil {
		return nil, Binding{}
	}
	return reflect.NewAt(m.group.binding.object, m.object).Interface(), Binding{m.group.binding}
}

// ObserveColumns has observer called after each loop over [Column] in a world, with the rows that it
// covered and its time. Nil stops the timing.
func ObserveColumns(world *ecs.World, observer func(component reflect.Type, rows int, took time.Duration)) {
	registryOf(world).observer = observer
}
