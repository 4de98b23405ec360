package global

import (
	"math/rand/v2"
	"sync/atomic"

	"github.com/molt/molt/internal/vet/testdata/game/motion"
	"github.com/molt/molt/ecs"
)

var (
	enemies int
	gravity = 9.8
	table   []float64
	wind    float64
	dice    = rand.New(rand.NewPCG(1, 2))
	visits  atomic.Int64
)

func init() { table = []float64{1} }

func blow() { wind++ }

func count(motion.Position) {
	enemies = enemies + 1 // want "system count may run in parallel, and writes a global, enemies"
	motion.Award()        // want "writes a global, Score"
	visits.Add(1)
}

func fall(v *motion.Velocity) {
	v.Y += gravity * table[0]
	v.X += wind           // want "reads a global that changes, wind"
	v.X += rand.Float64() // want "the generator of math/rand"
	v.X += dice.Float64() // want "writes a global, dice"
}

type game struct{ seen int }

func (g *game) look(motion.Position) { g.seen++ } // want "all its workers write g"

func schedule(g *game, heights []float64) *ecs.Schedule {
	total := 0.0
	return ecs.NewSchedule(
		ecs.Each1(count), ecs.Each1(fall), ecs.Each1(g.look),
		ecs.Each2(func(e ecs.Entity, p motion.Position) {
			total += p.X // want "all its workers write total"
			heights[e.Index()] = p.Y
		}),
		ecs.NewSystem("tick", func(s *ecs.Setup) func() {
			ticks := 0
			return func() {
				ticks++
				enemies = ticks // want "writes a global, enemies"
			}
		}),
		ecs.Exclusive(func(*ecs.World) { enemies = 0 }),
	)
}
