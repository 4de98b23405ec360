package bridge_test

import (
	"maps"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/molt/molt/bridge"
	"github.com/molt/molt/ecs"
)

// Each kite is known by its number, which is its value in Keys and its key in a Map.
func TestKeysAndMapsEqualPlainMaps(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var sky struct {
			world    bridge.World
			keys     bridge.Keys[kiteView, int]
			byNumber bridge.Map[int, kiteView]
		}
		var saves bridge.Saves
		want, added := map[int]copiedKite{}, 0
		run := func() {
			sky.world.Run(&sky.keys, viewSystems)
			sky.world.Run(&sky.byNumber, viewSystems)
			for n, k := range want {
				want[n] = copiedKite{reach{k.far + k.by}, k.pace}
			}
			require.Equal(t, 2*len(want), sky.world.ECS().Len())
		}
		t.Repeat(map[string]func(*rapid.T){
			"add": func(t *rapid.T) {
				by := rapid.IntRange(1, 4).Draw(t, "by")
				added++
				sky.keys.Set(&kiteView{&reach{}, &pace{by}}, added)
				sky.byNumber.Set(added, &kiteView{&reach{}, &pace{by}})
				want[added] = copiedKite{pace: pace{by}}
			},
			"despawn in a loop": func(t *rapid.T) {
				by := rapid.IntRange(1, 4).Draw(t, "by")
				for k, n := range sky.keys.All() {
					if k.by == by {
						sky.keys.Despawn(k)
						sky.byNumber.Despawn(n)
					}
					_, isThere := sky.keys.Lookup(k)
					require.Equal(t, k.by != by, isThere)
				}
				maps.DeleteFunc(want, func(_ int, k copiedKite) bool { return k.by == by })
			},
			"despawn by a system": func(*rapid.T) {
				run()
				sky.world.RunAll(ecs.NewSchedule(ecs.DespawnIf(func(r reach) bool { return r.far > 9 })))
				maps.DeleteFunc(want, func(_ int, k copiedKite) bool { return k.far > 9 })
			},
			"reset in a loop": func(t *rapid.T) {
				turns := 0
				for range sky.byNumber.All() {
					sky.keys.Reset()
					sky.byNumber.Reset()
					turns++
				}
				require.Len(t, want, turns)
				clear(want)
			},
			"clear in a loop": func(t *rapid.T) {
				turns := 0
				for range sky.byNumber.All() {
					sky.keys.Clear()
					sky.byNumber.Clear()
					turns++
				}
				require.Equal(t, min(len(want), 1), turns)
				clear(want)
			},
			"save and restore": func(t *rapid.T) {
				data, err := saves.Save(&sky)
				require.NoError(t, err)
				require.NoError(t, saves.Restore(&sky, data))
			},
			"run": func(*rapid.T) { run() },
			"": func(t *rapid.T) {
				require.Equal(t, []int{len(want), len(want)}, []int{sky.keys.Len(), sky.byNumber.Len()})
				for k, n := range sky.keys.Views() {
					other := sky.byNumber.At(n)
					require.Equal(t, n, sky.keys.At(k))
					require.Equal(t, []copiedKite{want[n], want[n]}, []copiedKite{{*k.reach, *k.pace}, {*other.reach, *other.pace}})
				}
			},
		})
	})
}
