package crew

import (
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEachStageSeesTheLast(t *testing.T) {
	var c Crew
	for _, size := range []int{1, 2, 5} {
		const stages = 300
		counts, wrong := make([]int, 37), make([]bool, 37)
		lead := func() {
			for stage := range stages {
				c.Each(len(counts), func(i int) { counts[i]++ })
				c.Each(len(counts), func(i int) { wrong[i] = wrong[i] || counts[len(counts)-1-i] != stage+1 })
			}
		}
		c.Reset(size)
		var members sync.WaitGroup
		for range size {
			members.Go(func() { c.Join(lead) })
		}
		members.Wait()
		require.Equal(t, stages, counts[0])
		require.NotContains(t, wrong, true)
	}
}

func TestLeaderFinishesWithoutItsHelpers(t *testing.T) {
	var c Crew
	c.Reset(3)
	sum := 0
	for range 3 {
		c.Join(func() { c.Each(10, func(i int) { sum += i }) })
	}
	assert.Equal(t, 45, sum)
}

func TestAPanicLeavesNobodyWaiting(t *testing.T) {
	var c Crew
	c.Reset(2)
	panics := make(chan any, 2)
	for range 2 {
		go func() {
			defer func() { panics <- recover() }()
			c.Join(func() {
				c.Each(100, func(i int) {
					if i == 70 {
						panic("job 70")
					}
				})
			})
		}()
	}
	assert.ElementsMatch(t, []any{nil, "job 70"}, []any{<-panics, <-panics})
}
