// Package solver moves bodies through one step so that their contacts hold.
//
// A step is cut into substeps that share one set of contacts. In each, the
// contacts push as stiff damped springs, the bodies move, and the contacts push
// again without the springs, which takes back the speed that undoing an overlap
// would leave behind. All of it is in single precision, relative to where the
// bodies began, eight contacts at a time.
package solver

import "github.com/molt/molt/ecs/physics/internal/crew"

// The contacts' spring. It is set per substep, so it is the same at every
// scale; one that is much stiffer keeps a deep pile trembling.
const (
	recovery = 0.1  // the share of an overlap that a push aims to undo
	firmness = 0.96 // the share of a rigid contact's impulse that the spring gives
)

// lastHaste shortens how far ahead a step's last pass looks. Braking for a hit
// that belongs to the next step would rob it of its bounce.
const lastHaste = 64

// The sizes of jobs, each a few microseconds of work.
const (
	batchesPerJob = 24
	bodiesPerJob  = 1024
)

// pass is the settings of one pass over the contacts.
type pass struct {
	rate     float32 // substeps per second: a gap may close in one
	recovery float32 // the speed at which an overlap is undone, per depth
	firmness float32
	tally    float32 // 1 if this pass's impulses are the substep's last
}

// Solver is the memory of a step; nothing in it outlives one. Call Begin, then
// SetBody for each body, Arrange, Bear for each contact, Brace, Load for each
// contact, Run and Bounce.
type Solver struct {
	substeps      int
	substep, rate float32

	motions []Motion // then the ground and the sink
	drives  []drive
	masses  []Axes // then the ground's
	loads   []load

	batches  []batch
	coloured [colours][]batch
	taken    []uint32 // each body's colours
	filled   []uint8

	stage stage
	group []batch
	pass  pass
	job   func(int)
}

type stage uint8

const (
	stageWarm stage = iota
	stageSolve
	stageAccelerate
	stageAdvance
)

// Begin starts a step of dt seconds.
func (s *Solver) Begin(bodies int, dt float64, substeps int) {
	s.substeps, s.substep, s.rate = substeps, float32(dt/float64(substeps)), float32(float64(substeps)/dt)
	s.drives, s.masses = crew.Resize(s.drives, bodies), crew.Resize(s.masses, bodies+1)
	s.loads = crew.Resize(s.loads, bodies)
	s.motions = crew.Resize(s.motions, int(s.sink())+1)
	s.motions[s.Ground()], s.masses[s.Ground()] = Motion{}, Axes{}
	if s.job == nil {
		s.job = s.work
	}
}

// Ground is the body that never moves. It stands for each static collider, and spare lanes read it.
func (s *Solver) Ground() int32 { return int32(len(s.drives)) }

// sink is where vector code writes the lanes that it must not keep. It is never
// read, and has a cache line to itself.
func (s *Solver) sink() int32 { return s.Ground() + 2 }

// Run takes the bodies to the end of the step.
func (s *Solver) Run(c *crew.Crew) {
	s.contacts(c, stageWarm, pass{})
	for i := range s.substeps {
		if i > 0 {
			s.bodies(c, stageAccelerate)
		}
		s.contacts(c, stageSolve, pass{rate: s.rate, recovery: recovery * s.rate, firmness: firmness})
		s.bodies(c, stageAdvance)
		rate := s.rate
		if i == s.substeps-1 {
			rate *= lastHaste
		}
		s.contacts(c, stageSolve, pass{rate: rate, firmness: 1, tally: 1})
	}
}

func (s *Solver) bodies(c *crew.Crew, stage stage) {
	s.stage = stage
	c.Each(crew.Jobs(len(s.drives), bodiesPerJob), s.job)
}

func (s *Solver) contacts(c *crew.Crew, stage stage, p pass) {
	s.stage, s.pass = stage, p
	for colour, group := range &s.coloured {
		if len(group) == 0 {
			continue
		}
		s.group = group
		if jobs := crew.Jobs(len(group), batchesPerJob); Colour(colour) != Uncoloured {
			c.Each(jobs, s.job)
		} else {
			for job := range jobs {
				s.work(job)
			}
		}
	}
}

func (s *Solver) work(job int) {
	switch s.stage {
	case stageWarm:
		warm(crew.Part(s.group, job, batchesPerJob), s.motions)
	case stageSolve:
		solve(crew.Part(s.group, job, batchesPerJob), s.motions, &s.pass)
	case stageAccelerate:
		accelerate(crew.Part(s.motions[:s.Ground()], job, bodiesPerJob), crew.Part(s.drives, job, bodiesPerJob))
	case stageAdvance:
		advance(crew.Part(s.motions[:s.Ground()], job, bodiesPerJob), s.substep)
	}
}
