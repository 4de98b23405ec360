package transform

import (
	"unsafe"

	"github.com/molt/molt/ecs/internal/trig"
	"github.com/molt/molt/internal/plane"
)

// Position is where an entity is, relative to its parent. Without one it is at the parent's origin.
type Position struct{ X, Y float64 }

// Rotation is an entity's angle in radians, from the X axis towards the Y axis, relative to its parent.
type Rotation struct{ Angle float64 }

// Scale is an entity's size along its own axes. Without one it is 1, 1.
type Scale struct{ X, Y float64 }

// Velocity is how far an entity's [Position] moves in a second.
type Velocity struct{ X, Y float64 }

// LocalToWorld takes a point from an entity's own space to the world's:
//
//	x' = A*x + B*y + TX
//	y' = C*x + D*y + TY
//
// [Propagate] writes it.
type LocalToWorld struct{ A, B, C, D, TX, TY float64 }

// Compose returns the matrix that scales, then rotates, then moves.
func Compose(p Position, r Rotation, s Scale) (m LocalToWorld) {
	m.compose(p, r, s)
	return m
}

// compose writes in place: copying a matrix whose fields were only just stored stalls the processor.
func (m *LocalToWorld) compose(p Position, r Rotation, s Scale) {
	sin, cos := trig.Sincos(r.Angle)
	m.A, m.B, m.C, m.D, m.TX, m.TY = cos*s.X, -sin*s.Y, sin*s.X, cos*s.Y, p.X, p.Y
}

// Apply returns the world's coordinates of a local point.
func (m LocalToWorld) Apply(x, y float64) (worldX, worldY float64) {
	p := m.plane().Apply(plane.Vec2{X: x, Y: y})
	return p.X, p.Y
}

// Mul returns the matrix that applies child and then m.
func (m LocalToWorld) Mul(child LocalToWorld) (product LocalToWorld) {
	*product.plane() = m.plane().Mul(child.plane())
	return product
}

// plane views m as the library's one matrix. Only the names of the last two fields differ, and snapshots hold those.
func (m *LocalToWorld) plane() *plane.Matrix { return (*plane.Matrix)(unsafe.Pointer(m)) }
