package geom

import "math"

// Support returns the point of the hull, from its centroid, that is farthest along a unit direction.
func (h *Hull) Support(direction Vec) Vec {
	switch h.Kind {
	case KindCircle:
		return direction.Scale(h.Outer)
	case KindBox:
		own := direction.Unturn(h.Axis)
		return Vec{math.Copysign(h.Half.X, own.X), math.Copysign(h.Half.Y, own.Y)}.Turn(h.Axis)
	}
	var best Vec
	for _, e := range h.Edges {
		if direction.Dot(e.From) > direction.Dot(best) {
			best = e.From
		}
	}
	return best
}

// Beyond returns how far the hull reaches past a point, along a unit direction.
func (h *Hull) Beyond(point, direction Vec) float64 {
	return direction.Dot(h.Center.Sub(point).Add(h.Support(direction)))
}

// Distance returns how far a point is outside the hull, or how deep inside as a negative number.
func (h *Hull) Distance(point Vec) float64 {
	outline, _ := h.nearest(point.Sub(h.Center))
	return outline.gap
}

// Side is a straight stretch of an outline, in the world. From leads to To along Normal.Perp().
type Side struct{ Normal, From, To Vec }

// SideToward returns the side that best faces along a unit direction. A circle's has no length.
func (h *Hull) SideToward(direction Vec) Side {
	if h.Kind == KindCircle {
		at := h.Center.Add(h.Support(direction))
		return Side{direction, at, at}
	}
	var buffer [4]Edge
	edges, best := h.Outline(&buffer), 0
	for i, e := range edges {
		if direction.Dot(e.Normal) > direction.Dot(edges[best].Normal) {
			best = i
		}
	}
	return Side{edges[best].Normal, h.Center.Add(edges[best].From), h.Center.Add(edges[(best+1)%len(edges)].From)}
}

// GapAlong returns the distance from a to b along a unit normal.
func GapAlong(a, b *Hull, normal Vec) float64 {
	return -a.Beyond(b.Center.Add(b.Support(normal.Neg())), normal)
}

// CollideFace is [Collide] for just one side of a, the one with this normal. It
// looks at the moment when b reaches that side's line, so all sides that lie in
// one line agree on it.
func CollideFace(m *Manifold, a, b *Hull, normal Vec, sweep Sweep) bool {
	offset, gap, closing := b.Center.Sub(a.Center), GapAlong(a, b, normal), Max(-normal.Dot(sweep.Motion), 0)
	if gap-closing > sweep.Reach {
		return false
	}
	m.Lead = 0
	if closing > gap && gap > arrived*sweep.Tolerance {
		offset, m.Lead, gap = offset.Add(sweep.Motion.Scale(gap/closing)), gap, 0
	}
	if b.Kind == KindCircle {
		if side, along := a.facing(normal), normal.Cross(offset); along < side.low-sweep.Tolerance || along > side.high+sweep.Tolerance {
			return false
		}
	}
	return m.describe(a, b, offset, parting{normal, gap}, false)
}

// CenterB returns where b's centroid is at the moment that m describes.
func (m *Manifold) CenterB(a *Hull) Vec { return a.Center.Add(m.offset) }

// Widen describes the same touch of two polygons as if a's side were a longer one.
func (m *Manifold) Widen(a, b *Hull, longer Side) {
	side := a.facing(m.Normal)
	side.low, side.high = m.Normal.Cross(longer.From.Sub(a.Center)), m.Normal.Cross(longer.To.Sub(a.Center))
	m.clip(side, b.facing(m.Normal.Neg()).opposite(), m.Normal.Cross(m.offset), m.Normal.Dot(m.offset), true)
}

// Spot returns where the hulls touch, from the first one's centroid: the middle
// if they lie flat on each other, or else the closer end.
func (m *Manifold) Spot() Vec {
	first, last := m.Points[0], m.Points[m.Count-1]
	along := (first.AlongA + last.AlongA) / 2
	if tilt := 20 * (last.Gap - first.Gap); tilt > last.AlongA-first.AlongA {
		along = first.AlongA
	} else if -tilt > last.AlongA-first.AlongA {
		along = last.AlongA
	}
	return Vec{m.DepthA, along}.Turn(m.Normal)
}
