package stage

import (
	"image"
	"image/color"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/ebitenutil"
	"github.com/hajimehoshi/ebiten/v2/vector"
)

var (
	backdrop, night = color.RGBA{14, 16, 24, 255}, color.RGBA{5, 7, 16, 255}
	panel, raised   = color.RGBA{26, 30, 44, 255}, color.RGBA{48, 56, 80, 255}
	bright, dim     = color.RGBA{236, 240, 248, 255}, color.RGBA{160, 170, 192, 255}
	good, bad       = color.RGBA{120, 230, 150, 255}, color.RGBA{255, 110, 110, 255}
	accents         = []color.RGBA{{255, 170, 110, 255}, {200, 150, 255, 255}, {110, 205, 255, 255}}
)

// A pen writes in the engine's own font, which is 6 by 16 pixels before the zoom.
type pen struct{ line *ebiten.Image }

func newPen() pen { return pen{ebiten.NewImage(width, 16)} }

func (p pen) write(screen *ebiten.Image, text string, x, y int, zoom float64, ink color.Color) {
	p.line.Clear()
	ebitenutil.DebugPrint(p.line, text)
	op := &ebiten.DrawImageOptions{}
	op.GeoM.Scale(zoom, zoom)
	op.GeoM.Translate(float64(x), float64(y))
	op.ColorScale.ScaleWithColor(ink)
	screen.DrawImage(p.line.SubImage(image.Rect(0, 0, 6*len(text)+2, 16)).(*ebiten.Image), op)
}

func fill(screen *ebiten.Image, area image.Rectangle, c color.Color) {
	vector.FillRect(screen, float32(area.Min.X), float32(area.Min.Y), float32(area.Dx()), float32(area.Dy()), c, false)
}
