package geom

import (
	"errors"
	"fmt"
	"math"
	"slices"
)

// MaxPoints is the most points that a polygon may have.
const MaxPoints = 32

// straight is the sine of the largest bend that counts as no corner.
const straight = 1e-9

var (
	errFlat    = errors.New("the polygon has no area: it needs three points that are not in one line")
	errConcave = errors.New("the polygon is not convex: list its points in order around it, or split it")
)

// Polygon places the polygon of points, which may run either way round and are
// first turned by axis and then moved to origin. Repeated points and points
// along a straight side are dropped. The edges are appended to *store, and
// points is overwritten.
func Polygon(origin, axis Vec, points []Vec, store *[]Edge) (Hull, error) {
	points = corners(points)
	if len(points) < 3 {
		return Hull{}, errFlat
	}
	center, area := centroid(points)
	if area < 0 {
		slices.Reverse(points)
	}
	if !convex(points) {
		return Hull{}, errConcave
	}

	hull := Hull{Kind: KindPolygon, Center: origin.Add(center.Turn(axis)), Inner: math.Inf(1)}
	start := len(*store)
	for i, p := range points {
		along, _ := points[(i+1)%len(points)].Sub(p).split()
		from, normal := p.Sub(center), along.Perp().Neg()
		hull.Inner, hull.Outer = Min(hull.Inner, normal.Dot(from)), Max(hull.Outer, from.Len())
		*store = append(*store, Edge{from.Turn(axis), normal.Turn(axis)})
	}
	hull.Edges = (*store)[start:]
	return hull, nil
}

// CheckCount refuses a number of points that no polygon may have.
func CheckCount(points int) error {
	if points < 3 || points > MaxPoints {
		return fmt.Errorf("the polygon has %d points: give it 3 to %d", points, MaxPoints)
	}
	return nil
}

// corners keeps the points at which the outline bends.
func corners(points []Vec) []Vec {
	points = slices.Compact(points)
	if last := len(points) - 1; last > 0 && points[0] == points[last] {
		points = points[:last]
	}
	for i := 0; i < len(points) && len(points) >= 3; {
		in := points[i].Sub(points[(i+len(points)-1)%len(points)])
		out := points[(i+1)%len(points)].Sub(points[i])
		if math.Abs(in.Cross(out)) <= straight*in.Dot(out) {
			points = slices.Delete(points, i, i+1)
		} else {
			i++
		}
	}
	return points
}

// centroid also returns twice the signed area.
func centroid(points []Vec) (center Vec, area float64) {
	for i := 2; i < len(points); i++ {
		p, q := points[i-1].Sub(points[0]), points[i].Sub(points[0])
		center = center.Add(p.Add(q).Scale(p.Cross(q)))
		area += p.Cross(q)
	}
	return points[0].Add(center.Scale(1 / (3 * area))), area
}

// convex reports whether the outline always bends the same way and goes round
// once, which a star does not.
func convex(points []Vec) bool {
	rounds := 0
	in := points[0].Sub(points[len(points)-1])
	for i, p := range points {
		out := points[(i+1)%len(points)].Sub(p)
		if in.Cross(out) <= 0 {
			return false
		}
		if in.Y < 0 && out.Y >= 0 {
			rounds++
		}
		in = out
	}
	return rounds == 1
}
