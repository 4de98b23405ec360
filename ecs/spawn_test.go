package ecs_test

import (
	"runtime"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/molt/molt/ecs"
)

func TestSpawningAllocatesNothingOfItsOwn(t *testing.T) {
	w := ecs.NewWorld()
	commands, prefab := ecs.NewCommands(w), w.Spawn(ecs.Prefab{}, Position{}, Target{})
	w.Spawn(Position{}, Team{ID: 1})
	for name, spawn := range map[string]func(){
		"Spawn":          func() { w.Despawn(w.Spawn(Position{}, Velocity{Y: 1})); w.Despawn(w.Spawn(Position{}, Team{ID: 1})) },
		"Commands.Spawn": func() { commands.Despawn(commands.Spawn(Position{}, Target{})); commands.Apply() },
		"Instantiate":    func() { w.Despawn(w.Instantiate(prefab)) },
	} {
		assert.Zero(t, testing.AllocsPerRun(10, spawn), name)
	}
}

type purse struct{ coins *int }

// A struct of one pointer is not boxed: the interface holds the pointer itself.
//
//go:noinline
func spawnPurse(w *ecs.World, coins int) ecs.Entity { return w.Spawn(purse{&coins}) }

func TestSpawnKeepsNoPointerIntoTheCallersStack(t *testing.T) {
	w := ecs.NewWorld()
	first, second := spawnPurse(w, 1), spawnPurse(w, 2)
	runtime.GC()
	purses := ecs.LookupOf[purse](w)
	assert.Equal(t, []int{1, 2}, []int{*purses.Get(first).coins, *purses.Get(second).coins})
}

func TestAddedHooksSeeEachNewComponentOnceWithItsValue(t *testing.T) {
	w := ecs.NewWorld()
	var seen []Target
	ecs.Watch(w, ecs.Hooks[Target]{Added: func(_ ecs.Entity, target *Target) { seen = append(seen, *target) }})
	targets, commands, aim := ecs.StoreOf[Target](w), ecs.NewCommands(w), Target{w.Spawn()}
	expect := func(route string, want ...Target) {
		t.Helper()
		assert.Equal(t, want, seen, route)
		seen = nil
	}

	e := w.Spawn(aim)
	expect("Spawn", aim)
	targets.Set(e, aim)
	w.SetAny(e, aim, Enemy{})
	expect("an overwrite")
	w.SetAny(w.Spawn(), aim, Enemy{})
	expect("SetAny", aim)
	ecs.NewSpawner(w, aim).Spawn()
	expect("Spawner", aim)
	ecs.NewSpawner(w, Target{}).SpawnBatch(1, func(c ecs.Chunk) { ecs.Write[Target](c)[0] = aim })
	expect("SpawnBatch", aim)
	targets.SetAll(ecs.NewQuery(w), aim)
	expect("SetAll", aim)

	e = w.Instantiate(aim.Entity)
	expect("Instantiate", Target{e})
	self := commands.Spawn(Health{})
	ecs.Set(commands, self, Target{self})
	commands.Apply()
	expect("Commands", Target{ecs.NewQuery(w, ecs.With[Health]()).Single()})
}

func TestRunsOfCommandsKeepTheirOrder(t *testing.T) {
	w := ecs.NewWorld()
	commands, hits := ecs.NewCommands(w), ecs.ReaderOf[Target](w)
	// The hook's commands come when the last one recorded has been played.
	ecs.Watch(w, ecs.Hooks[Score]{Added: func(_ ecs.Entity, s *Score) {
		if s.Points == 0 {
			commands.Spawn(Score{1})
		}
	}})
	pending := []ecs.Entity{commands.Spawn(Health{0}), commands.Spawn(Health{1}), commands.Spawn(Health{2})}
	ecs.Set(commands, pending[2], Enemy{})
	for _, e := range pending {
		ecs.Send(commands, Target{e})
	}
	ecs.Set(commands, pending[0], Target{pending[1]})
	ecs.Send(commands, Target{})
	commands.Spawn(Score{0})
	assert.Equal(t, 10, commands.Len())
	commands.Apply()

	all := slices.Collect(ecs.NewQuery(w).EntitiesInOrder())
	var components [][]any
	for _, e := range all {
		components = append(components, w.Components(e))
	}
	assert.Equal(t, [][]any{{Health{0}, Target{all[1]}}, {Health{1}}, {Enemy{}, Health{2}}, {Score{0}}, {Score{1}}}, components)
	assert.Equal(t, []Target{{all[0]}, {all[1]}, {all[2]}, {}}, slices.Collect(hits.Read()))
}
