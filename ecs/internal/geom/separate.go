package geom

import "math"

// parting is a direction from one hull toward another, and the gap between
// them along it. The gap is negative where they overlap.
type parting struct {
	normal Vec
	gap    float64
}

func partingOf(v Vec) parting {
	normal, gap := v.split()
	return parting{normal, gap}
}

// contest picks, among directions that part two hulls, the one that does so
// for longest while one of them moves. Taking the widest gap instead would stop
// a box that slides over a floor of tiles at the first seam.
type contest struct {
	motion    Vec
	tolerance float64 // an overlap so small that it still counts as parted
	best      parting
	score     float64
}

// enter scores a direction. In tolerances, it is below 0 if it overlaps already,
// the share of the motion that it lasts, or above 1 by the room left at the end.
func (c *contest) enter(normal Vec, gap, handicap float64) {
	room := gap + c.tolerance
	score := room - float64(handicap*c.tolerance)
	if room > 0 {
		if closing := Max(-normal.Dot(c.motion), 0); closing >= room {
			score = c.tolerance * room / closing
		} else {
			// One that closes at all must win clearly, or it would brake a body that could pass.
			score = MulAdd(3, c.tolerance, score-closing-Min(16*closing, c.tolerance))
		}
	}
	if score > c.score {
		c.best, c.score = parting{normal, gap}, score
	}
}

// handicapB keeps two faces that lie flat on each other from taking turns.
const handicapB = 0.05

// part finds the direction that parts a from b, whose centroid is at offset
// from a's and moves by motion.
func part(a, b *Hull, offset, motion Vec, tolerance float64) parting {
	if b.Kind == KindCircle {
		return partCircle(a, offset, b.Outer, motion, tolerance)
	}
	if a.Kind == KindCircle {
		p := partCircle(b, offset.Neg(), a.Outer, motion.Neg(), tolerance)
		return parting{p.normal.Neg(), p.gap}
	}
	c := contest{motion: motion, tolerance: tolerance, score: math.Inf(-1)}
	if a.Kind == KindBox && b.Kind == KindBox {
		c.enterBoxes(a, b, offset)
	} else {
		c.enterOutlines(a, b, offset)
	}
	return c.best
}

func partCircle(h *Hull, center Vec, radius float64, motion Vec, tolerance float64) parting {
	nearest, side := h.nearest(center)
	nearest.gap -= radius
	if nearest.normal == side.normal {
		return nearest
	}
	c := contest{motion: motion, tolerance: tolerance, score: math.Inf(-1)}
	c.enter(nearest.normal, nearest.gap, 0)
	c.enter(side.normal, side.gap-radius, handicapB)
	if c.best != nearest && side.gap-radius+side.normal.Dot(motion) > -tolerance {
		nearest.gap = math.Inf(1) // it skims over the corner, along the side
	}
	return nearest
}

func (c *contest) enterBoxes(a, b *Hull, offset Vec) {
	turn := b.Axis.Unturn(a.Axis).Abs()
	across := Vec{turn.Y, turn.X}
	inA, inB := offset.Unturn(a.Axis), offset.Unturn(b.Axis)
	c.enter(toward(a.Axis, inA.X), math.Abs(inA.X)-a.Half.X-b.Half.Dot(turn), 0)
	c.enter(toward(a.Axis.Perp(), inA.Y), math.Abs(inA.Y)-a.Half.Y-b.Half.Dot(across), 0)
	c.enter(toward(b.Axis, inB.X), math.Abs(inB.X)-b.Half.X-a.Half.Dot(turn), handicapB)
	c.enter(toward(b.Axis.Perp(), inB.Y), math.Abs(inB.Y)-b.Half.Y-a.Half.Dot(across), handicapB)
}

func toward(v Vec, sign float64) Vec { return v.Scale(math.Copysign(1, sign)) }

func (c *contest) enterOutlines(a, b *Hull, offset Vec) {
	var bufferA, bufferB [4]Edge
	edgesA, edgesB := a.Outline(&bufferA), b.Outline(&bufferB)
	for _, e := range edgesA {
		c.enter(e.Normal, e.Normal.Dot(offset.Sub(e.From))+lowest(edgesB, e.Normal), 0)
	}
	for _, e := range edgesB {
		c.enter(e.Normal.Neg(), lowest(edgesA, e.Normal)-e.Normal.Dot(offset.Add(e.From)), handicapB)
	}
}

// lowest returns how far the outline reaches against a direction, as a
// negative number.
func lowest(edges []Edge, direction Vec) float64 {
	low := 0.0
	for _, e := range edges {
		low = Min(low, direction.Dot(e.From))
	}
	return low
}
