package ecs

import (
	"cmp"
	"fmt"
	"math"
	"reflect"
)

const (
	defaultStep     = 1.0 / 60
	defaultMaxSteps = 8
	// stepSlack keeps rounding, and a frame given in whole nanoseconds, from losing a step.
	stepSlack = 1e-6
)

// Time is the resource that holds the game's clock, in seconds. A function
// given to [Update2] and its kin can take it as a parameter.
type Time struct {
	// Delta is the length of this frame or, in the [FixedStep] group, of the step.
	Delta float64
	// Elapsed is the sum of all frames' lengths.
	Elapsed float64
	// Frame counts the frames begun.
	Frame uint64
}

// FixedTime is the resource that paces the [FixedStep] group. Its zero value is ready to use.
type FixedTime struct {
	// Step is the length of a step in seconds. Zero means 1/60.
	Step float64 `ecs:"setting"`
	// MaxSteps caps the steps in one frame; time beyond it is dropped. Zero means 8.
	MaxSteps int `ecs:"setting"`
	// Owed is the time that has passed and is not yet stepped.
	Owed float64
}

// Advance begins a frame of dt seconds: it joins started systems, moves [Time]
// on and lets old events go. [Schedule.Run] calls it; call it yourself before
// running groups one by one. A dt of zero pauses the fixed step.
func (w *World) Advance(dt float64) {
	if dt < 0 || math.IsNaN(dt) || math.IsInf(dt, 0) {
		panic(fmt.Sprintf("ecs: a frame cannot last %v seconds; pass a finite time, zero or more", dt))
	}
	w.refuseInSystems("Advance")
	w.Join()
	now, fixed := w.clocks()
	*now = Time{dt, now.Elapsed + dt, now.Frame + 1}
	fixed.Owed += dt
	paused := dt == 0 || fixed.Owed/cmp.Or(fixed.Step, defaultStep)+stepSlack < 1
	for _, s := range w.streams {
		s.endFrame(paused)
	}
}

func (w *World) clocks() (*Time, *FixedTime) {
	if w.now == nil {
		w.now, w.fixed = (*Time)(w.resource(reflect.TypeFor[Time]()).data), (*FixedTime)(w.resource(reflect.TypeFor[FixedTime]()).data)
	}
	return w.now, w.fixed
}

// takeSteps returns the length and number of the steps that are due.
func (f *FixedTime) takeSteps() (step float64, steps int) {
	step, limit := f.Step, f.MaxSteps
	if step == 0 {
		step = defaultStep
	}
	if limit == 0 {
		limit = defaultMaxSteps
	}
	if !(step > 0) || limit < 0 {
		panic(fmt.Sprintf("ecs: FixedTime has Step %v and MaxSteps %d; make each positive, or zero for its default", f.Step, f.MaxSteps))
	}
	due := math.Floor(f.Owed/step + stepSlack)
	if due > 0 {
		f.Owed = max(0, f.Owed-float64(due*step))
	}
	return step, int(min(due, float64(limit)))
}
