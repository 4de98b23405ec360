package bridge_test

import (
	"container/list"
	"runtime"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/molt/molt/bridge"
	"github.com/molt/molt/ecs"
)

type (
	reach struct{ far int }
	pace  struct{ by int }
	gust  struct{ by int }

	viewedKite struct {
		*reach `ecs:"component"`
		*pace  `ecs:"component"`
		_      bridge.Link
	}
	copiedKite struct {
		reach `ecs:"component"`
		pace  `ecs:"component"`
	}
	mirroredKite struct {
		name    string
		by, far int
	}
	kiteView struct {
		*reach `ecs:"component"`
		*pace  `ecs:"component"`
	}
)

var (
	kiteFlight = ecs.Columns3("fly", func(r []reach, p ecs.In[pace], wind ecs.Res[gust]) {
		for i := range r {
			r[i].far += p[i].by + wind.Value.by
		}
	})
	viewedSystems   = bridge.NewSystems[viewedKite](kiteFlight)
	copiedSystems   = bridge.NewSystems[copiedKite](kiteFlight)
	mirroredSystems = bridge.NewSystems[mirroredKite](kiteFlight).Mirror(reach{}, pace{})
	viewSystems     = bridge.NewSystems[kiteView](kiteFlight)
)

func newViewedKite(by int) *viewedKite { return &viewedKite{reach: &reach{}, pace: &pace{by}} }

func TestRunTakesEveryKindOfContainer(t *testing.T) {
	var sky struct {
		world  bridge.World
		slice  []*viewedKite
		grid   [2][]*viewedKite
		byName map[string]*viewedKite
		set    map[*viewedKite]bool
		list   *list.List
		mixed  []any
		pool   []*viewedKite
		values []copiedKite
		rows   [][]mirroredKite
	}
	var kites []*viewedKite
	kite := func() *viewedKite {
		kites = append(kites, newViewedKite(2))
		return kites[len(kites)-1]
	}
	idle, other := newViewedKite(2), &copiedKite{pace: pace{2}}
	sky.slice, sky.grid[1] = []*viewedKite{kite(), nil}, []*viewedKite{kite()}
	sky.byName, sky.set = map[string]*viewedKite{"a": kite()}, map[*viewedKite]bool{kite(): true}
	sky.list, sky.mixed, sky.pool = list.New(), []any{kite(), other, 3, nil}, []*viewedKite{kite(), idle}
	sky.list.PushBack(kite())
	sky.values, sky.rows = []copiedKite{{pace: pace{2}}}, [][]mirroredKite{{{name: "red", by: 2}}}

	for range 3 {
		for _, container := range []any{&sky.slice, &sky.grid, &sky.byName, &sky.set, &sky.list, bridge.First(&sky.pool, 1)} {
			sky.world.Run(container, viewedSystems.With(gust{1}))
		}
		sky.world.Run(&sky.mixed, viewedSystems, copiedSystems)
		sky.world.Run(&sky.values, copiedSystems)
		sky.world.Run(&sky.rows, mirroredSystems)
	}
	for i, k := range kites {
		assert.Equal(t, 9, k.far, "kite %d", i)
	}
	assert.Equal(t, []int{0, 9, 9, 9}, []int{idle.far, other.far, sky.values[0].far, sky.rows[0][0].far})
	assert.Equal(t, len(kites)+3, sky.world.ECS().Len())
}

// Whatever the game does to its slice, systems and the rest of the loop give what the plain loop would.
func TestAPassEqualsThePlainLoop(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var sky struct {
			world bridge.World
			kites []*viewedKite
		}
		all := make([]*viewedKite, 8)
		want := map[*viewedKite]int{}
		for i := range all {
			all[i] = newViewedKite(i)
		}
		for range 6 {
			sky.kites = rapid.SliceOfN(rapid.SampledFrom(all), 0, 6).Draw(t, "kites")
			pass := sky.world.Begin(&sky.kites, viewedSystems)
			for _, k := range sky.kites {
				pass.Turn(k)
				k.far *= 2
				want[k] = (want[k] + k.by) * 2
			}
			sky.world.Run(&sky.kites, viewedSystems)
			for _, k := range sky.kites {
				want[k] += k.by
			}
			for _, k := range all {
				require.Equal(t, want[k], k.far)
			}
		}
	})
}

func TestOneSystemReachesEveryTypeAndItsDespawnsLeaveTheContainers(t *testing.T) {
	var sky struct {
		world  bridge.World
		viewed []*viewedKite
		copied []copiedKite
		listed bridge.List[kiteView]
	}
	sky.viewed = []*viewedKite{newViewedKite(2), newViewedKite(8)}
	sky.copied = []copiedKite{{pace: pace{8}}, {pace: pace{2}}}
	sky.listed.Spawn(pace{8})
	sky.listed.Spawn(pace{2})
	sky.world.Run(&sky.viewed, viewedSystems)
	sky.world.Run(&sky.copied, copiedSystems)
	sky.world.Run(&sky.listed, viewSystems)

	sky.world.RunAll(ecs.NewSchedule(
		ecs.Each1(func(p *pace) { p.by /= 2 }),
		ecs.DespawnIf(func(r reach) bool { return r.far > 5 }),
	))

	require.Equal(t, []int{1, 1, 1}, []int{len(sky.viewed), len(sky.copied), sky.listed.Len()})
	assert.Equal(t, []int{1, 1, 1}, []int{sky.viewed[0].by, sky.copied[0].by, sky.listed.At(0).by})
}

func TestAWorldEndsWithItsOwner(t *testing.T) {
	type level struct {
		world bridge.World
		kites []*viewedKite
	}
	freed := make(chan struct{})
	func() {
		l := &level{kites: []*viewedKite{newViewedKite(1)}}
		l.world.Run(&l.kites, viewedSystems)
		marker := new([64]byte)
		runtime.SetFinalizer(marker, func(*[64]byte) { close(freed) })
		l.world.ECS().SetResource(struct{ held *[64]byte }{marker})
	}()
	assert.Eventually(t, func() bool {
		runtime.GC()
		select {
		case <-freed:
			return true
		default:
			return false
		}
	}, 10*time.Second, time.Millisecond)
}

func TestCopiesOfAnOwnerMayRunAtOnce(t *testing.T) {
	type level struct {
		world bridge.World
		kites []copiedKite
	}
	first := level{kites: []copiedKite{{pace: pace{1}}}}
	first.world.Run(&first.kites, copiedSystems)
	levels := []level{first, first}
	var wg sync.WaitGroup
	for i := range levels {
		l := &levels[i]
		l.kites = slices.Clone(l.kites)
		wg.Add(1)
		go func() {
			defer wg.Done()
			for range 500 {
				l.world.Run(&l.kites, copiedSystems)
			}
		}()
	}
	wg.Wait()
	assert.Equal(t, []int{501, 501}, []int{levels[0].kites[0].far, levels[1].kites[0].far})
}

func TestAListEqualsASlice(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var sky struct {
			world bridge.World
			kites bridge.List[kiteView]
		}
		var want []copiedKite
		small := rapid.IntRange(0, 9)
		t.Repeat(map[string]func(*rapid.T){
			"spawn": func(t *rapid.T) {
				by := small.Draw(t, "by")
				sky.kites.Spawn(pace{by})
				sky.kites.Add(&kiteView{&reach{by}, &pace{1}})
				want = append(want, copiedKite{pace: pace{by}}, copiedKite{reach{by}, pace{1}})
			},
			"run": func(*rapid.T) {
				sky.world.Run(&sky.kites, viewSystems)
				for i := range want {
					want[i].far += want[i].by
				}
				require.Equal(t, len(want), sky.world.ECS().Len())
			},
			"despawn": func(t *rapid.T) {
				i := rapid.IntRange(0, len(want)).Draw(t, "i")
				j := rapid.IntRange(i, min(i+2, len(want))).Draw(t, "j")
				sky.kites.Despawn(i, j)
				want = slices.Delete(want, i, j)
			},
			"filter": func(t *rapid.T) {
				n := small.Draw(t, "n")
				sky.kites.DespawnIf(func(k *kiteView) bool { return k.far%10 == n })
				bridge.DespawnWhere(&sky.kites, func(p pace) bool { return p.by == n })
				want = slices.DeleteFunc(want, func(k copiedKite) bool { return k.far%10 == n || k.by == n })
			},
			"reset":     func(*rapid.T) { sky.kites.Reset(); want = nil },
			"overwrite": func(*rapid.T) { sky.kites, want = bridge.List[kiteView]{}, nil },
			"look": func(t *rapid.T) {
				for i, k := range sky.kites.All() {
					got := copiedKite{*k.reach, *sky.kites.At(i).pace}
					require.Equal(t, want[i], got)
				}
			},
			"": func(t *rapid.T) { require.Equal(t, len(want), sky.kites.Len()) },
		})
	})
}

func TestAMapEqualsAMap(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var sky struct {
			world bridge.World
			kites bridge.Map[int, kiteView]
		}
		want := map[int]int{}
		key := rapid.IntRange(0, 5)
		t.Repeat(map[string]func(*rapid.T){
			"set": func(t *rapid.T) {
				k := key.Draw(t, "key")
				sky.kites.Set(k, &kiteView{&reach{}, &pace{k}})
				want[k] = 0
			},
			"run": func(*rapid.T) {
				sky.world.Run(&sky.kites, viewSystems)
				for k := range want {
					want[k] += k
				}
				require.Equal(t, len(want), sky.world.ECS().Len())
			},
			"despawn": func(t *rapid.T) {
				k := key.Draw(t, "key")
				sky.kites.Despawn(k)
				delete(want, k)
				require.Nil(t, sky.kites.At(k))
			},
			"reset": func(*rapid.T) { sky.kites.Reset(); clear(want) },
			"": func(t *rapid.T) {
				got := map[int]int{}
				for k, kite := range sky.kites.All() {
					got[k] = kite.far
				}
				require.Equal(t, want, got)
			},
		})
	})
}
