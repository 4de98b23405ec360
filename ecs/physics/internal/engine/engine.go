// Package engine is one step of physics over plain slices: it finds the pairs,
// collides them, solves them and reports which began or ceased to touch.
//
// The result is the same for any number of workers, because the work is cut
// into jobs by the data alone and their results are joined in order.
package engine

import (
	"math"

	"github.com/molt/molt/ecs"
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

// Item is a body or a collider for the length of a step.
type Item struct {
	Hull                  geom.Hull
	Entity                ecs.Entity
	Carrier               ecs.Entity // whose body moves it: its own, an ancestor's or none
	Body                  solver.Body
	Friction, Restitution float32
	Layers, Ignore        uint32
	Trigger               bool

	fall, swing float32 // how far acceleration, and turning, can move its outline
	rank        int32
}

// Engine is the memory of a step; nothing in it outlives one. Call Begin, then
// Place or Omit for each item, then Run.
type Engine struct {
	Items []Item

	dt      float64
	boxes   []bvh.Box
	tree    bvh.Tree
	solver  solver.Solver
	regions []region
	links   [][]solver.Link // of each region
	bounces []solver.Bounce
	last    recall
	next    []Pair
	changes []Change

	stage func(*Engine, int)
	job   func(int)
}

// Begin starts a step of dt seconds over a number of items.
func (e *Engine) Begin(items int, dt float64) {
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

	slack := geom.MulAdd(margin, hull.Inner, float64(item.fall+item.swing))
	travel := linear(body.Velocity).Scale(e.dt)
	low, high := hull.Extent()
	low = low.Add(geom.Vec{X: geom.Min(travel.X, 0) - slack, Y: geom.Min(travel.Y, 0) - slack})
	high = high.Add(geom.Vec{X: geom.Max(travel.X, 0) + slack, Y: geom.Max(travel.Y, 0) + slack})
	e.boxes[i] = bvh.Around(hull.Center.Add(low), hull.Center.Add(high))
}

// Omit leaves item i out: the others move as if it did not exist.
func (e *Engine) Omit(i int) { e.boxes[i], e.Items[i].rank = bvh.Empty(), -1 }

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
	if rank := e.Items[i].rank; rank >= 0 {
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
	} else {
		e.last.index()
	}
}

// arrange is two more.
func (e *Engine) arrange(job int) {
	if job == 0 {
		e.solver.Arrange(e.links)
	} else {
		e.changes = e.last.appendLost(e.changes[:0])
	}
}

func (e *Engine) setBodies(job int) {
	for rank := e.regions[job].first; rank < e.regions[job].end; rank++ {
		item := e.item(int32(rank))
		item.rank = int32(rank)
		e.solver.SetBody(rank, item.Body)
	}
}

func (e *Engine) load(job int) {
	contacts := e.regions[job].solids
	for i, link := range e.links[job] {
		e.solver.Load(link, &contacts[i].Contact)
	}
}

func (e *Engine) item(rank int32) *Item { return &e.Items[e.tree.Item(int(rank))] }

func linear(a solver.Axes) geom.Vec { return geom.Vec{X: float64(a.X), Y: float64(a.Y)} }
