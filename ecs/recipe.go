package ecs

import (
	"slices"

	"github.com/molt/molt/internal/layout"
)

// recipe is what is worked out once for each list of types that a Spawn is given.
type recipe struct {
	ingredients []ingredient // in the order given
	shared      bool         // some are shared
	handles     bool         // some may hold an Entity
	archetype   *archetype   // nil until the first spawn
	next        *recipe      // of the same hash
}

type ingredient struct {
	key uintptr
	*component
	column int // in a segment, unless the stride is zero
}

// recipes is a cache for one goroutine at a time.
type recipes struct {
	last   *recipe
	byHash map[uintptr]*recipe
}

func (r *recipe) fits(components []any) bool {
	if r == nil || len(r.ingredients) != len(components) {
		return false
	}
	for i := range components {
		if r.ingredients[i].key != layout.KeyOf(&components[i]) {
			return false
		}
	}
	return true
}

// of returns the recipe for the components' types. It panics if they cannot be one entity's.
func (rs *recipes) of(w *World, components []any) *recipe {
	if rs.last.fits(components) {
		return rs.last
	}
	var hash uintptr
	for i := range components {
		hash = hash*1_000_003 + layout.KeyOf(&components[i])
	}
	r := rs.byHash[hash]
	for r != nil && !r.fits(components) {
		r = r.next
	}
	if r == nil {
		r = newRecipe(w.appendParts(nil, slices.Clone(components)))
		if rs.byHash == nil {
			rs.byHash = map[uintptr]*recipe{}
		}
		r.next, rs.byHash[hash] = rs.byHash[hash], r
	}
	rs.last = r
	return r
}

func newRecipe(parts []part) *recipe {
	r := &recipe{}
	for _, p := range parts {
		in := ingredient{key: layout.Key(p.Type), component: p.component}
		for _, other := range parts {
			if other.stride != 0 && compareComponents(other.component, p.component) < 0 {
				in.column++
			}
		}
		r.ingredients = append(r.ingredients, in)
		r.shared, r.handles = r.shared || p.shared, r.handles || p.plan.HoldsHandles()
	}
	return r
}

// spawnFrom creates an entity from components that fit r.
func (w *World) spawnFrom(r *recipe, components []any) Entity {
	if r.archetype == nil {
		a := w.archetypes[0]
		for _, in := range r.ingredients {
			a = w.toggle(a, in.component)
		}
		r.archetype = a
	}
	t := r.archetype.only
	if r.shared {
		t = w.sharedTableFor(r, components)
	}
	e, s, row := w.spawnRow(t)
	columns, ingredients := s.columns, r.ingredients[:len(components)]
	for i := range components {
		if in := &ingredients[i]; in.stride != 0 {
			columns[in.column].put(row, in.Unbox(&components[i]))
		}
	}
	w.reportSpawned(s, row, row+1)
	return e
}

func (w *World) sharedTableFor(r *recipe, components []any) *table {
	groups := make([]*group, 0, 8)
	for i, in := range r.ingredients {
		if in.shared {
			groups = append(groups, in.groupOfBoxed(components[i]))
		}
	}
	return w.sharedTable(r.archetype, nil, groups)
}
