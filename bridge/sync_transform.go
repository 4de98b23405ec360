package bridge

import (
	"github.com/molt/molt/ecs"
	"github.com/molt/molt/ecs/transform"
	"github.com/molt/molt/gameobject"
)

// TransformToObject declares that, for each linked object with a *T, the entity
// owns the given parts of the transform, or all if none is given. An entity that
// lacks one gets it from its object. Where the two have different parents,
// values are converted so that both stand at the same place in the world.
func TransformToObject[T any](b *Bridge, parts ...TransformPart) *Sync {
	return syncTransform[T](b, EntitySide, parts)
}

// TransformToEntity is [TransformToObject] with the object as the owner.
func TransformToEntity[T any](b *Bridge, parts ...TransformPart) *Sync {
	return syncTransform[T](b, ObjectSide, parts)
}

// transformPartInfo describes a part, in order of their bits.
type transformPartInfo struct {
	fields          [2]Field // by Side
	writes, changed ecs.Term
}

func describePart[F, C any](inObject func(*gameobject.Transform) *F) transformPartInfo {
	whole := fieldOf(func(c *C) *C { return c })
	return transformPartInfo{[2]Field{fieldOf(inObject), whole}, ecs.Writes[C](), ecs.Changed[C]()}
}

var transformParts = [...]transformPartInfo{
	describePart[gameobject.Vec2, transform.Position](func(t *gameobject.Transform) *gameobject.Vec2 { return &t.Position }),
	describePart[float64, transform.Rotation](func(t *gameobject.Transform) *float64 { return &t.Rotation }),
	describePart[gameobject.Vec2, transform.Scale](func(t *gameobject.Transform) *gameobject.Vec2 { return &t.Scale }),
}

func syncTransform[T any](b *Bridge, owner Side, chosen []TransformPart) *Sync {
	c := &transformCopier{Sync: newSync[T](b, owner, nil, nil), places: &b.places}
	for _, part := range chosen {
		c.parts |= part & wholeTransform
	}
	if c.parts == 0 {
		c.parts = wholeTransform
	}
	var writes, changed []ecs.Term
	for i, part := range transformParts {
		if c.parts&(1<<i) != 0 {
			c.fields[ObjectSide] = append(c.fields[ObjectSide], part.fields[ObjectSide])
			c.fields[EntitySide] = append(c.fields[EntitySide], part.fields[EntitySide])
			writes, changed = append(writes, part.writes), append(changed, part.changed)
		}
	}
	w := b.World()
	c.all, c.changed = ecs.NewQuery(w, linkedTerms(writes...)...), ecs.NewQuery(w, linkedTerms(changed...)...)
	c.children = ecs.NewQuery(w, linkedTerms(ecs.With[ecs.Parent]())...)
	c.copier = c
	return b.register(c.Sync)
}

type transformCopier struct {
	*Sync
	parts                  TransformPart
	places                 *placements
	all, changed, children *ecs.Query

	ends            []transformEnd // by the entity's index
	nested, pushing int            // how many ends are so
	anyFresh        bool
	audited         int
}

type transformEnd struct {
	object *gameobject.Object   // nil if the sync does not apply
	last   gameobject.Transform // what the sync left in its target
	// pushing says that the object is the source, as it also is while paused.
	pushing, nested, fresh bool
}

func (c *transformCopier) attach(p *pair, _ any, paused bool) bool {
	end := transformEnd{object: p.object, pushing: paused || c.owner == ObjectSide, nested: p.object.Parent() != nil, fresh: true}
	c.ends = grownTo(c.ends, p.entity.Index())
	c.ends[p.entity.Index()] = end
	c.count(end, 1)
	c.anyFresh = true
	c.places.set(p.entity, c.inEntitySpace(p.object, p.entity), c.parts&^c.places.has(p.entity))
	return true
}

func (c *transformCopier) detach(p *pair) {
	c.count(c.ends[p.entity.Index()], -1)
	c.ends[p.entity.Index()] = transformEnd{}
}

func (c *transformCopier) count(end transformEnd, n int) {
	if end.nested {
		c.nested += n
	}
	if end.pushing {
		c.pushing += n
	}
}

// place moves the entity to where its object is, whichever is the owner.
func (c *transformCopier) place(p *pair) {
	c.places.set(p.entity, c.inEntitySpace(p.object, p.entity), c.parts)
}

// sameSpace reports whether the parents of o and e are linked to each other, or both missing.
func (c *transformCopier) sameSpace(o *gameobject.Object, e ecs.Entity) bool {
	parent := c.bridge.world.Parent(e)
	return c.bridge.Object(parent) == o.Parent() && (parent.IsZero() || o.Parent() != nil)
}

// Under a flat parent Rebase fails, and the values go across as they are.

func (c *transformCopier) inEntitySpace(o *gameobject.Object, e ecs.Entity) gameobject.Transform {
	if c.sameSpace(o, e) {
		return o.Transform
	}
	t, _ := o.Transform.Rebase(o.Parent().World(), c.places.world(c.bridge.world.Parent(e)))
	return t
}

func (c *transformCopier) inObjectSpace(o *gameobject.Object, e ecs.Entity) gameobject.Transform {
	if c.sameSpace(o, e) {
		return c.places.local(e)
	}
	t, _ := c.places.local(e).Rebase(c.places.world(c.bridge.world.Parent(e)), o.Parent().World())
	return t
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
	if paused := end.pushing && c.owner == EntitySide; !paused && !end.fresh {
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
	roots := c.bridge.world.Parent(entities[0]).IsZero()
	for row, e := range entities {
		end := c.end(e, false)
		if end == nil {
			continue
		}
		t := &end.object.Transform
		if end.fresh || *t != end.last {
			c.check(e.Index(), t)
		}
		if roots && !end.nested {
			columns.load(row, t)
			columns.load(row, &end.last)
		} else {
			*t = c.parts.over(*t, c.inObjectSpace(end.object, e))
			end.last = *t
		}
	}
}

func (c *transformCopier) push() {
	if c.pushing == 0 {
		return
	}
	for chunk := range c.all.Chunks() {
		columns, entities := readTransforms(chunk, c.parts), chunk.Entities()
		roots := c.bridge.world.Parent(entities[0]).IsZero()
		var dirty TransformPart
		for row, e := range entities {
			end := c.end(e, true)
			if end == nil {
				continue
			}
			old := end.last
			if columns.load(row, &old); end.fresh || old != end.last {
				c.check(e.Index(), &old)
			}
			if end.last = end.object.Transform; !roots || end.nested {
				end.last = c.inEntitySpace(end.object, e)
			}
			dirty |= c.parts.changed(&old, &end.last)
			columns.store(row, &end.last)
		}
		markTransforms(chunk, dirty)
	}
}
