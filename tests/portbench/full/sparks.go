// Package sparks is the game that the port benchmarks time. The folders hybrid and full hold what
// molt port makes of the folder original at those stages.
package sparks

import (
	"image/color"
	"math/rand/v2"

	"github.com/molt/molt/ecs"
)

const (
	width, height = 640, 480
	gravity       = 30
)

// SparkData is the part of a Spark that no system works on.
//
// Spark bounces about until its life runs out.
type SparkData struct {
	tint color.RGBA
	size float32
	name string
}

// SparkMotion is the part of a Spark that updateSparks works on.
type SparkMotion struct {
	x, y   float64
	vx, vy float64
	life   int // frames left
}

// updateSpark works out a Spark's next SparkMotion.
func updateSpark(s *SparkMotion, dt float64) {
	s.vy += gravity * dt
	s.x += s.vx * dt
	s.y += s.vy * dt
	if s.x < 0 || s.x > width {
		s.vx = -s.vx
	}
	if s.y > height {
		s.y, s.vy = height, -s.vy
	}
	s.life--
}

// updateSparks is the system that runs updateSpark on each Spark of a query.
func updateSparks(query *ecs.Query, dt float64) {
	for chunk := range query.Chunks() {
		column := ecs.Write[SparkMotion](chunk)
		for i := range column {
			updateSpark(&column[i], dt)
		}
	}
}

// sparks finds every Spark.
var sparks = ecs.NewQuery2[SparkMotion, SparkData](world)

// spawnSpark adds a Spark to sparks.
func spawnSpark(motion SparkMotion, data SparkData) {
	e := sparkSpawner.Spawn()
	*sparkMotionStore.Edit(e) = motion
	*sparkDataStore.Edit(e) = data
}

// sparkSpawner adds entities with zero fields to sparks.
var sparkSpawner = ecs.NewSpawner(world, SparkMotion{}, SparkData{})

// sparkCommands holds despawns back until a loop over sparks has ended.
var sparkCommands = ecs.NewCommands(world)

// sparkMotionQuery finds the SparkMotion of every Spark, with its entity.
var sparkMotionQuery = ecs.NewQuery1[SparkMotion](world)

// sparkMotionStore finds the SparkMotion of an entity.
var sparkMotionStore = ecs.StoreOf[SparkMotion](world)

// sparkDataStore finds the SparkData of an entity.
var sparkDataStore = ecs.StoreOf[SparkData](world)

var random *rand.Rand

// Start begins a game whose sparks lie one after another in the heap.
func Start(count int) {
	random = rand.New(rand.NewPCG(1, 2))
	sparks.Despawn()
	fill(count)
}

func fill(count int) {
	for sparks.Count() < count {
		spawnSpark(SparkMotion{
			x:    random.Float64() * width,
			y:    random.Float64() * height,
			vx:   random.Float64()*40 - 20,
			vy:   random.Float64() * 20,
			life: 1 + random.IntN(199),
		}, SparkData{
			tint: color.RGBA{R: 255, A: 255},
			size: 2,
			name: "spark",
		})
	}
}

// Thin keeps a random choice of the sparks, which leaves them scattered in the heap.
func Thin(count int) {
	left := sparks.Count()
	for s := range sparks.EntitiesInOrder() {
		if random.IntN(left) < count {
			count--
		} else {
			sparkCommands.Despawn(s)
		}
		left--
	}
	sparkCommands.Apply()
}

// Update plays one frame. If mortal is set, it replaces the sparks whose life has run out: one in a hundred.
func Update(dt float64, mortal bool) {
	updateSparks(sparks.Query, dt)
	if !mortal {
		return
	}
	count := sparks.Count()
	for entity, s := range sparkMotionQuery.All() {
		if s.life <= 0 {
			sparkCommands.Despawn(entity)
		}
	}
	sparkCommands.Apply()
	fill(count)
}

// Checksum depends on every spark's position, and on their order.
func Checksum() (sum float64) {
	for s := range sparks.InOrder() {
		sum = sum/2 + s.x + s.y
	}
	return sum
}
