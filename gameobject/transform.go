package gameobject

import (
	"math"

	"github.com/molt/molt/internal/plane"
)

// Vec2 is a point or a direction in the plane, with the float64 fields X and Y.
// It is the same type as physics.Vec2.
type Vec2 = plane.Vec2

// Transform scales, then rotates, then moves.
type Transform struct {
	Position Vec2
	// Rotation is in radians, from the X axis towards the Y axis.
	Rotation float64
	// Scale is {1, 1} in a new object.
	Scale Vec2
}

// Matrix is an affine map: x' = A*x + B*y + X and y' = C*x + D*y + Y.
type Matrix plane.Matrix

// Matrix returns the map from t's own space to its parent's.
func (t Transform) Matrix() Matrix {
	sin, cos := math.Sincos(t.Rotation)
	return Matrix{
		A: cos * t.Scale.X, B: -sin * t.Scale.Y, X: t.Position.X,
		C: sin * t.Scale.X, D: cos * t.Scale.Y, Y: t.Position.Y,
	}
}

// Apply maps the point p.
func (m Matrix) Apply(p Vec2) Vec2 { return (*plane.Matrix)(&m).Apply(p) }

// Mul returns the map that applies inner and then m.
func (m Matrix) Mul(inner Matrix) Matrix {
	return Matrix((*plane.Matrix)(&m).Mul((*plane.Matrix)(&inner)))
}

// Inverse returns the map that undoes m, or false if m flattens the plane.
func (m Matrix) Inverse() (Matrix, bool) {
	det := m.A*m.D - m.B*m.C
	if det == 0 {
		return Matrix{}, false
	}
	inverse := Matrix{A: m.D / det, B: -m.B / det, C: -m.C / det, D: m.A / det}
	origin := inverse.Apply(Vec2{-m.X, -m.Y})
	inverse.X, inverse.Y = origin.X, origin.Y
	return inverse, true
}

// Transform splits m into position, rotation and scale, dropping any shear.
// A mirror image gets a negative Scale.Y.
func (m Matrix) Transform() Transform {
	rotation := math.Atan2(m.C, m.A)
	sin, cos := math.Sincos(rotation)
	return Transform{
		Position: Vec2{m.X, m.Y},
		Rotation: rotation,
		Scale:    Vec2{math.Hypot(m.A, m.C), cos*m.D - sin*m.B},
	}
}

// Identity returns the map that changes nothing.
func Identity() Matrix { return Matrix{A: 1, D: 1} }

// Rebase returns the transform that, under a parent whose world matrix is to,
// gives the place that t gives under from. It reports false if to is flat.
func (t Transform) Rebase(from, to Matrix) (Transform, bool) {
	if from == to {
		return t, true
	}
	inverse, ok := to.Inverse()
	if !ok {
		return t, false
	}
	change := inverse.Mul(from)
	if change.A == 1 && change.B == 0 && change.C == 0 && change.D == 1 {
		t.Position = change.Apply(t.Position) // rotation and scale stay exact
		return t, true
	}
	return change.Mul(t.Matrix()).Transform(), true
}

// World returns the map from o's own space to the world. For a nil object it is
// the identity, so o.Parent().World() is always the space of o.Transform.
func (o *Object) World() Matrix {
	if o == nil {
		return Identity()
	}
	if p := o.Parent(); p != nil {
		return p.World().Mul(o.Transform.Matrix())
	}
	return o.Transform.Matrix()
}

// WorldPosition returns where o is in the world.
func (o *Object) WorldPosition() Vec2 {
	if p := o.Parent(); p != nil {
		return p.World().Apply(o.Transform.Position)
	}
	return o.Transform.Position
}

// SetWorldPosition moves o to a point in the world. It reports false, and
// leaves o where it is, if an ancestor's scale is zero.
func (o *Object) SetWorldPosition(position Vec2) bool {
	if p := o.Parent(); p != nil {
		inverse, ok := p.World().Inverse()
		if !ok {
			return false
		}
		position = inverse.Apply(position)
	}
	o.Transform.Position = position
	return true
}
