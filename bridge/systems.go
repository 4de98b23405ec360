package bridge

import (
	"reflect"
	"slices"
	"sync"

	"github.com/molt/molt/ecs"
	"github.com/molt/molt/internal/deep"
)

// Systems is the schedule that one of a game's loops has become: what [World.Run] does to the objects of
// one type in a container. It holds no state, so any number of worlds may share it.
type Systems struct {
	*program
	resources  []any
	mayDestroy bool
}

type program struct {
	binding  *binding
	schedule *ecs.Schedule
	narrowed sync.Map // a tag to the schedule for its rows

	// exclusive is set if some system may use anything. Otherwise writes has each component that one uses.
	exclusive bool
	writes    map[reflect.Type]bool

	forSeats     *program
	onceForSeats sync.Once
}

// NewSystems returns the systems for objects of the struct type T, in order. The components of a T are
// its fields with the tag `ecs:"component"`: a pointer is a [View], and anything else a [Copy].
//
// A system made from a function of components, or of columns, runs on the container's entities. Any
// other sees the whole world.
//
//go:noinline
func NewSystems[T any](systems ...ecs.System) Systems {
	return newSystems(reflect.TypeFor[T](), systems)
}

func newSystems(object reflect.Type, systems []ecs.System) Systems {
	systems = slices.Clone(systems)
	for i, system := range systems {
		systems[i] = system.In(ecs.Simulation)
	}
	p := &program{binding: bindingOf(object), schedule: ecs.NewSchedule(systems...), writes: map[reflect.Type]bool{}}
	deep.PlanOf(p.binding.object) // so that a save can name it
	for _, system := range p.schedule.Systems(ecs.NewWorld()) {
		p.exclusive = p.exclusive || system.Exclusive
		for _, a := range system.Access {
			p.writes[a.Type] = p.writes[a.Type] || a.Write
		}
	}
	return Systems{program: p}
}

// Mirror returns the systems for a T that has to stay as it is. Each of the components is a struct of
// some of T's fields, which are copied in and out by name.
func (s Systems) Mirror(components ...any) Systems {
	types := make([]reflect.Type, len(components))
	for i, c := range components {
		types[i] = reflect.TypeOf(c)
	}
	s.program = &program{binding: bindingOf(s.binding.object, types...), schedule: s.schedule, exclusive: s.exclusive, writes: s.writes}
	return s
}

// With returns the systems with resources that are set before they run.
func (s Systems) With(resources ...any) Systems {
	s.resources = resources
	return s
}

func (s Systems) setResources(world *ecs.World) {
	for _, resource := range s.resources {
		world.SetResource(resource)
	}
}

// A Roster has the systems of the types in a container of interfaces, for a package that cannot import them. Each
// type's package adds its own in init.
type Roster []Systems

// Add adds the systems of one type.
func (r *Roster) Add(systems Systems) { *r = append(*r, systems) }

// With is [Systems.With] for each.
func (r Roster) With(resources ...any) Roster {
	with := make(Roster, len(r))
	for i, systems := range r {
		with[i] = systems.With(resources...)
	}
	return with
}

// runOn runs the systems on the entities that share a tag.
func runOn[Tag comparable](s Systems, world *ecs.World, tag Tag) {
	s.setResources(world)
	schedule, ok := s.narrowed.Load(tag)
	if !ok {
		schedule, _ = s.narrowed.LoadOrStore(tag, s.schedule.Where(ecs.Sharing(tag)))
	}
	schedule.(*ecs.Schedule).RunGroup(world, ecs.Simulation)
}

// copies reports whether a component has to be copied in before the systems run, or out after them.
func (p *program) copies(component reflect.Type, in bool) bool {
	writes, uses := p.writes[component]
	return p.exclusive || writes || uses && in
}
