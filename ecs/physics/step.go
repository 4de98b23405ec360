package physics

import (
	"cmp"
	"runtime"
	"slices"

	"github.com/molt/molt/ecs"
	"github.com/molt/molt/ecs/internal/geom"
	"github.com/molt/molt/ecs/physics/internal/crew"
	"github.com/molt/molt/ecs/physics/internal/engine"
	"github.com/molt/molt/ecs/transform"
)

// Settings is the resource that holds what applies to all bodies. The zero
// value has no gravity.
type Settings struct {
	// Gravity is in units per second squared.
	Gravity Vec2 `ecs:"setting"`
	// Substeps is the number of parts of a step; 0 means 4. Twice as many make
	// contacts four times as stiff, for tall stacks and heavy loads.
	Substeps int `ecs:"setting"`
}

const (
	defaultSubsteps = 4
	lookupsPerJob   = 256
	itemsPerWorker  = 512 // fewer do not pay for sharing
)

// Step returns the system "physics.Step", in the [ecs.FixedStep] group. It moves
// each [Body] through one step, and sends [Contact], [Trigger] and [Fault]
// events. A body that lacks a Position or a Rotation gains one.
func Step() ecs.System {
	return ecs.NewSystem("physics.Step", func(setup *ecs.Setup) func() { return newStepper(setup).step }).In(ecs.FixedStep)
}

// stepper is the system in one world. It keeps memory from step to step, but
// nothing that a result depends on.
type stepper struct {
	placer
	query    *ecs.Query
	bodies   ecs.Lookup[Body]
	statics  *catalog
	names    ecs.Lookup[ecs.Name]
	commands *ecs.Commands
	memory   *memory

	readSettings func() Settings
	readTime     func() ecs.Time
	contacts     ecs.Events[Contact]
	triggers     ecs.Events[Trigger]
	faults       ecs.Events[Fault]

	settings Settings
	chunks   []chunk
	changes  []engine.Change
	engine   engine.Engine
	crew     crew.Crew

	// Method values, made once since making one allocates.
	gatherJob, scatterJob func(int)
	leadCrew              func()
}

// chunk is the job of one chunk of bodies. Or it has only entities: colliders
// that are carried or at fault, whose components are looked up.
type chunk struct {
	columns
	velocities []transform.Velocity
	bodies     []Body
	gravities  []GravityScale
	first      int // of its items

	edges  []geom.Edge
	faults []Fault
	// These stand in for the columns that a chunk of bodies lacks.
	newPositions []transform.Position
	newRotations []transform.Rotation
}

func newStepper(setup *ecs.Setup) *stepper {
	s := &stepper{
		placer: newPlacer(setup, setup.World()),
		query: ecs.NewQuery(setup, readsColumns(
			ecs.Writes[Body](), ecs.Optional(ecs.Reads[GravityScale]()), ecs.Optional(ecs.Reads[transform.Velocity]()),
			ecs.Optional(ecs.Writes[transform.Position]()), ecs.Optional(ecs.Writes[transform.Rotation]()))...),
		bodies:       ecs.LookupOf[Body](setup),
		names:        ecs.LookupOf[ecs.Name](setup),
		commands:     setup.Commands(),
		memory:       ecs.Resource[memory](setup),
		readSettings: ecs.ReadResource[Settings](setup),
		readTime:     ecs.ReadResource[ecs.Time](setup),
		contacts:     ecs.EventsOf[Contact](setup),
		triggers:     ecs.EventsOf[Trigger](setup),
		faults:       ecs.EventsOf[Fault](setup),
	}
	s.statics = newCatalog(setup, s.world, &s.bodies)
	s.gatherJob, s.scatterJob, s.leadCrew = s.gather, s.scatter, s.lead
	return s
}

func (s *stepper) step() {
	s.settings = s.readSettings()
	if err := s.settings.check(); err != nil {
		s.faults.Send(Fault{Cause: err.Error()})
		return
	}
	dt := s.readTime().Delta
	if dt < minStep {
		return
	}
	s.statics.refresh()
	items := s.collect()
	s.engine.Begin(items, &s.statics.scenery, dt)
	s.crew.Run(min(s.world.Workers(), runtime.GOMAXPROCS(0), items/itemsPerWorker), s.world.Parallel, s.leadCrew)
	s.report()
}

// collect takes the columns of every chunk, and returns the number of rows.
func (s *stepper) collect() (items int) {
	s.chunks = s.chunks[:0]
	add := func(rows columns) *chunk {
		s.chunks = slices.Grow(s.chunks, 1)[:len(s.chunks)+1] // with its memory
		c := &s.chunks[len(s.chunks)-1]
		*c = chunk{columns: rows, first: items, edges: c.edges[:0], faults: c.faults[:0]}
		items += len(rows.entities)
		return c
	}
	for from := range s.query.Chunks() {
		c := add(columnsOf(from))
		c.bodies, c.gravities, c.velocities = ecs.Write[Body](from), ecs.Read[GravityScale](from), ecs.Read[transform.Velocity](from)
		c.positions, c.rotations = writable(from, &c.newPositions), writable(from, &c.newRotations)
	}
	for entities := range slices.Chunk(s.statics.others(), lookupsPerJob) {
		add(columns{entities: entities})
	}
	return items
}

func writable[T any](from ecs.Chunk, missing *[]T) []T {
	if column := ecs.Write[T](from); column != nil {
		return column
	}
	*missing = make([]T, from.Len())
	return *missing
}

func (s *stepper) lead() {
	s.crew.Each(len(s.chunks), s.gatherJob)
	s.memory.pairs, s.changes = s.engine.Run(&s.crew, cmp.Or(s.settings.Substeps, defaultSubsteps), s.memory.pairs)
	s.crew.Each(len(s.chunks), s.scatterJob)
}

func (s *stepper) report() {
	for i := range s.chunks {
		c := &s.chunks[i]
		for _, fault := range c.faults {
			if s.names.Has(fault.Entity) {
				fault.Name = s.names.Get(fault.Entity)
			}
			s.faults.Send(fault)
		}
		addColumn(s.commands, c.entities, c.newPositions)
		addColumn(s.commands, c.entities, c.newRotations)
		c.columns, c.velocities, c.bodies, c.gravities = columns{}, nil, nil, nil // or the world could not free them
	}
	for _, c := range s.changes {
		if c.Trigger {
			s.triggers.Send(Trigger{c.A, c.B, c.Began})
		} else {
			s.contacts.Send(Contact{c.A, c.B, c.Began, Vec2(c.Point), Vec2(c.Normal), c.Impulse})
		}
	}
}

func addColumn[T any](commands *ecs.Commands, entities []ecs.Entity, column []T) {
	for row, value := range column {
		ecs.Set(commands, entities[row], value)
	}
}
