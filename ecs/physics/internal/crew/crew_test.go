package crew

import (
	"runtime"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/molt/molt/ecs"
	"github.com/molt/molt/ecs/internal/pool"
)

// together runs each member on a goroutine of its own.
func together(n, _ int, body func(start, end int)) {
	var members sync.WaitGroup
	for i := range n {
		members.Go(func() { body(i, i+1) })
	}
	members.Wait()
}

func inTurn(n, _ int, body func(start, end int)) {
	for i := range n {
		body(i, i+1)
	}
}

func TestEachStageSeesTheLast(t *testing.T) {
	var c Crew
	for _, size := range []int{1, 2, 5} {
		c.pacer = pool.Pacer{}
		const stages = 300
		counts, wrong := make([]int, 37), make([]bool, 37)
		lead := func() {
			for stage := range stages {
				c.Each(len(counts), func(i int) { counts[i]++ })
				c.Each(len(counts), func(i int) { wrong[i] = wrong[i] || counts[len(counts)-1-i] != stage+1 })
			}
		}
		c.Run(size, together, lead)
		require.Equal(t, stages, counts[0])
		require.NotContains(t, wrong, true)
	}
}

func TestLeaderFinishesWithoutItsHelpers(t *testing.T) {
	var c Crew
	sum := 0
	c.Run(3, inTurn, func() { c.Each(10, func(i int) { sum += i }) })
	assert.Equal(t, 45, sum)
}

func TestAPanicLeavesNobodyWaiting(t *testing.T) {
	var c Crew
	panics := make(chan any, 2)
	recovering := func(n, grain int, body func(start, end int)) {
		together(n, grain, func(start, end int) {
			defer func() { panics <- recover() }()
			body(start, end)
		})
	}
	c.Run(2, recovering, func() {
		c.Each(100, func(i int) {
			if i == 70 {
				panic("job 70")
			}
		})
	})
	assert.ElementsMatch(t, []any{nil, "job 70"}, []any{<-panics, <-panics})
}

func TestARestingCrewAsksForNoHelpers(t *testing.T) {
	var c Crew
	c.pacer.Record(pool.Tally{Took: time.Second, Waited: time.Second, Steps: 2, Led: 1})
	sum := 0
	c.Run(2, func(int, int, func(int, int)) { t.Error("it asked") }, func() { c.Each(10, func(i int) { sum += i }) })
	assert.Equal(t, 45, sum)
}

func TestSharingAllocatesNothing(t *testing.T) {
	var c Crew
	w := ecs.NewWorld()
	w.SetWorkers(2)
	job := func(int) { runtime.Gosched() } // so that the helper gets some, on one core too
	lead := func() { c.Each(10, job) }
	assert.Zero(t, testing.AllocsPerRun(100, func() {
		c.pacer = pool.Pacer{}
		c.Run(2, w.Parallel, lead)
	}))
}
