package ecs_test

import (
	"reflect"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/molt/molt/ecs"
)

// checkHiding holds a world to the rule: an entity has the tag if it or an ancestor was given it.
func checkHiding[Tag any](t *rapid.T) {
	w, given, hooked := ecs.NewWorld(), map[ecs.Entity]bool{}, map[ecs.Entity]int{}
	ecs.Watch(w, ecs.Hooks[Tag]{Added: func(e ecs.Entity, _ *Tag) { hooked[e]++ }, Removing: func(e ecs.Entity, _ *Tag) { hooked[e]-- }})
	all := slices.Concat(spawnMany(w, 4, Position{}), spawnMany(w, 4, Enemy{}))
	tags, commands, pick := ecs.StoreOf[Tag](w), ecs.NewCommands(w), rapid.SampledFrom(all)
	enemies := ecs.NewQuery(w, ecs.With[Enemy](), ecs.Optional(ecs.With[Tag]()))
	route := func(t *rapid.T, state bool, routes ...func(ecs.Entity)) {
		e := pick.Draw(t, "entity")
		rapid.SampledFrom(routes).Draw(t, "route")(e)
		commands.Apply()
		given[e] = state
	}
	var tag Tag
	t.Repeat(map[string]func(*rapid.T){
		"set": func(t *rapid.T) {
			route(t, true, func(e ecs.Entity) { tags.Set(e, tag) }, func(e ecs.Entity) { w.SetAny(e, tag, Health{}) }, func(e ecs.Entity) { ecs.Set(commands, e, tag) })
		},
		"remove": func(t *rapid.T) {
			route(t, false, func(e ecs.Entity) { tags.Remove(e) }, func(e ecs.Entity) { w.RemoveAny(e, reflect.TypeOf(tag)) }, func(e ecs.Entity) { ecs.Remove[Tag](commands, e) })
		},
		"batch": func(t *rapid.T) {
			state := rapid.Bool().Draw(t, "state")
			if state {
				tags.SetAll(enemies, tag)
			} else {
				tags.RemoveAll(enemies)
			}
			for _, e := range all[4:] {
				given[e] = state
			}
		},
		"reparent": func(t *rapid.T) { _ = w.SetParent(pick.Draw(t, "child"), pick.Draw(t, "parent")) }, // a cycle changes nothing
		"unparent": func(t *rapid.T) { require.NoError(t, w.SetParent(pick.Draw(t, "child"), ecs.Entity{})) },
		"restore": func(t *rapid.T) {
			snapshot, err := w.Save()
			require.NoError(t, err)
			require.NoError(t, w.Restore(snapshot))
		},
		"": func(t *rapid.T) {
			for _, e := range all {
				hidden := false
				for ancestor := e; !ancestor.IsZero(); ancestor = w.Parent(ancestor) {
					hidden = hidden || given[ancestor]
				}
				require.Equal(t, hidden, tags.Has(e), e)
				require.Equal(t, map[bool]int{true: 1}[hidden], hooked[e], "hooks of %v", e)
			}
		},
	})
}

func TestDisabledTakesDescendantsAlong(t *testing.T) { rapid.Check(t, checkHiding[ecs.Disabled]) }
func TestPrefabTakesDescendantsAlong(t *testing.T)   { rapid.Check(t, checkHiding[ecs.Prefab]) }

func TestAnInstanceIsHiddenOnlyByItsOwnTags(t *testing.T) {
	w := ecs.NewWorld()
	ship, gun, spare := w.Spawn(ecs.Prefab{}, Position{}), w.Spawn(Health{1}), w.Spawn(Health{2}, ecs.Disabled{})
	require.NoError(t, w.SetParent(gun, ship))
	require.NoError(t, w.SetParent(spare, ship))
	visible := ecs.NewQuery(w)
	assert.Zero(t, visible.Count())

	copied := w.Instantiate(ship)
	assert.ElementsMatch(t, []ecs.Entity{copied, slices.Collect(w.Children(copied))[0]}, entities(visible))

	ecs.StoreOf[ecs.Disabled](w).Set(ship, ecs.Disabled{})
	assert.Equal(t, []any{Health{1}}, w.Components(w.Instantiate(gun)))
}

func TestInstantiateCopiesALargeTree(t *testing.T) {
	w := ecs.NewWorld()
	chain := spawnMany(w, 200, Target{})
	for i, e := range chain[1:] {
		require.NoError(t, w.SetParent(e, chain[i]))
		ecs.StoreOf[Target](w).Set(e, Target{chain[0]})
	}
	root := w.Instantiate(chain[0])
	aimed := 0
	for _, target := range ecs.NewQuery1[Target](w).All() {
		if target.Entity == root {
			aimed++
		}
	}
	assert.Equal(t, 199, aimed)
	w.Despawn(root)
	assert.Equal(t, 200, w.Len())
}
