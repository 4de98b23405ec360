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
	*Position `ecs:"component"`
	*Velocity `ecs:"component"`
	*Life     `ecs:"component"`
	_         bridge.Link

	tint color.RGBA
	size float32
	name string
}

var sparks []*Spark

var random *rand.Rand

// Start begins a game whose sparks lie one after another in the heap.
func Start(count int) {
	random = rand.New(rand.NewPCG(1, 2))
	sparks = nil
	fill(count)
}

func fill(count int) {
	for len(sparks) < count {
		sparks = append(sparks, &Spark{
			Position: &Position{x: random.Float64() * width, y: random.Float64() * height},
			Velocity: &Velocity{vx: random.Float64()*40 - 20, vy: random.Float64() * 20},
			Life:     &Life{life: 1 + random.IntN(199)},
			tint:     color.RGBA{R: 255, A: 255},
			size:     2,
			name:     "spark",
		})
	}
}

// Thin keeps a random choice of the sparks, which leaves them scattered in the heap.
func Thin(count int) {
	left := len(sparks)
	var chosen []*Spark
	for _, s := range sparks {
		if random.IntN(left) < count {
			chosen = append(chosen, s)
			count--
		}
		left--
	}
	sparks = chosen
}

// Update plays one frame. If mortal is set, it replaces the sparks whose life has run out: one in a hundred.
func Update(dt float64, mortal bool) {
	world.Run(&sparks, sparkSystems.With(Frame{Dt: dt}))
	if !mortal {
		return
	}
	count := len(sparks)
	alive := sparks[:0]
	for _, s := range sparks {
		if s.life > 0 {
			alive = append(alive, s)
		}
	}
	sparks = alive
	fill(count)
}

// Checksum depends on every spark's position, and on their order.
func Checksum() (sum float64) {
	for _, s := range sparks {
		sum = sum/2 + s.x + s.y
	}
	return sum
}
