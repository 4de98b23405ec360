// Package geom is the geometry of convex shapes: where they are, where they
// touch and where a ray meets them.
//
// Every result has the same bits on every platform. Go may fuse x*y+z into one
// rounding unless the product is converted, so here, and in the rest of
// physics, each product that feeds a sum is wrapped in a conversion.
package geom

import (
	"math"

	"github.com/molt/molt/ecs/internal/trig"
)

// Vec is a point or a direction.
type Vec struct{ X, Y float64 }

// Axis returns the unit vector of an angle in radians.
func Axis(angle float64) Vec {
	sin, cos := trig.Sincos(angle)
	return Vec{cos, sin}
}

// Add returns v+u.
func (v Vec) Add(u Vec) Vec { return Vec{v.X + u.X, v.Y + u.Y} }

// Sub returns v-u.
func (v Vec) Sub(u Vec) Vec { return Vec{v.X - u.X, v.Y - u.Y} }

// Neg returns -v.
func (v Vec) Neg() Vec { return Vec{-v.X, -v.Y} }

// Scale returns v times k.
func (v Vec) Scale(k float64) Vec { return Vec{float64(v.X * k), float64(v.Y * k)} }

// Mul multiplies v by u, axis by axis.
func (v Vec) Mul(u Vec) Vec { return Vec{float64(v.X * u.X), float64(v.Y * u.Y)} }

// Dot returns the dot product.
func (v Vec) Dot(u Vec) float64 { return float64(v.X*u.X) + float64(v.Y*u.Y) }

// Cross returns the signed area of the parallelogram of v and u.
func (v Vec) Cross(u Vec) float64 { return float64(v.X*u.Y) - float64(v.Y*u.X) }

// Perp returns v turned a quarter, from the X axis toward the Y axis.
func (v Vec) Perp() Vec { return Vec{-v.Y, v.X} }

// Abs drops the sign of each axis.
func (v Vec) Abs() Vec { return Vec{math.Abs(v.X), math.Abs(v.Y)} }

// Len returns the length.
func (v Vec) Len() float64 { return math.Sqrt(v.Dot(v)) }

// Turn rotates v by the angle of the unit vector axis.
func (v Vec) Turn(axis Vec) Vec {
	return Vec{float64(v.X*axis.X) - float64(v.Y*axis.Y), float64(v.X*axis.Y) + float64(v.Y*axis.X)}
}

// Unturn undoes [Vec.Turn].
func (v Vec) Unturn(axis Vec) Vec { return Vec{axis.Dot(v), axis.Cross(v)} }

// split returns the direction and the length of v. No length points along X.
func (v Vec) split() (Vec, float64) {
	length := v.Len()
	if length == 0 {
		return Vec{X: 1}, 0
	}
	return Vec{v.X / length, v.Y / length}, length
}

// MulAdd returns x*y+z with two roundings, on every platform.
func MulAdd(x, y, z float64) float64 { return float64(x*y) + z }
