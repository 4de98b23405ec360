package ecs

import (
	"fmt"
	"slices"
)

// filter is a query's terms, resolved in one world.
type filter struct {
	all, none               []*component
	anyOf                   [][]*component
	reads, writes           []*component // reads includes writes
	changed, added, removed []*component
	sharing                 []group
	mentioned               []*component
	skipsEdits              bool // its owner reads them from the components' lists
}

func newFilter(w *World, terms []Term) filter {
	var f filter
	for _, t := range terms {
		f.add(w, t)
	}
	for _, c := range f.all {
		if slices.Contains(f.none, c) {
			panic(fmt.Sprintf("ecs: a query both requires and excludes %v, so it can match nothing; drop one of the terms", c.Type))
		}
	}
	for _, hidden := range [...]*component{w.disabled, w.prefab, w.despawned} {
		if !slices.Contains(f.mentioned, hidden) {
			f.none = append(f.none, hidden)
		}
	}
	return f
}

func (f *filter) add(w *World, t Term) {
	if t.kind == termAnyOf {
		var choices []*component
		for _, choice := range t.choices {
			f.add(w, choice)
			choices = append(choices, w.component(choice.typ))
		}
		f.anyOf = append(f.anyOf, choices)
		return
	}
	if t.typ == nil {
		panic("ecs: a query was given a zero Term; make terms with Reads, With and the like")
	}
	c := w.component(t.typ)
	f.mentioned = append(f.mentioned, c)
	if t.kind == termWithout || t.kind == termRemoved {
		f.none = append(f.none, c)
	} else if !t.optional {
		f.all = appendNew(f.all, c)
	}
	switch t.kind {
	case termReads:
		f.reads = appendNew(f.reads, c)
	case termWrites:
		c.mustBeFree()
		if c.shared {
			panic(fmt.Sprintf("ecs: a query cannot write shared component %v; read it, and change it with Set", c.Type))
		}
		f.reads, f.writes = appendNew(f.reads, c), appendNew(f.writes, c)
	case termChanged:
		f.reads, f.changed = appendNew(f.reads, c), append(f.changed, c)
	case termAdded:
		f.added = append(f.added, w.recordToggles(c))
	case termRemoved:
		f.removed = append(f.removed, w.recordToggles(c))
	case termSharing:
		if !c.shared {
			panic(fmt.Sprintf("ecs: Sharing needs a shared component; embed ecs.Shared in %v", c.Type))
		}
		checkShared(t.value)
		f.reads, f.sharing = appendNew(f.reads, c), append(f.sharing, group{component: c, value: t.value})
	}
}

func appendNew[T comparable](s []T, v T) []T {
	if slices.Contains(s, v) {
		return s
	}
	return append(s, v)
}

func (w *World) recordToggles(c *component) *component {
	w.mu.Lock()
	defer w.mu.Unlock()
	if !c.keepToggles.Swap(true) {
		w.toggling = append(w.toggling, c)
	}
	return c
}

func (f *filter) matchesArchetype(a *archetype) bool {
	for _, c := range f.all {
		if !a.has(c) {
			return false
		}
	}
	for _, choices := range f.anyOf {
		if !slices.ContainsFunc(choices, a.has) {
			return false
		}
	}
	return !slices.ContainsFunc(f.none, a.has)
}

func (f *filter) matchesTable(t *table) bool {
	for _, want := range f.sharing {
		if g := groupIn(t.groups, want.component); g == nil || g.value != want.value {
			return false
		}
	}
	return f.matchesArchetype(t.archetype)
}

// window is the span of ticks that one run of a query looks back over.
type window struct {
	since uint64
	first bool
}

// chunkIsNews reports whether any row of a chunk can pass the change terms.
func (f *filter) chunkIsNews(s *segment, chunk int, seen window) bool {
	if seen.first || isAfter(s.arrived[chunk], seen.since) {
		return true
	}
	if len(f.added)+len(f.removed) > 0 {
		return false
	}
	for _, c := range f.changed {
		if ticks := c.cell(s.id()).changed; ticks != nil {
			if tick := ticks[chunk].Load(); isAfter(tick, seen.since) && (!f.skipsEdits || !onlyEdits(tick)) {
				return true
			}
		}
	}
	return false
}

// entityIsNews reports whether e passes the Added and Removed terms.
func (f *filter) entityIsNews(e Entity, seen window) bool {
	for _, c := range f.added {
		if !seen.first && !c.toggledSince(e, seen.since) {
			return false
		}
	}
	for _, c := range f.removed {
		if !c.toggledSince(e, seen.since) {
			return false
		}
	}
	return true
}
