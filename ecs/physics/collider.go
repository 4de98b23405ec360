package physics

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/molt/molt/ecs/internal/geom"
)

// Collider is the component that makes an entity solid. With no [Body] beside
// it the entity is static: nothing moves it, but a script may, and it collides
// wherever its transform now says.
// A write to a static collider places its whole chunk again.
//
// A hit that is slower than three steps of falling does not bounce. A trigger reports what passes through it within a
// step too, but not a dynamic body that is its ancestor.
type Collider struct {
	Shape Shape
	// Friction is 0 for ice and about 0.6 for wood. A contact uses the geometric
	// mean of its two colliders', so either can make it slide.
	Friction float64
	// Restitution is the share of its speed that a hit gives back, from 0 to 1. A
	// contact uses the greater of its two colliders'.
	Restitution float64
	// Layers are those it is in. None means [DefaultLayer].
	Layers Layers
	// Ignore are the layers it passes through. Either of two colliders may ignore
	// the other.
	Ignore Layers
	// Trigger makes it report overlaps as [Trigger] events, and push nothing.
	Trigger bool
}

// OneWay is a component that makes a static or kinematic [Collider] solid from
// one side only, such as a platform to jump onto from below.
type OneWay struct {
	// Up points to the solid side, in the entity's own space. Zero means {0, -1},
	// which is up on a screen.
	Up Vec2
}

// place returns the unit vector of Up in the world.
func (o *OneWay) place(at pose) (geom.Vec, error) {
	up := at.direction(geom.Vec(cmp.Or(o.Up, Vec2{Y: -1})))
	if length := up.Len(); length > 0 && length <= math.MaxFloat64 {
		return up.Scale(1 / length), nil
	}
	return geom.Vec{}, fmt.Errorf("OneWay.Up is %v: give it a direction, such as {0 -1}", o.Up)
}

// Layers is a set of up to 32 collision layers, one to a bit.
type Layers uint32

// DefaultLayer holds the colliders that name no layer.
const DefaultLayer Layers = 1

func (c *Collider) layers() Layers {
	if c.Layers == 0 {
		return DefaultLayer
	}
	return c.Layers
}

// Shape is a circle, a box or a convex polygon in its entity's own space. Just
// one of its fields is set.
type Shape struct {
	// Radius makes a circle around the origin.
	Radius float64
	// Size makes a box centred on the origin.
	Size Vec2
	// Points makes a polygon of 3 to 32 points, listed either way round. Physics
	// only reads them, so shapes may share them. It notices a change to them when
	// the Collider is next edited.
	Points []Vec2
}

// Circle returns a circle around the origin.
func Circle(radius float64) Shape { return Shape{Radius: radius} }

// Box returns a box centred on the origin.
func Box(width, height float64) Shape { return Shape{Size: Vec2{X: width, Y: height}} }

// Polygon returns a convex polygon. It need not hold the origin.
func Polygon(points ...Vec2) Shape { return Shape{Points: points} }

// Scaled returns the shape as a transform of this scale makes it. A circle stays
// round, and takes the larger factor.
func (s Shape) Scaled(scale Vec2) Shape {
	size := geom.Vec(scale).Abs()
	scaled := Shape{Radius: s.Radius * max(size.X, size.Y), Size: Vec2(size.Mul(geom.Vec(s.Size)))}
	for _, p := range s.Points {
		scaled.Points = append(scaled.Points, Vec2(geom.Vec(p).Mul(geom.Vec(scale))))
	}
	return scaled
}

// Centroid returns the centre of mass, about which a body of this shape turns.
// Only a polygon's can be away from the origin.
func (s Shape) Centroid() Vec2 {
	return Vec2(s.hull().Center)
}

var errShapeKind = errors.New("the shape needs just one of a Radius, a Size and Points: use physics.Circle, Box or Polygon")

// place puts the shape in the world, as hull. A polygon's edges are appended to *store.
func (s *Shape) place(hull *geom.Hull, at *pose, store *[]geom.Edge) (err error) {
	circle, box, polygon := s.Radius != 0, s.Size != Vec2{}, len(s.Points) > 0
	switch size := at.scale.Abs(); {
	case box && !circle && !polygon:
		hull.SetBox(at.origin, at.axis, geom.Vec(s.Size).Mul(size).Scale(0.5))
	case circle && !box && !polygon:
		*hull = geom.Circle(at.origin, s.Radius*math.Max(size.X, size.Y))
	case polygon && !circle && !box:
		if *hull, err = s.placePolygon(at, store); err != nil {
			return err
		}
	default:
		return errShapeKind
	}
	if hull.Inner >= minSize && hull.Outer <= maxSize {
		return nil
	}
	*hull = geom.Hull{}
	return fmt.Errorf("the shape %+v at scale %v is degenerate: keep its outline between %g and %g from its centre",
		*s, at.scale, minSize, maxSize)
}

// hull returns the shape at the origin, or the zero Hull if it is degenerate.
func (s *Shape) hull() (hull geom.Hull) {
	_ = s.place(&hull, &unplaced, new([]geom.Edge)) // a step reports it
	return hull
}

func (s *Shape) placePolygon(at *pose, store *[]geom.Edge) (geom.Hull, error) {
	if err := geom.CheckCount(len(s.Points)); err != nil {
		return geom.Hull{}, err
	}
	var points [geom.MaxPoints]geom.Vec
	for i, p := range s.Points {
		if !within(p, maxSize) {
			return geom.Hull{}, outOfRange("a point of the polygon", p, -maxSize, maxSize)
		}
		points[i] = geom.Vec(p).Mul(at.scale)
	}
	return geom.Polygon(at.origin, at.axis, points[:len(s.Points)], store)
}
