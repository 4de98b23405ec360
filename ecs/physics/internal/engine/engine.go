// Package engine is one step of physics over plain slices: it finds the pairs,
// collides them, solves them and reports which began or ceased to touch.
//
// The result is the same for any number of workers, because the work is cut
// into jobs by the data alone and their results are joined in order.
package engine

import (
	"math"

	"github.com/molt/molt/ecs/internal/bvh"
	"github.com/molt/molt/ecs/internal/geom"
	"github.com/molt/molt/ecs/physics/internal/crew"
	"github.com/molt/molt/ecs/physics/internal/solver"
)

// Every tolerance is a share of a body's inner radius, so that pixels serve as
// well as metres.
const (
	margin    = 0.04 // around each body, within which contacts are kept ready
	tolerance = 0.02 // a gap or an overlap that counts as just touching
	maxPush   = 0.25 // the overlap that one step may undo
)

const leavesPerJob = 32

// Engine is the memory of a step; nothing in it outlives one. Call Begin, then
// Place or Omit for each item that can move, then Run.
type Engine struct {
	Items []Item

	dt        float64
	scenery   *Scenery
	platforms grove // the solid items that move and cannot be pushed
	boxes     []bvh.Box
	roles     []role
	byEntity  []int32 // where in Items each entity is, if any is carried
	tree      bvh.Tree
	solver    solver.Solver
	regions   []region
	links     [][]solver.Link // of each region
	bounces   []solver.Bounce
	last      recall
	next      []Pair
	changes   []Change

	stage func(*Engine, int)
	job   func(int)
}

// role spares a serial pass from reading every item.
type role struct{ wall, carried bool }

// Begin starts a step of dt seconds over a number of items, among static colliders.
func (e *Engine) Begin(items int, scenery *Scenery, dt float64) {
	e.scenery, e.roles = scenery, crew.Resize(e.roles, items)
	e.dt, e.Items, e.boxes = dt, crew.Resize(e.Items, items), crew.Resize(e.boxes, items)
	if e.job == nil {
		e.job = func(i int) { e.stage(e, i) }
	}
}

// Place enters item i, once it is filled in. Different items may be placed at
// the same time.
func (e *Engine) Place(i int) {
	item := &e.Items[i]
	hull, body := &item.Hull, &item.Body
	fall, swing := linear(body.Acceleration).Len()*e.dt*e.dt, math.Abs(float64(body.Velocity.Spin))*e.dt*hull.Outer
	item.fall, item.swing = float32(fall), float32(geom.Min(swing, hull.Outer-hull.Inner))

	e.boxes[i] = SweptBox(hull, linear(body.Velocity).Scale(e.dt), item.slack())
	e.roles[i] = role{wall: item.solid() && !item.movable(), carried: item.carried()}
}

// Omit leaves item i out: the others move as if it did not exist.
func (e *Engine) Omit(i int) { e.boxes[i], e.roles[i], e.Items[i].rank = bvh.Empty(), role{}, unranked }

// Run does the step. It takes the pairs that the last step returned, and
// overwrites them. The changes last until the next step.
func (e *Engine) Run(c *crew.Crew, substeps int, last []Pair) (next []Pair, changes []Change) {
	e.last.pairs = last
	e.each(c, 2, (*Engine).index)

	e.solver.Begin(e.tree.Len(), e.dt, substeps)
	e.divide()
	e.each(c, len(e.regions), (*Engine).setBodies)
	e.each(c, len(e.regions), (*Engine).collide)
	e.each(c, 2, (*Engine).arrange)
	e.each(c, len(e.regions), (*Engine).load)
	e.solver.Run(c)
	e.bounce()
	e.each(c, len(e.regions), (*Engine).guard)
	e.each(c, len(e.regions), (*Engine).sense)

	e.changes = e.last.appendLost(e.changes[:0])
	e.next = e.allot(last)
	e.each(c, len(e.regions), (*Engine).record)
	for i := range e.regions {
		e.changes = append(e.changes, e.regions[i].changes...)
	}
	next, e.next, e.last.pairs = e.next, nil, nil
	return next, e.changes
}

// Motion returns where the step has left item i, or nil if it was omitted.
func (e *Engine) Motion(i int) *solver.Motion {
	if rank := e.Items[i].rank; rank != unranked {
		return e.solver.Motion(int(rank))
	}
	return nil
}

func (e *Engine) each(c *crew.Crew, jobs int, stage func(*Engine, int)) {
	e.stage = stage
	c.Each(jobs, e.job)
}

// index is two unrelated jobs that cannot be divided further.
func (e *Engine) index(job int) {
	if job == 0 {
		e.tree.Build(e.boxes)
		return
	}
	e.last.index()
	e.platforms.items = e.platforms.items[:0]
	for i, role := range e.roles {
		if role.wall {
			e.platforms.items = append(e.platforms.items, &e.Items[i])
		}
	}
	e.platforms.build(e.dt)
	e.indexCarriers()
}

// arrange is two more.
func (e *Engine) arrange(job int) {
	if job == 0 {
		e.solver.Arrange(e.links)
		return
	}
	for i, links := range e.links {
		e.solver.Bear(links, e.regions[i].contacts)
	}
	e.solver.Brace()
}

func (e *Engine) setBodies(job int) {
	for rank := e.regions[job].first; rank < e.regions[job].end; rank++ {
		item := e.item(int32(rank))
		item.rank = int32(rank)
		e.solver.SetBody(rank, &item.Body)
	}
}

func (e *Engine) load(job int) {
	contacts := e.regions[job].contacts
	for i := range contacts {
		e.solver.Load(&e.links[job][i], &contacts[i])
	}
}

func (e *Engine) item(rank int32) *Item { return &e.Items[e.tree.Item(int(rank))] }

// slot returns an item's body in the solver.
func (e *Engine) slot(item *Item) int32 {
	if item.rank == unranked {
		return e.solver.Ground()
	}
	return item.rank
}

func moved(m *solver.Motion) geom.Vec { return geom.Vec{X: float64(m.MovedX), Y: float64(m.MovedY)} }

func linear(a solver.Axes) geom.Vec { return geom.Vec{X: float64(a.X), Y: float64(a.Y)} }
