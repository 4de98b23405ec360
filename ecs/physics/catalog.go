package physics

import (
	"cmp"
	"maps"
	"slices"

	"github.com/molt/molt/ecs"
	"github.com/molt/molt/ecs/internal/geom"
	"github.com/molt/molt/ecs/physics/internal/engine"
	"github.com/molt/molt/ecs/transform"
	"github.com/molt/molt/internal/friend"
)

// catalog keeps a world's colliders placed in a scenery, and looks again only
// at the chunks that were written to.
type catalog struct {
	placer
	scenery engine.Scenery
	// leftOut are those at fault, and those that a body carries if bodies is set.
	leftOut map[ecs.Entity]struct{}
	sorted  []ecs.Entity // leftOut by index, or empty
	bodies  *ecs.Lookup[Body]

	all, changed, changedParents *ecs.Query

	current   bool             // false until the first refresh, and after a restore
	arrivals  bool             // since the roll was called
	roll      [][]ecs.Entity   // the entities of each chunk
	enrolled  int              // and their number
	ancestors map[int]ancestor // of the colliders, by entity index

	item  engine.Item
	edges []geom.Edge
	stack []ecs.Entity
}

// ancestor is all that an entity decides about the colliders beneath it.
type ancestor struct {
	entity, parent ecs.Entity
	local          local
	hasBody        bool
}

// newCatalog takes every collider, or with bodies, only those that none of them moves.
func newCatalog(in ecs.Scope, w *ecs.World, bodies *ecs.Lookup[Body]) *catalog {
	members := []ecs.Term{ecs.With[Collider]()}
	if bodies != nil {
		members = append(members, ecs.Without[Body]())
	}
	moved := []ecs.Term{
		ecs.Optional(ecs.Changed[transform.Position]()), ecs.Optional(ecs.Changed[transform.Rotation]()),
		ecs.Optional(ecs.Changed[transform.Scale]()), ecs.Optional(ecs.Changed[ecs.Parent]()),
	}
	c := &catalog{
		placer: newPlacer(in, w), bodies: bodies, leftOut: map[ecs.Entity]struct{}{}, ancestors: map[int]ancestor{},
		all: ecs.NewQuery(in, readsColumns(members...)...),
		changed: ecs.NewQuery(in, slices.Concat(members, moved,
			[]ecs.Term{ecs.Changed[Collider](), ecs.Optional(ecs.Changed[OneWay]())})...),
		changedParents: ecs.NewQuery(in, append(moved,
			ecs.With[ecs.Children](), ecs.Optional(ecs.With[ecs.Disabled]()), ecs.Optional(ecs.With[ecs.Prefab]()))...),
	}
	// A restore gives a system's queries the memory of the saved ones. Other queries start afresh by themselves.
	if _, inSystem := in.(*ecs.Setup); inSystem {
		friend.WorldOf(w).OnRestore(func() { c.current = false })
	}
	return c
}

func (c *catalog) refresh() {
	if !c.current {
		clear(c.ancestors)
	}
	for chunk := range c.changedParents.Chunks() {
		if len(c.ancestors) > 0 {
			c.followAncestors(chunk.Entities())
		}
	}
	for chunk := range c.changed.Chunks() {
		if c.current {
			c.enterChunk(chunk)
		}
	}
	if !c.current {
		for chunk := range c.all.Chunks() {
			c.enterChunk(chunk)
		}
	}
	// If none came and the number is the same, none left.
	if c.arrivals || c.all.Count() != c.enrolled {
		c.callRoll()
	}
	c.current, c.arrivals = true, false
	c.scenery.Commit()
}

func (c *catalog) enterChunk(chunk ecs.Chunk) {
	rows := columnsOf(chunk)
	var r row
	for i := range rows.entities {
		rows.read(i, &r)
		c.edges = c.edges[:0]
		c.enter(r.entity, r.parent, c.place(&c.item, &r, &c.edges))
	}
}

// enter files c.item, or the entity that could not be placed.
func (c *catalog) enter(e, parent ecs.Entity, err error) {
	wasLeftOut := false
	if !c.scenery.Has(e) {
		_, wasLeftOut = c.leftOut[e]
		c.arrivals = c.arrivals || !wasLeftOut
	}
	switch carried := c.noteAncestors(parent); {
	case err == nil && !carried:
		c.scenery.Put(&c.item)
		if wasLeftOut {
			c.forgetLeftOut(e)
		}
	case !wasLeftOut:
		c.scenery.Remove(e)
		c.leftOut[e], c.sorted = struct{}{}, c.sorted[:0]
	}
}

func (c *catalog) forgetLeftOut(e ecs.Entity) {
	if _, ok := c.leftOut[e]; ok {
		delete(c.leftOut, e)
		c.sorted = c.sorted[:0]
	}
}

// others returns the colliders that are not in the scenery.
func (c *catalog) others() []ecs.Entity {
	if len(c.sorted) != len(c.leftOut) {
		c.sorted = slices.AppendSeq(c.sorted[:0], maps.Keys(c.leftOut))
		slices.SortFunc(c.sorted, func(a, b ecs.Entity) int { return cmp.Compare(a.Index(), b.Index()) })
	}
	return c.sorted
}

func (c *catalog) ancestorOf(e ecs.Entity) ancestor {
	return ancestor{e, c.world.Parent(e), c.local(e), c.bodies != nil && c.bodies.Has(e)}
}

// noteAncestors starts to watch e and its ancestors, and reports whether any has a body.
func (c *catalog) noteAncestors(e ecs.Entity) (carried bool) {
	for ; !e.IsZero(); e = c.world.Parent(e) {
		if c.ancestors[e.Index()].entity != e {
			c.ancestors[e.Index()] = c.ancestorOf(e)
		}
		carried = carried || c.bodies != nil && c.bodies.Has(e)
	}
	return carried
}

// followAncestors places the colliders beneath those of some entities that have really changed.
func (c *catalog) followAncestors(entities []ecs.Entity) {
	for _, e := range entities {
		if known := c.ancestors[e.Index()]; known.entity != e || known == c.ancestorOf(e) {
			continue
		}
		for c.stack = append(c.stack[:0], e); len(c.stack) > 0; {
			parent := c.stack[len(c.stack)-1]
			c.stack = c.stack[:len(c.stack)-1]
			if c.ancestors[parent.Index()].entity == parent { // so that no branch is walked twice
				c.ancestors[parent.Index()] = c.ancestorOf(parent)
			}
			for child := range c.world.Children(parent) {
				if c.stack = append(c.stack, child); c.all.Contains(child) {
					c.edges = c.edges[:0]
					c.enter(child, parent, c.placeEntity(&c.item, child, &c.edges))
				}
			}
		}
	}
}

// callRoll drops the colliders that are gone. Only one whose row now holds another can be.
func (c *catalog) callRoll() {
	count := 0
	for chunk := range c.all.Chunks() {
		if count == len(c.roll) {
			c.roll = append(c.roll, nil)
		}
		c.strike(count, chunk.Entities())
		count++
	}
	for rest := count; rest < len(c.roll); rest++ {
		c.strike(rest, nil)
	}
	c.roll, c.enrolled = slices.Delete(c.roll, count, len(c.roll)), c.all.Count()
}

func (c *catalog) strike(chunk int, now []ecs.Entity) {
	before := c.roll[chunk]
	if slices.Equal(before, now) {
		return
	}
	for i, e := range before {
		if (i >= len(now) || now[i] != e) && !c.all.Contains(e) {
			c.scenery.Remove(e)
			c.forgetLeftOut(e)
		}
	}
	c.roll[chunk] = append(before[:0], now...)
}
