package bridge

import (
	"errors"
	"fmt"
	"slices"

	"github.com/molt/molt/ecs"
	"github.com/molt/molt/gameobject"
	"github.com/molt/molt/internal/deep"
	"github.com/molt/molt/internal/friend"
)

// Bridge runs a tree of objects and a world of entities as one game. Like its
// tree, it belongs to one goroutine.
type Bridge struct {
	_ deep.Machinery
	// Paused makes Step run no frame: no hook, no system, and no event grows old.
	Paused bool
	// TimeScale multiplies the length of each frame, on both sides. It starts as 1.
	// At 0 no fixed step is due, and all else still runs, as a pause menu may need.
	TimeScale float64

	tree      *gameobject.Tree
	world     *ecs.World
	schedule  *ecs.Schedule
	links     linkTable
	places    placements
	syncs     []*Sync
	exposed   []exposure
	converter friend.Converter
	provided  provided
	skipped   ecs.Reader[ecs.SkippedCommand]

	stepping     bool
	restoring    bool
	systems      func() // runSystems, kept so that a frame allocates nothing
	uncollected  bool   // the last frame's delayed syncs have yet to run
	betweenQueue []func()
	restartQueue []func() error // restores and restarts that were asked for in a frame or a hook
	warmth       int
	faults       []error
}

// New returns a bridge between an empty tree and an empty world, which runs the systems.
func New(systems ...ecs.System) *Bridge {
	b := &Bridge{TimeScale: 1, tree: gameobject.NewTree(), world: ecs.NewWorld(), schedule: ecs.NewSchedule(systems...)}
	b.systems = b.runSystems
	b.places = newPlacements(b.world)
	b.links.init(b.world)
	b.skipped = ecs.ReaderOf[ecs.SkippedCommand](b.world)
	friend.WorldOf(b.world).OnRestore(b.worldRestored)
	b.tree.Provide(b)
	b.tree.Observe(b.observe)
	return b
}

// Of returns the bridge that runs o's tree. It panics if there is none.
func Of(o *gameobject.Object) *Bridge {
	b := gameobject.Service[*Bridge](o.Tree())
	if b == nil {
		panic(fmt.Sprintf("bridge: %q is not in the tree of a Bridge; add it to Bridge.Tree first", o))
	}
	return b
}

// Tree returns the objects' side.
func (b *Bridge) Tree() *gameobject.Tree { return b.tree }

// World returns the entities' side. If a delayed simulation is running it waits
// for it first, so the result is safe to use.
func (b *Bridge) World() *ecs.World {
	b.world.Join()
	return b.world
}

// Schedule returns the schedule, to which systems may be added.
func (b *Bridge) Schedule() *ecs.Schedule { return b.schedule }

// Step runs one frame of dt seconds, times TimeScale, unless b is Paused:
//
//  1. Last frame's jobs are collected and the delayed syncs run; then the Initialization systems.
//  2. The objects' Start, FixedUpdate and Update.
//  3. The syncs to entities, the FixedStep and Simulation systems, the syncs to objects.
//  4. The Presentation systems.
//  5. The objects' LateUpdate, then destruction.
//
// The frame always runs to its end. The error holds what was reported since the
// last Step, such as a write on the wrong side of a sync.
func (b *Bridge) Step(dt float64) error {
	if b.stepping {
		panic("bridge: Step was called from inside a frame")
	}
	if !isTimeScale(b.TimeScale) {
		panic(fmt.Sprintf("bridge: TimeScale is %v; make it finite, and zero or more", b.TimeScale))
	}
	b.collect()
	for len(b.restartQueue) > 0 {
		f := b.restartQueue[0]
		b.restartQueue[0], b.restartQueue = nil, b.restartQueue[1:]
		b.comeToRest()
		b.Report(f())
	}
	if b.Paused {
		return b.takeFaults()
	}
	b.review(friend.FrameStart)
	b.stepping = true
	defer func() { b.stepping = false }()

	dt *= b.TimeScale
	b.world.Advance(dt)
	b.runGroup(ecs.Initialization)
	b.tree.StepAround(dt, b.systems)
	b.review(friend.Whenever)
	b.settle()
	b.reportUnsetPrefabs()
	return b.takeFaults()
}

func (b *Bridge) reportUnsetPrefabs() {
	for skipped := range b.skipped.Read() {
		if skipped.Command == "Instantiate" && skipped.Entity.IsZero() {
			b.Report(fmt.Errorf("bridge: system %s instantiates a prefab that is not set", skipped.System))
		}
	}
}

// collect finishes the last frame.
func (b *Bridge) collect() {
	b.world.Join()
	b.settle()
	if b.uncollected {
		b.uncollected = false
		b.review(friend.Whenever)
		b.runSyncs(nextFrame)
	}
	for len(b.betweenQueue) > 0 {
		f := b.betweenQueue[0]
		b.betweenQueue[0], b.betweenQueue = nil, b.betweenQueue[1:]
		f()
	}
}

func (b *Bridge) runSystems() {
	b.settle()
	b.review(friend.BeforeSimulation)
	b.runSyncs(beforeSimulation)
	b.uncollected = true
	if b.mayOverlap() {
		b.schedule.Start(b.world, ecs.Simulation)
		b.runGroup(ecs.Presentation)
		return
	}
	b.runGroup(ecs.Simulation)
	b.review(friend.Whenever)
	b.runSyncs(afterSimulation)
	b.runGroup(ecs.Presentation)
}

func (b *Bridge) runGroup(group ecs.Group) {
	b.schedule.RunGroup(b.world, group)
	b.settle()
}

// mayOverlap reports whether the simulation can run on beside the objects: a
// sync asked for it, none needs its results now, and no system reaches objects.
func (b *Bridge) mayOverlap() bool {
	at := func(p syncPhase) func(*Sync) bool { return func(s *Sync) bool { return s.phase == p } }
	return len(b.exposed) == 0 && slices.ContainsFunc(b.syncs, at(nextFrame)) && !slices.ContainsFunc(b.syncs, at(afterSimulation))
}

// Between calls f when no frame is under way and the world may change: at once,
// or else before the next frame. Moving work from one side to the other there
// means that no frame does it twice or not at all.
func (b *Bridge) Between(f func()) {
	b.betweenQueue = append(b.betweenQueue, f)
	insider{b}.Rest()
}

// Report adds err to what the current or next [Bridge.Step] returns.
func (b *Bridge) Report(err error) {
	const most = 20 // a fault in one object is usually in thousands
	if err != nil && len(b.faults) < most {
		b.faults = append(b.faults, err)
	}
}

func (b *Bridge) takeFaults() error {
	err := errors.Join(b.faults...)
	b.faults = nil
	return err
}

// Close ends the game: it waits for running systems, destroys every object
// with its entity, and calls the systems' stop hooks. It returns what was
// reported since the last Step. Closing twice does no harm.
func (b *Bridge) Close() error {
	b.collect()
	b.tree.Clear()
	b.schedule.Stop(b.world)
	b.settle()
	return b.takeFaults()
}
