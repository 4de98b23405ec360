package geom

import "math"

// Manifold says where two hulls touch, or will. Lengths are measured from each
// hull's centroid, either along Normal or along the tangent, Normal.Perp().
type Manifold struct {
	Normal Vec      // from the first hull toward the second
	Points [2]Point // in order along the tangent
	Count  int
	// DepthA and DepthB lead along Normal to each surface, where they are closest.
	DepthA, DepthB float64
	// Lead is the distance that closes before the hulls stand as described.
	Lead float64

	offset Vec // of the second centroid from the first, at that moment
}

// Point is one point of a [Manifold].
type Point struct {
	AlongA, AlongB float64
	Gap            float64 // negative for an overlap
}

// Gap returns the smallest gap of the points.
func (m *Manifold) Gap() float64 { return Min(m.Points[0].Gap, m.Points[m.Count-1].Gap) }

// Sweep describes the coming step of two hulls.
type Sweep struct {
	Motion    Vec     // of the second, as seen from the first
	Reach     float64 // the widest gap that may close for any other cause
	Tolerance float64 // an overlap too small to matter; above zero
}

const (
	maxAdvances = 8
	arrived     = 1.0 / 64 // the share of the tolerance at which a gap has closed
)

// Collide reports whether a and b come within reach of each other during the
// sweep. If so it fills m, for the moment at which they meet.
func Collide(m *Manifold, a, b *Hull, sweep Sweep) bool {
	offset, left := b.Center.Sub(a.Center), sweep.Motion
	var p parting
	var closing float64
	for advances := 0; ; advances++ {
		p = part(a, b, offset, left, sweep.Tolerance)
		closing = Max(-p.normal.Dot(left), 0)
		if p.gap-closing > sweep.Reach {
			return false
		}
		if closing <= p.gap || p.gap <= arrived*sweep.Tolerance || advances == maxAdvances {
			break
		}
		advance := left.Scale(p.gap / closing)
		offset, left = offset.Add(advance), left.Sub(advance)
	}

	m.Lead = p.normal.Dot(left.Sub(sweep.Motion))
	return m.describe(a, b, offset, p, closing > p.gap+sweep.Tolerance)
}

// describe fills in all but the lead, for b at offset from a.
func (m *Manifold) describe(a, b *Hull, offset Vec, p parting, cornersMeet bool) bool {
	m.Normal, m.offset = p.normal, offset
	along, depth := p.normal.Cross(offset), p.normal.Dot(offset)
	switch {
	case a.Kind == KindCircle:
		m.Count, m.Points[0] = 1, Point{0, -along, p.gap}
		m.DepthA, m.DepthB = a.Outer, a.Outer+p.gap-depth
	case b.Kind == KindCircle:
		m.Count, m.Points[0] = 1, Point{along, 0, p.gap}
		m.DepthA, m.DepthB = depth-b.Outer-p.gap, -b.Outer
	default:
		return m.clip(a.facing(p.normal), b.facing(p.normal.Neg()).opposite(), along, depth, cornersMeet)
	}
	return true
}

// face is an edge seen along a normal: it spans low to high on the tangent,
// and stands at base+slope*t on the normal.
type face struct{ low, high, base, slope float64 }

func (f face) at(t float64) float64 { return MulAdd(f.slope, t, f.base) }

// opposite returns the face as seen along the opposite normal.
func (f face) opposite() face { return face{-f.high, -f.low, -f.base, f.slope} }

// facing returns the edge of a box or polygon that best faces along normal.
func (h *Hull) facing(normal Vec) face {
	if h.Kind == KindBox {
		own, half := h.Axis.Unturn(normal), h.Half
		if math.Abs(own.Y) > math.Abs(own.X) {
			own, half = own.Perp(), Vec{half.Y, half.X}
		}
		secant := 1 / own.X
		slope := -own.Y * secant
		middle, side := float64(half.X*toward(own, own.X).Y), float64(half.Y*math.Abs(own.X))
		return face{middle - side, middle + side, half.X * math.Abs(secant), slope}
	}
	best, cos := 0, math.Inf(-1)
	for i, e := range h.Edges {
		if d := e.Normal.Dot(normal); d > cos {
			best, cos = i, d
		}
	}
	e, to := h.Edges[best], h.Edges[(best+1)%len(h.Edges)].From
	return face{normal.Cross(e.From), normal.Cross(to), e.Normal.Dot(e.From) / cos, e.Normal.Cross(normal) / cos}
}

// clip keeps the stretch that two faces share. b's centroid is at along and
// depth from a's. Faces that share none touch only if their corners meet.
func (m *Manifold) clip(a, b face, along, depth float64, cornersMeet bool) bool {
	low, high := Max(a.low, b.low+along), Min(a.high, b.high+along)
	m.Count = 2
	if low >= high {
		if !cornersMeet {
			return false
		}
		m.Count = 1
		low = Max(a.low, Min(a.high, low))
		high = low
	}
	lowB, highB := Max(b.low, Min(b.high, low-along)), Max(b.low, Min(b.high, high-along))
	m.Points[0] = Point{low, lowB, depth + b.at(lowB) - a.at(low)}
	m.Points[1] = Point{high, highB, depth + b.at(highB) - a.at(high)}
	if m.Points[1].Gap < m.Points[0].Gap {
		low, lowB = high, highB
	}
	m.DepthA, m.DepthB = a.at(low), b.at(lowB)
	return true
}

// Gap returns a distance that parts two hulls at rest, or how deep they overlap
// as a negative number.
func Gap(a, b *Hull) float64 {
	// So small a tolerance leaves no face at a handicap that matters.
	return part(a, b, b.Center.Sub(a.Center), Vec{}, Min(a.Inner, b.Inner)*1e-9).gap
}
