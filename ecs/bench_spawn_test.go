package ecs_test

import (
	"slices"
	"testing"

	"github.com/molt/molt/ecs"
)

// pair gives distinct component types of two floats.
type pair[T any] struct{ X, Y float64 }

// BenchmarkSpawn creates entities one by one. The baseline allocates objects of the same size and appends them to a slice.
func BenchmarkSpawn(b *testing.B) {
	for _, route := range []struct {
		name       string
		components int
		spawn      func(w *ecs.World, n int)
	}{
		{"2 components", 2, func(w *ecs.World, n int) {
			for range n {
				w.Spawn(Position{}, Velocity{Y: 1})
			}
		}},
		{"2 that vary", 2, func(w *ecs.World, n int) {
			for i := range n {
				w.Spawn(Position{X: float64(i)}, Velocity{Y: float64(i)})
			}
		}},
		{"8 components", 8, func(w *ecs.World, n int) {
			for range n {
				w.Spawn(Position{}, Velocity{}, pair[int]{}, pair[int8]{}, pair[int16]{}, pair[int32]{}, pair[int64]{}, pair[bool]{})
			}
		}},
		{"commands", 2, func(w *ecs.World, n int) {
			commands := ecs.Local[*ecs.Commands](w)
			if *commands == nil {
				*commands = ecs.NewCommands(w)
			}
			for range n {
				(*commands).Spawn(Position{}, Velocity{Y: 1})
			}
			(*commands).Apply()
		}},
		{"prefab", 2, func(w *ecs.World, n int) {
			prefab := w.Spawn(ecs.Prefab{}, Position{}, Velocity{Y: 1})
			for range n {
				w.Instantiate(prefab)
			}
			w.Despawn(prefab)
		}},
	} {
		atTwoSizes(b, route.name, func(b *testing.B, n int) {
			objects := make([][]Position, 0, n)
			b.Run("baseline", perEntity(n, func() {
				for range n {
					objects = append(objects, make([]Position, route.components))
				}
			}, func() { objects = objects[:0] }))
			w := ecs.NewWorld()
			all := ecs.NewQuery(w)
			route.spawn(w, n) // growth is not timed
			all.Despawn()
			b.Run("molt", perEntity(n, func() { route.spawn(w, n) }, all.Despawn))
		})
	}
}

// BenchmarkDespawnWhileIndexing removes every other entity in a loop over At. The baseline filters a slice in one pass.
func BenchmarkDespawnWhileIndexing(b *testing.B) {
	atTwoSizes(b, "half", func(b *testing.B, n int) {
		w, q, all := movers(n)
		spawner, list := ecs.NewSpawner(w, Position{}, Velocity{}), slices.Clone(all)
		b.Run("baseline", perEntity(n, func() {
			list = slices.DeleteFunc(list, func(e ecs.Entity) bool { return e.Index()%2 == 0 })
		}, func() { list = append(list[:0], all...) }))
		b.Run("molt", perEntity(n, func() {
			for i := 0; i < q.Count(); i++ {
				w.Despawn(q.At(i))
			}
		}, func() { q.Despawn(); spawner.SpawnBatch(n, nil) }))
	})
}
