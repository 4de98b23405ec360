package bridge

import (
	"fmt"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/molt/molt/ecs"
)

// World holds the entities of a game's containers. Declare one beside them, in the struct that owns them:
// the zero value is ready, and everything in it ends with its owner.
type World struct {
	state worldPointer // a *worldState, made at first use
}

// worldPointer tells a World's state from any other unsafe.Pointer in a game.
type worldPointer unsafe.Pointer

type worldState struct {
	// Copies of an owner share its world, and may be given to other goroutines.
	mu     sync.Mutex
	ecs    *ecs.World
	tracks []*track
	lists  []stored
}

func (w *World) lock() *worldState {
	if atomic.LoadPointer((*unsafe.Pointer)(&w.state)) == nil {
		fresh := &worldState{ecs: ecs.NewWorld()}
		fresh.ecs.Advance(1.0 / 60) // so that a system that takes the time gets a tick's
		atomic.CompareAndSwapPointer((*unsafe.Pointer)(&w.state), nil, unsafe.Pointer(fresh))
	}
	s := (*worldState)(atomic.LoadPointer((*unsafe.Pointer)(&w.state)))
	s.mu.Lock()
	return s
}

// ECS returns the world that holds the entities, for queries, resources and the inspector.
func (w *World) ECS() *ecs.World {
	s := w.lock()
	defer s.mu.Unlock()
	return s.ecs
}

// Run gives each new object in a container an entity, despawns those of the objects that have left, and
// runs the systems. An object whose entity a system despawns leaves the container. Nils are skipped.
//
// The container is a pointer to a field beside the world: a slice, an array, a map, any nesting of those, a
// container/list, a [List], a [Map], [Keys] or [Slots]. It may also be [First] of one. A container that is given by value
// takes the place of the last that was.
//
// For a container of interfaces, give the systems of each type, or a [Roster] of them.
func (w *World) Run(container any, systems ...Systems) {
	s := w.lock()
	defer s.mu.Unlock()
	for _, turn := range s.run(w, container, systems) {
		turn.all()
	}
}

// Begin is [World.Run] for a loop that goes on to use the systems' results, over a container in which an
// object may stand twice. Call [Pass.Turn] at the top of the loop.
func (w *World) Begin(container any, systems ...Systems) Pass {
	s := w.lock()
	defer s.mu.Unlock()
	return Pass{s, s.run(w, container, systems)}
}

// Pass holds the systems that [World.Begin] has put off.
type Pass struct {
	world *worldState
	turns []turns
}

// Turn runs the systems on one object if they could not run on all at once, because some object stands in
// the container twice. Otherwise it does nothing.
func (p Pass) Turn(object any) {
	if len(p.turns) > 0 {
		p.turn(object)
	}
}

func (p Pass) turn(object any) {
	p.world.mu.Lock()
	defer p.world.mu.Unlock()
	for _, t := range p.turns {
		if pointer, _ := t.binding.unbox(object); pointer != nil {
			t.one(pointer)
		}
	}
}

// RunAll runs a frame of a schedule on every entity, as the containers now stand. Call it between the game's
// loops. A container is known to the world from its first [World.Run].
func (w *World) RunAll(schedule *ecs.Schedule) {
	s := w.lock()
	defer s.mu.Unlock()
	s.catchUp(w)
	RunSystems(s.ecs, schedule.Run)
	s.catchUp(w)
}

func (s *worldState) catchUp(w *World) {
	for _, t := range s.tracks {
		if t.owner == w { // and not a copy that it has left behind
			t.follow()
		}
	}
	for i, l := range s.lists {
		if l.owner == w {
			s.lists[i].commit(s)
		}
	}
}

// run returns what has to run one object at a time.
func (s *worldState) run(w *World, container any, systems []Systems) (later []turns) {
	if entities, ok := container.(entityContainer); ok {
		s.runStored(w, entities, systems)
		return nil
	}
	if window, ok := container.(Window); ok {
		if list, ok := window.container.(pool); ok {
			s.runStored(w, list, nil)
			list.enableFirst(window.length)
			s.runStored(w, list, systems)
			return nil
		}
	}
	source := sourceOf(container)
	for _, each := range systems {
		if each.program == nil {
			panic(fmt.Sprintf("bridge: Run was given zero Systems for %T: make them with NewSystems", container))
		}
		if source.mixed != nil && each.binding.isView() {
			s.runMixed(w, source.mixed, each)
			continue
		}
		t := s.trackOf(w, source, each)
		if t.follow(); t.container.tangled {
			later = append(later, turns{t, each})
		} else {
			t.run(each)
		}
	}
	return later
}

func (s *worldState) trackOf(w *World, source source, systems Systems) *track {
	place := source.placeBeside(w)
	for _, t := range s.tracks {
		if t.place == place && t.set.bindings[0] == systems.binding {
			t.owner, t.source = w, source
			return t
		}
	}
	t := &track{owner: w, source: source, place: place, set: NewSet(s.ecs, Binding{systems.binding})}
	s.tracks = append(s.tracks, t)
	return t
}
