package convert_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/molt/molt/convert"
	"github.com/molt/molt/ecs"
	"github.com/molt/molt/gameobject"
)

// eachObject times work on n objects, and reports it for each. Prepare returns the work.
func eachObject(b *testing.B, sizes []int, prepare func(g game, n int) func()) {
	for _, n := range sizes {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			for range b.N {
				b.StopTimer()
				work := prepare(newGame(b), n)
				b.StartTimer()
				work()
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*n), "ns/object")
		})
	}
}

var fewAndMany = []int{1000, 100_000}

func BenchmarkBake(b *testing.B) {
	for name, mode := range map[string]convert.Mode{"keep": convert.Keep, "destroy": convert.Destroy} {
		b.Run(name, func(b *testing.B) {
			eachObject(b, fewAndMany, func(g game, n int) func() {
				objects := make([]*gameobject.Object, n)
				for i := range objects {
					objects[i] = g.Tree().Add(gameobject.New("orc", &Walker{X: 1}, &Counter{}))
				}
				convert.Split[Walker](g.converter, Velocity{})
				return func() {
					for _, o := range objects {
						if err := g.converter.Object(o, mode); err != nil {
							b.Fatal(err)
						}
					}
				}
			})
		})
	}
}

type Velocity struct{ X float64 }

func BenchmarkInstantiateMarked(b *testing.B) {
	for name, mode := range map[string]convert.Mode{"keep": convert.Keep, "destroy": convert.Destroy, "skip": convert.Skip} {
		b.Run(name, func(b *testing.B) {
			eachObject(b, fewAndMany, func(g game, n int) func() {
				convert.Split[Walker](g.converter, Velocity{})
				prefab := gameobject.New("orc", &Walker{X: 1}, &Counter{}, &convert.Marker{Mode: mode})
				return func() {
					for range n {
						g.Tree().Instantiate(prefab)
					}
				}
			})
		})
	}
}

func BenchmarkBakeWithOwner(b *testing.B) {
	type follower struct {
		Target *Counter `bake:"Chase"`
	}
	eachObject(b, []int{1000, 4000, 100_000}, func(g game, n int) func() {
		convert.Split[follower](g.converter, Chase{})
		leader, objects := &Counter{}, make([]*gameobject.Object, n)
		g.Tree().Add(gameobject.New("leader", leader))
		for i := range objects {
			objects[i] = g.Tree().Add(gameobject.New("follower", &follower{leader}))
		}
		return func() {
			for _, o := range objects {
				if err := g.converter.Object(o, convert.Keep); err != nil {
					b.Fatal(err)
				}
			}
		}
	})
}

// BenchmarkLinkedDespawn despawns in random order, and lets the bridge destroy the objects.
func BenchmarkLinkedDespawn(b *testing.B) {
	eachObject(b, fewAndMany, func(g game, n int) func() {
		objects := make([]*gameobject.Object, n)
		for i := range objects {
			objects[i] = g.Tree().Add(gameobject.New("orc", &Counter{}, &convert.Marker{}))
		}
		g.step(1)
		w, order := g.World(), rand.New(rand.NewPCG(1, 2)).Perm(n)
		entities := make([]ecs.Entity, n)
		for i, j := range order {
			entities[i] = g.Entity(objects[j])
		}
		return func() {
			for _, e := range entities {
				w.Despawn(e)
			}
			g.step(1)
			require.Zero(b, g.Tree().Len())
		}
	})
}
