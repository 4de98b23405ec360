package physics_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/molt/molt/ecs"
	"github.com/molt/molt/ecs/internal/cpu"
	"github.com/molt/molt/ecs/physics"
	"github.com/molt/molt/ecs/physics/internal/scenes"
)

func settled(w *ecs.World, steps int) *ecs.World {
	for range steps {
		schedule.Run(w)
	}
	return w
}

func countTouching(w *ecs.World) (pairs int) {
	for range physics.Touching(w) {
		pairs++
	}
	return pairs
}

func TestDeepPileStaysFirm(t *testing.T) {
	const columns, rows = 8, 72
	r := rigOf(t, scenes.Pile(columns, rows))
	r.step(120)
	top := 0.0
	for e := range ecs.NewQuery(r.World, ecs.With[physics.Body]()).Entities() {
		top = max(top, r.at(e).Y+scenes.Side/2)
	}
	assert.InEpsilon(t, rows*scenes.Side, top, 0.01)
}

// AllocsPerRun leaves one worker. Package crew tests that sharing adds nothing.
func TestSteadyStepAllocatesNothing(t *testing.T) {
	for _, w := range []*ecs.World{settled(scenes.Pile(110, 10), 10), settled(scenes.Medley(100), 150)} {
		assert.Zero(t, testing.AllocsPerRun(20, func() { schedule.Run(w) }))
	}
}

func benchmarkSteps(b *testing.B, w *ecs.World) {
	b.ReportAllocs()
	for b.Loop() {
		schedule.Run(w)
	}
	b.ReportMetric(float64(countTouching(w)), "pairs")
}

// BenchmarkPile steps 13,824 boxes. The baseline has one worker and no vector code.
func BenchmarkPile(b *testing.B) {
	w := settled(scenes.Pile(192, 72), 120)
	b.Run("baseline", func(b *testing.B) {
		defer func(vectors bool) { cpu.AVX2 = vectors }(cpu.AVX2)
		defer w.SetWorkers(0)
		cpu.AVX2 = false
		w.SetWorkers(1)
		benchmarkSteps(b, w)
	})
	b.Run("molt", func(b *testing.B) { benchmarkSteps(b, w) })
}

// BenchmarkPileSize widens the pile.
func BenchmarkPileSize(b *testing.B) {
	for _, columns := range []int{192, 1920} {
		b.Run(fmt.Sprint(columns*72), func(b *testing.B) { benchmarkSteps(b, settled(scenes.Pile(columns, 72), 20)) })
	}
}

// BenchmarkPrediction clones a world of 100 bodies and steps it 300 times.
func BenchmarkPrediction(b *testing.B) {
	w := settled(scenes.Pile(20, 5), 60)
	for b.Loop() {
		settled(w.Clone(), 300)
	}
}
