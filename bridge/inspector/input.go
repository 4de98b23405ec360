package inspector

import (
	"image"
	"math"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

	"github.com/molt/molt/bridge/inspector/internal/grid"
)

const (
	rowsPerNotch = 3
	repeatAfter  = 20 // ticks
)

// A pointer gathers input over the updates between two draws.
type pointer struct {
	clicked bool
	scroll  float64
	move    int
}

func (g *inspected) readInput() {
	switch p := g.panel; {
	case g.justPressed(ebiten.KeyF2):
		p.togglePause()
	case g.justPressed(ebiten.KeyF3):
		p.step()
	case g.justPressed(ebiten.KeyF4):
		p.page = (p.page + 1) % len(pages)
	}
	_, wheel := ebiten.Wheel()
	g.pointer.scroll -= wheel * rowsPerNotch
	g.pointer.clicked = g.pointer.clicked || inpututil.IsMouseButtonJustPressed(ebiten.MouseButtonLeft)
	if g.panel.paused { // otherwise the arrows are the game's
		g.pointer.move += repeats(ebiten.KeyArrowDown) - repeats(ebiten.KeyArrowUp)
	}
}

// repeats returns 1 in the ticks in which a key types.
func repeats(key ebiten.Key) int {
	if held := inpututil.KeyPressDuration(key); held == 1 || held > repeatAfter && held%2 == 0 {
		return 1
	}
	return 0
}

// take returns the input so far. The engine gives the cursor in the game's pixels, which toWindow maps.
func (p *pointer) take(toWindow ebiten.GeoM, a area) grid.Input {
	x, y := ebiten.CursorPosition()
	windowX, windowY := toWindow.Apply(float64(x)+0.5, float64(y)+0.5)
	rows, rest := math.Modf(p.scroll)
	in := grid.Input{
		Cursor: image.Pt(
			int(math.Floor(windowX/float64(a.zoom*cellWidth))),
			int(math.Floor((windowY-float64(a.top))/float64(a.zoom*cellHeight)))),
		Clicked: p.clicked, Held: ebiten.IsMouseButtonPressed(ebiten.MouseButtonLeft), Scroll: int(rows), Move: p.move,
	}
	*p = pointer{scroll: rest}
	return in
}
