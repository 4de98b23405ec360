package engine

import (
	"slices"

	"github.com/molt/molt/ecs"
	"github.com/molt/molt/ecs/internal/bvh"
	"github.com/molt/molt/ecs/internal/geom"
	"github.com/molt/molt/ecs/physics/internal/solver"
)

// Item is a body or a collider, placed in the world. One that is solid and that
// contacts cannot move is called a wall, whichever way it faces.
type Item struct {
	Hull    geom.Hull
	Entity  ecs.Entity
	Carrier ecs.Entity // whose body moves it: its own, an ancestor's or none
	Body    solver.Body
	Surface

	fall, swing float32 // how far acceleration, and turning, can move its outline
	rank        int32
	alone       bool // a search of its box found no collider that contacts cannot move
}

// unranked is the rank of an item that is static or omitted.
const unranked = -1

// Surface is how a collider meets others.
type Surface struct {
	Friction, Restitution float32
	Layers, Ignore        uint32
	UpX, UpY              float32 // the side from which a one-way wall is solid, or zero
	Trigger               bool
}

const (
	minUpward = 0.5 // the cosine of the steepest contact that a one-way wall holds
	maxSunk   = 0.1 // of its inner radius: a body that is deeper in a one-way wall is passing through
)

func (s *Surface) up() geom.Vec { return geom.Vec{X: float64(s.UpX), Y: float64(s.UpY)} }

func (s *Surface) oneWay() bool { return s.UpX != 0 || s.UpY != 0 }

// faces reports whether the surface is solid where it has this normal.
func (s *Surface) faces(normal geom.Vec) bool { return !s.oneWay() || normal.Dot(s.up()) >= minUpward }

// lets reports whether a body with this gap is already on its way through.
func (s *Surface) lets(body *Item, gap float64) bool {
	return s.oneWay() && gap < -maxSunk*body.Hull.Inner
}

// slack is how far its box reaches beyond the way that its velocity leads.
func (i *Item) slack() float64 { return geom.MulAdd(margin, i.Hull.Inner, float64(i.fall+i.swing)) }

func (i *Item) movable() bool { return i.Body.InverseMass != solver.Axes{} }

func (i *Item) carried() bool { return i.Carrier != i.Entity && !i.Carrier.IsZero() }

func (i *Item) solid() bool { return i.Hull.Kind != 0 && !i.Trigger }

// mayMeet is false for two static colliders too, which both have no carrier.
func mayMeet(a, b *Item) bool {
	return a.Carrier != b.Carrier && a.Layers&b.Ignore|b.Layers&a.Ignore == 0 && a.Hull.Kind != 0 && b.Hull.Kind != 0
}

// together reports whether two walls move as one.
func together(a, b *Item) bool {
	return a.Carrier == b.Carrier || a.Body.Velocity == b.Body.Velocity && a.Body.Velocity.Spin == 0
}

func sameCollider(a, b *Item) bool {
	p, q := &a.Hull, &b.Hull
	return a.Entity == b.Entity && a.Surface == b.Surface && p.Kind == q.Kind && p.Center == q.Center &&
		p.Axis == q.Axis && p.Half == q.Half && p.Outer == q.Outer && slices.Equal(p.Edges, q.Edges)
}

// SweptBox returns the box around a hull all along a motion, with some slack.
func SweptBox(hull *geom.Hull, motion geom.Vec, slack float64) bvh.Box {
	low, high := hull.Extent()
	low = low.Add(geom.Vec{X: geom.Min(motion.X, 0) - slack, Y: geom.Min(motion.Y, 0) - slack})
	high = high.Add(geom.Vec{X: geom.Max(motion.X, 0) + slack, Y: geom.Max(motion.Y, 0) + slack})
	return bvh.Around(hull.Center.Add(low), hull.Center.Add(high))
}
