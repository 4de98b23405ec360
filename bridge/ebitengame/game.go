package ebitengame

import (
	"github.com/hajimehoshi/ebiten/v2"

	"github.com/molt/molt/bridge"
)

// New returns a game that steps b at each tick, and draws its sprites and objects on a
// screen of the given size. An error from the bridge ends the game.
func New(b *bridge.Bridge, width, height int) ebiten.Game { return &game{b, width, height} }

type game struct {
	bridge        *bridge.Bridge
	width, height int
}

func (g *game) Update() error              { return Step(g.bridge) }
func (g *game) Draw(screen *ebiten.Image)  { Draw(g.bridge, screen) }
func (g *game) Layout(int, int) (int, int) { return g.width, g.height }

// Step runs one frame of b that lasts one tick.
func Step(b *bridge.Bridge) error { return b.Step(tickLength(ebiten.TPS(), ebiten.ActualTPS())) }

func tickLength(tps int, actual float64) float64 {
	switch {
	case tps > 0:
		return 1 / float64(tps)
	case actual > 0: // ebiten.SyncWithFPS
		return 1 / actual
	}
	return 1.0 / ebiten.DefaultTPS // in the first second there is no measurement
}
