package bridge

import (
	"fmt"
	"reflect"
	"slices"
	"unsafe"
)

// An entityContainer is a [List] or a [Map].
type entityContainer interface {
	// commit spawns and despawns what has been asked for since the last commit.
	commit(*worldState) *table
}

// A mixedContainer is [Slots].
type mixedContainer interface {
	// of returns its elements of one type.
	of(*binding) entityContainer
	// eachPlain is [walk] for the elements that are not views.
	eachPlain(keep func(reflect.Value) bool)
}

// A pool is a [List] of which [First] is run.
type pool interface {
	entityContainer
	enableFirst(n int)
}

// stored is an entityContainer that a world has run.
type stored struct {
	owner     *World
	place     uintptr
	kind      *binding // of the elements, if the container has several
	container entityContainer
	table     *table
}

func (s *worldState) runStored(w *World, container entityContainer, systems []Systems) {
	t := s.commitStored(w, container, nil, container)
	for _, each := range systems {
		if each.binding.object != t.binding.object {
			panic(fmt.Sprintf("bridge: systems for %v cannot run on a %T: make them with NewSystems[%v]", each.binding.object, container, t.binding.object))
		}
		if t.count > 0 {
			runOn(each, s.ecs, t.tag)
		}
	}
}

func (s *worldState) runMixed(w *World, container mixedContainer, systems Systems) {
	if t := s.commitStored(w, container, systems.binding, container.of(systems.binding)); t.count > 0 {
		runOn(systems, s.ecs, t.tag)
	}
}

// commitStored commits the entities that are known by where their container is, and by their kind.
func (s *worldState) commitStored(w *World, container any, kind *binding, entities entityContainer) *table {
	place := uintptr(reflect.ValueOf(container).UnsafePointer()) - uintptr(unsafe.Pointer(w))
	i := slices.IndexFunc(s.lists, func(l stored) bool { return l.place == place && l.kind == kind })
	if i < 0 {
		i, s.lists = len(s.lists), append(s.lists, stored{place: place, kind: kind})
	}
	s.lists[i].owner, s.lists[i].container = w, entities
	return s.lists[i].commit(s)
}

func (l *stored) commit(s *worldState) *table {
	t := l.container.commit(s)
	if l.table != nil && l.table != t {
		l.table.release()
	}
	l.table = t
	return t
}
