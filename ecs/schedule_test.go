package ecs_test

import (
	"errors"
	"reflect"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/molt/molt/ecs"
)

func TestPromise06PanicReachesTheCallerWithTheSystemsName(t *testing.T) {
	ecs.AlwaysShare(t)
	boom := errors.New("boom")
	for _, workers := range []int{1, 4} {
		w := ecs.NewWorld()
		w.SetWorkers(workers)
		all := spawnMany(w, 8000, Health{})
		fail := true
		game := ecs.NewSchedule(sendHits(1), ecs.EachChunk(func(c ecs.Chunk, commands *ecs.Commands) {
			commands.Despawn(c.Entities()[0])
			if fail && c.Entities()[0] == all[5*1024] {
				panic(boom)
			}
		}).Named("fragile"))

		assertPanics(t, func() { game.Run(w) }, "system fragile panicked: boom", "schedule_test.go")
		game.Start(w, ecs.Simulation)
		require.ErrorIs(t, recovered(w.Join), boom)
		assert.Equal(t, 8000, w.Len(), "a failed group's commands are dropped")

		fail = false
		game.Run(w)
		assert.Equal(t, 8000-8, w.Len())
		assert.Equal(t, 1, ecs.EventsOf[Hit](w).Len())
	}
}

func recovered(f func()) (err error) {
	defer func() { err, _ = recover().(error) }()
	f()
	return nil
}

func TestPromise11SameHashWithAnyWorkers(t *testing.T) {
	ecs.AlwaysShare(t)
	hashes := map[uint64]bool{}
	for _, workers := range []int{1, 2, 8} {
		w, game := ecs.NewWorld(), newGame()
		w.SetWorkers(workers)
		for range 40 {
			game.Run(w)
		}
		require.Greater(t, w.Len(), 4000, "the game spawns")
		hashes[w.Hash()] = true
	}
	assert.Len(t, hashes, 1)
}

func TestPromise12CommandOnADeadEntityIsReported(t *testing.T) {
	w := ecs.NewWorld()
	e, other := w.Spawn(Health{}), w.Spawn()
	skipped := ecs.ReaderOf[ecs.SkippedCommand](w)
	ecs.NewSchedule(
		ecs.DespawnIf(func(Health) bool { return true }),
		ecs.NewSystem("late", func(s *ecs.Setup) func() {
			commands := s.Commands()
			return func() {
				ecs.Set(commands, e, Enemy{})
				ecs.Remove[Health](commands, e)
				commands.Despawn(e)
				commands.SetParent(e, other)
				commands.Instantiate(e)
				ecs.Set(commands, other, Enemy{})
			}
		}),
	).Run(w)

	reports := slices.Collect(skipped.Read())
	require.Len(t, reports, 5)
	for _, report := range reports {
		assert.Equal(t, "late", report.System)
		assert.Equal(t, e, report.Entity)
	}
	assert.Contains(t, reports[0].String(), "skipped Set[ecs_test.Enemy] from system late on entity 0v1: it was despawned")
	assert.Equal(t, []any{Enemy{}}, w.Components(other))
}

func TestPromise13BadSchedulesFailWhenBuilt(t *testing.T) {
	assertPanics(t, func() {
		ecs.NewSchedule(logger("a").After("c"), logger("b").After("a").Before("c"), logger("c"))
	}, "cycle", "a runs after c runs after b runs after a")
	assertPanics(t, func() {
		ecs.NewSchedule(logger("draw").In(ecs.Presentation).Before("move"), logger("move"))
	}, "draw cannot run before move")
	assertPanics(t, func() { ecs.NewSchedule(logger("a").After("typo")) }, "system a", `"typo"`)
	assertPanics(t, func() {
		ecs.NewSchedule(ecs.Each2(func(*Health, Health) {}).Named("heal"))
	}, "system heal", "access conflict", "ecs_test.Health")
	assertPanics(t, func() { ecs.NewSchedule(ecs.Each1(func(*Team) {}).Named("recruit")) }, "system recruit", "ecs_test.Team")

	s := ecs.NewSchedule(logger("a"))
	assertPanics(t, func() { s.Add(logger("b").After("b")) }, "cycle")
	assert.Len(t, s.Systems(ecs.NewWorld()), 1)
}

func TestOrderOfGroupsAndConstraints(t *testing.T) {
	w := ecs.NewWorld()
	s := ecs.NewSchedule(
		logger("draw").In(ecs.Presentation), logger("b").After("a"), logger("c"), logger("a"),
		logger("step").In(ecs.FixedStep), logger("input").In(ecs.Initialization),
	)
	s.Run(w)
	assert.Equal(t, []string{"input", "step", "a", "b", "c", "draw"}, takeLog(w))
	s.Add(logger("first").Before("a"))
	s.RunGroup(w, ecs.Simulation)
	assert.Equal(t, []string{"first", "a", "b", "c"}, takeLog(w))
}

func TestOnlyConflictsKeepSystemsApart(t *testing.T) {
	s := ecs.NewSchedule(
		ecs.Update2(move), ecs.Each2(func(*Health, Velocity) {}).Named("tire"), ecs.DespawnIf(offScreen),
		sendHits(1), sendHits(2), tallyHits(), sendHits(3),
	)
	assert.Equal(t, []string{"move tire sendHits sendHits#2", "offScreen tallyHits", "sendHits#3"}, s.Waves(ecs.Simulation))
}

func TestSystemsReallyRunTogether(t *testing.T) {
	ecs.AlwaysShare(t)
	var arrived, met atomic.Int32
	meet := ecs.NewSystem("meet", func(*ecs.Setup) func() {
		return func() {
			arrived.Add(1)
			if assert.Eventually(t, func() bool { return arrived.Load() == 2 }, 20*time.Second, time.Millisecond) {
				met.Add(1)
			}
		}
	})
	w := ecs.NewWorld()
	w.SetWorkers(2)
	ecs.NewSchedule(meet, meet).Run(w)
	assert.EqualValues(t, 2, met.Load())
}

func TestFunctionsGetTheirParameters(t *testing.T) {
	w := ecs.NewWorld()
	w.Spawn(Health{})
	e := w.Spawn(Health{1}, Score{}, Target{}, Team{ID: 5}, Enemy{})
	ecs.NewSchedule(
		ecs.Update1(func(h Health) Health { return Health{h.Points * 2} }),
		ecs.Update4(func(h Health, team Team, _ Enemy, s *Score) Health { s.Points++; return Health{h.Points + team.ID} }),
		ecs.Each3(func(self ecs.Entity, _ Team, target *Target) { target.Entity = self }),
		ecs.Each4(func(h Health, now ecs.Time, _ *Enemy, s *Score) { s.Points += 10*h.Points + 100*int(now.Frame) }),
	).Run(w)
	assert.Equal(t, []any{Enemy{}, Health{7}, Score{171}, Target{e}, Team{ID: 5}}, w.Components(e))
}

func TestInspection(t *testing.T) {
	w, s := ecs.NewWorld(), ecs.NewSchedule(sendHits(1))
	spawnMany(w, 1030, Health{}, Team{ID: 2})
	ecs.Resource[Score](w).Points = 4
	s.Run(w)

	a := w.Archetypes()[0]
	assert.Equal(t, []reflect.Type{reflect.TypeFor[Health](), reflect.TypeFor[Team]()}, a.Types)
	assert.Equal(t, []any{Team{ID: 2}}, a.Shared)
	assert.Equal(t, []int{1030, 1024, 6}, []int{a.Len, len(a.Chunks[0]), len(a.Chunks[1])})
	assert.Contains(t, w.Resources(), Score{4})
	assert.Equal(t, []ecs.EventCount{{Type: reflect.TypeFor[Hit](), Count: 1}}, w.EventCounts())
	assert.Equal(t, []*ecs.Schedule{s}, w.Schedules())
	s.Stop(w)
	assert.Empty(t, w.Schedules())
}

func TestConditionsAndHooks(t *testing.T) {
	log := func(text string) func(*ecs.World) {
		return func(w *ecs.World) { *ecs.Resource[[]string](w) = append(*ecs.Resource[[]string](w), text) }
	}
	count := ecs.NewSystem("count", func(s *ecs.Setup) func() {
		score := ecs.Resource[Score](s)
		return func() { score.Points++ }
	})
	notThird := func(w *ecs.World) bool { return ecs.Resource[Score](w).Points != 3 }
	w, s := ecs.NewWorld(), ecs.NewSchedule(count, logger("run").If(notThird).OnStart(log("start")).OnStop(log("stop")))
	for range 4 {
		s.Run(w)
	}
	s.Stop(w)
	s.Stop(w)
	assert.Equal(t, []string{"start", "run", "run", "stop", "start", "run", "stop"}, takeLog(w))
}

func TestFixedStepCatchesUpToItsCap(t *testing.T) {
	var deltas []float64
	note := ecs.Exclusive(func(w *ecs.World) { deltas = append(deltas, ecs.Resource[ecs.Time](w).Delta) })
	w, s := ecs.NewWorld(), ecs.NewSchedule(note.In(ecs.FixedStep), note)
	*ecs.Resource[ecs.FixedTime](w) = ecs.FixedTime{Step: 0.1, MaxSteps: 3}
	for _, dt := range []float64{0.05, 0.05, 0.2, 60, 0} {
		s.RunFor(w, dt)
	}
	assert.Equal(t, []float64{0.05, 0.1, 0.05, 0.1, 0.1, 0.2, 0.1, 0.1, 0.1, 60, 0}, deltas)
}

func TestSystemsCannotReachPastTheSchedule(t *testing.T) {
	w := ecs.NewWorld()
	e := w.Spawn(Health{})
	outside := ecs.StoreOf[Health](w)
	for want, body := range map[string]func(*ecs.Setup) func(){
		"refused inside a system": func(*ecs.Setup) func() { return func() { w.Despawn(e) } },
		"from the system's Setup": func(*ecs.Setup) func() { return func() { outside.Get(e) } },
		"ask in its setup":        func(s *ecs.Setup) func() { return func() { ecs.Resource[Score](s) } },
		"use the Commands that Parallel passes in": func(s *ecs.Setup) func() {
			q, commands := ecs.NewQuery(s), s.Commands()
			return func() { q.Parallel(func(ecs.Chunk, *ecs.Commands) { commands.Despawn(e) }) }
		},
	} {
		assertPanics(t, func() { ecs.NewSchedule(ecs.NewSystem("rogue", body)).Run(w) }, "system rogue", want)
	}
	assert.True(t, w.Despawn(e))
}

func TestReportsAndMermaidText(t *testing.T) {
	w := ecs.NewWorld()
	s := ecs.NewSchedule(ecs.Update2(move), ecs.Exclusive(func(*ecs.World) { time.Sleep(time.Millisecond) }).Named(`<b>"]`))
	s.Run(w)
	reports := s.Systems(w)
	assert.Equal(t, "writes ecs_test.Position", reports[0].Access[0].String())
	assert.Equal(t, "reads ecs_test.Velocity", reports[0].Access[1].String())
	assert.True(t, reports[1].Exclusive)
	assert.GreaterOrEqual(t, reports[1].Time, time.Millisecond)
	assert.Contains(t, s.Mermaid(), `s1["#60;b#62;#34;#93;"]`)
}

func TestMemoizeIsBounded(t *testing.T) {
	calls := 0
	square := ecs.Memoize(2, func(n int) int { calls++; return n * n })
	for _, n := range []int{1, 2, 1, 2, 3, 2} {
		assert.Equal(t, n*n, square(n))
	}
	assert.Equal(t, 3, calls)
	for _, n := range []int{4, 5, 6, 1} {
		square(n)
	}
	assert.Equal(t, 7, calls)
}
