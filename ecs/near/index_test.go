package near_test

import (
	"flag"
	"iter"
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/molt/molt/ecs/near"
)

func init() { _ = flag.Set("rapid.seed", "1") }

// disc is in float32, whose rounding the index has to allow for.
type disc struct{ x, y, radius float32 }

func (d disc) square() near.Rect { return near.Square(d.x, d.y, d.radius) }

// A rule is a game's test of a pair, and the distance between squares that covers it.
type rule struct {
	meet     func(a, b disc) bool
	distance float64
}

func apart(a, b disc) float32 { return float32(math.Hypot(float64(a.x-b.x), float64(a.y-b.y))) }

var rules = []rule{
	{func(a, b disc) bool { return apart(a, b) <= 0.3 }, 0.3},
	{func(a, b disc) bool { return !(apart(a, b) > 0.5) }, 0.5}, // true for NaN
	{func(a, b disc) bool { return apart(a, b) <= a.radius+b.radius }, 0},
	{func(a, b disc) bool {
		return a.x-a.radius <= b.x+b.radius && b.x-b.radius <= a.x+a.radius && a.y-a.radius <= b.y+b.radius && b.y-b.radius <= a.y+a.radius
	}, 0},
}

// crowd is a game in which discs that meet disturb each other in the middle of the loop.
type crowd struct {
	discs        []disc
	random       *rand.Rand
	spread, from float32
	met          [][2]int
	index        near.Index
}

// anyDisc lies on a lattice of tenths, so that many pairs are a rounding away from meeting.
func (c *crowd) anyDisc() disc {
	tenths := func(n int) float32 { return float32(c.random.IntN(n)) * 0.1 }
	d := disc{c.from + tenths(int(c.spread)), tenths(int(c.spread)), tenths(3)}
	if odd := []float32{float32(math.NaN()), float32(math.Inf(-1)), -9999, 3e38}; c.random.IntN(40+len(c.discs)) == 0 {
		d.x = odd[c.random.IntN(len(odd))]
	}
	if odd := []float32{-0.1, 50}; c.random.IntN(40+len(c.discs)) == 0 {
		d.radius = odd[c.random.IntN(len(odd))]
	}
	return d
}

func (c *crowd) build() {
	c.index.Build(len(c.discs), func(i int) near.Rect { return c.discs[i].square() })
}

func (c *crowd) play(r rule, candidates func(i int) iter.Seq[int]) {
	c.build()
	for i := range min(len(c.discs), 60) {
		for j := range candidates(i) {
			if !r.meet(c.discs[i], c.discs[j]) {
				continue
			}
			c.met = append(c.met, [2]int{i, j})
			switch other := c.random.IntN(len(c.discs)); c.random.IntN(12) {
			case 0:
				c.discs[i].x, c.discs[j].x = c.discs[i].x+0.2, c.discs[j].x-0.2
				c.index.Moved(i)
				c.index.Moved(j)
			case 1:
				c.discs[other] = c.discs[i]
				c.index.Moved(other)
			case 2:
				c.discs[i] = c.anyDisc()
				c.index.Moved(i)
			case 3:
				if len(c.met)%50 == 0 {
					c.discs = append(c.discs, c.discs[i])
					c.build()
				}
			}
		}
	}
}

func (c *crowd) everyone(int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for j := 0; j < len(c.discs) && yield(j); j++ {
		}
	}
}

func sameAsPlainLoop(t require.TestingT, seed uint64, count int, spread, from float32, r rule) {
	var plain, indexed crowd
	for _, c := range []*crowd{&plain, &indexed} {
		c.random, c.spread, c.from = rand.New(rand.NewPCG(seed, 0)), spread, from
		for range count {
			c.discs = append(c.discs, c.anyDisc())
		}
	}
	plain.play(r, plain.everyone)
	indexed.play(r, func(i int) iter.Seq[int] { return indexed.index.Around(i, r.distance) })
	require.True(t, slices.Equal(plain.met, indexed.met), "%d pairs met, and %d with the index", len(plain.met), len(indexed.met))
}

func TestALoopMeetsTheSamePairsInTheSameOrder(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		sameAsPlainLoop(t, rapid.Uint64().Draw(t, "seed"), rapid.SampledFrom([]int{0, 1, 2, 63, 64, 65, 300}).Draw(t, "count"),
			rapid.SampledFrom([]float32{1, 10, 100}).Draw(t, "spread"), rapid.SampledFrom([]float32{0, -3, 1e5}).Draw(t, "from"),
			rapid.SampledFrom(rules).Draw(t, "rule"))
	})
}

func TestALoopOverVeryManyMeetsTheSamePairs(t *testing.T) {
	for seed, r := range rules[2:] {
		sameAsPlainLoop(t, uint64(seed), 1<<14+seed, 400, 0, r) // the first grows from the strips into the tree
	}
}

func row(count int) *near.Index {
	var index near.Index
	index.Build(count, func(i int) near.Rect { return near.Box(10*i, 0, 4, 4) })
	return &index
}

func TestOnlyWhatIsNearIsVisited(t *testing.T) {
	for _, count := range []int{10, 1000, 20_000} {
		index := row(count)
		assert.Equal(t, []int{2, 3, 4}, slices.Collect(index.Around(3, 6)))
		assert.Equal(t, []int{3}, slices.Collect(index.Around(3, 5.9)))
		assert.Equal(t, []int{1, 2}, slices.Collect(index.Within(near.Box(20, 4, -6, 1), 0)))
		assert.Equal(t, []int{0}, slices.Collect(index.Within(near.Point(-3, -4), -5)))
		assert.Empty(t, slices.Collect(index.Within(near.Point(-4, -4), 5)), "the corner of the square is outside the circle")
		assert.Len(t, slices.Collect(index.Around(0, math.NaN())), count)
		assert.Len(t, slices.Collect(index.Around(0, math.Inf(1))), count)
	}
}

func TestSearchesNestAndRunAtOnce(t *testing.T) {
	index := row(100)
	var group sync.WaitGroup
	for range 2 {
		group.Go(func() {
			var got []int
			for i := range index.Around(5, 6) {
				got = slices.AppendSeq(got, index.Around(i, 6))
				if i == 5 {
					break
				}
			}
			assert.Equal(t, []int{3, 4, 5, 4, 5, 6}, got)
		})
	}
	group.Wait()
}

func TestMistakesAreNamed(t *testing.T) {
	const unknown = "near: there is no thing 3 in an Index of 3; call Build after adding things"
	assert.PanicsWithError(t, unknown, func() { row(3).Moved(3) })
	assert.PanicsWithError(t, unknown, func() { _ = slices.Collect(row(3).Around(3, 1)) })
	assert.PanicsWithValue(t, "near: this Index is searched before its first Build", func() {
		_ = slices.Collect(new(near.Index).Within(near.Rect{}, 1))
	})
}
