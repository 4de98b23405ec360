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
		if !ok || !first.losesTo(wall, impact.Share) || -impact.Normal.Dot(travel) <= parallel*travel.Len() {
			continue
		}
		if m := impact.Manifold(&wall.Hull, &probe.Hull, travel); wall.Trigger || !wall.lets(probe, m.Gap()) && ground.feels(wall, probe, &m) {
			first = Hit{wall, impact.Share, wall.Hull.Center.Add(m.Spot()), impact.Normal}
		}
	}
	return first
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
