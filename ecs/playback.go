package ecs

import (
	"fmt"
	"reflect"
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
		cmd := c.list[i]
		e := c.resolve(cmd.entity)
		switch cmd.op {
		case opSpawn:
			i += c.spawn(c.list[i+1:], cmd.entity)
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
				w.set(e, part{cmd.component, c.value(cmd)})
			} else {
				c.skip("Set", cmd.component, e, w.whyDead(e))
			}
		case opRemove:
			if !w.detach(e, cmd.component) && !w.Alive(e) {
				c.skip("Remove", cmd.component, e, w.whyDead(e))
			}
		case opSetParent:
			if err := w.SetParent(e, c.resolve(cmd.other)); err != nil {
				c.skip("SetParent", nil, e, err.Error())
			}
		case opSend:
			c.value(cmd)
			cmd.arena.send(w, cmd.index)
		case opLane:
			c.lanes[cmd.index].play()
		}
	}
}

// spawn creates an entity together with the components that the next commands
// set on it, so that it is placed once. It returns how many commands it used.
func (c *Commands) spawn(next []command, placeholder Entity) int {
	parts := make([]part, 0, 16)
	for _, cmd := range next {
		repeated := slices.ContainsFunc(parts, func(p part) bool { return p.component == cmd.component })
		// A shared value may refer to the new entity, and then has to wait for it.
		if cmd.op != opSet || cmd.entity != placeholder || repeated || cmd.component.shared && cmd.component.plan.HoldsHandles() {
			break
		}
		parts = append(parts, part{cmd.component, c.value(cmd)})
	}
	e := c.world.spawnParts(parts)
	c.spawned = append(c.spawned, e)
	for _, p := range parts {
		if !p.shared && hasPlaceholder(p.plan, p.value) {
			c.resolveIn(p.plan, p.at(c.world.find(e).at))
		}
	}
	return len(parts)
}

// value returns the address of the value that cmd carries, with placeholders resolved.
func (c *Commands) value(cmd command) unsafe.Pointer {
	p, info := cmd.arena.at(cmd.index)
	boxed := info.Type == reflect.TypeFor[box]()
	if boxed {
		info = &cmd.component.typeInfo
		p = info.Unbox(&(*box)(p).value)
	}
	if !hasPlaceholder(info.plan, p) {
		return p
	}
	if boxed {
		p = info.Clone(p) // what an interface holds must not be written to
	}
	c.resolveIn(info.plan, p)
	return p
}

func hasPlaceholder(plan *deep.Plan, p unsafe.Pointer) bool {
	return plan.HoldsHandles() && deep.AnyHandle(plan, p, func(h deep.Handle) bool { return Entity{h}.isPlaceholder() })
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
