// Package sparks is the game that the port benchmarks time. The folder ported holds what molt port makes of
// the folder original.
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
	*SparkMotion // lives in the ECS: do not copy a Spark
	tint         color.RGBA
	size         float32
	name         string
	link         bridge.Link
}

// SparkMotion is the part of a Spark that updateSparks works on.
type SparkMotion struct {
	x, y   float64
	vx, vy float64
	life   int // frames left
}

// sparkBinding tells the bridge where a Spark keeps its components.
var sparkBinding = bridge.Bind(
	bridge.Linked(func(s *Spark) *bridge.Link { return &s.link }),
	bridge.View(func(s *Spark) **SparkMotion { return &s.SparkMotion }),
)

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

// updateSparks is the system that runs updateSpark on each Spark of a batch.
func updateSparks(rows bridge.Rows, dt float64) {
	for column := range bridge.Column[SparkMotion](rows) {
		for i := range column {
			updateSpark(&column[i], dt)
		}
	}
}

// Game keeps a fixed number of sparks.
type Game struct {
	// Mortal makes Update replace the sparks whose life has run out: one in a hundred, each frame.
	Mortal bool

	sparks []*Spark
	rand   *rand.Rand
}

// New returns a game whose sparks lie one after another in the heap.
func New(count int) *Game {
	g := &Game{rand: rand.New(rand.NewPCG(1, 2))}
	for range count {
		g.spawn()
	}
	return g
}

// Thin keeps a random choice of the sparks, in random order, which leaves them scattered in the heap.
func (g *Game) Thin(count int) {
	g.rand.Shuffle(len(g.sparks), func(i, j int) { g.sparks[i], g.sparks[j] = g.sparks[j], g.sparks[i] })
	g.sparks = append([]*Spark(nil), g.sparks[:count]...)
}

func (g *Game) spawn() {
	g.sparks = append(g.sparks, &Spark{
		SparkMotion: &SparkMotion{
			x:    g.rand.Float64() * width,
			y:    g.rand.Float64() * height,
			vx:   g.rand.Float64()*40 - 20,
			vy:   g.rand.Float64() * 20,
			life: 1 + g.rand.IntN(199),
		},
		tint: color.RGBA{R: 255, A: 255},
		size: 2,
		name: "spark",
	})
}

// Update plays one frame.
func (g *Game) Update(dt float64) {
	for batch := range bridge.Track(sparkSet, &g.sparks) {
		updateSparks(batch, dt)
	}
	if g.Mortal {
		g.replaceDead()
	}
}

// sparkSet holds an entity for each object in Game.sparks.
var sparkSet = bridge.NewSet(world, sparkBinding)

func (g *Game) replaceDead() {
	count, alive := len(g.sparks), g.sparks[:0]
	for _, s := range g.sparks {
		if s.life > 0 {
			alive = append(alive, s)
		}
	}
	for g.sparks = alive; len(g.sparks) < count; {
		g.spawn()
	}
}

// Checksum depends on every spark's position, and on their order.
func (g *Game) Checksum() (sum float64) {
	for i, s := range g.sparks {
		sum += float64(i) * (s.x + s.y)
	}
	return sum
}
