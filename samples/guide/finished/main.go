// Starfall, as the migration guide leaves it. Space works a magnet, and F1 opens the inspector.
package main

import (
	"math/rand/v2"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/molt/molt/bridge"
	"github.com/molt/molt/bridge/inspector"
	"github.com/molt/molt/ecs"
	"github.com/molt/molt/samples/guide/sky"
)

type Star struct {
	*Position `ecs:"component"`
	*Velocity `ecs:"component"`
	*Spin     `ecs:"component"`
	*Worth    `ecs:"component"`
}

type Spark struct {
	*Position `ecs:"component"`
	*Velocity `ecs:"component"`
	*Life     `ecs:"component"`
}

type Game struct {
	sky.Scene
	wind   float64
	stars  bridge.List[Star]
	sparks bridge.List[Spark]

	world   bridge.World
	catches ecs.Reader[Caught]
}

func (g *Game) Update() error {
	g.Advance()
	g.wind = sky.Wind(g.Tick)
	for range sky.StarsPerFrame {
		x, vx, spin, worth := sky.Roll(g.Tick)
		g.stars.Spawn(Position{x: x}, Velocity{vx: vx}, Spin{spin: spin}, Worth{worth: worth})
	}
	g.world.Run(&g.stars, starSystems.With(Frame{Wind: g.wind, Basket: g.Basket}))
	g.world.Run(&g.sparks, sparkSystems)
	if ebiten.IsKeyPressed(ebiten.KeySpace) {
		g.world.RunAll(magnet)
	}

	for c := range g.catches.Read() {
		g.collect(c.x, c.y, c.worth)
	}
	bridge.DespawnWhere(&g.stars, func(p Position) bool { return p.y >= sky.Height })
	bridge.DespawnWhere(&g.sparks, func(s Life) bool { return s.life <= 0 })
	return nil
}

// collect scores a star, which bursts into sparks.
func (g *Game) collect(x, y float64, worth int) {
	g.Basket.Score += worth
	for range 8 {
		vx, vy := rand.Float64()*4-2, -rand.Float64()*3
		g.sparks.Spawn(Position{x: x, y: y}, Velocity{vx: vx, vy: vy}, Life{life: 40})
	}
}

func main() {
	g := &Game{Scene: sky.NewScene()}
	g.catches = ecs.ReaderOf[Caught](g.world.ECS())
	sky.Run(inspector.Attach(g, g.world.ECS()))
}
