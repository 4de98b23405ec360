package engine

import (
	"math"
	"slices"

	"github.com/molt/molt/ecs/internal/geom"
)

// terrain treats walls that touch each other as one solid. The sides and corners
// that they hide from each other are seams, which no body may feel.
type terrain struct {
	scenery   *Scenery
	platforms *grove
	found     []*Item
}

// parallel is the sine of the largest angle between two sides that lie in one line.
const parallel = 1e-6

func sameDirection(a, b geom.Vec) bool { return math.Abs(a.Cross(b)) <= parallel && a.Dot(b) > 0 }

// weld returns the widest crack, and the highest step, that counts as a seam.
func weld(wall, body *Item) float64 {
	return float64(tolerance * geom.Min(wall.Hull.Inner, body.Hull.Inner))
}

// neighbours returns the other walls within a distance of a point, if they are
// solid for the body. The result lasts until the next call.
func (t *terrain) neighbours(wall, body *Item, point geom.Vec, distance float64) []*Item {
	probe := geom.Circle(point, distance)
	box := SweptBox(&probe, geom.Vec{}, 0)
	t.found = slices.DeleteFunc(t.scenery.Search(t.platforms.search(t.found[:0], box), box), func(other *Item) bool {
		return other == wall || other.Entity == body.Entity || other.Trigger || other.Layers&body.Ignore|body.Layers&other.Ignore != 0 ||
			!together(wall, other) || other.Hull.Distance(point) > distance ||
			other.oneWay() && other.lets(body, geom.GapAlong(&other.Hull, &body.Hull, other.Hull.SideToward(other.up()).Normal))
	})
	return t.found
}

// feels reports whether a contact of a wall and a body is on the outside of the
// terrain, and on a side from which the wall is solid.
func (t *terrain) feels(wall, body *Item, m *geom.Manifold) bool {
	if !wall.faces(m.Normal) {
		return false
	}
	if !onFace(wall, m) {
		return !t.hidesCorner(wall, body, m.Normal)
	}
	for _, p := range m.Points[:m.Count] {
		if !t.covers(wall, body, wall.Hull.Center.Add(geom.Vec{X: m.DepthA, Y: p.AlongA}.Turn(m.Normal)), m.Normal) {
			return true
		}
	}
	return false
}

func onFace(wall *Item, m *geom.Manifold) bool {
	return wall.Hull.Kind != geom.KindCircle && sameDirection(wall.Hull.SideToward(m.Normal).Normal, m.Normal)
}

// hidesCorner reports whether a neighbour goes on past the wall's outermost point along normal.
func (t *terrain) hidesCorner(wall, body *Item, normal geom.Vec) bool {
	corner := wall.Hull.Center.Add(wall.Hull.Support(normal))
	return slices.ContainsFunc(t.neighbours(wall, body, corner, weld(wall, body)), func(other *Item) bool {
		return other.Hull.Beyond(corner, normal) > parallel*other.Hull.Inner
	})
}

// covers reports whether a neighbour lies against, or over, a point on one of the wall's sides.
func (t *terrain) covers(wall, body *Item, point, normal geom.Vec) bool {
	crack := weld(wall, body)
	return slices.ContainsFunc(t.neighbours(wall, body, point, crack), func(other *Item) bool {
		hull := &other.Hull
		abuts := hull.Kind != geom.KindCircle && hull.SideToward(normal.Neg()).Normal.Dot(normal) < -0.999 && hull.Beyond(point, normal) > 2*crack
		return abuts || hull.Beyond(point, normal) > crack && hull.Distance(point.Add(normal.Scale(crack))) <= crack/2
	})
}

// collide is [geom.Collide] for a wall and a body, with no seams.
func (t *terrain) collide(m *geom.Manifold, wall, body *Item, sweep geom.Sweep) bool {
	deepest := -2 * sweep.Tolerance
	if geom.Collide(m, &wall.Hull, &body.Hull, sweep) {
		if t.feels(wall, body, m) {
			return true
		}
		if !wall.oneWay() && wall.Hull.Kind != geom.KindCircle && wall.Hull.Distance(body.Hull.Center) <= 0 {
			t.escape(m, wall, body)
			return true
		}
		deepest = math.Inf(-1)
	}
	// A slab would still hold the body here, with the side that this wall continues.
	if wall.Hull.Kind == geom.KindCircle {
		return false
	}
	var buffer [4]geom.Edge
	var side geom.Manifold
	found := false
	for _, e := range wall.Hull.Outline(&buffer) {
		if e.Normal.Dot(body.Hull.Center.Sub(wall.Hull.Center)) > 0 && geom.CollideFace(&side, &wall.Hull, &body.Hull, e.Normal, sweep) &&
			side.Gap()+side.Lead > deepest && t.feels(wall, body, &side) {
			*m, deepest, found = side, side.Gap()+side.Lead, true
		}
	}
	return found
}

// flush returns how far apart two sides may be and still lie in one line.
func flush(wall, body *Item) float64 { return float64(weld(wall, body) / 4) }

func sameMaterial(a, b *Item) bool { return a.Friction == b.Friction && a.Restitution == b.Restitution }

// widen makes a contact that of the whole stretch that its side is part of, and returns that stretch.
func (t *terrain) widen(m *geom.Manifold, wall, body *Item) geom.Side {
	own := wall.Hull.SideToward(m.Normal)
	if m.Count == 1 {
		return own
	}
	center, along := m.CenterB(&wall.Hull), own.Normal.Perp()
	whole := geom.Side{
		Normal: own.Normal,
		From:   t.follow(wall, body, center, own.From, along.Neg(), own.Normal),
		To:     t.follow(wall, body, center, own.To, along, own.Normal),
	}
	if whole != own {
		m.Widen(&wall.Hull, &body.Hull, whole)
	}
	return whole
}

// follow goes on from the end of a side while there is terrain just beneath its
// line, but no farther than the body reaches from center.
func (t *terrain) follow(wall, body *Item, center, end, direction, normal geom.Vec) geom.Vec {
	crack, beneath := weld(wall, body), normal.Scale(-flush(wall, body))
	left := direction.Dot(center.Add(body.Hull.Support(direction)).Sub(end))
	for left > 0 {
		advance := 0.0
		for _, other := range t.neighbours(wall, body, end, crack) {
			if other.faces(normal) && (sameMaterial(wall, other) || other.Hull.Beyond(end, normal) > crack) {
				// A ray that comes back along the line enters it where the line leaves it.
				length := other.Hull.Beyond(end, direction) + crack
				if share, _, ok := other.Hull.Ray(end.Add(beneath).Add(direction.Scale(length)), direction.Scale(-length)); ok {
					advance = geom.Max(advance, float64((1-share)*length))
				}
			}
		}
		next := end.Add(direction.Scale(advance))
		if advance <= crack || next == end {
			break
		}
		end, left = next, left-advance
	}
	return end
}

// maxEscape is through how many walls a buried body looks for a way out.
const maxEscape = 64

// escape makes the contact that lifts a buried body out of the terrain by the shortest way.
func (t *terrain) escape(m *geom.Manifold, wall, body *Item) {
	var buffer [4]geom.Edge
	center, crack, shortest := body.Hull.Center, weld(wall, body), math.Inf(1)
	for _, e := range wall.Hull.Outline(&buffer) {
		back, ahead := body.Hull.Beyond(center, e.Normal.Neg()), wall.Hull.Beyond(center, e.Normal)
		for step, reached := 0, math.Inf(-1); step < maxEscape && ahead > reached && back+ahead < shortest; step++ {
			reached = ahead
			for _, other := range t.neighbours(wall, body, center.Add(e.Normal.Scale(ahead)), crack) {
				ahead = geom.Max(ahead, other.Hull.Beyond(center, e.Normal))
			}
		}
		if back+ahead < shortest {
			shortest = back + ahead
			offset := center.Sub(wall.Hull.Center).Unturn(e.Normal)
			*m = geom.Manifold{Normal: e.Normal, Count: 1, DepthA: offset.X + ahead, DepthB: -back}
			m.Points[0] = geom.Point{AlongA: offset.Y, Gap: -shortest}
		}
	}
}
