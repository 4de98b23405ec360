// Package plane has the vector and the affine map that the object tree and the
// ECS share, since neither may import the other.
package plane

// Vec2 is a point or a direction. It has no name of its own, so that messages
// and generated code never mention a package that a game cannot import.
type Vec2 = struct{ X, Y float64 }

// Matrix is an affine map: x' = A*x + B*y + X and y' = C*x + D*y + Y.
type Matrix struct{ A, B, C, D, X, Y float64 }

// Apply maps the point p.
func (m *Matrix) Apply(p Vec2) Vec2 {
	return Vec2{dot(m.A, p.X, m.B, p.Y) + m.X, dot(m.C, p.X, m.D, p.Y) + m.Y}
}

// Mul returns the map that applies inner and then m.
func (m *Matrix) Mul(inner *Matrix) Matrix {
	origin := m.Apply(Vec2{inner.X, inner.Y})
	return Matrix{
		A: dot(m.A, inner.A, m.B, inner.C), B: dot(m.A, inner.B, m.B, inner.D), X: origin.X,
		C: dot(m.C, inner.A, m.D, inner.C), D: dot(m.C, inner.B, m.D, inner.D), Y: origin.Y,
	}
}

// dot rounds each product, so that no platform fuses it with the sum.
func dot(a, x, b, y float64) float64 { return float64(a*x) + float64(b*y) }
