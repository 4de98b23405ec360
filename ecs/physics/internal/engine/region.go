package engine

import (
	"math"
	"slices"

	"github.com/molt/molt/ecs/internal/bvh"
	"github.com/molt/molt/ecs/internal/geom"
	"github.com/molt/molt/ecs/physics/internal/crew"
	"github.com/molt/molt/ecs/physics/internal/solver"
)

// region is the job of a run of neighbouring items: their contacts with each
// other, with all later items, and with walls.
type region struct {
	first, end int // ranks
	candidates []bvh.Pair
	links      []solver.Link
	contacts   []solver.Contact // one for each link
	parts      []solver.Contact
	meetings   []meeting // by link
	bounces    []bounce
	sensing    [][2]*Item // pairs with a trigger that may overlap
	exposed    []*Item    // that may have met static colliders
	dents      []dent     // by body
	overlaps   []Pair
	changes    []Change
	start      int // of its pairs, among all
	guess      int // see recall.find

	terrain terrain
	nearby  []*Item
	grips   []grip
	core    []geom.Edge
	_       [64]byte // so that jobs share no cache line
}

// bounce is the bounce of one of a region's links.
type bounce struct {
	solver.Bounce
	link int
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
		r.contacts, r.links = slices.Grow(r.contacts[:0], 4*items), slices.Grow(r.links[:0], 4*items)
		r.changes, r.candidates = slices.Grow(r.changes[:0], items), slices.Grow(r.candidates[:0], 4*bvh.Width*bvh.Width)
		r.meetings, r.parts, r.bounces = slices.Grow(r.meetings[:0], 4*items), r.parts[:0], r.bounces[:0]
		r.sensing, r.exposed, r.dents, r.overlaps = r.sensing[:0], r.exposed[:0], r.dents[:0], r.overlaps[:0]
		r.terrain.scenery, r.terrain.platforms = e.scenery, &e.platforms
	}
}

// maxBuried is how many others a body may be deep inside before it stops looking
// for more. Thousands spawned at one point would otherwise fill the memory with
// contacts; this way they still come apart.
const maxBuried = 16

func (e *Engine) collide(job int) {
	r := &e.regions[job]
	var m geom.Manifold
	for leaf := r.first / bvh.Width; leaf*bvh.Width < r.end; leaf++ {
		var buriedIn [bvh.Width]int
		r.candidates = e.tree.AppendPairs(r.candidates[:0], leaf)
		for _, pair := range r.candidates {
			a, b := inOrder(e.item(pair.A), e.item(pair.B))
			switch buried := &buriedIn[pair.A%bvh.Width]; {
			case !mayMeet(a, b):
			case a.Trigger || b.Trigger:
				r.sensing = append(r.sensing, [2]*Item{a, b})
			case a.movable() && b.movable() && *buried < maxBuried && e.collideBodies(r, a, b, &m):
				if m.Gap() < -geom.Min(a.Hull.Inner, b.Hull.Inner) {
					*buried++
				}
			}
		}
		for rank := leaf * bvh.Width; rank < min((leaf+1)*bvh.Width, r.end); rank++ {
			e.collideWalls(r, e.tree.Item(rank))
		}
	}
	e.links[job] = r.links
}

// collideBodies adds the contact of two dynamic items, if they come close in this step.
func (e *Engine) collideBodies(r *region, a, b *Item, m *geom.Manifold) bool {
	size := geom.Min(a.Hull.Inner, b.Hull.Inner)
	if !geom.Collide(m, &a.Hull, &b.Hull, e.sweep(a, b, size)) || m.Lead > skin*size && e.walledOff(r, a, b, m) {
		return false
	}
	last := e.last.find(a.Entity, b.Entity, false, &r.guess)
	r.meet(a, b, m, size, last.Touching)
	e.addContact(r, a, b, m, size, last)
	return true
}

// sweep describes the coming step of two items, whose contact is to the scale of size.
func (e *Engine) sweep(a, b *Item, size float64) geom.Sweep {
	return geom.Sweep{
		Motion:    linear(b.Body.Velocity).Sub(linear(a.Body.Velocity)).Scale(e.dt),
		Reach:     geom.MulAdd(2*margin, size, geom.Max(float64(a.fall), float64(b.fall))+float64(a.swing+b.swing)),
		Tolerance: float64(tolerance * geom.Min(a.Hull.Inner, b.Hull.Inner)),
	}
}

// meet adds a meeting for the contact that is added next. A bystander has no manifold.
func (r *region) meet(a, b *Item, m *geom.Manifold, size float64, wasTouching bool) *meeting {
	first, second := inOrder(a, b)
	added := extend(&r.meetings)
	added.first, added.second, added.a, added.b = first.Entity, second.Entity, a, b
	added.link, added.wasTouching, added.own = int32(len(r.links)), wasTouching, whole
	switch {
	case m == nil:
		added.own = bystander
	case wasTouching: // a wider limit to let go, so that a contact at the limit does not flicker
		added.near = m.Gap()+m.Lead <= margin*size
	default:
		added.near, added.spot = m.Gap()+m.Lead <= tolerance*size, m.Spot()
	}
	return added
}

func (e *Engine) addContact(r *region, a, b *Item, m *geom.Manifold, size float64, last *Pair) {
	link := extend(&r.links)
	link.A, link.B, link.Colour, link.MovesA, link.MovesB = e.slot(a), b.rank, last.colour, a.movable(), true
	friction := math.Sqrt(float64(a.Friction) * float64(b.Friction))
	extend(&r.contacts).Set(m, friction, maxPush*size/e.dt, &last.forces)

	if a.Restitution > 0 || b.Restitution > 0 {
		if hit := e.bounceOf(a, b, m); hit.Approach != [2]float32{} {
			hit.Within = float32(tolerance * size)
			r.bounces = append(r.bounces, bounce{hit, len(r.links) - 1})
		}
	}
}

// extend appends a zero value to fill in where it lies. Copying a struct that was
// just filled in field by field stalls the processor.
func extend[T any](s *[]T) *T {
	var zero T
	*s = append(*s, zero)
	return &(*s)[len(*s)-1]
}

func (e *Engine) bounceOf(a, b *Item, m *geom.Manifold) solver.Bounce {
	closing := m.Normal.Dot(linear(a.Body.Velocity).Sub(linear(b.Body.Velocity)))
	gaining := m.Normal.Dot(linear(a.Body.Acceleration).Sub(linear(b.Body.Acceleration)))
	hit := solver.Bounce{Gaining: float32(gaining), Restitution: max(a.Restitution, b.Restitution)}
	// Slower than a few steps of falling is resting, or a bounce would never end.
	resting := 3 * float64(max(a.fall, b.fall)) / e.dt
	for i, p := range m.Points[:m.Count] {
		turning := geom.Vec{X: float64(b.Body.Velocity.Spin), Y: -float64(a.Body.Velocity.Spin)}.Dot(geom.Vec{X: p.AlongB, Y: p.AlongA})
		if now := closing + turning; now > resting {
			now += float64(e.solver.Lag(hit.Gaining))
			// The speed at the end of the gap, not at the start of the step.
			squared := geom.MulAdd(now, now, float64(2*gaining*(p.Gap+m.Lead)))
			hit.Approach[i] = float32(math.Sqrt(geom.Max(squared, 0)))
		}
	}
	return hit
}

func (e *Engine) bounce() {
	e.bounces = e.bounces[:0]
	for i := range e.regions {
		for _, b := range e.regions[i].bounces {
			b.Link = &e.links[i][b.link]
			e.bounces = append(e.bounces, b.Bounce)
		}
	}
	e.solver.Bounce(e.bounces)
}
