// Package stage shows the samples in a window.
package stage

import (
	"github.com/hajimehoshi/ebiten/v2"

	"github.com/molt/molt/bridge"
	"github.com/molt/molt/bridge/inspector"
	distance "github.com/molt/molt/samples/distance/game"
	"github.com/molt/molt/samples/internal/play"
	pile "github.com/molt/molt/samples/pile/game"
)

// A sample is a game with a bridge for the inspector.
type sample interface {
	ebiten.Game
	Inspected() *bridge.Bridge
}

// Open plays one game, or offers several in a menu with the other samples.
func Open(games []play.Game) error {
	ebiten.SetWindowTitle("molt samples")
	ebiten.SetWindowSize(width, height)
	ebiten.SetWindowResizingMode(ebiten.WindowResizingModeEnabled)
	if len(games) == 1 {
		c := newContest(games[0], newPen())
		return ebiten.RunGame(inspector.Attach(c, c.Inspected, inspector.View(c.view)))
	}
	m := &menu{pen: newPen()}
	for _, game := range games {
		m.items = append(m.items, item{game.Name, game.About, func() (sample, error) { return newContest(game, m.pen), nil }})
	}
	m.items = append(m.items,
		item{"distance", "A hybrid scene from a file: a system measures, and components change colour.", func() (sample, error) { return distance.New() }},
		item{"pile", "13,824 boxes, and a launcher that plays each shot out in a cloned world first.", func() (sample, error) { return pile.New(), nil }})
	return ebiten.RunGame(inspector.Attach(m, m.inspected, inspector.View(m.view)))
}
