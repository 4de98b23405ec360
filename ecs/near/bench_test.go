package near_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/molt/molt/ecs/near"
)

const sight = 40

type bird struct{ x, y, vx, vy float64 }

// view is what a bird has seen of its neighbours.
type view struct{ count, x, y, vx, vy float64 }

func (v *view) look(b, other *bird) {
	if dx, dy := other.x-b.x, other.y-b.y; other != b && dx*dx+dy*dy < sight*sight {
		v.count, v.x, v.y, v.vx, v.vy = v.count+1, v.x+dx, v.y+dy, v.vx+other.vx, v.vy+other.vy
	}
}

type flock struct {
	birds         []*bird
	width, height float64
	index         near.Index
}

// newFlock scatters birds over a screen. Above 1,000 the sky grows with them.
func newFlock(count int) *flock {
	r, zoom := rand.New(rand.NewPCG(1, 1)), math.Sqrt(max(float64(count)/1000, 1))
	f := &flock{width: 1280 * zoom, height: 720 * zoom}
	for range count {
		f.birds = append(f.birds, &bird{r.Float64() * f.width, r.Float64() * f.height, r.NormFloat64(), r.NormFloat64()})
	}
	return f
}

// fly matches a bird's heading to its neighbours', and keeps it apart from them.
func (f *flock) fly(b *bird, v *view) {
	if v.count > 0 {
		b.vx += (0.05*v.vx - 0.005*v.x) / v.count
		b.vy += (0.05*v.vy - 0.005*v.y) / v.count
	}
	pace := 2 / math.Sqrt(b.vx*b.vx+b.vy*b.vy)
	b.vx, b.vy = b.vx*pace, b.vy*pace
	b.x, b.y = wrap(b.x+b.vx, f.width), wrap(b.y+b.vy, f.height)
}

func wrap(x, size float64) float64 { return x - size*math.Floor(x/size) }

func (f *flock) plainFrame() {
	for _, b := range f.birds {
		var v view
		for _, other := range f.birds {
			v.look(b, other)
		}
		f.fly(b, &v)
	}
}

func (f *flock) indexedFrame() {
	f.index.Build(len(f.birds), f.place)
	for i, b := range f.birds {
		var v view
		for j := range f.index.Around(i, sight) {
			v.look(b, f.birds[j])
		}
		f.fly(b, &v)
		f.index.Moved(i)
	}
}

func (f *flock) place(i int) near.Rect { return near.Point(f.birds[i].x, f.birds[i].y) }

func TestAFlockKeepsItsBits(t *testing.T) {
	plain, indexed := newFlock(300), newFlock(300)
	for range 100 {
		plain.plainFrame()
		indexed.indexedFrame()
	}
	require.Equal(t, plain.birds, indexed.birds)
}

// BenchmarkNear is one frame of a flock that moves in place, after a second in which it forms.
func BenchmarkNear(b *testing.B) {
	for _, count := range []int{50, 1000, 5000, 50_000} {
		run := func(name string, frame func(*flock)) {
			b.Run(fmt.Sprint(count, "/", name), func(b *testing.B) {
				f := newFlock(count)
				for range 60 {
					f.indexedFrame()
				}
				for b.Loop() {
					frame(f)
				}
			})
		}
		run("baseline", (*flock).plainFrame)
		run("molt", (*flock).indexedFrame)
	}
}
