package ecs

import (
	"reflect"
	"sync"
	"sync/atomic"

	"github.com/molt/molt/internal/deep"
)

// World holds entities, their components, resources and events. Make one with
// [NewWorld].
//
// Spawning, despawning, and adding or removing a component are structural
// changes. They move rows, so they end the life of every pointer and slice
// that the world has handed out, and only one goroutine may use the world while
// it makes one. Any number of goroutines may read it at once.
type World struct {
	_ deep.Machinery
	directory
	segments []*segment // by id
	// edits grows with each structural change, and shape with those that add, drop or resize a segment.
	edits, shape uint64
	tick         atomic.Uint64
	frozen       freeze
	chunkLoops   atomic.Int32
	journal      journal

	index          atomic.Pointer[componentIndex]
	archetypes     []*archetype
	archetypeByKey map[string]*archetype
	freeSegments   []int
	tablesMade     uint64
	// toggling lists the components whose additions and removals are recorded.
	toggling []*component

	parents, children, despawned, disabled, prefab *component

	recipes    recipes
	instancing instancing

	// mu guards what systems may create while they run in parallel.
	mu         sync.Mutex
	components []*component
	resources  map[reflect.Type]*resource
	streams    map[reflect.Type]stream

	// The two resources that every frame needs, once one has begun.
	now   *Time
	fixed *FixedTime

	locals sync.Map // reflect.Type to a pointer

	restores   int
	restoredAt uint64 // a tick just before anything that happened since

	named atomic.Pointer[Query1[Name]] // the query of Find

	spawning Query // the query of SpawnBatch's chunks, which may touch anything
	outside  scope
	workers  int
	runs     []*run
	marks    map[string]*mark
	job      *job
	spareJob *job
}

// freeze is a set of reasons to refuse structural changes.
type freeze uint8

const (
	inHook freeze = 1 << iota
	inSystems
	inJob
)

// NewWorld returns an empty world, unrelated to any other.
func NewWorld() *World {
	w := &World{
		shape:          1,
		archetypeByKey: map[string]*archetype{},
		resources:      map[reflect.Type]*resource{},
		streams:        map[reflect.Type]stream{},
		marks:          map[string]*mark{},
	}
	w.outside.world, w.spawning.world = w, w
	w.setTag(newTag())
	w.trimAt = minTrimmed
	w.tick.Store(1)
	w.index.Store(&componentIndex{{}})
	w.parents, w.children, w.despawned = componentFor[Parent](w), componentFor[Children](w), componentFor[Despawned](w)
	w.registerHidingTags()
	w.archetypeOf(nil)
	return w
}

// Scope is where a query or another handle is made: a [*World], or the [*Setup]
// of a system, which thereby learns what the system reads and writes.
type Scope interface{ scope() *scope }

type scope struct {
	world  *World
	system *instance // nil outside systems
}

func (w *World) scope() *scope {
	if w == nil || w.outside.world != w {
		panic("ecs: this World was not made by ecs.NewWorld; call that, and pass the pointer it returns")
	}
	return &w.outside
}

// Alive reports whether e is an entity of this world that has not been despawned.
func (w *World) Alive(e Entity) bool {
	r := w.find(e)
	return r != nil && !w.segments[r.at.segment()].archetype.despawned
}

// Len returns the number of entities, with disabled ones, prefabs and those that await cleanup.
func (w *World) Len() int { return w.live() }

// Find returns the first entity, in spawn order, that has this [Name].
func (w *World) Find(name Name) (found Entity, ok bool) {
	if w.named.Load() == nil {
		w.named.Store(NewQuery1[Name](w, Reads[Name](), Optional(With[Disabled]()), Optional(With[Prefab]())))
	}
	for e, n := range w.named.Load().All() {
		if *n == name && (!ok || w.find(e).birth < w.find(found).birth) {
			found, ok = e, true
		}
	}
	return found, ok
}

// Reset removes every entity, cleanup components included, zeroes the
// resources but for fields tagged `ecs:"setting"`, and drops pending events. Handles to the entities stay dead.
// Queries, stores and hooks go on working.
func (w *World) Reset() {
	w.Join()
	w.beginChange("Reset", nil, Entity{})
	w.clear()
	for _, r := range w.resources {
		deep.ClearState(r.plan, r.data)
	}
	w.trim()
}

func (w *World) clear() {
	for _, t := range w.tables() {
		w.clearTable(t)
	}
	for _, s := range w.streams {
		s.drop()
	}
}

// Locked reports whether structural changes are refused just now: in a hook, a
// loop over chunks or a system that is not [Exclusive], or before [World.Join].
func (w *World) Locked() bool { return int32(w.frozen)|w.chunkLoops.Load() != 0 }

// beginChange starts a structural change, or refuses it.
func (w *World) beginChange(action string, c *component, e Entity) {
	inline(func() {
		if w.Locked() {
			panic(w.refusal(action, c, e))
		}
		w.edits += editStep
	})
}
