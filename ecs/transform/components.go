package transform

import "github.com/molt/molt/ecs/internal/trig"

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
func Compose(p Position, r Rotation, s Scale) LocalToWorld {
	sin, cos := trig.Sincos(r.Angle)
	return LocalToWorld{A: cos * s.X, B: -sin * s.Y, C: sin * s.X, D: cos * s.Y, TX: p.X, TY: p.Y}
}

// Apply returns the world's coordinates of a local point.
func (m LocalToWorld) Apply(x, y float64) (worldX, worldY float64) {
	return dot(m.A, x, m.B, y) + m.TX, dot(m.C, x, m.D, y) + m.TY
}

// Mul returns the matrix that applies child and then m.
func (m LocalToWorld) Mul(child LocalToWorld) LocalToWorld {
	x, y := m.Apply(child.TX, child.TY)
	return LocalToWorld{
		A: dot(m.A, child.A, m.B, child.C), B: dot(m.A, child.B, m.B, child.D), TX: x,
		C: dot(m.C, child.A, m.D, child.C), D: dot(m.C, child.B, m.D, child.D), TY: y,
	}
}

func dot(a, x, b, y float64) float64 { return float64(a*x) + float64(b*y) }
