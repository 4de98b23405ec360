package ecs_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/molt/molt/ecs"
)

func spawnChild(t *testing.T, w *ecs.World, parent ecs.Entity, components ...any) ecs.Entity {
	t.Helper()
	child := w.Spawn(components...)
	require.NoError(t, w.SetParent(child, parent))
	return child
}

func TestPromise17NoDanglingLinks(t *testing.T) {
	w := ecs.NewWorld()
	root := w.Spawn()
	a, b, c := spawnChild(t, w, root), spawnChild(t, w, root, Enemy{}), spawnChild(t, w, root)
	grandchild := spawnChild(t, w, b, Sound{})
	watcher := w.Spawn(Target{b})

	ecs.NewQuery(w, ecs.With[Enemy]()).Despawn()
	assert.Equal(t, []ecs.Entity{a, c}, slices.Collect(w.Children(root)))
	assert.False(t, w.Alive(grandchild))
	assert.Zero(t, w.Parent(grandchild))
	assert.Equal(t, b.Index(), w.Spawn().Index())
	assert.False(t, w.Alive(ecs.LookupOf[Target](w).Get(watcher).Entity))

	for child := range w.Children(root) {
		require.NoError(t, w.SetParent(child, watcher))
	}
	assert.Empty(t, w.Components(root))
	w.Despawn(watcher)
	assert.False(t, w.Alive(a) || w.Alive(c))
}

func TestPromise17ParentCycleIsRefused(t *testing.T) {
	w := ecs.NewWorld()
	root := w.Spawn()
	leaf := root
	for range 20_000 {
		leaf = spawnChild(t, w, leaf)
	}
	before := w.Hash()
	require.ErrorContains(t, w.SetParent(root, leaf), "cycle")
	require.ErrorContains(t, w.SetParent(leaf, leaf), "cycle")
	assert.Equal(t, before, w.Hash())
	w.Despawn(root)
	assert.Zero(t, w.Len())
}

type squad struct {
	members []ecs.Entity
	ranks   map[ecs.Entity]int
	leader  any
	config  *Health
}

type owner struct {
	ecs.Shared
	entity ecs.Entity
}

func TestInstantiateRemapsReferences(t *testing.T) {
	w := ecs.NewWorld()
	outsider, config := w.Spawn(), &Health{}
	ship := w.Spawn(ecs.Prefab{}, Sound{})
	gun := spawnChild(t, w, ship, ecs.Prefab{}, Target{ship}, owner{entity: ship})
	spawnChild(t, w, gun, ecs.Prefab{})
	w.SetAny(ship, squad{[]ecs.Entity{gun, outsider}, map[ecs.Entity]int{gun: 1}, Target{gun}, config})
	squads := ecs.LookupOf[squad](w)

	for range 20 {
		copied := w.Instantiate(ship)
		copiedGun := slices.Collect(w.Children(copied))[0]
		assert.Equal(t, squad{[]ecs.Entity{copiedGun, outsider}, map[ecs.Entity]int{copiedGun: 1}, Target{copiedGun}, config}, squads.Get(copied))
		assert.Same(t, config, squads.Get(copied).config)
		assert.Equal(t, Target{copied}, ecs.LookupOf[Target](w).Get(copiedGun))
		assert.Equal(t, copiedGun, ecs.NewQuery(w, ecs.Sharing(owner{entity: copied})).Single())
		assert.False(t, ecs.LookupOf[Sound](w).Has(copied))
	}
	assert.Equal(t, 1+20*3, ecs.NewQuery(w).Count())
	assert.Equal(t, []ecs.Entity{gun, outsider}, squads.Get(ship).members)
}

func TestPlaceholdersBecomeEntities(t *testing.T) {
	w := ecs.NewWorld()
	commands := ecs.NewCommands(w)
	first := commands.Spawn(ecs.Name("first"))
	second := commands.Spawn(ecs.Name("second"), squad{members: []ecs.Entity{first}})
	ecs.Set(commands, second, Target{second})
	ecs.Set(commands, second, owner{entity: second})
	commands.SetParent(second, first)
	ecs.Send(commands, Target{first})
	commands.Apply()

	a, _ := w.Find("first")
	b, _ := w.Find("second")
	assert.Equal(t, a, w.Parent(b))
	assert.Subset(t, w.Components(b), []any{Target{b}, owner{entity: b}, squad{members: []ecs.Entity{a}}})
	assert.Equal(t, []Target{{a}}, slices.Collect(ecs.ReaderOf[Target](w).Read()))

	commands.Spawn()
	commands.Despawn(first)
	commands.Apply()
	assert.Equal(t, 3, w.Len(), "a placeholder from earlier commands stands for nothing")
}

func TestCommandsChangeNothingButPlaceholders(t *testing.T) {
	type turret struct {
		target ecs.Entity
		threat map[ecs.Entity]int
		field  []int
		onFire func() `ecs:"-"`
	}
	w := ecs.NewWorld()
	old, commands := w.Spawn(), ecs.NewCommands(w)
	threat, field := map[ecs.Entity]int{old: 1}, []int{0}
	ecs.Set(commands, old, turret{old, threat, field, func() {}})
	commands.Spawn(ecs.Name("new"), turret{commands.Spawn(), nil, field, func() {}})
	commands.Apply()
	threat[old], field[0] = 2, 3

	spawned, _ := w.Find("new")
	turrets := ecs.LookupOf[turret](w)
	assert.Equal(t, 2, turrets.Get(old).threat[old])
	for _, e := range []ecs.Entity{old, spawned} {
		assert.True(t, w.Alive(turrets.Get(e).target))
		assert.Equal(t, []int{3}, turrets.Get(e).field)
		assert.NotNil(t, turrets.Get(e).onFire)
	}
}

func TestPlaceholdersAreFoundInMapsAndInterfaces(t *testing.T) {
	type memory struct{ seen map[ecs.Entity]int }
	type orders struct{ next any }
	w := ecs.NewWorld()
	e, commands := w.Spawn(), ecs.NewCommands(w)
	pending := commands.Spawn(ecs.Name("foe"))
	ecs.Set(commands, e, memory{map[ecs.Entity]int{pending: 1}})
	ecs.Set(commands, e, orders{Target{pending}})
	commands.Apply()

	foe, _ := w.Find("foe")
	assert.Equal(t, []any{memory{map[ecs.Entity]int{foe: 1}}, orders{Target{foe}}}, w.Components(e))
}
