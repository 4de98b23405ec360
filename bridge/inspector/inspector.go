package inspector

import (
	"image"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

	"github.com/molt/molt/bridge"
	"github.com/molt/molt/ecs"
)

// Attach returns game with an inspector, which F1 opens and closes. The subject
// is a hybrid game's bridge, or the world of a ported or pure ECS game. While
// the inspector is closed, it does nothing but look at that key.
func Attach[S *bridge.Bridge | *ecs.World](game ebiten.Game, subject S) ebiten.Game {
	if game == nil || subject == nil {
		panic("inspector: Attach needs a game, and its bridge or world; one of them is nil")
	}
	return &inspected{game: game, open: func() *panel { return newPanel(subject) }, justPressed: inpututil.IsKeyJustPressed}
}

// inspected is a game with its inspector. The panel is drawn on the window, not
// on the game's screen, so it is as sharp over an 84-pixel game as over any.
type inspected struct {
	game        ebiten.Game
	open        func() *panel
	justPressed func(ebiten.Key) bool

	panel   *panel // nil while closed
	painter *painter
	pointer pointer
	// still is the last frame of a paused game. Some games move in Draw, so a pause stops that too.
	still *ebiten.Image
}

func (g *inspected) Update() error {
	if g.justPressed(ebiten.KeyF1) {
		g.toggle()
	}
	p := g.panel
	if p == nil {
		return g.game.Update()
	}
	g.readInput()
	if p.paused && !p.stepping {
		return nil
	}
	p.stepping = false
	g.dropStill()
	p.passes.beginFrame()
	began := time.Now()
	err := g.game.Update()
	p.updateTime.add(time.Since(began))
	p.frames++
	return err
}

func (g *inspected) toggle() {
	if g.panel == nil {
		g.panel = g.open()
		return
	}
	g.panel.close()
	g.panel = nil
	g.dropStill()
}

func (g *inspected) dropStill() {
	if g.still != nil {
		g.still.Deallocate()
		g.still = nil
	}
}

func (g *inspected) Draw(screen *ebiten.Image) {
	p := g.panel
	if p == nil {
		g.game.Draw(screen)
		return
	}
	exact := &ebiten.DrawImageOptions{Blend: ebiten.BlendCopy}
	if g.still != nil {
		screen.DrawImage(g.still, exact)
		return
	}
	// The engine stops refreshing the window when a game leaves its screen alone.
	screen.DrawImage(g.paint().solid, &ebiten.DrawImageOptions{Blend: ebiten.BlendDestination})
	began := time.Now()
	g.game.Draw(screen)
	p.drawTime.add(time.Since(began))
	if p.paused {
		g.still = resized(nil, screen.Bounds().Size())
		g.still.DrawImage(screen, exact)
	}
}

func (g *inspected) paint() *painter {
	if g.painter == nil {
		g.painter = newPainter()
	}
	return g.painter
}

func (g *inspected) DrawFinalScreen(window ebiten.FinalScreen, screen *ebiten.Image, geoM ebiten.GeoM) {
	if own, ok := g.game.(ebiten.FinalScreenDrawer); ok {
		own.DrawFinalScreen(window, screen, geoM)
	} else {
		scaleToWindow(window, screen, geoM)
	}
	if g.panel == nil {
		return
	}
	area := place(window.Bounds().Size(), ebiten.Monitor().DeviceScaleFactor())
	g.panel.grid.Input = g.pointer.take(geoM, area)
	g.panel.show(area.cells())
	op := &ebiten.DrawImageOptions{}
	op.GeoM.Scale(float64(area.zoom), float64(area.zoom))
	op.GeoM.Translate(0, float64(area.top))
	window.DrawImage(g.paint().paint(&g.panel.grid, area.size), op)
}

func (g *inspected) Layout(width, height int) (int, int) { return g.game.Layout(width, height) }

func (g *inspected) LayoutF(width, height float64) (float64, float64) {
	if own, ok := g.game.(ebiten.LayoutFer); ok {
		return own.LayoutF(width, height)
	}
	w, h := g.game.Layout(max(int(width), 1), max(int(height), 1))
	return float64(w), float64(h)
}

// An area is the bottom of the window, which the panel covers.
type area struct {
	top, zoom int
	size      image.Point // before the zoom
}

const minRows = 14

func place(window image.Point, deviceScale float64) area {
	zoom := max(int(deviceScale+0.5), 1)
	fit := window.Y / zoom / cellHeight
	rows := max(min(fit, max(fit*3/5, minRows)), 1)
	return area{window.Y - rows*cellHeight*zoom, zoom, image.Pt(window.X/zoom+1, rows*cellHeight)}
}

func (a area) cells() image.Point { return image.Pt(a.size.X/cellWidth, a.size.Y/cellHeight) }
