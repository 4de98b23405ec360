package physics

import (
	"iter"

	"github.com/molt/molt/ecs"
	"github.com/molt/molt/ecs/internal/bvh"
	"github.com/molt/molt/ecs/internal/geom"
)

// Space answers questions about the colliders of a world, as they stood at its
// last [Space.Refresh]. It leaves out those whose shape or transform is at
// fault. Between refreshes, any number of goroutines may ask at once.
type Space struct {
	placer
	query     *ecs.Query
	refreshed bool
	entries   []entry
	edges     []geom.Edge
	boxes     []bvh.Box
	tree      bvh.Tree
}

type entry struct {
	hull    geom.Hull
	entity  ecs.Entity
	layers  Layers
	trigger bool
}

// Filter says which colliders a [Space] considers. The zero value takes every solid one.
type Filter struct {
	Ignore   Layers
	Triggers bool // take triggers too
}

func (f Filter) takes(e *entry) bool { return e.layers&f.Ignore == 0 && (f.Triggers || !e.trigger) }

// Hit is where a ray enters a collider.
type Hit struct {
	Entity ecs.Entity
	// Normal points out of the collider at Point.
	Point, Normal Vec2
	// Fraction is how far along the ray Point is, from 0 to 1.
	Fraction float64
}

// NewSpace returns a space for a world, or for a system through its [ecs.Setup].
// Make it once and keep it. It needs no [Step].
func NewSpace(in ecs.Scope) *Space {
	w, isWorld := in.(*ecs.World)
	if !isWorld {
		w = in.(*ecs.Setup).World()
	}
	return &Space{placer: newPlacer(in, w), query: ecs.NewQuery(in, append(placementTerms(), ecs.Reads[Collider]())...)}
}

// Refresh takes in the colliders as they now stand, in time that grows with
// their number. Call it once before each batch of questions.
func (s *Space) Refresh() {
	s.refreshed, s.entries, s.edges, s.boxes = true, s.entries[:0], s.edges[:0], s.boxes[:0]
	for chunk := range s.query.Chunks() {
		rows, colliders := placementOf(chunk), ecs.Read[Collider](chunk)
		for row := range colliders {
			c := &colliders[row]
			at, err := s.pose(&rows, row)
			if err != nil {
				continue
			}
			if hull, err := c.Shape.place(at, &s.edges); err == nil {
				s.entries = append(s.entries, entry{hull, rows.entities[row], c.layers(), c.Trigger})
				s.boxes = append(s.boxes, boxOf(&hull))
			}
		}
	}
	s.tree.Build(s.boxes)
}

func boxOf(h *geom.Hull) bvh.Box {
	low, high := h.Extent()
	return bvh.Around(h.Center.Add(low), h.Center.Add(high))
}

// Ray returns the first collider that the segment between two points enters. It
// does not enter one that it starts inside.
func (s *Space) Ray(from, to Vec2, filter Filter) (hit Hit, ok bool) {
	s.mustBeRefreshed()
	origin, travel := geom.Vec(from), geom.Vec(to).Sub(geom.Vec(from))
	nearest := 1.0
	s.tree.Ray(origin, travel, func(rank int) float64 {
		e := &s.entries[s.tree.Item(rank)]
		if share, normal, enters := e.hull.Ray(origin, travel); enters && filter.takes(e) && (!ok || share < nearest) {
			hit, ok, nearest = Hit{e.entity, Vec2(origin.Add(travel.Scale(share))), Vec2(normal), share}, true, share
		}
		return nearest
	})
	return hit, ok
}

// At yields the colliders that hold a point.
func (s *Space) At(point Vec2, filter Filter) iter.Seq[ecs.Entity] {
	probe := geom.Circle(geom.Vec(point), 0)
	return func(yield func(ecs.Entity) bool) { s.search(&probe, filter, yield) }
}

// Overlapping yields the colliders that a shape would overlap, if it stood at a
// position and an angle. It panics if the shape is degenerate.
func (s *Space) Overlapping(shape Shape, position Vec2, angle float64, filter Filter) iter.Seq[ecs.Entity] {
	return func(yield func(ecs.Entity) bool) {
		probe := probeOf(shape, local{position, identity.scale, angle})
		s.search(&probe, filter, yield)
	}
}

func probeOf(shape Shape, at local) geom.Hull {
	var edges []geom.Edge
	hull, err := shape.place(at.pose(), &edges)
	if err != nil {
		panic("physics: Space.Overlapping: " + err.Error())
	}
	return hull
}

func (s *Space) search(probe *geom.Hull, filter Filter, yield func(ecs.Entity) bool) {
	s.mustBeRefreshed()
	s.tree.Search(boxOf(probe), func(rank int) bool {
		e := &s.entries[s.tree.Item(rank)]
		return !filter.takes(e) || geom.Gap(&e.hull, probe) > 0 || yield(e.entity)
	})
}

func (s *Space) mustBeRefreshed() {
	if !s.refreshed {
		panic("physics: this Space has not seen the world yet; call Refresh before each batch of questions")
	}
}
