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
