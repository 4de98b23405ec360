package play

import (
	"github.com/molt/molt/bridge"
	"github.com/molt/molt/ecs"
	"github.com/molt/molt/gameobject"
)

// Hybrid returns the form that steps a bridge. Its objects find the input with [InputOf].
func Hybrid(b *bridge.Bridge, show func(*Picture)) Form {
	input := &Input{}
	b.Tree().Provide(input)
	return form{show, func(in Input) error {
		*input = in
		return b.Step(Tick)
	}}
}

// InputOf returns this frame's input to an object of a [Hybrid] form.
func InputOf(o *gameobject.Object) Input { return *gameobject.Service[*Input](o.Tree()) }

// Pure returns the form that runs systems. They find the [Input] as a resource.
func Pure(w *ecs.World, show func(*Picture), systems ...ecs.System) Form {
	schedule := ecs.NewSchedule(systems...)
	return form{show, func(in Input) error {
		*ecs.Resource[Input](w) = in
		schedule.RunFor(w, Tick)
		return nil
	}}
}

// Mirror adds an object that owns a component of a new entity, so that systems can read it.
func Mirror[T any, C comparable](b *bridge.Bridge, name string, component *T, field func(*T) *C) {
	bridge.ToEntity(b, field, func(c *C) *C { return c })
	o := b.Tree().Add(gameobject.New(name, component))
	if err := b.Link(o, b.World().Spawn(*field(component))); err != nil {
		panic(err)
	}
}

// Only returns a function that reads the one C in a world.
func Only[C any](in ecs.Scope) func() C {
	query, values := ecs.NewQuery(in, ecs.With[C]()), ecs.LookupOf[C](in)
	return func() C { return values.Get(query.Single()) }
}

// Steer returns a system that gives the input to each C.
func Steer[C any](name string, steer func(*C, Input)) ecs.System {
	return ecs.NewSystem(name, func(s *ecs.Setup) func() {
		query, input := ecs.NewQuery1[C](s), ecs.ReadResource[Input](s)
		return func() {
			for _, c := range query.All() {
				steer(c, input())
			}
		}
	})
}

// Populate spawns a scattered crowd. It returns the function that shows the crowd in spawn order,
// and then the world's one L, which the player steers.
func Populate[L interface{ Show(*Picture) }](w *ecs.World, count int, shape Shape) func(*Picture) {
	for _, body := range Scatter(count) {
		w.Spawn(body)
	}
	bodies, leader := ecs.NewQuery1[Body](w, ecs.Reads[Body]()), Only[L](w)
	return func(p *Picture) {
		for _, body := range bodies.InOrder() {
			p.Add(shape, *body)
		}
		leader().Show(p)
	}
}

type form struct {
	show   func(*Picture)
	update func(Input) error
}

func (f form) Update(in Input) error { return f.update(in) }
func (f form) Show(p *Picture)       { f.show(p) }
