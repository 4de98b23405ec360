package ecs

import (
	"fmt"
	"slices"
)

// Instantiate spawns a copy of an entity and its descendants, and returns the
// copy of the entity, which has no parent. The copies lack [Prefab] and cleanup
// components. References between the originals become references between the
// copies. Slices and maps are copied; what pointers refer to is shared.
func (w *World) Instantiate(prefab Entity) Entity {
	w.beginChange("Instantiate", nil, prefab)
	if !w.Alive(prefab) {
		panic(fmt.Sprintf("ecs: cannot instantiate entity %v: %s", prefab, w.whyDead(prefab)))
	}
	originals := []Entity{prefab}
	for i := 0; i < len(originals); i++ {
		originals = slices.AppendSeq(originals, w.Children(originals[i]))
	}
	copies := make(copyMap, len(originals))
	for _, original := range originals {
		copies[original] = w.spawnLike(original)
	}
	for _, original := range originals {
		w.remapComponents(copies[original], copies)
		if original != prefab {
			w.link(copies[original], copies[w.Parent(original)])
		}
	}
	return copies[prefab]
}

type copyMap map[Entity]Entity

func (m copyMap) resolve(e Entity) Entity {
	if copied, ok := m[e]; ok {
		return copied
	}
	return e
}

func (w *World) spawnLike(original Entity) Entity {
	at, prefab := w.find(original).at, componentFor[Prefab](w)
	parts := make([]part, 0, 16)
	for _, c := range w.segments[at.segment()].archetype.components {
		if c != prefab && !c.cleanup && c.managed == "" {
			parts = append(parts, part{component: c})
		}
	}
	for i, p := range parts {
		parts[i].value = p.at(at)
	}
	t := w.tableFor(parts)
	e, s, row := w.spawnRow(t)
	// The original's columns may have moved, if its table is the one that grew.
	for _, c := range s.columns {
		c.Copy(c.row(row), c.at(at))
	}
	return e
}

func (w *World) remapComponents(e Entity, copies copyMap) {
	for _, c := range w.segments[w.find(e).at.segment()].archetype.components {
		switch p := c.at(w.find(e).at); {
		case c.managed != "":
		case !c.shared:
			c.remap(p, copies)
		case c.holdsEntities():
			value := c.Alloc(1)
			c.Copy(value, p)
			c.remap(value, copies)
			w.set(e, part{c, value})
		}
	}
}
