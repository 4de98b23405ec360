package bridge

import (
	"fmt"
	"slices"
	"unsafe"

	"github.com/molt/molt/ecs"
)

// Set keeps the objects of a container in a world: one entity for each object, with a component for each
// part of its [Binding]. The container stays the truth, and the set catches up with it at each pass; see
// [Track].
//
// One set serves every instance of a container, such as the particles of each of many emitters. It lets go
// of an instance that is no longer passed over while others are. The sets of one world belong to one
// goroutine at a time.
type Set struct {
	registry *registry
	bindings []*binding
	skipNil  bool
	tree     bool // one of the bindings is a branch

	containers map[unsafe.Pointer]*container // by the address that tells instances apart
	spare      []*container
	lifetimes  lifetimes

	passes []*pass // one for each level of nesting
	depth  int
}

// NewSet returns a set for the bound types. A container of interfaces may hold several, and others besides.
// A set lasts as long as its world, so make it once.
func NewSet(world *ecs.World, bindings ...Binding) *Set {
	if world == nil {
		panic("bridge: NewSet needs a world: make one with ecs.NewWorld")
	}
	s := &Set{registry: registryOf(world), containers: map[unsafe.Pointer]*container{}}
	for _, b := range bindings {
		if b.binding == nil {
			panic("bridge: NewSet was given a zero Binding: make it with Bind")
		}
		if slices.ContainsFunc(s.bindings, func(other *binding) bool { return other.object == b.binding.object }) {
			panic(fmt.Sprintf("bridge: NewSet was given two bindings for %v: give all its parts to one Bind", b.binding.object))
		}
		s.bindings, s.tree = append(s.bindings, b.binding), s.tree || b.binding.branch
		s.registry.watch(b.binding)
	}
	s.registry.sets = append(s.registry.sets, s)
	return s
}

// SkipNil tells the set that its loops guard against nil elements, and returns it. A nil then has no row
// and does not break up the batch. [Batch.Objects] still yields it.
func (s *Set) SkipNil() *Set {
	s.skipNil = true
	return s
}

// Release unlinks the objects of every container that is not in the middle of a pass, and despawns their
// entities. The objects keep their values, and the next pass over a container links them again. Call it
// when a scene ends, so that systems do not see its entities for a few frames more.
func (s *Set) Release() {
	s.lifetimes.young.letGoBefore(s.lifetimes.clock + 1)
	s.lifetimes.settled.letGoBefore(s.lifetimes.clock + 1)
	s.lifetimes = lifetimes{clock: s.lifetimes.clock}
	for _, idle := range s.passes[s.depth:] {
		idle.values.release()
	}
}

// A pass is what one run of a loop needs. Passes nest, as in a scene tree.
type pass struct {
	set       *Set
	container *container
	relend    bool // it interrupts RunSystems

	borrowing, gathering any // each a *Batch
	values               valueRows
}

func (s *Set) newContainer() *container {
	last := len(s.spare) - 1
	if last < 0 {
		return &container{set: s}
	}
	c := s.spare[last]
	s.spare = s.spare[:last]
	return c
}
