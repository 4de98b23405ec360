package play

import (
	"github.com/molt/molt/bridge"
	"github.com/molt/molt/bridge/render"
	"github.com/molt/molt/ecs"
	"github.com/molt/molt/gameobject"
)

// Hybrid is the form that steps a bridge. Its objects find the input with [InputOf].
type Hybrid struct {
	View
	Bridge *bridge.Bridge
	input  Input
}

// NewHybrid returns the form for a bridge.
func NewHybrid(b *bridge.Bridge, view View) *Hybrid {
	h := &Hybrid{View: view, Bridge: b}
	b.Tree().Provide(&h.input)
	return h
}

// Update runs one frame.
func (h *Hybrid) Update(in Input) error {
	h.input = in
	return h.Bridge.Step(Tick)
}

// InputOf returns this frame's input to an object of a [Hybrid] form.
func InputOf(o *gameobject.Object) Input { return *gameobject.Service[*Input](o.Tree()) }

type pure struct {
	View
	world    *ecs.World
	schedule *ecs.Schedule
}

// NewPure returns the form that runs systems. They find the [Input] as a resource.
func NewPure(w *ecs.World, view View, systems ...ecs.System) Form {
	return &pure{view, w, ecs.NewSchedule(systems...)}
}

func (p *pure) Update(in Input) error {
	*ecs.Resource[Input](p.world) = in
	p.schedule.RunFor(p.world, Tick)
	return nil
}

// Steer returns a system that gives the input to the resource R.
func Steer[R any](name string, steer func(*R, Input)) ecs.System {
	return ecs.NewSystem(name, func(s *ecs.Setup) func() {
		steered, input := ecs.Resource[R](s), ecs.ReadResource[Input](s)
		return func() { steer(steered, input()) }
	})
}

// crowd is the view of many entities that look alike, and of the one thing that the player steers.
type crowd struct {
	shape  Shape
	bodies *ecs.Query1[Body]
	leader func(*Picture)
	batch  render.Batch
}

// Populate spawns a scattered crowd, each with a [Body] and the other components, and returns its view.
func Populate(w *ecs.World, count int, shape Shape, leader func(*Picture), others ...any) View {
	for _, body := range Scatter(count) {
		w.Spawn(append([]any{body}, others...)...)
	}
	return &crowd{shape: shape, bodies: ecs.NewQuery1[Body](w, ecs.Reads[Body]()), leader: leader}
}

// Draw is the objects' loop with the batch in place of the screen, as molt port --batch writes it.
func (c *crowd) Draw(screen *Screen) {
	c.batch.Begin()
	for _, body := range c.bodies.InOrder() {
		sprite, options := screen.Look(c.shape, body)
		c.batch.DrawImage(screen.Image, sprite, options)
	}
	c.batch.End()
	screen.DrawFew(c.leader)
}

func (c *crowd) Show(p *Picture) {
	for _, body := range c.bodies.InOrder() {
		p.Add(c.shape, *body)
	}
	c.leader(p)
}
