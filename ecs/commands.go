package ecs

import (
	"slices"
	"sync/atomic"

	"github.com/molt/molt/internal/deep"
)

// Commands records changes to a world, to be made later in the same order. Use
// it wherever a structural change is refused. Record from one goroutine at a time.
//
// A command on an entity that is dead by then is skipped, and reported by a [SkippedCommand] event.
type Commands struct {
	_       deep.Machinery
	world   *World
	system  string
	list    []command
	arenas  []arena // values of components and events, by type
	boxes   []any   // the components given to Spawn
	recipes recipes
	// run is the recipe or the arena of the last command, if another like it may join it.
	run      any
	parts    []part // scratch
	spawns   int
	tag      deep.Handle // of the placeholders that Spawn has returned
	resolver func(deep.Handle) deep.Handle
	spawned  []Entity // what they turned out to be

	lanes     []*Commands // for the parts of parallel loops
	lanesUsed int
	owner     *Commands // of a lane
	splitting bool
	sent      int // events, since the last discard
	most      int // the most that the list has held
	idle      int // discards since it was last well used
}

// command is one change, or a run of like spawns or sends.
type command struct {
	op        operation
	repeats   uint32 // how many more follow the first
	entity    Entity
	other     Entity
	component *component
	recipe    *recipe
	arena     arena
	index     int // into the arena, the boxes or the lanes
}

type operation uint8

const (
	opSpawn operation = iota
	opInstantiate
	opDespawn
	opSet
	opRemove
	opSetParent
	opSend
	opLane
)

// NewCommands returns an empty list of commands, for [Commands.Apply]. A system takes its own from [Setup.Commands].
func NewCommands(w *World) *Commands { return &Commands{world: w.scope().world} }

func (c *Commands) target() *World {
	if c == nil || c.world == nil {
		panic("ecs: use of nil or zero Commands; make them with ecs.NewCommands or Setup.Commands")
	}
	return c.world
}

// record appends a command for the caller to complete in place, which is faster than copying one.
func (c *Commands) record(op operation, e Entity) *command {
	c.target()
	if c.splitting {
		panic("ecs: a system's own Commands have no fixed order inside Query.Parallel; use the Commands that Parallel passes in")
	}
	c.list, c.run = append(c.list, command{}), nil
	cmd := &c.list[len(c.list)-1]
	cmd.op, cmd.entity = op, e
	return cmd
}

var placeholderTags atomic.Uint32

func (c *Commands) placeholder() Entity {
	if c.spawns == 0 {
		c.tag = spreadTag(placeholderTags.Add(1))
	}
	c.spawns++
	return makeEntity(c.tag, c.spawns, 0)
}

// Spawn records the creation of an entity, and returns a placeholder for it.
// The placeholder works in these commands, also inside the components and
// events that they carry, though not behind a pointer, and nowhere else.
//
// As in [World.Spawn], Go boxes the components. Those given by [Set] are not boxed.
func (c *Commands) Spawn(components ...any) Entity {
	w := c.target()
	r, e := c.recipes.of(w, components), c.placeholder()
	if c.run == any(r) {
		c.list[len(c.list)-1].repeats++
	} else {
		cmd := c.record(opSpawn, e)
		cmd.recipe, cmd.index, c.run = r, len(c.boxes), r
	}
	for _, box := range components { //nolint:staticcheck // a bulk append is slower for so few
		c.boxes = append(c.boxes, box)
	}
	return e
}

// Instantiate records [World.Instantiate], and returns a placeholder as [Commands.Spawn] does.
func (c *Commands) Instantiate(prefab Entity) Entity {
	e := c.placeholder()
	c.record(opInstantiate, e).other = prefab
	return e
}

// Despawn records [World.Despawn].
func (c *Commands) Despawn(e Entity) { c.record(opDespawn, e) }

// SetParent records [World.SetParent]. One that would form a cycle is skipped and reported.
func (c *Commands) SetParent(child, parent Entity) { c.record(opSetParent, child).other = parent }

// Set records [Store.Set].
func Set[T any](c *Commands, e Entity, value T) {
	component := changeable[T](c.target())
	values, cmd := arenaOf[T](c), c.record(opSet, e)
	cmd.component, cmd.arena, cmd.index = component, values, len(values.values)
	values.values = append(values.values, value)
}

// Remove records [Store.Remove].
func Remove[T any](c *Commands, e Entity) {
	component := changeable[T](c.target())
	c.record(opRemove, e).component = component
}

// Send records [Events.Send], for an event that must carry a placeholder or that comes from [Query.Parallel].
func Send[T any](c *Commands, event T) {
	inline(func() {
		var events *typedArena[T]
		if c != nil {
			events, _ = c.run.(*typedArena[T])
		}
		if events != nil {
			c.list[len(c.list)-1].repeats++
		} else {
			events = beginSends[T](c)
		}
		events.values = append(events.values, event)
	})
}

func beginSends[T any](c *Commands) *typedArena[T] {
	c.target()
	events, cmd := arenaOf[T](c), c.record(opSend, Entity{})
	cmd.arena, cmd.index, c.run = events, len(events.values), events
	return events
}

func changeable[T any](w *World) *component {
	c := componentFor[T](w)
	c.mustBeFree()
	return c
}

// Len returns the number of commands that wait.
func (c *Commands) Len() int {
	n := len(c.list) - c.lanesUsed
	for i := range c.list {
		n += int(c.list[i].repeats)
	}
	for _, lane := range c.lanes[:c.lanesUsed] {
		n += lane.Len()
	}
	return n
}

func (c *Commands) empty() bool {
	return len(c.list) == c.lanesUsed && !slices.ContainsFunc(c.lanes[:c.lanesUsed], func(lane *Commands) bool { return !lane.empty() })
}

// lane returns empty commands that are applied at this point among c's.
func (c *Commands) lane() *Commands {
	if c.lanesUsed == len(c.lanes) {
		c.lanes = append(c.lanes, &Commands{world: c.world, system: c.system, owner: c})
	}
	c.record(opLane, Entity{}).index = c.lanesUsed
	c.lanesUsed++
	return c.lanes[c.lanesUsed-1]
}

// discard empties the list. The memory of a burst goes once it has been idle for a while.
func (c *Commands) discard() {
	const small, patience = 1024, 128
	used := len(c.list) + len(c.spawned) + c.sent
	if c.idle++; used >= c.most/8 {
		c.idle, c.most = 0, max(c.most, used)
	}
	if c.idle > patience && c.most > small {
		c.list, c.spawned, c.arenas, c.boxes, c.most = nil, nil, nil, nil, 0
	}
	for _, a := range c.arenas {
		a.reset()
	}
	clear(c.boxes)
	c.boxes, c.run, c.sent = c.boxes[:0], nil, 0
	for _, lane := range c.lanes {
		lane.discard()
	}
	c.list, c.spawned, c.spawns, c.lanesUsed = c.list[:0], c.spawned[:0], 0, 0
}
