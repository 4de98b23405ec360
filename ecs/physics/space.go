package physics

import (
	"iter"

	"github.com/molt/molt/ecs"
	"github.com/molt/molt/ecs/internal/geom"
	"github.com/molt/molt/ecs/physics/internal/engine"
)

// Space answers questions about the colliders of a world, as they stood at its
// last [Space.Refresh]. It leaves out those whose collider or transform is at
// fault. Between refreshes, any number of goroutines may ask at once.
type Space struct {
	colliders *catalog
	refreshed bool
}

// Filter says which colliders a [Space] considers. The zero value takes every solid one.
type Filter struct {
	Ignore   Layers
	Triggers bool       // take triggers too
	Except   ecs.Entity // such as the one that asks
}

func (f Filter) takes(item *engine.Item) bool {
	return Layers(item.Layers)&f.Ignore == 0 && (f.Triggers || !item.Trigger) && item.Entity != f.Except
}

// Hit is where a ray or a shape runs into a collider.
type Hit struct {
	Entity ecs.Entity
	// Normal points out of the collider at Point.
	Point, Normal Vec2
	// Fraction is how much of the way lies before the hit, from 0 to 1.
	Fraction float64
}

func hitOf(h engine.Hit) (Hit, bool) {
	if h.Wall == nil {
		return Hit{}, false
	}
	return Hit{h.Wall.Entity, Vec2(h.Point), Vec2(h.Normal), h.Share}, true
}

// NewSpace returns a space for a world, or for a system through its [ecs.Setup].
// Make it once and keep it. It needs no [Step].
func NewSpace(in ecs.Scope) *Space {
	w, isWorld := in.(*ecs.World)
	if !isWorld {
		w = in.(*ecs.Setup).World()
	}
	return &Space{colliders: newCatalog(in, w, nil)}
}

// Refresh takes in the colliders as they now stand, in time that grows with the
// number that were written to. Call it once before each batch of questions.
func (s *Space) Refresh() {
	s.refreshed = true
	s.colliders.refresh()
}

func (s *Space) scenery() *engine.Scenery {
	if !s.refreshed {
		panic("physics: this Space has not seen the world yet; call Refresh before each batch of questions")
	}
	return &s.colliders.scenery
}

// Ray returns the first collider that the segment between two points enters. It
// does not enter one that it starts inside, nor a [OneWay] from another side.
func (s *Space) Ray(from, to Vec2, filter Filter) (hit Hit, ok bool) {
	return hitOf(s.scenery().Ray(geom.Vec(from), geom.Vec(to).Sub(geom.Vec(from)), filter.takes))
}

// Cast is [Space.Ray] for a shape at an angle. A collider that the shape already
// touches is hit, at a Fraction of 0, only if the move leads further into it. So
// a shape slides along the ground that it stands on, and over its seams. Cast
// panics if the shape is degenerate.
func (s *Space) Cast(shape Shape, from, to Vec2, angle float64, filter Filter) (hit Hit, ok bool) {
	probe := engine.Item{Hull: probeOf("Cast", shape, from, angle), Entity: filter.Except}
	probe.Ignore = uint32(filter.Ignore)
	return hitOf(s.scenery().Cast(&probe, geom.Vec(to).Sub(geom.Vec(from)), filter.takes))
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
		probe := probeOf("Overlapping", shape, position, angle)
		s.search(&probe, filter, yield)
	}
}

func probeOf(method string, shape Shape, position Vec2, angle float64) (hull geom.Hull) {
	var edges []geom.Edge
	at := pose{geom.Vec(position), geom.Axis(angle), unplaced.scale}
	if err := shape.place(&hull, &at, &edges); err != nil {
		panic("physics: Space." + method + ": " + err.Error())
	}
	return hull
}

func (s *Space) search(probe *geom.Hull, filter Filter, yield func(ecs.Entity) bool) {
	for _, item := range s.scenery().Search(make([]*engine.Item, 0, 32), engine.SweptBox(probe, geom.Vec{}, 0)) {
		if filter.takes(item) && geom.Gap(&item.Hull, probe) <= 0 && !yield(item.Entity) {
			return
		}
	}
}
