package ecs_test

import (
	"math"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/molt/molt/ecs"
)

// loops returns each way to loop over the entities with a Position and a Velocity. The body says whether to go on.
func loops(w *ecs.World) map[string]func(body func() bool) {
	one, two := ecs.NewQuery1[Position](w, ecs.With[Velocity]()), ecs.NewQuery2[Position, Velocity](w)
	return map[string]func(func() bool){
		"Query1.All":      func(body func() bool) { one.All()(func(ecs.Entity, *Position) bool { return body() }) },
		"Query1.InOrder":  func(body func() bool) { one.InOrder()(func(ecs.Entity, *Position) bool { return body() }) },
		"Query2.All":      func(body func() bool) { two.All()(func(*Position, *Velocity) bool { return body() }) },
		"Query2.InOrder":  func(body func() bool) { two.InOrder()(func(*Position, *Velocity) bool { return body() }) },
		"Entities":        func(body func() bool) { two.Entities()(func(ecs.Entity) bool { return body() }) },
		"EntitiesInOrder": func(body func() bool) { two.EntitiesInOrder()(func(ecs.Entity) bool { return body() }) },
		"Chunks":          func(body func() bool) { two.Chunks()(func(ecs.Chunk) bool { return body() }) },
	}
}

func TestPromise05StructuralChangeStopsALoop(t *testing.T) {
	for _, n := range []int{1, 3} {
		for name := range loops(ecs.NewWorld()) {
			for _, change := range []func(*ecs.World, ecs.Entity){
				func(w *ecs.World, e ecs.Entity) { w.Despawn(e) },
				func(w *ecs.World, _ ecs.Entity) { w.Spawn(Position{}, Velocity{}) },
				func(w *ecs.World, e ecs.Entity) { w.SetAny(e, Enemy{}) },
				func(w *ecs.World, e ecs.Entity) { ecs.StoreOf[Velocity](w).Remove(e) },
				func(w *ecs.World, _ ecs.Entity) { w.Reset() },
			} {
				w := ecs.NewWorld()
				first := spawnMany(w, n, Position{}, Velocity{})[0]
				before, visits := w.Hash(), 0
				assertPanics(t, func() {
					loops(w)[name](func() bool { visits++; change(w, first); return true })
				}, "structural change", "Commands")
				assert.Equal(t, 1, visits, name)
				if name == "Chunks" {
					assert.Equal(t, before, w.Hash(), "refused before it happened")
				}
			}
		}
	}
}

func TestPromise05DeferredChangesMissNothing(t *testing.T) {
	w := ecs.NewWorld()
	all := spawnMany(w, 3000, Position{})
	commands := ecs.NewCommands(w)
	var visited []ecs.Entity
	for e := range ecs.NewQuery1[Position](w).All() {
		visited = append(visited, e)
		commands.Despawn(e)
		commands.Spawn(Position{})
	}
	commands.Apply()
	assert.Equal(t, all, visited)
	assert.Equal(t, 3000, w.Len())
	assert.False(t, slices.ContainsFunc(all, w.Alive))
}

func TestWhatIsNoChangeDoesNotStopALoop(t *testing.T) {
	w := ecs.NewWorld()
	dead := w.Spawn()
	w.Despawn(dead)
	spawnMany(w, 3, Position{}, Team{})
	visits := 0
	for e := range ecs.NewQuery1[Position](w).All() {
		w.Despawn(dead)
		w.SetAny(e, Position{}, Team{})
		ecs.StoreOf[Health](w).Remove(e)
		require.NoError(t, w.SetParent(e, ecs.Entity{}))
		visits++
	}
	assert.Equal(t, 3, visits)
}

func TestPromise06LeavingALoopLeavesTheWorldUsable(t *testing.T) {
	w := ecs.NewWorld()
	spawnMany(w, 3, Position{}, Velocity{})
	for name, loop := range loops(w) {
		loop(func() bool { return false })
		assert.True(t, w.Despawn(w.Spawn()), name)
		assert.PanicsWithValue(t, "boom", func() { loop(func() bool { panic("boom") }) })
		assert.True(t, w.Despawn(w.Spawn()), name)
	}
}

func TestPromise09ReadersAndSeparateWorldsDoNotRace(t *testing.T) {
	w := ecs.NewWorld()
	all := spawnMany(w, 3000, Position{X: 1}, Velocity{}, Team{})
	shared := ecs.NewQuery2[Position, Velocity](w, ecs.Reads[Position](), ecs.Reads[Velocity]())
	game := newGame()
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			sum := 0.0
			for p := range shared.All() {
				sum += p.X
			}
			for p := range shared.InOrder() {
				sum += p.X
			}
			for c := range ecs.NewQuery(w, ecs.Changed[Position](), ecs.Sharing(Team{}), ecs.Without[Score]()).Chunks() {
				sum += ecs.Read[Position](c)[0].X * float64(c.Len())
			}
			sum += ecs.LookupOf[Position](w).Get(all[7]).X
			assert.InDelta(t, 9001, sum, 0)
			assert.Equal(t, w.Hash(), w.Clone().Hash())
		})
		group.Go(func() {
			own := ecs.NewWorld()
			game.Run(own)
			assert.Equal(t, 3500, own.Len()-ecs.NewQuery(own, ecs.With[Target]()).Count())
		})
	}
	group.Wait()
}

func TestPromise10KeptChunkIsCaught(t *testing.T) {
	w := ecs.NewWorld()
	w.Spawn(Position{})
	kept := slices.Collect(ecs.NewQuery(w, ecs.Reads[Position]()).Chunks())
	w.Spawn(Position{})
	assertPanics(t, func() { ecs.Read[Position](kept[0]) }, "kept across a structural change")
}

func TestPromise14ChangeDetectionAcrossAWrapAndALongGap(t *testing.T) {
	for _, start := range []uint64{1, math.MaxUint32 - 40, math.MaxInt64 - 40, math.MaxUint64 - 40} {
		w := ecs.NewWorld()
		w.SetCounters(start, 0)
		all := spawnMany(w, 3*1024, Health{})
		healths := ecs.StoreOf[Health](w)
		often, seldom := ecs.NewQuery(w, ecs.Changed[Health]()), ecs.NewQuery(w, ecs.Changed[Health]())
		require.Equal(t, all, entities(often))
		require.Equal(t, all, entities(seldom))

		healths.Edit(all[0])
		require.Equal(t, all[:1024], entities(often))
		for range 30 {
			require.Empty(t, entities(often))
			healths.Edit(all[2500])
			require.Equal(t, all[2048:], entities(often))
		}
		w.SetCounters(start+1<<40, 3*1024)
		assert.Equal(t, slices.Concat(all[:1024], all[2048:]), entities(seldom))
		assert.Empty(t, entities(seldom))
	}
}

func TestChangedSeesEachKindOfWrite(t *testing.T) {
	w := ecs.NewWorld()
	e := w.Spawn(Health{}, Position{})
	healths, changed := ecs.StoreOf[Health](w), ecs.NewQuery1[Health](w, ecs.Changed[Health]())
	count := func() (n int) {
		for range changed.All() {
			n++
		}
		return n
	}
	next := func(ecs.Entity, *Health) bool { return true }
	for name, c := range map[string]struct {
		do   func()
		want int
	}{
		"its own loop": {func() {}, 0},
		"Get":          {func() { healths.Get(e) }, 0},
		"a read":       {func() { ecs.NewQuery1[Health](w, ecs.Reads[Health]()).All()(next) }, 0},
		"another type": {func() { w.SetAny(e, Position{}) }, 0},
		"Set":          {func() { healths.Set(e, Health{}) }, 1},
		"SetAll":       {func() { healths.SetAll(ecs.NewQuery(w), Health{}) }, 1},
		"All":          {func() { ecs.NewQuery1[Health](w).All()(next) }, 1},
		"InOrder":      {func() { ecs.NewQuery1[Health](w).InOrder()(next) }, 1},
		"a system":     {func() { ecs.NewSchedule(ecs.Each1(func(*Health) {})).Run(w) }, 1},
		"a break": {func() {
			healths.Edit(e)
			changed.Entities()(func(ecs.Entity) bool { return false })
		}, 1},
	} {
		count()
		c.do()
		assert.Equal(t, c.want, changed.Count(), name)
		assert.Equal(t, c.want, count(), name)
	}
}

func TestAddedAndRemovedAreExact(t *testing.T) {
	w := ecs.NewWorld()
	all := spawnMany(w, 10, Health{})
	enemies := ecs.StoreOf[Enemy](w)
	enemies.Set(all[0], Enemy{})
	added, removed := ecs.NewQuery(w, ecs.Added[Enemy]()), ecs.NewQuery(w, ecs.Removed[Enemy]())
	assert.Equal(t, all[:1], entities(added))
	assert.Empty(t, entities(removed))

	enemies.Set(all[3], Enemy{})
	enemies.Set(all[4], Enemy{})
	enemies.Remove(all[0])
	assert.Equal(t, []ecs.Entity{all[4], all[3]}, entities(added))
	assert.Equal(t, all[:1], entities(removed))

	enemies.Remove(all[3])
	w.Despawn(all[3])
	w.Spawn(Health{})
	assert.Empty(t, entities(added))
	assert.Empty(t, entities(removed), "the entity that reuses an index has lost nothing")
}

func TestHiddenAndOptionalComponents(t *testing.T) {
	w := ecs.NewWorld()
	plain, healthy := w.Spawn(Position{}), w.Spawn(Position{}, Health{3}, Team{ID: 2})
	disabled, prefab := w.Spawn(Position{}, ecs.Disabled{}), w.Spawn(Position{}, ecs.Prefab{})
	assert.ElementsMatch(t, []ecs.Entity{plain, healthy}, entities(ecs.NewQuery(w)))
	assert.ElementsMatch(t, []ecs.Entity{plain, healthy, disabled}, entities(ecs.NewQuery(w, ecs.Optional(ecs.With[ecs.Disabled]()))))
	assert.Equal(t, prefab, ecs.NewQuery(w, ecs.With[ecs.Prefab]()).Single())

	for c := range ecs.NewQuery(w, ecs.Optional(ecs.Reads[Health]())).Chunks() {
		team, inTeam := ecs.SharedValue[Team](c)
		if c.Entities()[0] == healthy {
			assert.Equal(t, []Health{{3}}, ecs.Read[Health](c))
			assert.Equal(t, 2, team.ID)
		} else {
			assert.Nil(t, ecs.Read[Health](c))
			assert.False(t, inTeam)
		}
	}
}

func TestSpawnOrderAskedInTheMiddleOfAChange(t *testing.T) {
	w := ecs.NewWorld()
	q := ecs.NewQuery(w)
	var last ecs.Entity
	ecs.NewSpawner(w, Health{}).SpawnBatch(20_000, func(c ecs.Chunk) {
		if last = c.Entities()[c.Len()-1]; last.Index() < 1024 {
			q.At(0)
		}
	})
	assert.Equal(t, last, q.At(19_999))
	ecs.Watch(w, ecs.Hooks[Health]{Removing: func(ecs.Entity, *Health) { q.At(0) }})
	assertPanics(t, func() { w.Despawn(last) }, "inside a hook")
}

func TestTypedLoopsPairTheRightValues(t *testing.T) {
	w := ecs.NewWorld()
	var all []ecs.Entity
	for i := range 40_000 {
		all = append(all, w.Spawn(Position{X: float64(i)}, Health{i}))
	}
	sameSize, mixed := ecs.NewQuery2[Position, Velocity](w), ecs.NewQuery2[Health, Position](w)
	for round := range 3 {
		for i := round; i < len(all); i += 7 {
			w.SetAny(all[i], Velocity{X: float64(i)})
		}
		w.Despawn(all[round+4])
		var ordered, unordered []int
		for h, p := range mixed.InOrder() {
			ordered = append(ordered, h.Points, int(p.X))
		}
		for h, p := range mixed.All() {
			unordered = append(unordered, h.Points-int(p.X))
		}
		for p, v := range sameSize.All() {
			unordered = append(unordered, int(p.X-v.X))
		}
		assert.True(t, slices.IsSorted(ordered))
		assert.Len(t, ordered, 2*w.Len())
		assert.Equal(t, []int{0}, slices.Compact(unordered))
		assert.Equal(t, all[len(all)-1], mixed.At(mixed.Count()-1))
	}
}
