package physics_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/molt/molt/ecs/physics"
)

func overlap(a, b physics.Rect) bool {
	return max(a.Min.X, b.Min.X) <= min(a.Max.X, b.Max.X) && max(a.Min.Y, b.Min.Y) <= min(a.Max.Y, b.Max.Y)
}

// awkwardRect often shares an edge with another, or misses one by less than
// single precision can tell. Now and then it is endless, inside out or NaN.
func awkwardRect(r *rand.Rand) physics.Rect {
	low := vec{float64(r.IntN(60)) + float64(r.IntN(2))*1e-9, float64(r.IntN(60))}
	rect := physics.Rect{Min: low, Max: vec{low.X + float64(r.IntN(4)), low.Y + float64(r.IntN(4))}}
	if odd := []float64{math.Inf(1), math.NaN(), -5, 1e300}; r.IntN(20) == 0 {
		rect.Max.X = odd[r.IntN(len(odd))]
	}
	return rect
}

func TestBroadPhaseAgreesWithLoops(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	var broad physics.BroadPhase
	for _, count := range []int{0, 1, 2, 8, 9, 64, 65, 700, 30} {
		rects := make([]physics.Rect, count)
		for i := range rects {
			rects[i] = awkwardRect(r)
		}
		broad.Build(count, func(i int) physics.Rect { return rects[i] })

		var want, got [][2]int
		for i := range rects {
			var around []int
			for j := range rects {
				if overlap(rects[i], rects[j]) {
					around = append(around, j)
					if i < j {
						want = append(want, [2]int{i, j})
					}
				}
			}
			require.Equal(t, around, slices.Collect(broad.Overlapping(rects[i])))
		}
		for i, j := range broad.Pairs() {
			got = append(got, [2]int{i, j})
		}
		require.Equal(t, want, got)
	}
}

func TestBroadPhaseSearchesNest(t *testing.T) {
	var broad physics.BroadPhase
	segment := func(i int) physics.Rect { return physics.Rect{Min: vec{float64(i), 0}, Max: vec{float64(i + 1), 0}} }
	broad.Build(10, segment)
	var got []int
	for i := range broad.Overlapping(segment(5)) {
		got = slices.AppendSeq(got, broad.Overlapping(segment(i)))
	}
	assert.Equal(t, []int{3, 4, 5, 4, 5, 6, 5, 6, 7}, got)
}

// BenchmarkBroadPhase finds the pairs among 2,000 sprites on a screen.
func BenchmarkBroadPhase(b *testing.B) {
	r, rects := rand.New(rand.NewPCG(1, 1)), make([]physics.Rect, 2000)
	for i := range rects {
		low := vec{r.Float64() * 1280, r.Float64() * 720}
		rects[i] = physics.Rect{Min: low, Max: vec{low.X + 12, low.Y + 12}}
	}
	b.Run("baseline", func(b *testing.B) {
		pairs := 0
		for b.Loop() {
			for i, p := range rects {
				for _, q := range rects[i+1:] {
					if p.Min.X <= q.Max.X && q.Min.X <= p.Max.X && p.Min.Y <= q.Max.Y && q.Min.Y <= p.Max.Y {
						pairs++
					}
				}
			}
		}
		b.ReportMetric(float64(pairs/b.N), "pairs")
	})
	b.Run("molt", func(b *testing.B) {
		var broad physics.BroadPhase
		pairs := 0
		for b.Loop() {
			broad.Build(len(rects), func(i int) physics.Rect { return rects[i] })
			for range broad.Pairs() {
				pairs++
			}
		}
		b.ReportMetric(float64(pairs/b.N), "pairs")
	})
}
