// Package sparks is the game that the port benchmarks time. The folders hybrid and full hold what
// molt port makes of the folder original at those stages.
package sparks

import (
	"image/color"
	"math/rand/v2"

	"github.com/molt/molt/bridge"
)

const (
	width, height = 640, 480
	gravity       = 30
)

// Spark bounces about until its life runs out.
type Spark struct {
	*Position   `ecs:"component"`
	*Velocity   `ecs:"component"`
	*Life       `ecs:"component"`
	*Tint       `ecs:"component"`
	*SparkStats `ecs:"component"`
}

var sparks bridge.List[Spark]

var random *rand.Rand

// Start begins a game whose sparks lie one after another in the heap.
func Start(count int) {
	random = rand.New(rand.NewPCG(1, 2))
	sparks.Reset()
	fill(count)
}

func fill(count int) {
	for sparks.Len() < count {
		sparks.Spawn(
			Position{x: random.Float64() * width, y: random.Float64() * height},
			Velocity{vx: random.Float64()*40 - 20, vy: random.Float64() * 20},
			Life{life: 1 + random.IntN(199)},
			Tint{tint: color.RGBA{R: 255, A: 255}},
			SparkStats{size: 2, name: "spark"},
		)
	}
}

// Thin keeps a random choice of the sparks, which leaves them scattered in the heap.
func Thin(count int) {
	left := sparks.Len()
	sparks.DespawnIf(func(s *Spark) bool {
		keep := false
		if random.IntN(left) < count {
			keep = true
			count--
		}
		left--
		return !keep
	})
}

// Update plays one frame. If mortal is set, it replaces the sparks whose life has run out: one in a hundred.
func Update(dt float64, mortal bool) {
	world.Run(&sparks, sparkSystems.With(Frame{Dt: dt}))
	if !mortal {
		return
	}
	count := sparks.Len()
	bridge.DespawnWhere(&sparks, func(s Life) bool { return s.life <= 0 })
	fill(count)
}

// Checksum depends on every spark's position, and on their order.
func Checksum() (sum float64) {
	for _, s := range sparks.All() {
		sum = sum/2 + s.x + s.y
	}
	return sum
}
