package ecs

import (
	"fmt"
	"slices"
	"unsafe"

	"github.com/molt/molt/internal/deep"
)

// SkippedCommand is the event that reports a command that could not be applied.
type SkippedCommand struct {
	// System recorded the command. It is empty outside systems.
	System string
	// Command is the method or function that recorded it, such as "Despawn".
	Command string
	// Component names the type that was to be set or removed.
	Component string
	Entity    Entity
	Reason    string
}

// String describes the command and why it was skipped.
func (s SkippedCommand) String() string {
	command := s.Command
	if s.Component != "" {
		command += "[" + s.Component + "]"
	}
	if s.System != "" {
		command += " from system " + s.System
	}
	return fmt.Sprintf("ecs: skipped %s on entity %v: %s", command, s.Entity, s.Reason)
}

// Apply makes the recorded changes, in order, and empties the list.
func (c *Commands) Apply() {
	if len(c.list) == 0 {
		return
	}
	c.world.beginChange("Commands.Apply", nil, Entity{})
	defer c.discard()
	c.play()
}

func (c *Commands) play() {
	w := c.world
	// Hooks may record more commands meanwhile.
	for i := 0; i < len(c.list); i++ {
		cmd := &c.list[i]
		c.run = nil
		e := c.resolve(cmd.entity)
		switch cmd.op {
		case opSpawn:
			i += c.spawn(cmd, c.list[i+1:])
		case opInstantiate:
			var instance Entity
			if prefab := c.resolve(cmd.other); w.Alive(prefab) {
				instance = w.Instantiate(prefab)
			} else {
				c.skip("Instantiate", nil, prefab, w.whyDead(prefab))
			}
			c.spawned = append(c.spawned, instance)
		case opDespawn:
			if !w.Despawn(e) {
				c.skip("Despawn", nil, e, w.whyDead(e))
			}
		case opSet:
			if w.Alive(e) || !cmd.component.shared && w.has(e, cmd.component) {
				w.set(e, part{cmd.component, c.value(cmd.arena, cmd.index)})
			} else {
				c.skip("Set", cmd.component, e, w.whyDead(e))
			}
		case opRemove:
			if !w.remove(e, cmd.component) && !w.Alive(e) {
				c.skip("Remove", cmd.component, e, w.whyDead(e))
			}
		case opSetParent:
			if err := w.SetParent(e, c.resolve(cmd.other)); err != nil {
				c.skip("SetParent", nil, e, err.Error())
			}
		case opSend:
			c.send(cmd)
		case opLane:
			c.lanes[cmd.index].play()
		}
	}
}

func (c *Commands) send(cmd *command) {
	start, end := cmd.index, cmd.index+1+int(cmd.repeats)
	if _, info := cmd.arena.at(start); c.mayHoldPlaceholder(info.plan) {
		for i := start; i < end; i++ {
			c.value(cmd.arena, i)
		}
	}
	cmd.arena.send(c.world, start, end)
	c.sent += end - start
}

// spawn plays a run of spawns, and returns how many of the next commands it used.
func (c *Commands) spawn(cmd *command, next []command) (used int) {
	r, boxes, width := cmd.recipe, c.boxes[cmd.index:], len(cmd.recipe.ingredients)
	last := Entity{cmd.entity.bits + deep.Handle(cmd.repeats)}
	for i := range int(cmd.repeats) + 1 {
		components := boxes[i*width:][:width]
		switch {
		case i == int(cmd.repeats) && len(next) > 0 && next[0].op == opSet && next[0].entity == last:
			used = c.spawnResolving(r, components, last, next)
		case r.handles:
			c.spawnResolving(r, components, Entity{}, nil)
		default:
			c.spawned = append(c.spawned, c.world.spawnFrom(r, components))
		}
	}
	return used
}

// spawnResolving creates an entity whose components may hold placeholders. Those
// that the next commands set on it come along, so that it is placed once. It
// returns how many of the commands it used.
func (c *Commands) spawnResolving(r *recipe, components []any, placeholder Entity, next []command) (used int) {
	w, parts := c.world, c.parts[:0]
	// A shared value may refer to the new entity, and then has to wait for it.
	var waiting []part
	for i, in := range r.ingredients {
		if p := (part{in.component, in.Unbox(&components[i])}); p.shared && c.holdsPlaceholder(p.plan, p.value) {
			waiting, next = append(waiting, p), nil
		} else {
			parts = append(parts, p)
		}
	}
	for ; used < len(next); used++ {
		cmd := &next[used]
		if cmd.op != opSet || cmd.entity != placeholder || slices.ContainsFunc(parts, func(p part) bool { return p.component == cmd.component }) {
			break
		}
		value, info := cmd.arena.at(cmd.index)
		if info.shared && c.holdsPlaceholder(info.plan, value) {
			break
		}
		parts = append(parts, part{cmd.component, value})
	}
	e, s, row := w.spawnRow(w.tableFor(parts))
	c.spawned = append(c.spawned, e)
	for _, p := range parts {
		if p.stride != 0 {
			at := p.at(s.first + location(row))
			if p.Copy(at, p.value); c.holdsPlaceholder(p.plan, at) {
				c.resolveIn(p.plan, at)
			}
		}
	}
	clear(parts)
	c.parts = parts
	w.reportSpawned(s, row, row+1)
	for _, p := range waiting {
		p.value = p.Duplicate(p.value) // what an interface holds must not be written to
		c.resolveIn(p.plan, p.value)
		w.set(e, p)
	}
	return used
}

// value returns the address of one of an arena's values, with placeholders resolved.
func (c *Commands) value(values arena, i int) unsafe.Pointer {
	p, info := values.at(i)
	if c.holdsPlaceholder(info.plan, p) {
		c.resolveIn(info.plan, p)
	}
	return p
}

// mayHoldPlaceholder reports whether a value of this type may hold one that c can resolve.
func (c *Commands) mayHoldPlaceholder(plan *deep.Plan) bool {
	for ; c != nil && plan.HoldsHandles(); c = c.owner {
		if c.spawns > 0 {
			return true
		}
	}
	return false
}

func (c *Commands) holdsPlaceholder(plan *deep.Plan, p unsafe.Pointer) bool {
	return c.mayHoldPlaceholder(plan) && deep.AnyHandle(plan, p, func(h deep.Handle) bool { return Entity{h}.isPlaceholder() })
}

func (c *Commands) resolveIn(plan *deep.Plan, p unsafe.Pointer) {
	if c.resolver == nil {
		c.resolver = func(h deep.Handle) deep.Handle { return c.resolve(Entity{h}).bits }
	}
	copier := deep.Copier{Remap: c.resolver, OnlyRemap: true}
	copier.Detach(plan, p, 1)
}

// resolve returns the entity that a placeholder stands for, and any other handle as it is.
func (c *Commands) resolve(e Entity) Entity {
	if !e.isPlaceholder() {
		return e
	}
	for ; c != nil; c = c.owner {
		if e.tag() == c.tag && e.Index() <= len(c.spawned) {
			return c.spawned[e.Index()-1]
		}
	}
	return e
}

func (c *Commands) skip(command string, component *component, e Entity, reason string) {
	report := SkippedCommand{System: c.system, Command: command, Entity: e, Reason: reason}
	if component != nil {
		report.Component = component.Type.String()
	}
	Events[SkippedCommand]{queue: queueOf[SkippedCommand](c.world)}.Send(report)
}
