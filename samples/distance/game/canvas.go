package game

import (
	"image/color"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/ebitenutil"
	"github.com/hajimehoshi/ebiten/v2/vector"

	"github.com/molt/molt/gameobject"
	"github.com/molt/molt/samples/distance/arena"
)

const (
	discRadius = 128
	barHeight  = 26
)

var background = color.RGBA{R: 15, G: 18, B: 28, A: 255}

// canvas draws every circle from one image, so that Ebitengine can batch them.
type canvas struct{ screen, disc *ebiten.Image }

func newCanvas() *canvas {
	disc := ebiten.NewImage(2*discRadius, 2*discRadius)
	vector.FillCircle(disc, discRadius, discRadius, discRadius-2, color.White, true)
	return &canvas{disc: disc}
}

func (c *canvas) Circle(centre gameobject.Vec2, radius float64, fill arena.Color) {
	op := ebiten.DrawImageOptions{Filter: ebiten.FilterLinear}
	op.GeoM.Scale(radius/discRadius, radius/discRadius)
	op.GeoM.Translate(centre.X-radius, centre.Y-radius)
	op.ColorScale.ScaleWithColor(color.NRGBA(fill))
	c.screen.DrawImage(c.disc, &op)
}

func (c *canvas) bar(top int, text string) {
	vector.FillRect(c.screen, 0, float32(top), arena.Width, barHeight, color.RGBA{A: 215}, false)
	ebitenutil.DebugPrintAt(c.screen, text, 12, top+5)
}
