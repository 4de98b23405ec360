package ecs

import (
	"sync/atomic"

	"github.com/molt/molt/internal/deep"
)

// Commands records changes to a world, to be made later in the same order. Use
// it wherever a structural change is refused. Record from one goroutine at a time.
//
// A command on an entity that is dead by then is skipped, and reported by a [SkippedCommand] event.
type Commands struct {
	_        deep.Machinery
	world    *World
	system   string
	list     []command
	arenas   []arena // values of components and events, by type
	spawns   int
	tag      deep.Handle // of the placeholders that Spawn has returned
	resolver func(deep.Handle) deep.Handle
	spawned  []Entity // what they turned out to be

	lanes     []*Commands // for the parts of parallel loops
	lanesUsed int
	owner     *Commands // of a lane
	splitting bool
	idle      int // discards since the list was last well used
}

type command struct {
	op        operation
	entity    Entity
	other     Entity
	component *component
	arena     arena
	index     int // into the arena, or the lanes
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

func (c *Commands) record(cmd command) {
	c.target()
	if c.splitting {
		panic("ecs: a system's own Commands have no fixed order inside Query.Parallel; use the Commands that Parallel passes in")
	}
	c.list = append(c.list, cmd)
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
// Components passed here are boxed, which allocates. Those given by [Set] are not.
func (c *Commands) Spawn(components ...any) Entity {
	parts := c.target().appendParts(make([]part, 0, 16), components)
	e := c.placeholder()
	c.record(command{op: opSpawn, entity: e})
	for i, p := range parts {
		boxes := arenaOf[box](c)
		c.record(command{op: opSet, entity: e, component: p.component, arena: boxes, index: boxes.add(box{components[i]})})
	}
	return e
}

// Instantiate records [World.Instantiate], and returns a placeholder as [Commands.Spawn] does.
func (c *Commands) Instantiate(prefab Entity) Entity {
	e := c.placeholder()
	c.record(command{op: opInstantiate, entity: e, other: prefab})
	return e
}

// Despawn records [World.Despawn].
func (c *Commands) Despawn(e Entity) { c.record(command{op: opDespawn, entity: e}) }

// SetParent records [World.SetParent]. One that would form a cycle is skipped and reported.
func (c *Commands) SetParent(child, parent Entity) {
	c.record(command{op: opSetParent, entity: child, other: parent})
}

// Set records [Store.Set].
func Set[T any](c *Commands, e Entity, value T) {
	component := changeable[T](c.target())
	values := arenaOf[T](c)
	c.record(command{op: opSet, entity: e, component: component, arena: values, index: values.add(value)})
}

// Remove records [Store.Remove].
func Remove[T any](c *Commands, e Entity) {
	c.record(command{op: opRemove, entity: e, component: changeable[T](c.target())})
}

// Send records [Events.Send], for an event that must carry a placeholder or that comes from [Query.Parallel].
func Send[T any](c *Commands, event T) {
	values := arenaOf[T](c)
	c.record(command{op: opSend, arena: values, index: values.add(event)})
}

func changeable[T any](w *World) *component {
	c := componentFor[T](w)
	c.mustBeFree()
	return c
}

// Len returns the number of commands that wait.
func (c *Commands) Len() int {
	n := len(c.list) - c.lanesUsed
	for _, lane := range c.lanes[:c.lanesUsed] {
		n += lane.Len()
	}
	return n
}

// lane returns empty commands that are applied at this point among c's.
func (c *Commands) lane() *Commands {
	if c.lanesUsed == len(c.lanes) {
		c.lanes = append(c.lanes, &Commands{world: c.world, system: c.system, owner: c})
	}
	c.record(command{op: opLane, index: c.lanesUsed})
	c.lanesUsed++
	return c.lanes[c.lanesUsed-1]
}

// discard empties the list. The memory of a burst goes once it has been idle for a while.
func (c *Commands) discard() {
	const small, patience = 1024, 128
	if c.idle++; len(c.list) >= cap(c.list)/8 {
		c.idle = 0
	}
	if c.idle > patience && cap(c.list) > small {
		c.list, c.spawned, c.arenas = nil, nil, nil
	}
	for _, a := range c.arenas {
		a.reset()
	}
	for _, lane := range c.lanes {
		lane.discard()
	}
	c.list, c.spawned, c.spawns, c.lanesUsed = c.list[:0], c.spawned[:0], 0, 0
}
