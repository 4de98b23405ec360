package convert_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/molt/molt/bridge"
	"github.com/molt/molt/convert"
	"github.com/molt/molt/ecs"
	"github.com/molt/molt/ecs/transform"
	"github.com/molt/molt/gameobject"
	"github.com/molt/molt/internal/frametime"
)

// The game: enemies drift, turn back at the walls, and know their distance
// from the player. As objects, each of the three is a component.
const (
	arena            = 1000.0
	playerX, playerY = 400.0, 300.0
)

type Drift struct {
	X, Y float64 `bake:"Velocity"`
}

func (d *Drift) Update(o *gameobject.Object, dt float64) {
	o.Transform.Position.X += float64(d.X * dt)
	o.Transform.Position.Y += float64(d.Y * dt)
}

type Fence struct {
	drift *Drift `bake:"-"`
}

func (f *Fence) Update(o *gameobject.Object, _ float64) {
	turn(o.Transform.Position.X, &f.drift.X)
	turn(o.Transform.Position.Y, &f.drift.Y)
}

type Sensor struct {
	Distance float64 `bake:"Distance.Value"`
}

func (s *Sensor) Update(o *gameobject.Object, _ float64) {
	s.Distance = distance(o.Transform.Position.X, o.Transform.Position.Y)
}

type Distance struct{ Value float64 }

func turn(position float64, velocity *float64) {
	if position < 0 || position > arena {
		*velocity = -*velocity
	}
}

func distance(x, y float64) float64 {
	return math.Sqrt(float64((x-playerX)*(x-playerX)) + float64((y-playerY)*(y-playerY)))
}

func turnAndMeasure(c ecs.Chunk, _ *ecs.Commands) {
	positions := ecs.Read[transform.Position](c)
	velocities, distances := ecs.Write[transform.Velocity](c)[:len(positions)], ecs.Write[Distance](c)[:len(positions)]
	for i, p := range positions {
		turn(p.X, &velocities[i].X)
		turn(p.Y, &velocities[i].Y)
		distances[i].Value = distance(p.X, p.Y)
	}
}

func addEnemies(tree *gameobject.Tree, n int) (sensors []*Sensor) {
	random := rand.New(rand.NewPCG(1, 2))
	for range n {
		drift, sensor := &Drift{random.NormFloat64() * 60, random.NormFloat64() * 60}, &Sensor{}
		o := gameobject.New("Enemy", drift, &Fence{drift}, sensor, &convert.Marker{})
		o.Transform.Position = gameobject.Vec2{X: random.Float64() * arena, Y: random.Float64() * arena}
		tree.Add(o)
		sensors = append(sensors, sensor)
	}
	return sensors
}

func newHybrid() *bridge.Bridge {
	game := bridge.New(transform.Integrate(),
		ecs.EachChunk(turnAndMeasure, ecs.Reads[transform.Position](), ecs.Writes[transform.Velocity](), ecs.Writes[Distance]()))
	c := convert.New(game)
	convert.Split[Drift](c, transform.Velocity{})
	convert.Split[Fence](c)
	convert.Split[Sensor](c, Distance{})
	bridge.ToObject(game, func(d *Distance) *float64 { return &d.Value }, func(s *Sensor) *float64 { return &s.Distance })
	return game
}

func TestTheBenchmarksTwoGamesAreTheSame(t *testing.T) {
	tree, game := gameobject.NewTree(), newHybrid()
	objects, hybrid := addEnemies(tree, 200), addEnemies(game.Tree(), 200)
	for range 600 {
		tree.Step(1.0 / 60)
		require.NoError(t, game.Step(1.0/60))
	}
	require.Equal(t, objects, hybrid)
}

func benchmarkHybrid(b *testing.B, declare func(*bridge.Bridge)) {
	const enemies = 16_384
	b.Run("baseline", func(b *testing.B) {
		tree := gameobject.NewTree()
		addEnemies(tree, enemies)
		tree.Step(1.0 / 60)
		frametime.Loop(b, func() {
			tree.Step(1.0 / 60)
		})
	})
	b.Run("molt", func(b *testing.B) {
		game := newHybrid()
		declare(game)
		addEnemies(game.Tree(), enemies)
		require.NoError(b, game.Step(1.0/60))
		frametime.Loop(b, func() {
			if err := game.Step(1.0 / 60); err != nil {
				b.Fatal(err)
			}
		})
	})
}

// Objects get their distance back. Positions stay in the ECS, where they would be drawn from.
func BenchmarkHybrid(b *testing.B) { benchmarkHybrid(b, func(*bridge.Bridge) {}) }

// Objects get their position back too, as they must if they draw themselves.
func BenchmarkHybridWithPosition(b *testing.B) {
	benchmarkHybrid(b, func(game *bridge.Bridge) { bridge.TransformToObject[Drift](game, bridge.Position) })
}
