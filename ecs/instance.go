package ecs

import (
	"slices"
	"strings"
	"sync/atomic"
	"time"
)

// instance is a system that is set up in one world.
type instance struct {
	*planned
	world    *World
	update   func()
	rowwise  *rowwise // nil unless it is
	access   []Access
	byEntity []Access // through lookups and stores
	ready    bool
	commands Commands
	outboxes []anyOutbox
	marks    []*mark
	running  *mark // nil unless the system is gated
	skipped  bool
	took     atomic.Int64 // nanoseconds, in its latest run
}

func newInstance(w *World, p *planned) *instance {
	in := &instance{planned: p, world: w, commands: Commands{world: w, system: p.name}}
	defer func() {
		value := recover()
		if message, ok := value.(string); ok && strings.HasPrefix(message, "ecs: ") {
			panic("ecs: system " + p.name + ": " + strings.TrimPrefix(message, "ecs: "))
		} else if value != nil {
			in.rethrow(value)
		}
	}()
	if p.gated() {
		in.running = in.claim(runningMark, "running")
	}
	if p.exclusive != nil {
		in.update = func() { p.exclusive(w) }
	} else if in.update = p.setup(&Setup{scope{w, in}}, p.where); in.update == nil {
		panic("ecs: its setup returned nil; return the function to run each frame")
	}
	in.ready = true
	return in
}

func (in *instance) rethrow(value any) {
	p := asPanic(value, nil)
	if p.System == "" {
		p.System = in.name
	}
	panic(p)
}

// blame is deferred around a system's code, to add the system's name to a panic.
func (in *instance) blame() {
	if value := recover(); value != nil {
		in.rethrow(value)
	}
}

var processStart = time.Now()

func (in *instance) run() {
	if in.skipped {
		in.took.Store(0)
		return
	}
	defer in.blame()
	for _, o := range in.outboxes {
		o.open()
	}
	began := time.Since(processStart)
	in.update()
	in.took.Store(int64(time.Since(processStart) - began))
}

func (in *instance) openGate() {
	defer in.blame()
	in.skipped = slices.ContainsFunc(in.conditions, func(holds func(*World) bool) bool { return !holds(in.world) })
	in.setRunning(!in.skipped)
}

func (in *instance) setRunning(running bool) {
	if in.running == nil || in.running.set == running {
		return
	}
	in.running.set = running
	if running && in.start != nil {
		in.start(in.world)
	} else if !running && in.stop != nil {
		in.stop(in.world)
	}
}
