package ecs_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/molt/molt/ecs"
)

func TestStartedSystemsRunOnUntilJoined(t *testing.T) {
	w := ecs.NewWorld()
	e, doomed := w.Spawn(Position{}, Velocity{X: 1}, Health{}), w.Spawn(Position{X: -5})
	proceed := make(chan struct{})
	s := ecs.NewSchedule(
		ecs.NewSystem("wait", func(*ecs.Setup) func() { return func() { <-proceed } }),
		ecs.Update2(move), ecs.DespawnIf(offScreen), sendHits(1), tallyHits(),
		ecs.Each1(func(h *Health) { h.Points++ }).In(ecs.Presentation),
	)
	hits, reader := ecs.EventsOf[Hit](w), ecs.ReaderOf[Hit](w)
	s.Start(w, ecs.Simulation)

	s.RunGroup(w, ecs.Presentation)
	assert.Equal(t, Velocity{X: 1}, ecs.LookupOf[Velocity](w).Get(e))
	assertPanics(t, func() { ecs.LookupOf[Position](w).Get(e) }, "ecs_test.Position", "World.Join")
	assertPanics(t, func() { ecs.StoreOf[Velocity](w).Edit(e) }, "ecs_test.Velocity", "World.Join")
	assertPanics(t, func() { w.Spawn() }, "World.Join")
	close(proceed)
	hits.Send(Hit{9})
	assert.Zero(t, reader.Len())
	assert.True(t, w.Alive(doomed))

	w.Join()
	assert.Equal(t, []any{Health{1}, Position{X: 1}, Velocity{X: 1}}, w.Components(e))
	assert.False(t, w.Alive(doomed))
	assert.Equal(t, []Hit{{1}, {9}}, slices.Collect(reader.Read()))
	assert.Equal(t, 1, ecs.Resource[Score](w).Points)
}

func TestStartedSystemsDoNotRaceWithOtherGroups(t *testing.T) {
	w := ecs.NewWorld()
	e := w.Spawn(Position{}, Health{})
	s := ecs.NewSchedule(
		ecs.NewSystem("nudge", func(s *ecs.Setup) func() {
			positions := ecs.StoreOf[Position](s)
			return func() { positions.Edit(e).X++; positions.Set(e, positions.Get(e)) }
		}),
		ecs.Each1(func(h *Health) { h.Points++ }).In(ecs.Presentation),
	)
	for range 20 {
		s.Start(w, ecs.Simulation)
		s.RunGroup(w, ecs.Presentation)
		assert.Len(t, s.Systems(w), 2)
	}
	w.Join()
	assert.Equal(t, []any{Health{20}, Position{X: 20}}, w.Components(e))
}

func TestStartingGivesTheSameWorldAsRunning(t *testing.T) {
	ran, started, game := ecs.NewWorld(), ecs.NewWorld(), newGame()
	for range 10 {
		game.Run(ran)
		started.Advance(1.0 / 60)
		game.RunGroup(started, ecs.Initialization)
		game.Start(started, ecs.Simulation)
	}
	assert.Equal(t, ran.Hash(), started.Hash())
}

func TestParallelCoversEachIndexOnce(t *testing.T) {
	w := ecs.NewWorld()
	w.SetWorkers(4)
	counts := make([]int, 1003)
	for range 50 {
		w.Parallel(len(counts), 100, func(start, end int) {
			assert.Zero(t, start%100)
			w.Parallel(end-start, 7, func(from, to int) {
				for i := start + from; i < start+to; i++ {
					counts[i]++
				}
			})
		})
	}
	assert.Equal(t, []int{50}, slices.Compact(counts))
}

func TestSteadyFrameAllocatesNothing(t *testing.T) {
	ecs.AlwaysShare(t)
	replace := ecs.EachChunk(func(c ecs.Chunk, commands *ecs.Commands) {
		commands.Despawn(c.Entities()[0])
		e := commands.Spawn()
		ecs.Set(commands, e, Position{})
		ecs.Set(commands, e, Velocity{})
		ecs.Set(commands, e, Target{e})
		ecs.Set(commands, e, Team{ID: 300})
		ecs.Send(commands, Hit{})
	}, ecs.Reads[Position]())
	draw := ecs.NewSystem("draw", func(s *ecs.Setup) func() {
		q := ecs.NewQuery1[Position](s)
		return func() {
			for _, p := range q.InOrder() {
				p.Y = 0
			}
		}
	})
	game := ecs.NewSchedule(ecs.Update2(move), replace, sendHits(1), tallyHits().In(ecs.FixedStep), draw.In(ecs.Presentation))
	for _, workers := range []int{1, 2} {
		w := ecs.NewWorld()
		w.SetWorkers(workers)
		spawnMany(w, 5000, Position{}, Velocity{}, Target{}, Team{ID: 300})
		for range 20 {
			game.Run(w)
		}
		assert.Zero(t, testing.AllocsPerRun(100, func() { game.Run(w) }), "%d workers", workers)
		assert.Equal(t, 5000, w.Len())
	}
}
