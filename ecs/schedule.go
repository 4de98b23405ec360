package ecs

import (
	"fmt"
	"slices"
	"strconv"
)

// Schedule runs systems on a world. Those that do not conflict may run in
// parallel, and the result is always that of running them in order. One
// schedule can serve many worlds, also at once.
type Schedule struct {
	systems []*planned // as listed
	groups  [groupCount][]stage
	order   []*planned // as run
}

// planned is a system in a schedule.
type planned struct {
	System
	index  int
	access []Access
}

// NewSchedule returns a schedule of the systems. Within a group they run as
// listed, but for [System.Before] and [System.After]. It panics, and names the
// systems, if their order has a cycle or one's access conflicts with itself.
func NewSchedule(systems ...System) *Schedule {
	s := &Schedule{}
	s.Add(systems...)
	return s
}

// Add lists more systems. It panics as [NewSchedule] does, and then leaves the
// schedule as it was. Do not call it while another goroutine runs the schedule.
func (s *Schedule) Add(systems ...System) {
	all := slices.Clone(s.systems)
	for _, system := range systems {
		if system.setup == nil && system.exclusive == nil {
			panic("ecs: a zero System cannot be scheduled; make one with NewSystem, Update2 or the like")
		}
		system.group.check()
		p := &planned{System: system, index: len(all)}
		for n := 2; slices.ContainsFunc(all, func(other *planned) bool { return other.name == p.name }); n++ {
			p.name = system.name + "#" + strconv.Itoa(n)
		}
		p.access = newInstance(NewWorld(), p).access
		all = append(all, p)
	}
	order, earlier := sortSystems(all)
	s.systems, s.order, s.groups = all, order, planStages(order, earlier)
}

// Where returns a schedule of the same systems, with [System.Where] applied to those that take it.
func (s *Schedule) Where(terms ...Term) *Schedule {
	systems := make([]System, len(s.systems))
	for i, p := range s.systems {
		if systems[i] = p.System; p.filterable {
			systems[i] = p.Where(terms...)
		}
	}
	return NewSchedule(systems...)
}

func (g Group) check() {
	if g >= groupCount {
		panic(fmt.Sprintf("ecs: there is no %v; use Initialization, FixedStep, Simulation or Presentation", g))
	}
}

// Run runs one frame of 1/60 of a second.
func (s *Schedule) Run(w *World) { s.RunFor(w, defaultStep) }

// RunFor runs one frame of dt seconds: [World.Advance], then each group.
func (s *Schedule) RunFor(w *World, dt float64) {
	w.scope().world.Advance(dt)
	s.RunGroup(w, Initialization)
	s.RunGroup(w, Simulation)
	s.RunGroup(w, Presentation)
}

// RunGroup runs one group and applies its commands. [Simulation] begins with
// the fixed steps that are due. [FixedStep] runs exactly one step, due or not.
func (s *Schedule) RunGroup(w *World, group Group) { s.runIn(w).group(group, false) }

// Start is [Schedule.RunGroup], but returns while the group's last systems are
// still running: those after its last [Exclusive] system, condition or hook.
// Their commands are applied by [World.Join].
//
// Until then, structural changes are refused, and so is access to what those
// systems write, and writing what they read. Events can be sent and read. Other
// groups can run, and join first if they have to.
func (s *Schedule) Start(w *World, group Group) { s.runIn(w).group(group, true) }

// Stop calls the stop hooks of the systems that are running in w, last first,
// and makes w forget the schedule. A later run sets the systems up afresh.
func (s *Schedule) Stop(w *World) {
	w.refuseInSystems("Schedule.Stop")
	w.Join()
	r := w.runOf(s)
	if r == nil {
		return
	}
	for _, p := range slices.Backward(s.order) {
		if p.index < len(r.instances) {
			r.instances[p.index].setRunning(false)
		}
	}
	for _, in := range r.instances {
		in.releaseMarks()
	}
	w.runs = slices.DeleteFunc(w.runs, func(other *run) bool { return other == r })
}
