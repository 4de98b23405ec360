package engine

import "github.com/molt/molt/ecs/internal/geom"

// Hit is the first wall in the way of a cast.
type Hit struct {
	Wall          *Item // or nil
	Share         float64
	Point, Normal geom.Vec
}

// losesTo reports whether a wall that is hit at a share comes first. Of equals, the lower entity does.
func (h *Hit) losesTo(wall *Item, share float64) bool {
	return h.Wall == nil || share < h.Share || share == h.Share && wall.Entity.Index() < h.Wall.Entity.Index()
}

// Cast moves a probe until it runs into a wall that is wanted. It does not feel
// seams, nor what it already touches and only slides along or leaves.
func (s *Scenery) Cast(probe *Item, travel geom.Vec, wanted func(*Item) bool) (first Hit) {
	ground := terrain{scenery: s}
	for _, wall := range s.Search(nil, SweptBox(&probe.Hull, travel, 0)) {
		if !wanted(wall) {
			continue
		}
		impact, ok := geom.Cast(&wall.Hull, &probe.Hull, travel)
		if !ok || !first.losesTo(wall, impact.Share) || !closes(impact.Normal, travel) {
			continue
		}
		if m, felt := ground.strike(wall, probe, impact, travel); felt {
			first = Hit{wall, impact.Share, wall.Hull.Center.Add(m.Spot()), m.Normal}
		}
	}
	return first
}

func closes(normal, travel geom.Vec) bool { return -normal.Dot(travel) > parallel*travel.Len() }

// strike describes an impact. One on a hidden corner, such as the foot of a ramp, is on the open side that begins there.
func (t *terrain) strike(wall, probe *Item, impact geom.Impact, travel geom.Vec) (m geom.Manifold, felt bool) {
	feels := func(m *geom.Manifold) bool { return !wall.lets(probe, m.Gap()) && t.feels(wall, probe, m) }
	if m = impact.Manifold(&wall.Hull, &probe.Hull, travel); wall.Trigger || feels(&m) {
		return m, true
	}
	// A circle meets a side's line before its corner, so it has no such impact.
	if wall.Hull.Kind == geom.KindCircle || probe.Hull.Kind == geom.KindCircle || !t.hidesCorner(wall, probe, m.Normal) {
		return m, false
	}
	var buffer [4]geom.Edge
	for _, e := range wall.Hull.Outline(&buffer) {
		if impact.Normal = e.Normal; closes(e.Normal, travel) {
			side := impact.Manifold(&wall.Hull, &probe.Hull, travel)
			if (!felt || side.Gap() > m.Gap()) && feels(&side) {
				m, felt = side, true
			}
		}
	}
	return m, felt
}

// Ray returns the first wall that is wanted and that a segment enters.
func (s *Scenery) Ray(origin, travel geom.Vec, wanted func(*Item) bool) Hit {
	first := Hit{Share: 1}
	for _, g := range [...]*grove{&s.settled, &s.loose} {
		g.tree.Ray(origin, travel, func(rank int) float64 {
			wall := g.items[g.tree.Item(rank)]
			if share, normal, ok := wall.Hull.Ray(origin, travel); ok && first.losesTo(wall, share) && wall.faces(normal) && wanted(wall) {
				first = Hit{wall, share, origin.Add(travel.Scale(share)), normal}
			}
			return first.Share
		})
	}
	return first
}
