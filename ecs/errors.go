package ecs

import (
	"fmt"
	"strings"
)

// describe names e for a message.
func (w *World) describe(e Entity) string {
	if r := w.find(e); r != nil {
		if name := (*Name)(componentFor[Name](w).at(r.at)); name != nil {
			return fmt.Sprintf("entity %v (%q)", e, *name)
		}
	}
	return "entity " + e.String()
}

// whyDead says why e is not alive, and what to do about it.
func (w *World) whyDead(e Entity) string {
	switch {
	case e.IsZero():
		return "it is the zero Entity; use one that Spawn returned"
	case e.isPlaceholder():
		return "it stands for an entity that Commands will spawn; use it only in those commands, before they are applied"
	case uint32(e.tag()) != w.base || e.tag() != w.tag && w.restores == 0: // a restored world has had several tags
		return "it belongs to another world; use it with the world that spawned it"
	}
	return "it was despawned; check World.Alive first"
}

// missing explains why e's component c cannot be reached.
func (w *World) missing(action string, c *component, e Entity) string {
	reason := "it has no such component; check Has first, or add one with Set"
	if !w.Alive(e) {
		reason = w.whyDead(e)
	} else if c.shared && w.has(e, c) {
		reason = "it is shared with other entities; use Get and Set"
	}
	return fmt.Sprintf("ecs: cannot %s %v of %s: %s", action, c.Type, w.describe(e), reason)
}

func (w *World) refusal(action string, c *component, e Entity) string {
	if c != nil {
		action += " " + c.Type.String()
	}
	if !e.IsZero() {
		action += " for entity " + e.String()
	}
	var reason string
	switch {
	case w.frozen&inHook != 0:
		reason = "inside a hook; record it in Commands and apply them afterwards"
	case w.frozen&inSystems != 0:
		reason = "inside a system; record it in the system's Commands, or use ecs.Exclusive"
	case w.frozen&inJob != 0:
		reason = "while started systems are running; call World.Join first, or record it in Commands"
	default:
		reason = "inside a loop over a query; record it in Commands and apply them after the loop"
	}
	return fmt.Sprintf("ecs: %s is a structural change, refused %s", action, reason)
}

// mustBeFree refuses a component that only the world may set and remove.
func (c *component) mustBeFree() {
	if c.managed != "" {
		panic(c.managed)
	}
}

func typeNames(components []*component) string {
	names := make([]string, len(components))
	for i, c := range components {
		names[i] = c.Type.String()
	}
	return strings.Join(names, ", ")
}
