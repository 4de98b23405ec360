package engine

import (
	"math"
	"slices"

	"github.com/molt/molt/ecs"
	"github.com/molt/molt/ecs/internal/bvh"
	"github.com/molt/molt/ecs/internal/geom"
	"github.com/molt/molt/ecs/physics/internal/crew"
	"github.com/molt/molt/ecs/physics/internal/solver"
)

// region is the job of a run of neighbouring items: their contacts with each
// other and with all later items.
type region struct {
	first, end int // ranks
	candidates []bvh.Pair
	solids     []solid // one for each link
	overlaps   []overlap
	bounces    []bounce
	changes    []Change
	start      int // of its pairs, among all
	guess      int // see recall.find
}

// solid is a contact that pushes.
type solid struct {
	solver.Contact
	a, b        ecs.Entity
	near        bool // close enough to count as touching without a push
	wasTouching bool
}

// overlap is a contact with a trigger.
type overlap struct {
	solid
	bvh.Pair
}

// bounce is the bounce of one of a region's solids.
type bounce struct {
	solver.Bounce
	solid int
}

// divide cuts the items into regions, keeping the memory of earlier ones.
func (e *Engine) divide() {
	const size = leavesPerJob * bvh.Width
	count := crew.Jobs(e.tree.Len(), size)
	e.regions, e.links = slices.Grow(e.regions[:0], count)[:count], slices.Grow(e.links[:0], count)[:count]
	for i := range e.regions {
		r := &e.regions[i]
		r.first, r.end = i*size, min((i+1)*size, e.tree.Len())
		// Enough for a dense pile, so that one that shifts does not allocate.
		items := r.end - r.first
		r.solids, e.links[i] = slices.Grow(r.solids[:0], 4*items), slices.Grow(e.links[i][:0], 4*items)
		r.changes, r.candidates = slices.Grow(r.changes[:0], items), slices.Grow(r.candidates[:0], 4*bvh.Width*bvh.Width)
		r.overlaps, r.bounces = r.overlaps[:0], r.bounces[:0]
	}
}

// maxBuried is how many others a body may be deep inside before it stops looking
// for more. Thousands spawned at one point would otherwise fill the memory with
// contacts; this way they still come apart.
const maxBuried = 16

func (e *Engine) collide(job int) {
	r, links := e.regions[job], e.links[job] // copies, which share no cache line with another job
	var m geom.Manifold
	for leaf := r.first / bvh.Width; leaf*bvh.Width < r.end; leaf++ {
		var buriedIn [bvh.Width]int
		r.candidates = e.tree.AppendPairs(r.candidates[:0], leaf)
		for _, pair := range r.candidates {
			a, b, buried := e.item(pair.A), e.item(pair.B), &buriedIn[pair.A%bvh.Width]
			if !mayMeet(a, b) {
				continue
			}
			// Ranks change from step to step, so they cannot say which is first.
			if b.Trigger || !a.Trigger && a.Entity.Index() > b.Entity.Index() {
				a, b, pair = b, a, bvh.Pair{A: pair.B, B: pair.A}
			}
			link := solver.Link{A: pair.A, B: pair.B, MovesA: a.movable(), MovesB: b.movable()}
			switch {
			case a.Trigger:
				e.sense(&r, pair, a, b, &m)
			case !link.MovesA && !link.MovesB, link.MovesA && link.MovesB && *buried >= maxBuried:
			case e.touch(&r, &link, a, b, &m):
				links = append(links, link)
				if m.Gap() < -geom.Min(a.Hull.Inner, b.Hull.Inner) {
					*buried++
				}
			}
		}
	}
	e.regions[job], e.links[job] = r, links
}

// mayMeet is false for two static colliders too, which both have no carrier.
func mayMeet(a, b *Item) bool {
	return a.Carrier != b.Carrier && a.Layers&b.Ignore|b.Layers&a.Ignore == 0 &&
		a.Hull.Kind != 0 && b.Hull.Kind != 0 && (!a.Trigger || !b.Trigger)
}

func (i *Item) movable() bool { return i.Body.InverseMass != solver.Axes{} }

func (e *Engine) motion(a, b *Item) geom.Vec {
	return linear(b.Body.Velocity).Sub(linear(a.Body.Velocity)).Scale(e.dt)
}

// touch adds the contact of two solid items, if they come close in this step.
func (e *Engine) touch(r *region, link *solver.Link, a, b *Item, m *geom.Manifold) bool {
	size, fall := geom.Min(a.Hull.Inner, b.Hull.Inner), geom.Max(float64(a.fall), float64(b.fall))
	reach := geom.MulAdd(2*margin, size, fall+float64(a.swing+b.swing))
	if !geom.Collide(m, &a.Hull, &b.Hull, geom.Sweep{Motion: e.motion(a, b), Reach: reach, Tolerance: float64(tolerance * size)}) {
		return false
	}
	last := e.last.find(a.Entity, b.Entity, false, &r.guess)
	link.Colour = last.colour
	within := tolerance
	if last.Touching { // a wider limit to let go, so that a contact at the limit does not flicker
		within = margin
	}
	r.solids = append(r.solids, solid{a: a.Entity, b: b.Entity, near: m.Gap()+m.Lead <= within*size, wasTouching: last.Touching})
	friction := math.Sqrt(float64(a.Friction) * float64(b.Friction))
	r.solids[len(r.solids)-1].Set(m, friction, maxPush*size/e.dt, last.forces)

	if a.Restitution > 0 || b.Restitution > 0 {
		// Slower than a few steps of falling is resting, or a bounce would never end.
		if speed, ok := approach(a, b, m, 3*fall/e.dt); ok {
			hit := solver.Bounce{Approach: speed, Restitution: max(a.Restitution, b.Restitution), Within: float32(tolerance * size)}
			r.bounces = append(r.bounces, bounce{hit, len(r.solids) - 1})
		}
	}
	return true
}

// approach returns the speed at which each point would hit, if above resting.
func approach(a, b *Item, m *geom.Manifold, resting float64) (speed [2]float32, ok bool) {
	closing := m.Normal.Dot(linear(a.Body.Velocity).Sub(linear(b.Body.Velocity)))
	gaining := m.Normal.Dot(linear(a.Body.Acceleration).Sub(linear(b.Body.Acceleration)))
	for i, p := range m.Points[:m.Count] {
		turning := geom.Vec{X: float64(b.Body.Velocity.Spin), Y: -float64(a.Body.Velocity.Spin)}.Dot(geom.Vec{X: p.AlongB, Y: p.AlongA})
		if now := closing + turning; now > resting {
			// The speed at the end of the gap, not at the start of the step.
			squared := geom.MulAdd(now, now, float64(2*gaining*geom.Max(p.Gap+m.Lead, 0)))
			speed[i], ok = float32(math.Sqrt(geom.Max(squared, 0))), true
		}
	}
	return speed, ok
}

// sense adds the overlap of a trigger and a solid item, now or along their way.
func (e *Engine) sense(r *region, pair bvh.Pair, a, b *Item, m *geom.Manifold) {
	sweep := geom.Sweep{Motion: e.motion(a, b), Tolerance: float64(tolerance * geom.Min(a.Hull.Inner, b.Hull.Inner))}
	if geom.Collide(m, &a.Hull, &b.Hull, sweep) {
		o := overlap{solid{a: a.Entity, b: b.Entity, wasTouching: e.last.find(a.Entity, b.Entity, true, &r.guess).Touching}, pair}
		o.Set(m, 0, 0, solver.Forces{})
		r.overlaps = append(r.overlaps, o)
	}
}

func (e *Engine) bounce() {
	e.bounces = e.bounces[:0]
	for i := range e.regions {
		for _, b := range e.regions[i].bounces {
			b.Link = &e.links[i][b.solid]
			e.bounces = append(e.bounces, b.Bounce)
		}
	}
	e.solver.Bounce(e.bounces)
}
