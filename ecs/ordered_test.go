package ecs_test

import (
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/molt/molt/ecs"
)

func TestAtFollowsChangesAsASliceWould(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w := ecs.NewWorld()
		q, enemies := ecs.NewQuery(w, ecs.With[Enemy]()), ecs.StoreOf[Enemy](w)
		born := spawnMany(w, 150, Enemy{})
		pick := func(t *rapid.T) ecs.Entity { return rapid.SampledFrom(born).Draw(t, "entity") }
		matches := func() []ecs.Entity {
			return slices.DeleteFunc(slices.Clone(born), func(e ecs.Entity) bool { return !enemies.Has(e) })
		}
		t.Repeat(map[string]func(*rapid.T){
			"spawn":   func(*rapid.T) { born = append(born, w.Spawn(Enemy{})) },
			"despawn": func(t *rapid.T) { w.Despawn(pick(t)); w.Despawn(pick(t)) },
			"toggle": func(t *rapid.T) {
				if e := pick(t); !enemies.Remove(e) && w.Alive(e) {
					enemies.Set(e, Enemy{})
				}
			},
			"range": func(t *rapid.T) { require.Equal(t, matches(), slices.Collect(q.EntitiesInOrder())) },
			"": func(t *rapid.T) {
				want := matches()
				for _, i := range rapid.SliceOfN(rapid.IntRange(0, len(want)-1), 0, 12).Draw(t, "indices") {
					require.Equal(t, want[i], q.At(i))
				}
			},
		})
	})
}

func TestAtAndOrderedLoopsDoNotRace(t *testing.T) {
	w := ecs.NewWorld()
	all, q := spawnMany(w, 1000, Enemy{}), ecs.NewQuery(w)
	w.Despawn(q.At(0))
	var readers sync.WaitGroup
	readers.Add(1)
	go func() {
		defer readers.Done()
		assert.True(t, slices.Equal(all[1:], slices.Collect(q.EntitiesInOrder())))
	}()
	for i, e := range all[1:] {
		assert.Equal(t, e, q.At(i))
	}
	readers.Wait()
}
