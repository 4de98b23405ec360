package inspector

import (
	"image"
	"math"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
)

// The open panel takes the bottom of the window, and covers none of the game: the
// engine gets a taller screen, with the game's at its top. The game keeps its
// own size and cursor positions, and only shows smaller. The panel is drawn on
// the window itself, so it is as sharp beneath an 84-pixel game as beneath any.

func (g *inspected) Layout(width, height int) (int, int) { return g.game.Layout(width, height) }

func (g *inspected) LayoutF(windowWidth, windowHeight float64) (width, height float64) {
	if own, ok := g.game.(ebiten.LayoutFer); ok {
		width, height = own.LayoutF(windowWidth, windowHeight)
	} else {
		w, h := g.game.Layout(max(int(windowWidth), 1), max(int(windowHeight), 1))
		width, height = float64(w), float64(h)
	}
	g.size = image.Pt(int(math.Ceil(width)), int(math.Ceil(height)))
	if g.panel == nil || windowWidth < 1 || windowHeight < 1 {
		return width, height
	}
	device := ebiten.Monitor().DeviceScaleFactor()
	above := float64(place(image.Pt(int(windowWidth*device), int(windowHeight*device)), device).top) / device
	return width, windowHeight / min(windowWidth/width, max(above, 1)/height)
}

func (g *inspected) Draw(screen *ebiten.Image) {
	exact := &ebiten.DrawImageOptions{Blend: ebiten.BlendCopy}
	// A game may draw over its last frame, so that is handed on when the screen changes.
	keeps := !ebiten.IsScreenClearedEveryFrame()
	if g.panel == nil && (g.frame == nil || screen.Bounds().Size() == g.size) {
		if g.frame != nil {
			if keeps {
				screen.DrawImage(g.frame, exact)
			}
			g.frame.Deallocate()
			g.frame = nil
		}
		g.game.Draw(screen)
		return
	}
	last := g.frame
	if g.frame = resized(last, g.size); last == nil {
		g.frame.DrawImage(screen, exact)
	}
	if !g.frozen || g.frame != last {
		if !keeps {
			g.frame.Clear()
		}
		g.drawGame()
	}
	// The engine stops refreshing the window when its screen is left alone.
	screen.DrawImage(g.paint().solid, &ebiten.DrawImageOptions{Blend: ebiten.BlendDestination})
}

func (g *inspected) drawGame() {
	began := time.Now()
	g.game.Draw(g.frame)
	if p := g.panel; p != nil {
		p.drawTime.add(time.Since(began))
		g.frozen = p.paused
	}
}

func (g *inspected) DrawFinalScreen(window ebiten.FinalScreen, screen *ebiten.Image, toWindow ebiten.GeoM) {
	if g.frame != nil {
		screen = g.frame
	}
	if own, ok := g.game.(ebiten.FinalScreenDrawer); ok {
		own.DrawFinalScreen(window, screen, toWindow)
	} else {
		scaleToWindow(window, screen, toWindow)
	}
	p := g.panel
	if p == nil {
		return
	}
	area := place(window.Bounds().Size(), ebiten.Monitor().DeviceScaleFactor())
	worldToWindow := g.view()
	worldToWindow.Concat(toWindow)

	x, y := ebiten.CursorPosition() // in the game's pixels
	var cursor point
	cursor.x, cursor.y = toWindow.Apply(float64(x)+0.5, float64(y)+0.5)
	p.grid.Input = g.pending.take(area.cellAt(cursor))
	if p.grid.Input.Clicked && image.Pt(x, y).In(screen.Bounds()) && p.grid.Input.Cursor.Y < 0 {
		p.pick(cursor, worldToWindow, float64(area.zoom))
	}
	p.show(area.cells())

	if at, ok := p.placeOf(p.selected); ok {
		g.paint().mark(window, at.through(worldToWindow), float64(area.zoom))
	}
	op := &ebiten.DrawImageOptions{}
	op.GeoM.Scale(float64(area.zoom), float64(area.zoom))
	op.GeoM.Translate(0, float64(area.top))
	window.DrawImage(g.paint().paint(&p.grid, area.size), op)
}

// An area is the bottom of the window, where the panel is.
type area struct {
	top, zoom int
	size      image.Point // before the zoom
}

// place leaves the game more than half of the window.
func place(window image.Point, deviceScale float64) area {
	zoom := max(int(deviceScale+0.5), 1)
	rows := max(window.Y*45/100/zoom/cellHeight, 1)
	return area{window.Y - rows*cellHeight*zoom, zoom, image.Pt(window.X/zoom+1, rows*cellHeight)}
}

func (a area) cells() image.Point { return image.Pt(a.size.X/cellWidth, a.size.Y/cellHeight) }

func (a area) cellAt(window point) image.Point {
	return image.Pt(int(math.Floor(window.x/float64(a.zoom*cellWidth))), int(math.Floor((window.y-float64(a.top))/float64(a.zoom*cellHeight))))
}
