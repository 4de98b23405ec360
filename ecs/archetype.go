package ecs

import (
	"cmp"
	"encoding/binary"
	"slices"
)

// archetype is a set of component types. It has one table, or, if some of the
// types are shared, one for each combination of their values that is in use.
type archetype struct {
	id         int
	components []*component // by name
	shared     []*component
	tables     []*table   // oldest first
	only       *table     // nil if some of the types are shared
	spare      []*table   // emptied tables, kept for new shared values
	instance   *archetype // of its entities' copies, once one is made

	plain     bool // assignment copies every component whole
	pointers  bool // a component holds some
	hooked    bool // a component has hooks
	linked    bool // has Parent or Children
	cleanup   bool // has a cleanup component
	despawned bool
}

func compareComponents(a, b *component) int {
	if a == b {
		return 0
	}
	return cmp.Or(cmp.Compare(a.name, b.name), cmp.Compare(a.serial, b.serial))
}

// compareArchetypes gives an order that does not depend on the world's
// history, so that a restored world is visited as the saved one was.
func compareArchetypes(a, b *archetype) int {
	return slices.CompareFunc(a.components, b.components, compareComponents)
}

func (a *archetype) has(c *component) bool { return slices.Contains(a.components, c) }

// archetypeOf returns the archetype of exactly these components. It keeps the slice.
func (w *World) archetypeOf(components []*component) *archetype {
	slices.SortFunc(components, compareComponents)
	var key []byte
	for _, c := range components {
		key = binary.AppendUvarint(key, uint64(c.id))
	}
	if a := w.archetypeByKey[string(key)]; a != nil {
		return a
	}
	a := &archetype{id: len(w.archetypes), components: components, plain: true}
	for _, c := range components {
		if c.shared {
			a.shared = append(a.shared, c)
		}
		a.hooked = a.hooked || len(c.hooks) > 0
		a.plain = a.plain && c.plan.IsPlain()
		a.pointers = a.pointers || c.HasPointers()
		a.cleanup = a.cleanup || c.cleanup
		a.linked = a.linked || c == w.parents || c == w.children
		a.despawned = a.despawned || c == w.despawned
	}
	if len(a.shared) == 0 {
		a.only = &table{archetype: a, tail: &noSegment}
		a.tables = []*table{a.only}
	}
	w.archetypes = append(w.archetypes, a)
	w.archetypeByKey[string(key)] = a
	return a
}

// toggle returns a with c added, or removed if a has it.
func (w *World) toggle(a *archetype, c *component) (b *archetype) {
	inline(func() {
		if uint(a.id) < uint(len(c.toggled)) {
			b = c.toggled[a.id]
		}
		if b == nil {
			b = w.linkArchetypes(a, c)
		}
	})
	return b
}

func (w *World) linkArchetypes(a *archetype, c *component) *archetype {
	components := slices.Clone(a.components)
	if i := slices.Index(components, c); i >= 0 {
		components = slices.Delete(components, i, i+1)
	} else {
		components = append(components, c)
	}
	b := w.archetypeOf(components)
	c.toggled = extended(c.toggled, max(a.id, b.id))
	c.toggled[a.id], c.toggled[b.id] = b, a
	return b
}
