package engine

import (
	"cmp"
	"slices"

	"github.com/molt/molt/ecs"
	"github.com/molt/molt/ecs/internal/bvh"
)

// grove is some items, and a tree that finds them.
type grove struct {
	items []*Item
	boxes []bvh.Box
	tree  bvh.Tree
}

// build covers the items' motion for dt seconds.
func (g *grove) build(dt float64) {
	g.boxes = g.boxes[:0]
	for _, item := range g.items {
		g.boxes = append(g.boxes, SweptBox(&item.Hull, linear(item.Body.Velocity).Scale(dt), float64(item.swing)))
	}
	g.tree.Build(g.boxes)
}

func (g *grove) search(found []*Item, box bvh.Box) []*Item {
	if g != nil && len(g.items) > 0 {
		g.tree.Search(box, func(rank int) bool {
			found = append(found, g.items[g.tree.Item(rank)])
			return true
		})
	}
	return found
}

// Scenery keeps colliders from one step to the next, so that those that stand
// still cost nothing. Its answers do not depend on the order of earlier changes.
// The zero value is empty. Call Commit between changes and questions.
type Scenery struct {
	entries []*entry // by entity index
	// A change moves a collider to the small tree of loose ones, which alone is built anew.
	settled, loose grove
	changes        int // since the last commit
	waste          int // work that settling everything would have saved
}

type entry struct {
	Item
	settledAt int32 // its rank there, or unranked
}

func (s *Scenery) entry(e ecs.Entity) *entry {
	if e.Index() < len(s.entries) {
		return s.entries[e.Index()]
	}
	return nil
}

// Has reports whether an entity's collider is here.
func (s *Scenery) Has(e ecs.Entity) bool {
	found := s.entry(e)
	return found != nil && found.Entity == e
}

// Put adds a copy of a collider, or replaces the one with the same entity index.
func (s *Scenery) Put(item *Item) {
	e := s.entry(item.Entity)
	switch {
	case e == nil:
		index := item.Entity.Index()
		s.entries = append(s.entries, make([]*entry, max(index+1-len(s.entries), 0))...)
		e = &entry{settledAt: unranked}
		s.entries[index], s.loose.items = e, append(s.loose.items, &e.Item)
	case sameCollider(&e.Item, item):
		return
	case s.unsettle(e):
		s.loose.items = append(s.loose.items, &e.Item)
	}
	edges := append(e.Hull.Edges[:0], item.Hull.Edges...)
	e.Item = *item
	e.Hull.Edges, e.rank = edges, unranked
	s.changes++
}

// Remove takes an entity's collider out, if it is here.
func (s *Scenery) Remove(entity ecs.Entity) {
	if s.Has(entity) {
		e := s.entry(entity)
		s.unsettle(e)
		e.Entity, s.entries[entity.Index()] = ecs.Entity{}, nil
		s.changes++
	}
}

func (s *Scenery) unsettle(e *entry) (wasSettled bool) {
	if e.settledAt == unranked {
		return false
	}
	s.settled.tree.Move(int(e.settledAt), bvh.Empty())
	e.settledAt = unranked
	s.waste++
	return true
}

// Commit makes the changes visible.
func (s *Scenery) Commit() {
	if s.changes == 0 {
		return
	}
	s.loose.items = slices.DeleteFunc(s.loose.items, func(item *Item) bool { return item.Entity.IsZero() })
	s.waste, s.changes = s.waste+max(len(s.loose.items)-s.changes, 0), 0
	if len(s.settled.items) == 0 || s.waste > len(s.settled.items) {
		s.settle()
	}
	s.loose.build(0)
}

func (s *Scenery) settle() {
	clear(s.settled.items)
	clear(s.loose.items)
	s.settled.items, s.loose.items, s.waste = s.settled.items[:0], s.loose.items[:0], 0
	for _, e := range s.entries {
		if e != nil {
			s.settled.items = append(s.settled.items, &e.Item)
		}
	}
	s.settled.build(0)
	for rank := range s.settled.tree.Len() {
		s.entry(s.settled.items[s.settled.tree.Item(rank)].Entity).settledAt = int32(rank)
	}
}

// Search appends the colliders whose boxes overlap one, and sorts found by entity.
func (s *Scenery) Search(found []*Item, box bvh.Box) []*Item {
	if found = s.loose.search(s.settled.search(found, box), box); len(found) > 1 {
		slices.SortFunc(found, func(a, b *Item) int { return cmp.Compare(a.Entity.Index(), b.Entity.Index()) })
	}
	return found
}
