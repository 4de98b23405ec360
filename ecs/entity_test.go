package ecs_test

import (
	"math"
	"reflect"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/molt/molt/ecs"
	"github.com/molt/molt/internal/heaptest"
)

func TestPromise01StaleHandlesStayDead(t *testing.T) {
	t.Run("index reused until its version would wrap", func(t *testing.T) {
		for _, despawn := range []func(*ecs.World, *ecs.Query, ecs.Entity){
			func(w *ecs.World, _ *ecs.Query, e ecs.Entity) { w.Despawn(e) },
			func(_ *ecs.World, all *ecs.Query, _ ecs.Entity) { all.Despawn() },
		} {
			w := ecs.NewWorld()
			all, seen := ecs.NewQuery(w), map[ecs.Entity]bool{}
			for range math.MaxUint16 + 100 {
				e := w.Spawn()
				seen[e] = true
				despawn(w, all, e)
			}
			assert.Len(t, seen, math.MaxUint16+100)
			assert.Equal(t, 1, w.Spawn().Index())
			assert.Equal(t, 1, w.Len())
		}
	})
	t.Run("reset, which gives back the directory", func(t *testing.T) {
		w := ecs.NewWorld()
		var stale []ecs.Entity
		for range 3 {
			fresh := spawnMany(w, 200_000, Enemy{})
			assert.False(t, slices.ContainsFunc(stale, w.Alive))
			stale = append(stale, fresh...)
			w.Reset()
			assert.Zero(t, w.Len())
		}
	})
}

func TestPromise02ForeignHandlesAreRejected(t *testing.T) {
	w, other := ecs.NewWorld(), ecs.NewWorld()
	local, foreign := w.Spawn(Health{1}), other.Spawn(Health{2})
	healths := ecs.StoreOf[Health](w)
	assert.Equal(t, local.Index(), foreign.Index())

	for _, e := range []ecs.Entity{foreign, {}} {
		assert.False(t, w.Alive(e) || healths.Has(e) || healths.Remove(e) || w.Despawn(e) || ecs.NewQuery(w).Contains(e))
	}
	assertPanics(t, func() { healths.Get(foreign) }, "another world")
	assertPanics(t, func() { healths.Edit(foreign) }, "another world")
	assertPanics(t, func() { healths.Set(foreign, Health{}) }, "another world")
	require.ErrorContains(t, w.SetParent(local, foreign), "another world")
	assert.Equal(t, Health{1}, healths.Get(local))
}

func TestPromise03PointersSurviveMovesAndAreReleased(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(1))
	const n = 2000
	var released atomic.Int32
	w := ecs.NewWorld()
	satchels, enemies := ecs.StoreOf[Satchel](w), ecs.StoreOf[Enemy](w)
	var all []ecs.Entity
	for i := range n {
		coins := &(&struct {
			n   int
			pad [64]byte
		}{n: i}).n
		runtime.AddCleanup(coins, func(struct{}) { released.Add(1) }, struct{}{})
		all = append(all, w.Spawn(Satchel{[]string{strconv.Itoa(i)}, coins, map[string]int{"i": i}}))
	}
	for round := range 6 {
		for _, e := range all[round*100:] {
			if !enemies.Remove(e) {
				enemies.Set(e, Enemy{})
			}
		}
		ecs.StoreOf[Team](w).SetAll(ecs.NewQuery(w), Team{ID: round})
		runtime.GC()
	}
	for i, e := range all {
		s := satchels.Get(e)
		require.True(t, s.Items[0] == strconv.Itoa(i) && *s.Coins == i && s.Notes["i"] == i, "entity %d", i)
	}
	require.Zero(t, released.Load())

	for i := range 300 {
		w.Despawn(all[2*i])
		satchels.Remove(all[2*i+1])
	}
	satchels.RemoveAll(ecs.NewQuery(w, ecs.With[Enemy]()))
	ecs.NewQuery(w, ecs.With[Satchel]()).Despawn()
	assert.Eventually(t, func() bool { runtime.GC(); return released.Load() == n }, 20*time.Second, 10*time.Millisecond)
	runtime.KeepAlive(w)
}

func TestPromise07MessagesNameEntityTypeAndRemedy(t *testing.T) {
	w := ecs.NewWorld()
	e, dead := w.Spawn(ecs.Name("orc"), Position{}, Team{}), w.Spawn(Health{})
	w.Despawn(dead)
	healths, positions := ecs.StoreOf[Health](w), ecs.NewQuery(w, ecs.Reads[Position]())
	inChunk := func(f func(ecs.Chunk)) func() {
		return func() {
			for c := range positions.Chunks() {
				f(c)
			}
		}
	}
	type tally struct {
		ecs.Shared
		counts []int
	}
	type level struct {
		ecs.Shared
		Height float64
	}
	type typo struct {
		Cache []int `ecs:"skip"`
	}
	for _, c := range []struct {
		misuse func()
		want   []string
	}{
		{func() { healths.Get(e) }, []string{`entity 0v1 ("orc")`, "ecs_test.Health", "check Has"}},
		{func() { healths.Edit(dead) }, []string{"entity 1v1", "ecs_test.Health", "check World.Alive"}},
		{func() { healths.Set(ecs.Entity{}, Health{}) }, []string{"zero Entity", "ecs_test.Health"}},
		{func() { healths.Get(ecs.NewCommands(w).Spawn()) }, []string{"pending#1", "only in those commands"}},
		{func() { ecs.StoreOf[Team](w).Edit(e) }, []string{"0v1", "ecs_test.Team", "use Get and Set"}},
		{func() { w.Instantiate(dead) }, []string{"1v1", "despawned"}},
		{func() { w.Spawn(&Position{}) }, []string{"*ecs_test.Position", "pass a ecs_test.Position"}},
		{func() { w.Spawn(nil) }, []string{"nil is not a component"}},
		{func() { w.Spawn(e) }, []string{"ecs.Entity", "wrap it"}},
		{func() { w.Spawn(Health{}, Health{}) }, []string{"ecs_test.Health", "twice"}},
		{func() { w.Spawn(ecs.Parent{}) }, []string{"ecs.Parent", "SetParent"}},
		{func() { ecs.StoreOf[ecs.Parent](w) }, []string{"ecs.Parent", "LookupOf"}},
		{func() { w.Spawn(tally{counts: []int{1}}) }, []string{"ecs_test.tally", "not comparable"}},
		{func() { w.Spawn(level{Height: math.NaN()}) }, []string{"ecs_test.level", "NaN"}},
		{func() { w.Spawn(typo{}) }, []string{"typo.Cache", `ecs:"-"`}},
		{func() { ecs.NewSpawner(w).SpawnBatch(-1, nil) }, []string{"SpawnBatch of -1"}},
		{func() { ecs.NewSpawner(w).Reserve(math.MaxInt) }, []string{"Reserve of"}},
		{func() { positions.At(1) }, []string{"ecs_test.Position", "check Count"}},
		{func() { ecs.NewQuery(w, ecs.With[Health]()).Single() }, []string{"found 0", "ecs_test.Health"}},
		{func() { ecs.NewQuery(w, ecs.With[Health](), ecs.Without[Health]()) }, []string{"ecs_test.Health", "drop one"}},
		{func() { ecs.NewQuery(w, ecs.Sharing(Health{})) }, []string{"embed ecs.Shared in ecs_test.Health"}},
		{func() { ecs.NewQuery(w, ecs.Term{}) }, []string{"zero Term"}},
		{func() { ecs.NewQuery2[Health, Health](w) }, []string{"ecs_test.Health twice"}},
		{inChunk(func(c ecs.Chunk) { ecs.Write[Position](c) }), []string{"ecs.Writes[ecs_test.Position]()"}},
		{inChunk(func(c ecs.Chunk) { ecs.Read[Health](c) }), []string{"ecs.Reads[ecs_test.Health]()"}},
		{inChunk(func(c ecs.Chunk) { ecs.Read[Team](c) }), []string{"ecs.SharedValue"}},
		{func() { ecs.Read[Health](ecs.Chunk{}) }, []string{"Chunk is zero"}},
		{func() { healths.SetAll(ecs.NewQuery(ecs.NewWorld()), Health{}) }, []string{"another world"}},
		{func() { new(ecs.World).Spawn() }, []string{"ecs.NewWorld"}},
		{func() { ecs.StoreOf[Health]((*ecs.World)(nil)) }, []string{"ecs.NewWorld"}},
		{func() { ecs.Store[Health]{}.Get(e) }, []string{"ecs.StoreOf"}},
		{func() { ecs.Store[Health]{}.Set(e, Health{}) }, []string{"ecs.StoreOf"}},
		{func() { ecs.Store[Health]{}.Has(e) }, []string{"ecs.StoreOf"}},
		{func() { ecs.Set(&ecs.Commands{}, e, Health{}) }, []string{"ecs.NewCommands"}},
		{func() { ecs.Events[Hit]{}.Send(Hit{}) }, []string{"ecs_test.Hit", "EventsOf"}},
		{func() { ecs.Reader[Hit]{}.Len() }, []string{"ecs_test.Hit", "ReaderOf"}},
		{func() { w.Advance(math.NaN()) }, []string{"NaN seconds"}},
	} {
		assertPanics(t, c.misuse, c.want...)
	}
	assert.Equal(t, 1, w.Len())
	assert.True(t, w.Despawn(e))
}

func TestPromise08ThousandComponentTypes(t *testing.T) {
	w := ecs.NewWorld()
	var values []any
	for i := range 1000 {
		value := reflect.New(reflect.StructOf([]reflect.StructField{{Name: "F" + strconv.Itoa(i), Type: reflect.TypeFor[int]()}})).Elem()
		value.Field(0).SetInt(int64(i))
		values = append(values, value.Interface())
	}
	for _, value := range values {
		assert.Equal(t, []any{value}, w.Components(w.Spawn(value)))
	}
	wide := w.Spawn(values...)
	w.SetAny(wide, Health{7})
	assert.True(t, w.RemoveAny(wide, reflect.TypeOf(values[500])))
	assert.Equal(t, wide, ecs.NewQuery(w, ecs.With[Health]()).Single())
	got := map[any]bool{}
	for _, value := range w.Components(wide) {
		got[value] = true
	}
	assert.Len(t, got, 1000)
	assert.True(t, got[values[0]] && got[values[999]] && got[Health{7}] && !got[values[500]])
}

func TestPromise08MemoryComesBack(t *testing.T) {
	const n = 1_000_000
	for name, despawn := range map[string]func(*ecs.World, *ecs.Query){
		"together": func(_ *ecs.World, q *ecs.Query) { q.Despawn() },
		"singly": func(w *ecs.World, q *ecs.Query) {
			for _, e := range entities(q) {
				w.Despawn(e)
			}
		},
	} {
		growth := heaptest.Growth(t)
		w := ecs.NewWorld()
		player := w.Spawn(Health{})
		q := ecs.NewQuery(w, ecs.With[Position]())
		spawner := ecs.NewSpawner(w, Position{}, Velocity{})
		for range n / 1000 {
			spawner.SpawnBatch(1000, nil)
		}
		assert.LessOrEqual(t, growth(), int64(56*n), name)
		assert.Equal(t, n, q.Count())
		despawn(w, q)
		assert.Less(t, growth(), int64(4<<20), name)
		w.Shrink()
		assert.Less(t, growth(), int64(2<<20), name)
		assert.True(t, w.Alive(player) && q.Count() == 0)
	}
}

func TestPromise08MemoryOfABurstOfCommandsComesBack(t *testing.T) {
	growth := heaptest.Growth(t)
	w := ecs.NewWorld()
	w.SetWorkers(2)
	ecs.NewQuery(w, ecs.Added[Position]())
	ecs.NewSpawner(w, Position{X: -1}).SpawnBatch(300_000, nil)
	game := ecs.NewSchedule(ecs.DespawnIf(offScreen))
	for range 200 {
		game.Run(w)
	}
	assert.Less(t, growth(), int64(4<<20))
	assert.Zero(t, w.Len())
}

func TestSharedValuesComeAndGo(t *testing.T) {
	w := ecs.NewWorld()
	teams := ecs.StoreOf[Team](w)
	e := w.Spawn(Position{X: 3}, Team{})
	growth := heaptest.Growth(t)
	for id := range 20_000 {
		teams.Set(e, Team{ID: id})
	}
	assert.Less(t, growth(), int64(100<<10))
	assert.Equal(t, []any{Position{X: 3}, Team{ID: 19_999}}, w.Components(e))
}

func TestReservedRoomNeedsNoAllocation(t *testing.T) {
	w := ecs.NewWorld()
	spawner := ecs.NewSpawner(w, Position{1, 2}, Velocity{})
	spawner.Reserve(100_000)
	growth := heaptest.Growth(t)
	for range 100_000 {
		spawner.Spawn()
	}
	assert.Less(t, growth(), int64(20<<10))
	assert.Equal(t, 100_000, w.Len())
}

func TestCleanupComponentsOutliveADespawn(t *testing.T) {
	w := ecs.NewWorld()
	sounds := ecs.StoreOf[Sound](w)
	e := w.Spawn(Position{}, Sound{Channel: 4})
	require.True(t, w.Despawn(e))

	assert.False(t, w.Alive(e) || w.Despawn(e) || ecs.LookupOf[Position](w).Has(e))
	assert.Empty(t, entities(ecs.NewQuery(w, ecs.With[Sound]())))
	assert.Equal(t, e, ecs.NewQuery(w, ecs.With[Sound](), ecs.With[ecs.Despawned]()).Single())
	assert.Equal(t, 4, sounds.Get(e).Channel)
	assertPanics(t, func() { w.SetAny(e, Position{}) }, "despawned")

	assert.True(t, sounds.Remove(e))
	assert.Zero(t, w.Len())
}

func TestFindTakesTheOldest(t *testing.T) {
	w := ecs.NewWorld()
	first := w.Spawn(ecs.Name("orc"), ecs.Prefab{})
	w.Spawn(ecs.Name("orc"))
	found, ok := w.Find("orc")
	assert.True(t, ok)
	assert.Equal(t, first, found)
	_, ok = w.Find("elf")
	assert.False(t, ok)
}

func TestHooksCannotChangeStructure(t *testing.T) {
	w := ecs.NewWorld()
	ecs.Watch(w, ecs.Hooks[Health]{Removing: func(ecs.Entity, *Health) {
		assert.True(t, w.Locked())
		w.Spawn()
	}})
	e := w.Spawn(Health{})
	assertPanics(t, func() { w.Despawn(e) }, "inside a hook")
	assert.True(t, w.Alive(e) && !w.Locked())
}
