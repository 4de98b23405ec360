package ecs

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/molt/molt/internal/deep"
)

// Instantiate spawns a copy of an entity and its descendants, and returns the
// copy of the entity, which has no parent. The copies lack [Prefab] and cleanup
// components. References between the originals become references between the
// copies. Slices and maps are copied, what pointers refer to is shared, and
// fields tagged `ecs:"-"` are zero.
func (w *World) Instantiate(prefab Entity) Entity {
	w.beginChange("Instantiate", nil, prefab)
	if !w.Alive(prefab) {
		panic(fmt.Sprintf("ecs: cannot instantiate entity %v: %s", prefab, w.whyDead(prefab)))
	}
	originals := []Entity{prefab}
	for i := 0; i < len(originals); i++ {
		originals = slices.AppendSeq(originals, w.Children(originals[i]))
	}
	copies := make(map[Entity]Entity, len(originals))
	for _, original := range originals {
		copies[original] = w.spawnLike(original)
	}
	copier := deep.Copier{Remap: func(h deep.Handle) deep.Handle { return cmp.Or(copies[Entity{h}].bits, h) }}
	for _, original := range originals {
		w.detachCopy(copies[original], &copier)
	}
	for _, original := range originals[1:] {
		w.link(copies[original], copies[w.Parent(original)])
	}
	return copies[prefab]
}

func (w *World) spawnLike(original Entity) Entity {
	at, prefab := w.find(original).at, componentFor[Prefab](w)
	parts := make([]part, 0, 16)
	for _, c := range w.segments[at.segment()].archetype.components {
		if c != prefab && !c.cleanup && c.managed == "" {
			parts = append(parts, part{c, c.at(at)})
		}
	}
	t := w.tableFor(parts)
	e, s, row := w.spawnRow(t)
	// The original's columns may have moved, if its table is the one that grew.
	for _, c := range s.columns {
		c.Copy(c.row(row), c.at(at))
	}
	return e
}

// detachCopy gives e its own slices and maps, and remaps the entities in its components.
func (w *World) detachCopy(e Entity, copier *deep.Copier) {
	for _, c := range w.segments[w.find(e).at.segment()].archetype.components {
		switch p := c.at(w.find(e).at); {
		case !c.shared:
			copier.Detach(c.plan, p, 1)
		case c.plan.HoldsHandles():
			value := c.Clone(p)
			copier.Detach(c.plan, value, 1)
			w.set(e, part{c, value})
		}
	}
}
