package ecs_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/molt/molt/ecs"
	"github.com/molt/molt/internal/heaptest"
)

func collector(seen *[]Hit) ecs.System {
	return ecs.NewSystem("collect", func(s *ecs.Setup) func() {
		hits := ecs.ReaderOf[Hit](s)
		return func() { *seen = slices.AppendSeq(*seen, hits.Read()) }
	})
}

func TestPromise15EachReaderSeesEachEventOnce(t *testing.T) {
	var sent, before, after, fixed, otherSchedule, outside []Hit
	writing := true
	writer := ecs.NewSystem("write", func(s *ecs.Setup) func() {
		hits := ecs.EventsOf[Hit](s)
		return func() {
			if writing {
				sent = append(sent, Hit{len(sent)})
				hits.Send(sent[len(sent)-1])
			}
		}
	})
	w := ecs.NewWorld()
	game := ecs.NewSchedule(collector(&before), writer, collector(&after), collector(&fixed).In(ecs.FixedStep))
	drawing, reader := ecs.NewSchedule(collector(&otherSchedule)), ecs.ReaderOf[Hit](w)
	for frame, steps := range []float64{1, 0, 0, 0, 0, 5, 1, 0, 5, 5, 0, 0, 0, 1} {
		writing = frame < 12
		game.RunFor(w, steps/60)
		drawing.RunFor(w, 0)
		if steps > 0 {
			outside = slices.AppendSeq(outside, reader.Read())
		}
	}
	require.Len(t, sent, 12)
	for _, seen := range [][]Hit{before, after, fixed, otherSchedule, outside} {
		assert.Equal(t, sent, seen)
	}
}

func TestPromise15OneKeyPressReachesOneStep(t *testing.T) {
	type keyPress struct{}
	var perStep []int
	w, game := ecs.NewWorld(), ecs.NewSchedule(ecs.NewSystem("jump", func(s *ecs.Setup) func() {
		keys := ecs.ReaderOf[keyPress](s)
		return func() { perStep = append(perStep, len(slices.Collect(keys.Read()))) }
	}).In(ecs.FixedStep))
	ecs.EventsOf[keyPress](w).Send(keyPress{})
	for _, steps := range []float64{0, 0, 0, 5, 1} {
		game.RunFor(w, steps/60)
	}
	assert.Equal(t, []int{1, 0, 0, 0, 0, 0}, perStep)
}

func TestPromise16PausedEventsAreBoundedAndCounted(t *testing.T) {
	for _, c := range []struct{ frames, each int }{{3000, 100}, {100, 10_000}} {
		w := ecs.NewWorld()
		hits, behind := ecs.EventsOf[Hit](w), ecs.ReaderOf[Hit](w)
		growth := heaptest.Growth(t)
		for range c.frames {
			w.Advance(0)
			for range c.each {
				hits.Send(Hit{})
			}
		}
		assert.Less(t, growth(), int64(1<<20))
		missed := behind.Missed()
		assert.Positive(t, missed)
		assert.Equal(t, c.frames*c.each, missed+len(slices.Collect(behind.Read())))
		assert.Zero(t, behind.Missed())
	}
}

func TestPromise16WorldsShareNoEvents(t *testing.T) {
	w, other := ecs.NewWorld(), ecs.NewWorld()
	clone := w.Clone()
	ecs.EventsOf[Hit](w).Send(Hit{})
	assert.Equal(t, 1, ecs.ReaderOf[Hit](w).Len())
	assert.Zero(t, ecs.ReaderOf[Hit](other).Len()+ecs.ReaderOf[Hit](clone).Len())
}

func TestStandAloneEvents(t *testing.T) {
	events := ecs.NewEvents[int]()
	copied, early := events, events.Reader()
	for frame := range 4 {
		events.EndFrame()
		copied.Send(frame)
	}
	assert.Equal(t, 2, events.Len())
	assert.Equal(t, []int{2, 3}, slices.Collect(events.Reader().Read()))
	for n := range early.Read() {
		if n == 1 {
			break
		}
		events.Send(9)
	}
	twin := early
	assert.Equal(t, []int{2, 3, 9}, slices.Collect(twin.Read()))
	assert.Zero(t, early.Len())

	copied.Release()
	for _, use := range []func(){func() { events.Send(1) }, func() { events.Len() }, func() { early.Len() }, events.EndFrame, events.Release} {
		assertPanics(t, use, "after Release")
	}
	assertPanics(t, ecs.EventsOf[int](ecs.NewWorld()).Release, "leave that to the world")
}
