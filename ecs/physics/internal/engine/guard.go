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

// guard keeps a region's bodies out of static colliders, and notes the static
// colliders that its items may have to sense.
func (e *Engine) guard(job int) {
	r := &e.regions[job]
	for rank := r.first; rank < r.end; rank++ {
		item, motion := e.item(int32(rank)), e.solver.Motion(rank)
		if item.alone && item.keptToItsBox(moved(motion), e.dt) {
			continue
		}
		for slides := 0; ; slides++ {
			r.nearby = e.scenery.Search(r.nearby[:0], SweptBox(&item.Hull, moved(motion), 0))
			if len(r.nearby) == 0 || !item.solid() || !item.movable() || slides > maxSlides || !r.holdBack(item, motion, slides == maxSlides) {
				break
			}
		}
		for _, other := range r.nearby {
			if (item.Trigger || other.Trigger) && mayMeet(item, other) {
				r.sensing = append(r.sensing, [2]*Item{item, other})
			}
		}
	}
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

// sense finds the triggers that were touched anywhere along the way that their items went.
func (e *Engine) sense(job int) {
	r := &e.regions[job]
	for _, pair := range r.sensing {
		a, b := inOrder(pair[0], pair[1])
		motion := moved(e.solver.Motion(int(e.slot(b)))).Sub(moved(e.solver.Motion(int(e.slot(a)))))
		if _, touched := geom.Cast(&a.Hull, &b.Hull, motion); touched {
			e.overlap(r, a, b)
			e.overlap(r, b, a)
		}
	}
}

func (e *Engine) overlap(r *region, trigger, other *Item) {
	if !trigger.Trigger {
		return
	}
	r.overlaps = append(r.overlaps, Pair{A: trigger.Entity, B: other.Entity, Touching: true, Trigger: true})
	if !e.last.find(trigger.Entity, other.Entity, true, &r.guess).Touching {
		r.changes = append(r.changes, Change{A: trigger.Entity, B: other.Entity, Began: true, Trigger: true})
	}
}
