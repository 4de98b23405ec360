package physics

import (
	"fmt"

	"github.com/molt/molt/ecs"
	"github.com/molt/molt/ecs/internal/geom"
	"github.com/molt/molt/ecs/transform"
	"github.com/molt/molt/internal/plane"
)

// Vec2 is a point or a direction. It has the float64 fields X and Y, is the same
// type as gameobject.Vec2, and converts to and from a [transform.Position].
type Vec2 = plane.Vec2

// local is an entity's transform, relative to its parent.
type local struct {
	position, scale Vec2
	angle           float64
}

var identity = local{scale: Vec2{1, 1}}

// pose is where a shape is in the world.
type pose struct{ origin, axis, scale geom.Vec }

var unplaced = identity.pose()

func (t *local) pose() pose { return pose{geom.Vec(t.position), geom.Axis(t.angle), geom.Vec(t.scale)} }

func (p *pose) direction(v geom.Vec) geom.Vec { return v.Mul(p.scale).Turn(p.axis) }

// frame is a space as seen from the world. Unlike a pose, it can shear.
type frame struct{ origin, x, y geom.Vec }

func (p *pose) frame() frame {
	return frame{p.origin, p.axis.Scale(p.scale.X), p.axis.Perp().Scale(p.scale.Y)}
}

func (f frame) inside(parent pose) frame {
	return frame{parent.origin.Add(parent.direction(f.origin)), parent.direction(f.x), parent.direction(f.y)}
}

// pose drops the shear.
func (f frame) pose() pose {
	width := f.x.Len()
	axis := f.x.Scale(1 / width)
	return pose{f.origin, axis, geom.Vec{X: width, Y: axis.Cross(f.y)}}
}

// own turns a move and a turn in the world into the same in this space.
func (f frame) own(move geom.Vec, turn float64) (geom.Vec, float64) {
	area := f.x.Cross(f.y)
	if area < 0 {
		turn = -turn
	}
	return geom.Vec{X: move.Cross(f.y) / area, Y: f.x.Cross(move) / area}, turn
}

// placer works out poses from the transforms as they stand. It does not read
// LocalToWorld, which may be a frame old.
type placer struct {
	world     *ecs.World
	positions ecs.Lookup[transform.Position]
	rotations ecs.Lookup[transform.Rotation]
	scales    ecs.Lookup[transform.Scale]
	colliders ecs.Lookup[Collider]
	oneWays   ecs.Lookup[OneWay]
}

func newPlacer(in ecs.Scope, w *ecs.World) placer {
	return placer{
		w, ecs.LookupOf[transform.Position](in), ecs.LookupOf[transform.Rotation](in), ecs.LookupOf[transform.Scale](in),
		ecs.LookupOf[Collider](in), ecs.LookupOf[OneWay](in),
	}
}

// pose returns where a row is in the world.
func (p *placer) pose(r *row) (pose, error) {
	if err := r.local.check(); err != nil {
		return pose{}, err
	}
	at, parent := r.local.pose(), r.parent
	if parent.IsZero() {
		return at, nil
	}
	at = p.outward(at.frame(), parent).pose()
	if !within(Vec2(at.origin), maxCoordinate) || !within(Vec2(at.scale), maxCoordinate) || at.scale.Y == 0 {
		return pose{}, fmt.Errorf("under its parent %v it is at %v with the scale %v: keep its ancestors' transforms finite, and no scale at 0",
			parent, at.origin, at.scale)
	}
	return at, nil
}

// frame returns an entity's own space.
func (p *placer) frame(e ecs.Entity) frame { return p.outward(unplaced.frame(), e) }

// outward takes a frame in the space of e out to the world.
func (p *placer) outward(f frame, e ecs.Entity) frame {
	for ; !e.IsZero(); e = p.world.Parent(e) {
		t := p.local(e)
		f = f.inside(t.pose())
	}
	return f
}

func (p *placer) local(e ecs.Entity) local {
	t := identity
	if p.positions.Has(e) {
		t.position = Vec2(p.positions.Get(e))
	}
	if p.rotations.Has(e) {
		t.angle = p.rotations.Get(e).Angle
	}
	if p.scales.Has(e) {
		t.scale = Vec2(p.scales.Get(e))
	}
	return t
}
