package bridge_test

import (
	"runtime"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/molt/molt/bridge"
	"github.com/molt/molt/ecs"
)

func TestFirstOfAListEqualsTheStartOfASlice(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var sky struct {
			world bridge.World
			kites bridge.List[kiteView]
		}
		var want []copiedKite
		small := rapid.IntRange(1, 4)
		t.Repeat(map[string]func(*rapid.T){
			"spawn": func(t *rapid.T) {
				for by := range small.Draw(t, "count") {
					sky.kites.Spawn(pace{by + 1})
					want = append(want, copiedKite{pace: pace{by + 1}})
				}
			},
			"despawn": func(t *rapid.T) {
				i := rapid.IntRange(0, len(want)).Draw(t, "i")
				j := min(i+1, len(want))
				sky.kites.Despawn(i, j)
				want = slices.Delete(want, i, j)
			},
			"retain": func(t *rapid.T) {
				by := small.Draw(t, "by")
				made := bridge.Make[kiteView](2)
				made[0].by, made[1].by = by, 1
				kept := slices.DeleteFunc(slices.Clone(sky.kites.Views()), func(k *kiteView) bool { return k.by == by })
				sky.kites.Retain(append(kept, bridge.Ptrs(made)...)...)
				want = slices.DeleteFunc(want, func(k copiedKite) bool { return k.by == by })
				want = append(want, copiedKite{pace: pace{by}}, copiedKite{pace: pace{1}})
			},
			"put back": func(t *rapid.T) {
				from := rapid.IntRange(0, len(want)).Draw(t, "from")
				aside := sky.kites.Views()[from:]
				sky.kites.Reset(&kiteView{&reach{}, &pace{9}})
				sky.kites.Reset(aside...)
				want = want[from:]
			},
			"filter": func(t *rapid.T) {
				by := small.Draw(t, "by")
				if rapid.Bool().Draw(t, "by column") {
					bridge.DespawnWhere(&sky.kites, func(p pace) bool { return p.by == by })
				} else {
					sky.kites.DespawnIf(func(k *kiteView) bool { return k.by == by })
				}
				want = slices.DeleteFunc(want, func(k copiedKite) bool { return k.by == by })
			},
			"run": func(t *rapid.T) {
				n := rapid.IntRange(0, len(want)).Draw(t, "n")
				sky.world.Run(bridge.First(&sky.kites, n), viewSystems)
				for i := range n {
					want[i].far += want[i].by
				}
				require.Equal(t, len(want)-n, ecs.NewQuery(sky.world.ECS(), ecs.With[ecs.Disabled]()).Count())
			},
			"": func(t *rapid.T) {
				require.Equal(t, len(want), sky.kites.Len())
				for i, k := range sky.kites.All() {
					got := copiedKite{*k.reach, *k.pace}
					require.Equal(t, want[i], got, "at %d", i)
				}
			},
		})
	})
}

func TestTheViewsThatAConditionKeepsStayDistinct(t *testing.T) {
	const inWorld, all = 600, 610 // several batches of views, and some entities that are still pending
	var sky struct {
		world bridge.World
		kites bridge.List[kiteView]
	}
	for i := range all {
		if i == inWorld {
			sky.world.Run(&sky.kites, viewSystems)
		}
		sky.kites.Spawn(pace{i})
	}
	var kept []*kiteView
	sky.kites.DespawnIf(func(k *kiteView) bool {
		kept = append(kept, k)
		return k.by%2 == 1
	})
	require.Len(t, kept, all)
	for i, k := range kept {
		assert.Equal(t, i, k.by)
	}
	assert.True(t, bridge.Same(kept[300], sky.kites.At(150)))
}

func TestViewsFollowRowsThatMove(t *testing.T) {
	type furled struct{}
	rapid.Check(t, func(t *rapid.T) {
		var sky struct {
			world bridge.World
			kites bridge.List[kiteView]
		}
		w := sky.world.ECS()
		var want []int // each one's pace, which tells them apart
		for id := range 30 {
			sky.kites.Spawn(pace{id})
			want = append(want, id)
			sky.world.Run(&sky.kites)
			entities := slices.Collect(ecs.NewQuery(w, ecs.With[pace]()).Entities())
			switch e := rapid.SampledFrom(entities).Draw(t, "entity"); rapid.IntRange(0, 3).Draw(t, "change") {
			case 0:
				gone := ecs.LookupOf[pace](w).Get(e).by
				want = slices.DeleteFunc(want, func(id int) bool { return id == gone })
				w.Despawn(e)
			case 1:
				ecs.StoreOf[furled](w).Set(e, furled{})
			case 2:
				ecs.StoreOf[furled](w).RemoveAll(ecs.NewQuery(w))
			}
			require.Equal(t, len(want), sky.kites.Len())
			for i, k := range sky.kites.All() {
				require.Equal(t, want[i], k.by)
				k.far = id
			}
			for _, r := range ecs.NewQuery1[reach](w).All() {
				require.Equal(t, id, r.far)
			}
		}
	})
}

func TestAConditionNeverSeesWhatIsDespawned(t *testing.T) {
	const count = 2100 // more than two chunks
	var sky struct {
		world bridge.World
		kites bridge.List[kiteView]
	}
	for i := range count {
		sky.kites.Spawn(pace{i % 4})
	}
	sky.world.Run(&sky.kites)
	bridge.DespawnWhere(&sky.kites, func(p pace) bool { return p.by == 0 })
	bridge.DespawnWhere(&sky.kites, func(p pace) bool { return 6/p.by == 2 })
	assert.Equal(t, count/2, sky.kites.Len())
}

func TestContainersThatAreNotRunDoNotGrow(t *testing.T) {
	var sky struct {
		kites    bridge.List[kiteView]
		byNumber bridge.Map[int, kiteView]
	}
	play := func() uint64 {
		for range 50_000 {
			sky.kites.Reset()
			sky.kites.Spawn(pace{1})
			sky.byNumber.Set(0, &kiteView{})
		}
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return stats.HeapAlloc
	}
	before := play()
	assert.Less(t, play(), before+500_000)
	runtime.KeepAlive(&sky)
}

func TestALoopGoesOnAfterALaterRowHasMoved(t *testing.T) {
	type furled struct{}
	var sky struct {
		world bridge.World
		kites bridge.List[kiteView]
	}
	for by := range 5 {
		sky.kites.Spawn(pace{by})
	}
	sky.world.Run(&sky.kites)
	w := sky.world.ECS()
	entities := slices.Collect(ecs.NewQuery(w, ecs.With[pace]()).Entities())
	for i, k := range sky.kites.All() {
		assert.Equal(t, i, k.by)
		w.SetAny(entities[i], furled{})
	}
}

func TestAWriteThroughAViewIsAChange(t *testing.T) {
	var sky struct {
		world bridge.World
		kites bridge.List[kiteView]
	}
	sky.kites.Spawn()
	sky.world.Run(&sky.kites)
	changed := ecs.NewQuery(sky.world.ECS(), ecs.Changed[reach]())
	for range 3 {
		sky.kites.At(0).far++
		assert.Len(t, slices.Collect(changed.Entities()), 1)
		assert.Empty(t, slices.Collect(changed.Entities()))
		for _, k := range sky.kites.All() {
			k.far++
		}
		assert.Len(t, slices.Collect(changed.Entities()), 1)
	}
}
