package ecs

import "slices"

// Despawn removes e and its descendants. It reports whether e was alive: a
// stale or foreign handle removes nothing.
func (w *World) Despawn(e Entity) bool {
	r := w.find(e)
	if r == nil {
		return false
	}
	s := w.segments[r.at.segment()]
	a := s.archetype
	if a.despawned {
		return false
	}
	w.beginChange("Despawn", nil, e)
	switch {
	case a.linked:
		w.despawnTree(e)
	case a.cleanup || a.hooked:
		w.despawnOne(e)
	default:
		w.erase(e, r, s)
	}
	return true
}

// despawnOne despawns e without regard to its parent and children.
func (w *World) despawnOne(e Entity) {
	r := w.find(e)
	s, row := w.segments[r.at.segment()], r.at.row()
	if !s.archetype.cleanup {
		if s.archetype.hooked {
			w.reportRemoving(s, row, row+1, s.archetype.components...)
		}
		w.erase(e, r, s)
		return
	}
	remains := w.toggle(w.archetypes[0], w.despawned)
	for _, c := range s.archetype.components {
		if c.cleanup {
			remains = w.toggle(remains, c)
			continue
		}
		w.reportRemoving(s, row, row+1, c)
		w.noteToggle(c, e)
	}
	w.noteToggle(w.despawned, e)
	w.move(e, r, s, w.tableLike(remains, s.table))
	w.reportAddedTo(e, w.despawned)
}

func (w *World) erase(e Entity, r *record, s *segment) {
	inline(func() {
		row := r.at.row()
		w.note(e)
		w.release(e, r)
		w.removeRow(s, row)
		if len(w.free) >= w.trimAt {
			w.trim()
		}
	})
}

// trim gives back what is kept by entity index, if most entities are gone.
func (w *World) trim() {
	w.trimIfSparse()
	for _, c := range w.toggling {
		if len(c.toggles) > len(w.records) {
			c.toggles = slices.Clone(c.toggles[:len(w.records)])
		}
	}
}

// clearTable removes all of t's entities, whatever components they have.
func (w *World) clearTable(t *table) {
	if t.archetype.hooked {
		for _, s := range t.segments {
			w.reportRemoving(s, 0, s.len, t.archetype.components...)
		}
	}
	for _, s := range slices.Backward(t.segments) {
		w.releaseAll(s.entities[:s.len])
		w.noteAll(s.entities[:s.len])
	}
	w.dropRows(t)
}

// dropRows empties t, whose entities are dead or elsewhere.
func (w *World) dropRows(t *table) {
	for range len(t.segments) {
		s := t.tail
		for _, c := range s.columns {
			c.Release(c.base, s.len)
		}
		s.len = 0
		w.dropTail(t)
	}
}

// tables returns every table, in the order in which queries visit them.
func (w *World) tables() []*table {
	var tables []*table
	for _, a := range slices.SortedFunc(slices.Values(w.archetypes), compareArchetypes) {
		tables = append(tables, a.tables...)
	}
	return tables
}

// Shrink gives back the memory that the world keeps for reuse, and what
// [Spawner.Reserve] set aside. Most memory comes back without it: a table keeps
// room for at most 32,768 entities beyond those it has.
func (w *World) Shrink() {
	w.beginChange("Shrink", nil, Entity{})
	for _, t := range w.tables() {
		t.reserved = 0
		t.dropSpares(0)
		if len(t.segments) == 1 && len(t.tail.entities) > max(t.tail.len, firstRows) {
			w.resize(t.tail, max(t.tail.len, firstRows))
		}
		if t.len() == 0 && len(t.groups) > 0 {
			w.dropRows(t)
		}
	}
	for _, a := range w.archetypes {
		for _, t := range a.spare {
			t.dropSpares(0)
		}
		a.spare = nil
	}
	for _, c := range w.components {
		c.spare, c.spareRows = nil, 0
	}
	w.reserved = 0
	w.records, w.free = slices.Clone(w.records), slices.Clone(w.free)
}
