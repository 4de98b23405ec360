package engine

import (
	"math"

	"github.com/molt/molt/ecs/internal/geom"
	"github.com/molt/molt/ecs/physics/internal/solver"
)

// Contacts are found along the way that a body was going. One that was struck
// or crushed has gone another way, so the guard checks the way that it did go.
const (
	skin      = 0.25 // of the inner radius: how far into a wall a body may be pressed
	maxSlides = 4
)

// guard keeps a region's bodies out of static colliders.
func (e *Engine) guard(job int) {
	r := &e.regions[job]
	e.undoDents(r.dents)
	for rank := r.first; rank < r.end; rank++ {
		item, motion := e.item(int32(rank)), e.solver.Motion(rank)
		if item.alone && item.keptToItsBox(moved(motion), e.dt) {
			continue
		}
		r.exposed = append(r.exposed, item)
		for slides := 0; slides <= maxSlides && item.solid() && item.movable(); slides++ {
			r.nearby = e.scenery.Search(r.nearby[:0], SweptBox(&item.Hull, moved(motion), 0))
			if len(r.nearby) == 0 || !r.holdBack(item, motion, slides == maxSlides) {
				break
			}
		}
	}
}

// dent is how far a static collider reaches into a body, past its skin, as a step begins.
type dent struct {
	body   *Item
	normal geom.Vec
	depth  float64
}

// undoDents moves bodies out of their dents at once. A contact's spring is slower
// than a lift that a script moves, which would pass through what stands on it.
func (e *Engine) undoDents(dents []dent) {
	for len(dents) > 0 {
		body, count := dents[0].body, 0
		motion := e.solver.Motion(int(body.rank))
		var sum geom.Vec
		for ; count < len(dents) && dents[count].body == body; count++ {
			d := &dents[count]
			sum = sum.Add(d.normal.Scale(geom.Max(d.depth-d.normal.Dot(moved(motion)), 0)))
		}
		// The mean, so that a body in too narrow a gap comes to rest.
		move := moved(motion).Add(body.unlocked(sum).Scale(1 / float64(count)))
		motion.MovedX, motion.MovedY, dents = float32(move.X), float32(move.Y), dents[count:]
	}
}

// walledOff reports whether a static collider stands between two bodies, and stops
// one of them before they meet. The solver would let some of the blow through.
func (e *Engine) walledOff(r *region, a, b *Item, m *geom.Manifold) bool {
	time := m.Lead / m.Normal.Dot(linear(a.Body.Velocity).Sub(linear(b.Body.Velocity)))
	for _, pair := range [...][2]*Item{{a, b}, {b, a}} {
		body, other := pair[0], pair[1]
		move := linear(body.Body.Velocity).Scale(time)
		if r.nearby = e.scenery.Search(r.nearby[:0], SweptBox(&body.Hull, move, 0)); len(r.nearby) == 0 {
			continue
		}
		solid := func(wall *Item) bool { return !wall.Trigger && mayMeet(wall, body) }
		if wall, _ := r.firstWall(body, move, 0); wall != nil &&
			e.scenery.Ray(body.Hull.Center, other.Hull.Center.Sub(body.Hull.Center), solid).Wall != nil {
			return true
		}
	}
	return false
}

func (i *Item) keptToItsBox(move geom.Vec, dt float64) bool {
	off, slack := move.Sub(linear(i.Body.Velocity).Scale(dt)), i.slack()
	return off.Dot(off) <= slack*slack
}

// holdBack reports whether the body's core entered a wall, and if so slides the
// body along that wall, or stops it. Its velocity is left for the next step's
// contact, which knows about friction, bounces and events.
func (r *region) holdBack(body *Item, motion *solver.Motion, stop bool) bool {
	move := moved(motion)
	wall, normal := r.firstWall(body, move, math.Abs(float64(motion.Turned)))
	if wall == nil {
		return false
	}
	if stop {
		move = move.Sub(body.unlocked(move))
	} else {
		excess := -normal.Dot(move) - geom.Max(geom.GapAlong(&wall.Hull, &body.Hull, normal), 0)
		way := body.unlocked(normal)
		move = move.Add(way.Scale(excess / way.Dot(normal)))
	}
	motion.MovedX, motion.MovedY = float32(move.X), float32(move.Y)
	return true
}

func (i *Item) unlocked(v geom.Vec) geom.Vec {
	if i.Body.InverseMass.X == 0 {
		v.X = 0
	}
	if i.Body.InverseMass.Y == 0 {
		v.Y = 0
	}
	return v
}

// firstWall casts the largest core of the body that starts outside all walls: the
// body without its skin, a small disc, or its centre. A buried body has none.
func (r *region) firstWall(body *Item, move geom.Vec, turned float64) (wall *Item, normal geom.Vec) {
	hull := &body.Hull
	depth := float64(skin * hull.Inner)
	cores := [...]geom.Hull{{}, geom.Circle(hull.Center, depth), geom.Circle(hull.Center, 0)}
	if hull.Kind != geom.KindCircle {
		depth = geom.MulAdd(turned, hull.Outer, depth)
	}
	if cores[0] = cores[1]; depth < (1-skin)*hull.Inner {
		cores[0] = hull.Inset(depth, &r.core)
	}
	for i := range cores {
		if wall, normal, free := r.cast(body, &cores[i], move); free {
			return wall, normal
		}
	}
	return nil, geom.Vec{}
}

func (r *region) cast(body *Item, core *geom.Hull, move geom.Vec) (first *Item, normal geom.Vec, free bool) {
	share := math.Inf(1)
	for _, wall := range r.nearby {
		if wall.Trigger || !mayMeet(wall, body) || wall.oneWay() && wall.lets(body, geom.Gap(&wall.Hull, &body.Hull)) {
			continue
		}
		switch hit, ok := geom.Cast(&wall.Hull, core, move); {
		case !ok:
		case hit.Share == 0:
			return nil, geom.Vec{}, false
		case hit.Share < share && wall.faces(hit.Normal) && body.unlocked(hit.Normal).Dot(hit.Normal) > parallel:
			first, normal, share = wall, hit.Normal, hit.Share
		}
	}
	return first, normal, true
}
