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

// pending is the input of the updates since the last draw.
type pending struct {
	grid.Input
	scroll float64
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
	in := &g.pending
	_, wheel := ebiten.Wheel()
	in.scroll -= wheel * rowsPerNotch
	in.Clicked = in.Clicked || inpututil.IsMouseButtonJustPressed(ebiten.MouseButtonLeft)
	if !g.panel.paused {
		return // the keys are the game's
	}
	in.Move += repeats(ebiten.KeyArrowDown) - repeats(ebiten.KeyArrowUp)
	in.Typed += string(ebiten.AppendInputChars(nil))
	in.Erased += repeats(ebiten.KeyBackspace)
	in.Enter = in.Enter || g.justPressed(ebiten.KeyEnter) || g.justPressed(ebiten.KeyNumpadEnter)
	in.Escape = in.Escape || g.justPressed(ebiten.KeyEscape)
}

// repeats returns 1 in the ticks in which a key types.
func repeats(key ebiten.Key) int {
	if held := inpututil.KeyPressDuration(key); held == 1 || held > repeatAfter && held%2 == 0 {
		return 1
	}
	return 0
}

// take returns the input so far.
func (p *pending) take(cursor image.Point) grid.Input {
	rows, rest := math.Modf(p.scroll)
	in := p.Input
	in.Cursor, in.Held, in.Scroll = cursor, ebiten.IsMouseButtonPressed(ebiten.MouseButtonLeft), int(rows)
	*p = pending{scroll: rest}
	return in
}
