package ecs

import (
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
	r := w.find(prefab)
	if r == nil || w.segments[r.at.segment()].archetype.despawned {
		panic(fmt.Sprintf("ecs: cannot instantiate entity %v: %s", prefab, w.whyDead(prefab)))
	}
	// Parent and Children hold entities, so a plain entity has no relatives.
	if a := w.instanceOf(w.segments[r.at.segment()].archetype); a.plain && !a.hooked {
		return w.spawnLike(r.at, a)
	}
	return w.copyTree(prefab)
}

// instanceOf returns the archetype of a copy of one of a's entities.
func (w *World) instanceOf(a *archetype) *archetype {
	inline(func() {
		if a.instance == nil {
			a.instance = w.archetypeOf(slices.DeleteFunc(slices.Clone(a.components), w.staysWithPrefab))
		}
	})
	return a.instance
}

func (w *World) staysWithPrefab(c *component) bool {
	return c.cleanup || c == w.prefab || c == w.prefab.inherited
}

// spawnLike creates an entity of archetype a, with shallow copies of a row's components.
func (w *World) spawnLike(at location, a *archetype) Entity {
	from := w.segments[at.segment()]
	e, s, row := w.spawnRow(w.tableLike(a, from.table))
	// Both lists of columns are in the same order, and the original's holds the copy's.
	columns, sources, j := s.columns, from.columns, 0
	for i := range columns {
		for sources[j].component != columns[i].component {
			j++
		}
		columns[i].put(row, sources[j].row(at.row()))
		j++
	}
	return e
}

// instancing is the state of one Instantiate. The world keeps it, so that the next allocates nothing.
type instancing struct {
	originals, copies []Entity
	copyOf            map[Entity]Entity // nil for a tree that is small enough to search
	remap             func(deep.Handle) deep.Handle
}

const maxSearchedTree = 64

func (in *instancing) copyOrSame(h deep.Handle) deep.Handle {
	if in.copyOf == nil {
		if i := slices.Index(in.originals, Entity{h}); i >= 0 {
			return in.copies[i].bits
		}
	} else if copied, ok := in.copyOf[Entity{h}]; ok {
		return copied.bits
	}
	return h
}

// copyTree copies the links of the hierarchy as it does any reference between the originals.
func (w *World) copyTree(root Entity) Entity {
	in := &w.instancing
	if in.remap == nil {
		in.remap = in.copyOrSame
	}
	in.originals, in.copies, in.copyOf = append(in.originals[:0], root), in.copies[:0], nil
	for i := 0; i < len(in.originals); i++ {
		for child := range w.Children(in.originals[i]) {
			in.originals = append(in.originals, child)
		}
		at := w.find(in.originals[i]).at
		a := w.instanceOf(w.segments[at.segment()].archetype)
		if i == 0 && a.has(w.parents) {
			a = w.toggle(a, w.parents)
		}
		in.copies = append(in.copies, w.spawnLike(at, a))
	}
	copies := in.copies
	if len(copies) > maxSearchedTree {
		in.copyOf = make(map[Entity]Entity, len(copies))
		for i, original := range in.originals {
			in.copyOf[original] = copies[i]
		}
		defer func() { *in = instancing{} }()
	}
	copier := deep.Copier{Remap: in.remap}
	for _, e := range copies {
		w.detachCopy(e, &copier)
	}
	for _, e := range copies {
		at := w.find(e).at
		w.reportSpawned(w.segments[at.segment()], at.row(), at.row()+1)
	}
	w.followParent(copies[0])
	return copies[0]
}

// detachCopy gives e its own slices and maps, and remaps the entities in its components.
func (w *World) detachCopy(e Entity, copier *deep.Copier) {
	for _, c := range w.segments[w.find(e).at.segment()].archetype.components {
		switch {
		case c.plan.IsPlain():
		case !c.shared:
			copier.Detach(c.plan, c.at(w.find(e).at), 1)
		case c.plan.HoldsHandles():
			value := c.Duplicate(c.at(w.find(e).at))
			copier.Detach(c.plan, value, 1)
			w.put(e, part{c, value})
		}
	}
}
