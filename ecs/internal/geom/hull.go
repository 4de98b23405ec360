package geom

import "math"

// Kind tells the three forms of a [Hull] apart.
type Kind uint8

// The kinds of hull. The zero Kind has no extent and touches nothing.
const (
	KindCircle Kind = iota + 1
	KindBox
	KindPolygon
)

// Hull is a convex shape placed in the world.
type Hull struct {
	Center Vec     // the centroid
	Axis   Vec     // a box's own X axis
	Half   Vec     // half a box's size
	Inner  float64 // from the centroid to the nearest point of the outline
	Outer  float64 // and to the farthest
	Edges  []Edge  // a polygon's outline, turning from the X axis toward Y
	Kind   Kind
}

// Edge is one side of an outline, relative to the centroid. It ends where the
// next one starts.
type Edge struct {
	From   Vec
	Normal Vec // outward
}

// Circle places a circle.
func Circle(center Vec, radius float64) Hull {
	return Hull{Kind: KindCircle, Center: center, Inner: radius, Outer: radius}
}

// Box places a box.
func Box(center, axis, half Vec) (h Hull) {
	h.SetBox(center, axis, half)
	return h
}

// SetBox is [Box] without the copy.
func (h *Hull) SetBox(center, axis, half Vec) {
	h.Kind, h.Center, h.Axis, h.Half, h.Inner, h.Outer, h.Edges = KindBox, center, axis, half, Min(half.X, half.Y), half.Len(), nil
}

// Extent returns the corners of the smallest upright box around the hull,
// relative to its centroid.
func (h *Hull) Extent() (low, high Vec) {
	switch h.Kind {
	case KindCircle:
		high = Vec{h.Outer, h.Outer}
	case KindBox:
		axis := h.Axis.Abs()
		high = Vec{axis.Dot(h.Half), Vec{axis.Y, axis.X}.Dot(h.Half)}
	case KindPolygon:
		for _, e := range h.Edges {
			low = Vec{Min(low.X, e.From.X), Min(low.Y, e.From.Y)}
			high = Vec{Max(high.X, e.From.X), Max(high.Y, e.From.Y)}
		}
		return low, high
	}
	return high.Neg(), high
}

// Gyration returns the moment of inertia about the centroid of a unit mass
// spread evenly over the hull.
func (h *Hull) Gyration() float64 {
	switch h.Kind {
	case KindCircle:
		return h.Outer * h.Outer / 2
	case KindBox:
		return h.Half.Dot(h.Half) / 3
	}
	var moment, area float64
	for i, e := range h.Edges {
		p, q := e.From, h.Edges[(i+1)%len(h.Edges)].From
		moment = MulAdd(p.Cross(q), p.Dot(p)+p.Dot(q)+q.Dot(q), moment)
		area += p.Cross(q)
	}
	return moment / (6 * area)
}

// Outline returns the edges of a box or a polygon. A box's go in buffer.
func (h *Hull) Outline(buffer *[4]Edge) []Edge {
	if h.Kind == KindPolygon {
		return h.Edges
	}
	u, v := h.Axis, h.Axis.Perp()
	x, y := u.Scale(h.Half.X), v.Scale(h.Half.Y)
	*buffer = [4]Edge{{x.Sub(y), u}, {x.Add(y), v}, {y.Sub(x), u.Neg()}, {x.Add(y).Neg(), v.Neg()}}
	return buffer[:]
}

// nearest returns the way from the outline to p, which is relative to the
// centroid, and the way from the line of the nearest side. They differ only
// around a corner.
func (h *Hull) nearest(p Vec) (outline, side parting) {
	if h.Kind == KindCircle {
		outline = partingOf(p)
		outline.gap -= h.Outer
		return outline, outline
	}
	var buffer [4]Edge
	edges := h.Outline(&buffer)
	best, distance := 0, math.Inf(-1)
	for i, e := range edges {
		if d := e.Normal.Dot(p.Sub(e.From)); d > distance {
			best, distance = i, d
		}
	}
	side = parting{edges[best].Normal, distance}
	if distance <= 0 {
		return side, side
	}
	if past := p.Sub(edges[best].From); side.normal.Cross(past) < 0 {
		return partingOf(past), side
	}
	if past := p.Sub(edges[(best+1)%len(edges)].From); side.normal.Cross(past) > 0 {
		return partingOf(past), side
	}
	return side, side
}

// Min is the built-in min without its costly care for NaN and negative zero.
func Min(a, b float64) float64 {
	if a < b {
		return a
	}
	return b
}

// Max is the built-in max without its costly care for NaN and negative zero.
func Max(a, b float64) float64 {
	if a > b {
		return a
	}
	return b
}
