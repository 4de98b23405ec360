package gameobject_test

import (
	"math/rand/v2"
	"runtime"
	"testing"

	"github.com/molt/molt/gameobject"
)

type drifter struct{ speed float64 }

func (d *drifter) Update(o *gameobject.Object, dt float64) { o.Transform.Position.X += d.speed * dt }

// BenchmarkDestroyInRandomOrder ends 100,000 objects. The baseline deletes as many from a map.
func BenchmarkDestroyInRandomOrder(b *testing.B) {
	const n = 100_000
	run := func(add func() *gameobject.Object, remove func(*gameobject.Object)) func(*testing.B) {
		return func(b *testing.B) {
			objects, random := make([]*gameobject.Object, n), rand.New(rand.NewPCG(1, 2))
			for b.Loop() {
				b.StopTimer()
				for i := range objects {
					objects[i] = add()
				}
				random.Shuffle(n, func(i, j int) { objects[i], objects[j] = objects[j], objects[i] })
				runtime.GC()
				b.StartTimer()
				for _, o := range objects {
					remove(o)
				}
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N)/n, "ns/object")
		}
	}
	set := map[*gameobject.Object]bool{}
	b.Run("baseline", run(func() *gameobject.Object {
		o := gameobject.New("")
		set[o] = true
		return o
	}, func(o *gameobject.Object) { delete(set, o) }))

	tree := gameobject.NewTree()
	b.Run("molt", run(func() *gameobject.Object {
		o := tree.Add(gameobject.New("", &drifter{}))
		if tree.Len() == n {
			tree.Step(0)
		}
		return o
	}, (*gameobject.Object).Destroy))
}
