package ecs_test

import (
	"flag"
	"maps"
	"math"
	"os"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/molt/molt/ecs"
)

func TestMain(m *testing.M) {
	// A fixed seed, which the command line can override.
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.nofailfile", "true")
	os.Exit(m.Run())
}

// thing is an entity in the model. A zero field is a component that it lacks.
type thing struct {
	health, team, sound int
	name                ecs.Name
	enemy, despawned    bool
}

// model does to a world and to a plain map whatever rapid draws.
type model struct {
	w       *ecs.World
	things  map[ecs.Entity]thing
	born    []ecs.Entity
	queries []modelQuery
	// views are kept up to date by hooks alone.
	views   map[ecs.Entity]*Health
	added   *ecs.Query
	gained  map[ecs.Entity]bool
	batches []int
}

type modelQuery struct {
	*ecs.Query
	matches func(thing) bool
}

func newModel(batches ...int) *model {
	w := ecs.NewWorld()
	w.SetCounters(math.MaxUint64-60, math.MaxUint32-20)
	m := &model{w: w, things: map[ecs.Entity]thing{}, views: map[ecs.Entity]*Health{}, gained: map[ecs.Entity]bool{}, batches: batches}
	query := func(matches func(thing) bool, terms ...ecs.Term) {
		m.queries = append(m.queries, modelQuery{ecs.NewQuery(w, terms...), func(x thing) bool { return !x.despawned && matches(x) }})
	}
	query(func(thing) bool { return true })
	query(func(x thing) bool { return x.health != 0 }, ecs.With[Health]())
	query(func(x thing) bool { return x.enemy && x.name == "" }, ecs.With[Enemy](), ecs.Without[ecs.Name]())
	query(func(x thing) bool { return x.team == 1 }, ecs.Sharing(Team{ID: 1}))
	query(func(x thing) bool { return x.team != 0 || x.sound != 0 }, ecs.AnyOf(ecs.With[Team](), ecs.With[Sound]()))
	m.added = ecs.NewQuery(w, ecs.Added[Health]())
	ecs.Watch(w, ecs.Hooks[Health]{
		Moved:    func(e ecs.Entity, h *Health) { m.views[e] = h },
		Removing: func(e ecs.Entity, _ *Health) { delete(m.views, e) },
	})
	return m
}

func (x thing) components() []any {
	var components []any
	for _, c := range []struct {
		has   bool
		value any
	}{
		{x.despawned, ecs.Despawned{}}, {x.name != "", x.name}, {x.enemy, Enemy{}},
		{x.health != 0, Health{x.health}}, {x.sound != 0, Sound{Channel: x.sound}}, {x.team != 0, Team{ID: x.team}},
	} {
		if c.has {
			components = append(components, c.value)
		}
	}
	return components
}

func drawThing(t *rapid.T) thing {
	small := rapid.IntRange(0, 2)
	return thing{
		health: small.Draw(t, "health"), team: small.Draw(t, "team"), sound: small.Draw(t, "sound") / 2,
		name: rapid.SampledFrom([]ecs.Name{"", "orc"}).Draw(t, "name"), enemy: rapid.Bool().Draw(t, "enemy"),
	}
}

func (m *model) pick(t *rapid.T) ecs.Entity {
	if len(m.born) == 0 {
		t.Skip("no entities")
	}
	return m.born[rapid.IntRange(0, len(m.born)-1).Draw(t, "entity")]
}

func (m *model) matching(q modelQuery) []ecs.Entity {
	var matches []ecs.Entity
	for _, e := range m.born {
		if x, ok := m.things[e]; ok && q.matches(x) {
			matches = append(matches, e)
		}
	}
	return matches
}

func (m *model) put(e ecs.Entity, x thing) {
	m.gained[e] = x.health != 0 && (m.gained[e] || m.things[e].health == 0)
	m.things[e] = x
	if x == (thing{despawned: true}) {
		delete(m.things, e)
	}
}

func (m *model) kill(e ecs.Entity) { m.put(e, thing{sound: m.things[e].sound, despawned: true}) }

func (m *model) spawn(t *rapid.T) {
	x := drawThing(t)
	var spawned []ecs.Entity
	if n := rapid.SampledFrom(m.batches).Draw(t, "count"); n == 1 {
		spawned = append(spawned, m.w.Spawn(x.components()...))
	} else {
		spawned = spawnMany(m.w, n, x.components()...)
	}
	for _, e := range spawned {
		m.put(e, x)
	}
	m.born = append(m.born, spawned...)
}

// change sets or, for zero, removes one component: on one entity, through commands, or on a query's matches.
func change[T any](t *rapid.T, m *model, value func(int) T, write func(*thing, int)) {
	store, n := ecs.StoreOf[T](m.w), rapid.IntRange(0, 2).Draw(t, "value")
	e, q := m.pick(t), m.queries[rapid.IntRange(0, len(m.queries)-1).Draw(t, "query")]
	targets, commands := []ecs.Entity{e}, ecs.NewCommands(m.w)
	switch route := rapid.IntRange(0, 2).Draw(t, "route"); {
	case route == 0 && n == 0:
		targets = m.matching(q)
		store.RemoveAll(q.Query)
	case route == 0:
		targets = m.matching(q)
		store.SetAll(q.Query, value(n))
	case n != 0 && !m.w.Alive(e):
		return
	case route == 1 && n == 0:
		store.Remove(e)
	case route == 1:
		store.Set(e, value(n))
	case n == 0:
		ecs.Remove[T](commands, e)
	default:
		ecs.Set(commands, e, value(n))
	}
	commands.Apply()
	for _, e := range targets {
		if x, ok := m.things[e]; ok {
			write(&x, n)
			m.put(e, x)
		}
	}
}

func (m *model) actions() map[string]func(*rapid.T) {
	return map[string]func(*rapid.T){
		"spawn":       m.spawn,
		"spawn again": m.spawn,
		"despawn": func(t *rapid.T) {
			e := m.pick(t)
			x, ok := m.things[e]
			require.Equal(t, ok && !x.despawned, m.w.Despawn(e))
			m.kill(e)
		},
		"despawn all": func(t *rapid.T) {
			q := m.queries[rapid.IntRange(2, len(m.queries)-1).Draw(t, "query")]
			q.Despawn()
			for _, e := range m.matching(q) {
				m.kill(e)
			}
		},
		"health": func(t *rapid.T) {
			change(t, m, func(n int) Health { return Health{n} }, func(x *thing, n int) { x.health = n })
		},
		"team": func(t *rapid.T) {
			change(t, m, func(n int) Team { return Team{ID: n} }, func(x *thing, n int) { x.team = n })
		},
		"sound": func(t *rapid.T) {
			change(t, m, func(n int) Sound { return Sound{Channel: n} }, func(x *thing, n int) { x.sound = n })
		},
		"enemy": func(t *rapid.T) {
			change(t, m, func(int) Enemy { return Enemy{} }, func(x *thing, n int) { x.enemy = n != 0 })
		},
		"name": func(t *rapid.T) {
			change(t, m, func(n int) ecs.Name { return ecs.Name("xx"[:n]) }, func(x *thing, n int) { x.name = ecs.Name("xx"[:n]) })
		},
		"shrink": func(*rapid.T) { m.w.Shrink() },
		"restore": func(t *rapid.T) {
			snapshot, err := m.w.Save()
			require.NoError(t, err)
			require.NoError(t, m.w.Restore(snapshot))
			for e, x := range m.things {
				m.gained[e] = x.health != 0
			}
		},
		"": m.check,
	}
}

func (m *model) check(t *rapid.T) {
	require.Equal(t, len(m.things), m.w.Len())
	healths := ecs.StoreOf[Health](m.w)
	for _, e := range m.born {
		x, ok := m.things[e]
		if !slices.Equal(x.components(), m.w.Components(e)) || m.w.Alive(e) != (ok && !x.despawned) {
			t.Fatalf("entity %v has %v, and in the model %+v", e, m.w.Components(e), x)
		}
		if view := m.views[e]; view != nil && (x.health == 0 || view != healths.Edit(e)) {
			t.Fatalf("no hook said that entity %v moved or lost its health", e)
		}
		if x.health != 0 {
			m.views[e] = healths.Edit(e)
		}
	}
	byIndex := func(a, b ecs.Entity) int { return a.Index() - b.Index() }
	for i, q := range m.queries {
		want := m.matching(q)
		require.Equal(t, len(want), q.Count(), "query %d", i)
		if rapid.Bool().Draw(t, "ask for spawn order") {
			require.True(t, slices.Equal(want, slices.Collect(q.EntitiesInOrder())), "query %d in spawn order", i)
		}
		slices.SortFunc(want, byIndex)
		require.True(t, slices.Equal(want, slices.SortedFunc(q.Entities(), byIndex)), "query %d", i)
	}
	if rapid.Bool().Draw(t, "ask what was added") {
		maps.DeleteFunc(m.gained, func(_ ecs.Entity, gained bool) bool { return !gained })
		require.True(t, slices.Equal(slices.SortedFunc(maps.Keys(m.gained), byIndex), slices.SortedFunc(m.added.Entities(), byIndex)), "added")
		clear(m.gained)
	}
}

func TestPromise04RandomOperationsAgreeWithAMap(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) { t.Repeat(newModel(1, 1, 1, 5, 20).actions()) })
}

func TestPromise04AcrossSegments(t *testing.T) {
	// Tables of several segments are slow to check, so this makes a fiftieth of the runs, and checks at their end.
	checks := flag.Lookup("rapid.checks").Value
	usual := checks.String()
	t.Cleanup(func() { _ = checks.Set(usual) })
	n, err := strconv.Atoi(usual)
	require.NoError(t, err)
	require.NoError(t, checks.Set(strconv.Itoa(max(1, n/50))))
	rapid.Check(t, func(t *rapid.T) {
		m := newModel(1, 9000, 16384, 17000)
		actions := m.actions()
		delete(actions, "")
		delete(actions, "spawn again")
		m.spawn(t)
		m.check(t)
		t.Repeat(actions)
		m.check(t)
	})
}

func TestPromise04EveryRouteGivesTheSameWorld(t *testing.T) {
	routes := []func(*ecs.World){
		func(w *ecs.World) { w.Spawn(Position{1, 2}, Enemy{}, Team{ID: 1}) },
		func(w *ecs.World) { ecs.NewSpawner(w, Team{ID: 1}, Enemy{}, Position{1, 2}).SpawnBatch(1, nil) },
		func(w *ecs.World) { w.SetAny(w.Spawn(Team{ID: 2}), Position{1, 2}, Enemy{}, Team{ID: 1}) },
		func(w *ecs.World) {
			ecs.StoreOf[Health](w).Remove(w.Spawn(Enemy{}, Health{}, Team{ID: 1}))
			ecs.StoreOf[Position](w).SetAll(ecs.NewQuery(w), Position{1, 2})
		},
		func(w *ecs.World) {
			commands := ecs.NewCommands(w)
			ecs.Set(commands, commands.Spawn(Enemy{}, Team{ID: 1}), Position{1, 2})
			commands.Apply()
		},
	}
	hashes, together := map[uint64]bool{}, ecs.NewWorld()
	for _, route := range routes {
		w := ecs.NewWorld()
		route(w)
		route(together)
		hashes[w.Hash()] = true
	}
	require.Len(t, hashes, 1)
	require.Len(t, together.Archetypes(), 1)
}
