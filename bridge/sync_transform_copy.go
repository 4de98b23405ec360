package bridge

import (
	"github.com/molt/molt/ecs"
	"github.com/molt/molt/gameobject"
)

type transformCopier struct {
	*Sync
	parts                  TransformPart
	places                 *placements
	all, changed, children *ecs.Query

	ends                      []transformEnd // by the entity's index
	attached, nested, pushing int            // how many ends are so
	anyFresh                  bool
	audited                   int
}

type transformEnd struct {
	object *gameobject.Object   // nil if the sync does not apply
	last   gameobject.Transform // what the sync left in its target
	// pushing says that the object is the source, as it also is while paused.
	pushing, nested, fresh bool
}

func (c *transformCopier) attach(p *pair, _ any, paused bool) bool {
	end := transformEnd{object: p.object, last: p.object.Transform, pushing: paused || c.owner == ObjectSide, nested: p.object.Parent() != nil, fresh: true}
	c.ends = grownTo(c.ends, p.entity.Index())
	c.ends[p.entity.Index()] = end
	c.count(end, 1)
	c.anyFresh = true
	c.places.set(p.entity, c.inEntitySpace(p), c.parts&^c.places.has(p.entity))
	return true
}

func (c *transformCopier) detach(p *pair) {
	c.count(c.ends[p.entity.Index()], -1)
	c.ends[p.entity.Index()] = transformEnd{}
}

func (c *transformCopier) count(end transformEnd, n int) {
	c.attached += n
	if end.nested {
		c.nested += n
	}
	if end.pushing {
		c.pushing += n
	}
}

// place moves the entity to where its object is, whichever is the owner.
func (c *transformCopier) place(p *pair) { c.places.set(p.entity, c.inEntitySpace(p), c.parts) }

func (c *transformCopier) inEntitySpace(p *pair) gameobject.Transform {
	s := spaces{same: true}
	s.find(c.bridge, p.object, p.entity)
	return s.toEntity(p.object.Transform)
}

// end returns e's end, if the sync applies to it in this direction.
func (c *transformCopier) end(e ecs.Entity, pushing bool) *transformEnd {
	if i := e.Index(); i < len(c.ends) && c.ends[i].object != nil && c.ends[i].pushing == pushing {
		return &c.ends[i]
	}
	return nil
}

// check reports a target that is not as the sync left it.
func (c *transformCopier) check(index int, target *gameobject.Transform) {
	end := &c.ends[index]
	// What an entity held before the first copy is unknown, and a paused sync gives way.
	if !end.pushing || c.owner == ObjectSide && !end.fresh {
		stray := c.parts.changed(target, &end.last)
		for i, part := range transformParts {
			if stray&(1<<i) != 0 {
				c.wrongSide(index, part.fields[1-c.owner])
			}
		}
	}
	end.fresh = false
}

func (c *transformCopier) pull() {
	if c.attached == c.pushing {
		return
	}
	query := c.changed
	// A parent's move changes a child's values without touching its chunk.
	if c.anyFresh || c.nested > 0 || c.children.Count() > 0 {
		query, c.anyFresh = c.all, false
	}
	for chunk := range query.Chunks() {
		c.pullChunk(chunk)
	}
	c.audit()
}

// audit looks for stray writes in a few links a frame, in turn, so that those
// in skipped chunks are found too.
func (c *transformCopier) audit() {
	const perFrame = 256
	for range min(perFrame, len(c.ends)) {
		if c.audited++; c.audited >= len(c.ends) {
			c.audited = 0
		}
		i, end := c.audited, &c.ends[c.audited]
		if end.object != nil && !end.pushing && !end.fresh && c.parts.changed(&end.object.Transform, &end.last) != 0 &&
			c.all.Contains(c.bridge.links.byIndex[i].entity) {
			c.check(i, &end.object.Transform)
			end.object.Transform = c.parts.over(end.object.Transform, end.last)
		}
	}
}

func (c *transformCopier) pullChunk(chunk ecs.Chunk) {
	columns, entities := readTransforms(chunk, c.parts), chunk.Entities()
	roots, s := c.bridge.world.Parent(entities[0]).IsZero(), spaces{same: true}
	for row, e := range entities {
		end := c.end(e, false)
		if end == nil {
			continue
		}
		t := &end.object.Transform
		if end.fresh || !columns.equal(t, &end.last) {
			c.check(e.Index(), t)
		}
		if roots && !end.nested || s.find(c.bridge, end.object, e) {
			columns.load(row, t)
			columns.load(row, &end.last)
			continue
		}
		local := *t
		columns.load(row, &local)
		*t = c.parts.over(*t, s.toObject(local))
		end.last = *t
	}
}

func (c *transformCopier) push() {
	if c.pushing == 0 {
		return
	}
	for chunk := range c.all.Chunks() {
		columns, entities := readTransforms(chunk, c.parts), chunk.Entities()
		roots, s := c.bridge.world.Parent(entities[0]).IsZero(), spaces{same: true}
		var dirty TransformPart
		for row, e := range entities {
			end := c.end(e, true)
			if end == nil {
				continue
			}
			old := end.last
			if columns.load(row, &old); end.fresh || !columns.equal(&old, &end.last) {
				c.check(e.Index(), &old)
			}
			if end.last = end.object.Transform; (!roots || end.nested) && !s.find(c.bridge, end.object, e) {
				end.last = s.toEntity(end.last)
			}
			dirty |= c.parts.changed(&old, &end.last)
			columns.store(row, &end.last)
		}
		markTransforms(chunk, dirty)
	}
}
