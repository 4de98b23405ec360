package ecs

import (
	"fmt"
	"slices"
)

// run is a schedule's state in one world.
type run struct {
	schedule  *Schedule
	world     *World
	instances []*instance // as listed
	runners   [groupCount]runner
}

// runner runs one group. Groups have their own, since one may be started while another runs.
type runner struct {
	*run
	pending []*instance // have run, and their commands are not yet applied
	wave    []*planned
	runWave func(start, end int)
	byChunk byChunk
	busy    bool
}

func (w *World) runOf(s *Schedule) *run {
	for _, r := range slices.Backward(w.runs) {
		if r.schedule == s {
			return r
		}
	}
	return nil
}

func (s *Schedule) runIn(w *World) *run {
	w.scope().world.refuseInSystems("a Schedule")
	r := w.runOf(s)
	if r == nil {
		r = &run{schedule: s, world: w}
		for i := range r.runners {
			g := &r.runners[i]
			g.run = r
			g.runWave = func(start, _ int) { g.instances[g.wave[start].index].run() }
		}
		w.runs = append(w.runs, r)
	}
	for _, p := range s.systems[len(r.instances):] {
		w.Join()
		in := newInstance(w, p)
		if !slices.Equal(in.access, p.access) {
			panic(fmt.Sprintf("ecs: system %s asked for %v when its schedule was built, and now for %v; ask for the same in every world", p.name, p.access, in.access))
		}
		r.instances = append(r.instances, in)
	}
	return r
}

func (r *run) group(group Group, background bool) {
	group.check()
	switch group {
	case Simulation:
		r.fixedSteps(false)
	case FixedStep:
		r.fixedSteps(true)
		return
	}
	r.runners[group].stages(r.schedule.groups[group], background)
}

// fixedSteps runs the steps that are due, or else just one.
func (r *run) fixedSteps(justOne bool) {
	stages := r.schedule.groups[FixedStep]
	if len(stages) == 0 {
		return
	}
	r.world.Join()
	now, fixed := r.world.clocks()
	if justOne {
		fixed = &FixedTime{Step: fixed.Step}
	}
	step, steps := fixed.takeSteps()
	if justOne {
		steps = 1
	}
	defer func(frame float64) { now.Delta = frame }(now.Delta)
	for range steps {
		now.Delta = step
		r.runners[FixedStep].stages(stages, false)
	}
}

func (g *runner) stages(stages []stage, background bool) {
	w := g.world
	if len(stages) == 0 {
		return
	}
	if w.job != nil && w.job.runner == g {
		w.Join()
	}
	if g.busy {
		panic(fmt.Sprintf("ecs: %v is run from one of its own systems; put the inner systems in another schedule", stages[0].systems[0].group))
	}
	g.busy = true
	started := false
	defer func() {
		if !started {
			g.finish()
		}
	}()
	for i := range stages {
		s := &stages[i]
		first, last := g.instances[s.systems[0].index], i == len(stages)-1
		if w.job != nil && (first.exclusive != nil || first.gated() || background && last || anyPair(s.access, w.job.access, Access.overlaps)) {
			w.Join()
		}
		if first.gated() {
			first.openGate()
		}
		if first.exclusive != nil {
			g.applyCommands()
			first.run()
			continue
		}
		for _, p := range s.systems {
			g.pending = append(g.pending, g.instances[p.index])
		}
		if started = background && last; started {
			w.startJob(g, s)
			return
		}
		g.guarded(s)
	}
	g.applyCommands()
}

func (g *runner) guarded(s *stage) {
	g.world.frozen |= inSystems
	defer func() { g.world.frozen &^= inSystems }()
	g.waves(s)
}

func (g *runner) waves(s *stage) {
	if g.isColumnar(s) {
		g.runByChunk(s)
		return
	}
	for _, g.wave = range s.waves {
		var total, longest int64
		for _, p := range g.wave {
			took := g.instances[p.index].took.Load()
			total, longest = total+took, max(longest, took)
		}
		if total-longest >= 4*int64(worthSharing) {
			g.world.Parallel(len(g.wave), 1, g.runWave)
		} else {
			for i := range g.wave {
				g.runWave(i, i+1)
			}
		}
		for _, p := range g.wave {
			for _, o := range g.instances[p.index].outboxes {
				o.deliver()
			}
		}
	}
}

func (g *runner) applyCommands() {
	for _, in := range g.pending {
		if !in.commands.empty() {
			g.world.Join()
			in.applyCommands()
		}
		in.commands.discard()
	}
	g.pending = g.pending[:0]
}

func (in *instance) applyCommands() {
	defer in.blame()
	in.commands.Apply()
}

// finish ends the group. After a panic, it drops the commands and events that were not yet delivered.
func (g *runner) finish() {
	for _, in := range g.pending {
		in.commands.discard()
		for _, o := range in.outboxes {
			o.discard()
		}
	}
	g.pending, g.busy = g.pending[:0], false
}
