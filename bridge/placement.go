package bridge

import (
	"github.com/molt/molt/ecs"
	"github.com/molt/molt/ecs/transform"
	"github.com/molt/molt/gameobject"
)

// TransformPart is a part of a transform.
type TransformPart uint8

// The parts of a transform.
const (
	Position TransformPart = 1 << iota
	Rotation
	Scale

	wholeTransform = Position | Rotation | Scale
)

// over returns base with the chosen parts taken from t.
func (parts TransformPart) over(base, t gameobject.Transform) gameobject.Transform {
	if parts&Position != 0 {
		base.Position = t.Position
	}
	if parts&Rotation != 0 {
		base.Rotation = t.Rotation
	}
	if parts&Scale != 0 {
		base.Scale = t.Scale
	}
	return base
}

// changed returns those of the chosen parts in which a and b differ.
func (parts TransformPart) changed(a, b *gameobject.Transform) (changed TransformPart) {
	if differs(a.Position, b.Position) {
		changed |= Position
	}
	if differs(a.Rotation, b.Rotation) {
		changed |= Rotation
	}
	if differs(a.Scale, b.Scale) {
		changed |= Scale
	}
	return changed & parts
}

var noTransform = gameobject.Transform{Scale: gameobject.Vec2{X: 1, Y: 1}}

// placements reads and writes entities' transforms in the objects' terms.
type placements struct {
	in        *ecs.World
	positions ecs.Store[transform.Position]
	rotations ecs.Store[transform.Rotation]
	scales    ecs.Store[transform.Scale]
}

func newPlacements(w *ecs.World) placements {
	return placements{w, ecs.StoreOf[transform.Position](w), ecs.StoreOf[transform.Rotation](w), ecs.StoreOf[transform.Scale](w)}
}

func (p *placements) has(e ecs.Entity) (parts TransformPart) {
	for i, has := range [...]bool{p.positions.Has(e), p.rotations.Has(e), p.scales.Has(e)} {
		if has {
			parts |= 1 << i
		}
	}
	return parts
}

func (p *placements) local(e ecs.Entity) gameobject.Transform {
	t := noTransform
	if p.positions.Has(e) {
		t.Position = gameobject.Vec2(p.positions.Get(e))
	}
	if p.rotations.Has(e) {
		t.Rotation = p.rotations.Get(e).Angle
	}
	if p.scales.Has(e) {
		t.Scale = gameobject.Vec2(p.scales.Get(e))
	}
	return t
}

// world works e's matrix out afresh, since LocalToWorld may be a frame old.
func (p *placements) world(e ecs.Entity) gameobject.Matrix {
	m := gameobject.Identity()
	for ; !e.IsZero(); e = p.in.Parent(e) {
		m = p.local(e).Matrix().Mul(m)
	}
	return m
}

// set gives e the chosen parts of t.
func (p *placements) set(e ecs.Entity, t gameobject.Transform, parts TransformPart) {
	if parts&Position != 0 {
		p.positions.Set(e, transform.Position(t.Position))
	}
	if parts&Rotation != 0 {
		p.rotations.Set(e, transform.Rotation{Angle: t.Rotation})
	}
	if parts&Scale != 0 {
		p.scales.Set(e, transform.Scale(t.Scale))
	}
}

// spaces is what an object's transform and its entity's are relative to. It is
// kept from one link to the next, since siblings tend to be neighbours.
type spaces struct {
	objectParent   *gameobject.Object
	entityParent   ecs.Entity
	object, entity gameobject.Matrix
	same           bool
}

// find makes s those of o and e, and reports whether the two are the same.
func (s *spaces) find(b *Bridge, o *gameobject.Object, e ecs.Entity) bool {
	objectParent, entityParent := o.Parent(), b.world.Parent(e)
	if objectParent == s.objectParent && entityParent == s.entityParent {
		return s.same
	}
	*s = spaces{objectParent: objectParent, entityParent: entityParent, same: true}
	if objectParent == nil || b.Object(entityParent) != objectParent {
		s.object, s.entity = objectParent.World(), b.places.world(entityParent)
		s.same = s.object == s.entity
	}
	return s.same
}

// Under a flat parent Rebase fails, and the values go across as they are.

func (s *spaces) toEntity(t gameobject.Transform) gameobject.Transform {
	t, _ = t.Rebase(s.object, s.entity)
	return t
}

func (s *spaces) toObject(t gameobject.Transform) gameobject.Transform {
	t, _ = t.Rebase(s.entity, s.object)
	return t
}

// transformColumns is a chunk's transforms. A column is nil unless it is asked for.
type transformColumns struct {
	positions []transform.Position
	rotations []transform.Rotation
	scales    []transform.Scale
}

func readTransforms(chunk ecs.Chunk, parts TransformPart) (c transformColumns) {
	if parts&Position != 0 {
		c.positions = ecs.Read[transform.Position](chunk)
	}
	if parts&Rotation != 0 {
		c.rotations = ecs.Read[transform.Rotation](chunk)
	}
	if parts&Scale != 0 {
		c.scales = ecs.Read[transform.Scale](chunk)
	}
	return c
}

func markTransforms(chunk ecs.Chunk, parts TransformPart) {
	if parts&Position != 0 {
		ecs.Write[transform.Position](chunk)
	}
	if parts&Rotation != 0 {
		ecs.Write[transform.Rotation](chunk)
	}
	if parts&Scale != 0 {
		ecs.Write[transform.Scale](chunk)
	}
}

// equal compares the parts that there are columns for.
func (c *transformColumns) equal(a, b *gameobject.Transform) bool {
	return (c.positions == nil || a.Position == b.Position) &&
		(c.rotations == nil || a.Rotation == b.Rotation) &&
		(c.scales == nil || a.Scale == b.Scale)
}

func (c *transformColumns) load(row int, t *gameobject.Transform) {
	if c.positions != nil {
		t.Position = gameobject.Vec2(c.positions[row])
	}
	if c.rotations != nil {
		t.Rotation = c.rotations[row].Angle
	}
	if c.scales != nil {
		t.Scale = gameobject.Vec2(c.scales[row])
	}
}

func (c *transformColumns) store(row int, t *gameobject.Transform) {
	if c.positions != nil {
		c.positions[row] = transform.Position(t.Position)
	}
	if c.rotations != nil {
		c.rotations[row].Angle = t.Rotation
	}
	if c.scales != nil {
		c.scales[row] = transform.Scale(t.Scale)
	}
}
