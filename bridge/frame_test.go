package bridge_test

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/molt/molt/bridge"
	"github.com/molt/molt/ecs"
	"github.com/molt/molt/gameobject"
)

const tick = 1.0 / 60

// script runs whichever functions it is given as hooks.
type script struct {
	update, late, disable, destroy func()
}

func callIfSet(f func()) {
	if f != nil {
		f()
	}
}

func (s *script) Update(*gameobject.Object, float64)     { callIfSet(s.update) }
func (s *script) LateUpdate(*gameobject.Object, float64) { callIfSet(s.late) }
func (s *script) OnDisable(*gameobject.Object)           { callIfSet(s.disable) }
func (s *script) OnDestroy(*gameobject.Object)           { callIfSet(s.destroy) }

func addLinked(t require.TestingT, b *bridge.Bridge, name string, component any, components ...any) (*gameobject.Object, ecs.Entity) {
	o, e := b.Tree().Add(gameobject.New(name, component)), b.World().Spawn(components...)
	require.NoError(t, b.Link(o, e))
	return o, e
}

func stepFrames(t require.TestingT, b *bridge.Bridge, frames int) {
	for range frames {
		require.NoError(t, b.Step(tick))
	}
}

func rangeValue(r *Range) *float64 { return &r.Value }
func radarRange(r *Radar) *float64 { return &r.Range }
func countUp(r Range) Range        { return Range{r.Value + 1} }

func TestFrameOrder(t *testing.T) {
	var calls []string
	note := func(name string) func() { return func() { calls = append(calls, name) } }
	b := bridge.New()
	for _, g := range []ecs.Group{ecs.Presentation, ecs.Simulation, ecs.FixedStep, ecs.Initialization} {
		b.Schedule().Add(ecs.Exclusive(func(*ecs.World) { note(g.String())() }).In(g))
	}
	doomed := b.Tree().Add(gameobject.New("doomed", &script{destroy: note("OnDestroy")}))
	b.Tree().Add(gameobject.New("o", &script{update: func() { note("Update")(); doomed.Destroy() }, late: note("LateUpdate")}))
	stepFrames(t, b, 1)
	assert.Equal(t, []string{"Initialization", "Update", "FixedStep", "Simulation", "Presentation", "LateUpdate", "OnDestroy"}, calls)
}

func TestDelayedSyncIsExactlyOneFrameLate(t *testing.T) {
	seen := func(delayed bool) (values []float64) {
		b, radar := bridge.New(ecs.Update1(countUp)), &Radar{}
		if s := bridge.ToObject(b, rangeValue, radarRange); delayed {
			s.Delayed()
		}
		o, _ := addLinked(t, b, "o", radar, Range{})
		gameobject.Add(o, &script{late: func() { values = append(values, radar.Range) }})
		stepFrames(t, b, 4)
		return values
	}
	assert.Equal(t, []float64{1, 2, 3, 4}, seen(false))
	assert.Equal(t, []float64{0, 1, 2, 3}, seen(true))
}

// The system cannot finish until the test has gone on past Step, where it would draw.
func TestDelayedSimulationOverlapsTheObjects(t *testing.T) {
	drawn := make(chan struct{})
	b := bridge.New(ecs.NewSystem("wait", func(*ecs.Setup) func() { return func() { <-drawn } }), ecs.Update1(countUp))
	bridge.ToObject(b, rangeValue, radarRange).Delayed()
	var objects []*gameobject.Object
	for range 3000 {
		o, _ := addLinked(t, b, "o", &Radar{}, Range{})
		objects = append(objects, o)
	}
	frame := 0
	b.Tree().Add(gameobject.New("director", &script{late: func() {
		objects[frame].Destroy()
		objects[100+frame].SetActive(false)
		require.NoError(t, objects[200+frame].SetParent(objects[300]))
		bridge.Send(objects[300], Alarm{})
	}}))
	for ; frame < 20; frame++ {
		stepFrames(t, b, 1)
		assert.Equal(t, float64(frame), gameobject.Get[*Radar](objects[2999]).Range)
		drawn <- struct{}{}
	}
	require.NoError(t, b.Close())
	assert.Zero(t, b.World().Len())
}

func TestObjectsAndSystemsExchangeEvents(t *testing.T) {
	type echo struct{ level int }
	b := bridge.New(ecs.NewSystem("echo", func(s *ecs.Setup) func() {
		alarms, echoes := ecs.ReaderOf[Alarm](s), ecs.EventsOf[echo](s)
		return func() {
			for a := range alarms.Read() {
				echoes.Send(echo{a.Level})
			}
		}
	}))
	s := &script{}
	o := b.Tree().Add(gameobject.New("o", s))
	echoes, level := bridge.Listen[echo](o), 0
	var heard []echo
	s.update = func() { level++; bridge.Send(o, Alarm{level}) }
	s.late = func() { heard = slices.AppendSeq(heard, echoes.Read()) }
	stepFrames(t, b, 3)
	assert.Equal(t, []echo{{1}, {2}, {3}}, heard)
}

func TestALoopOverAQueryMayEndAndDeactivateObjects(t *testing.T) {
	b := bridge.New()
	b.Schedule().Add(ecs.Exclusive(func(w *ecs.World) {
		for e, r := range ecs.NewQuery1[Range](w).All() {
			if r.Value > 0 {
				b.Object(e).Destroy()
			} else {
				b.Object(e).SetActive(false)
			}
		}
	}))
	for i := range 6 {
		addLinked(t, b, "o", &Radar{}, Range{float64(i % 2)})
	}
	stepFrames(t, b, 1)
	assert.Equal(t, []int{3, 3}, []int{b.World().Len(), ecs.NewQuery(b.World(), ecs.With[ecs.Disabled]()).Count()})
}

func TestSystemsReachExposedComponents(t *testing.T) {
	b, radar := bridge.New(ecs.Each1(func(r bridge.Ref[Radar]) { r.Component.Range++ })), &Radar{}
	o, _ := addLinked(t, b, "o", radar)
	bridge.Expose[Radar](b)
	stepFrames(t, b, 2)
	gameobject.Remove[*Radar](o)
	stepFrames(t, b, 2)
	assert.Equal(t, 2.0, radar.Range)

	gameobject.Add(o, radar)
	stepFrames(t, b, 1)
	assert.Equal(t, 3.0, radar.Range)
	o.Destroy()
	assert.Zero(t, b.World().Len())
}

type fixedCounter struct{ steps int }

func (c *fixedCounter) FixedUpdate(*gameobject.Object, float64) { c.steps++ }

func TestBothSidesTakeTheSameFixedSteps(t *testing.T) {
	var objects fixedCounter
	systems := 0
	b := bridge.New(ecs.Exclusive(func(*ecs.World) { systems++ }).In(ecs.FixedStep))
	b.Tree().Add(gameobject.New("counter", &objects))
	for range 3 {
		require.NoError(t, b.Step((time.Second / 60).Seconds()))
	}
	assert.Equal(t, []int{3, 3}, []int{objects.steps, systems})
}
