// Drawloops mixes its sprites with every other use of an image. Its picture
// changes if a batch misses a flush or reorders a draw.
package main

import (
	"image"
	"image/color"
	"log"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/colorm"
	"github.com/hajimehoshi/ebiten/v2/ebitenutil"
	"github.com/hajimehoshi/ebiten/v2/vector"
)

const side = 96

var sheet, stamp, scratch = ebiten.NewImage(32, 16), ebiten.NewImage(12, 12), ebiten.NewImage(20, 20)

type drawer interface {
	draw(screen *ebiten.Image, op *ebiten.DrawImageOptions)
}

type tile int

func (t tile) draw(screen *ebiten.Image, op *ebiten.DrawImageOptions) {
	x := int(t) % 2 * 16
	screen.DrawImage(sheet.SubImage(image.Rect(x, 0, x+16, 16)).(*ebiten.Image), op)
}

type ring struct{}

func (ring) draw(screen *ebiten.Image, op *ebiten.DrawImageOptions) {
	x, y := op.GeoM.Apply(0, 0)
	vector.StrokeCircle(screen, float32(x), float32(y), 9, 3, color.White, true)
}

type layered struct{}

func (layered) draw(screen *ebiten.Image, op *ebiten.DrawImageOptions) {
	scratch.DrawImage(stamp, nil)
	screen.DrawImage(scratch, op)
}

type figure struct{}

func (figure) draw(screen *ebiten.Image, op *ebiten.DrawImageOptions) {
	x64, y64 := op.GeoM.Apply(3, 3)
	x, y, size, green := float32(x64), float32(y64), float32(op.GeoM.Element(0, 0)*9), color.NRGBA{30, 200, 70, 150}
	vector.FillCircle(screen, x, y, size, green, false)
	vector.StrokeCircle(screen, x, y, size, 1.3, color.White, false)
	vector.FillRect(screen, x, y, size, 2.1, green, false)
	vector.StrokeRect(screen, x, y, size, 7.7, 0.9, green, false)
	ebitenutil.DrawLine(screen, x64, y64, 5, 9, green)
	var hue colorm.ColorM
	hue.RotateHue(float64(int(x) / 40))
	colorm.DrawImage(screen, sheet.SubImage(image.Rect(3, 3, 20, 9)).(*ebiten.Image), hue, &colorm.DrawImageOptions{GeoM: op.GeoM})
}

type game struct{ frame int }

func (g *game) place(i int) *ebiten.DrawImageOptions {
	op := &ebiten.DrawImageOptions{Filter: ebiten.Filter(i / 7 % 3)}
	op.GeoM.Scale(0.3+float64(i%5)/3, 0.3+float64(i%5)/3)
	op.GeoM.Rotate(float64(i+g.frame) / 9)
	op.GeoM.Translate(float64(i*37%side), float64(i*g.frame%side)+0.4)
	op.ColorScale.ScaleAlpha(0.8)
	return op
}

func (g *game) Draw(screen *ebiten.Image) {
	sheet.Fill(color.RGBA{200, 40, 40, 255})
	vector.DrawFilledCircle(sheet, 20, 8, 7, color.RGBA{40, 40, 200, 255}, false)

	drawers := []drawer{tile(0), tile(1), ring{}, tile(1), layered{}, layered{}, figure{}}
	for i := range 60 {
		drawers[i%len(drawers)].draw(screen, g.place(i))
	}
	for i := range 90 {
		if i%10 == 0 {
			stamp.Fill(color.RGBA{0, uint8(i + g.frame), 90, 255})
		}
		screen.DrawImage(stamp, g.place(i))
		if i%30 == 5 {
			scratch.Fill(screen.At(i, i))
		}
	}
	g.drawSome(screen)
	vector.StrokeLine(screen, 0, 0, side, side, 4, color.Black, false)
}

func (g *game) drawSome(screen *ebiten.Image) {
	for i := range 50 {
		screen.DrawImage(scratch, g.place(i))
		if i > g.frame {
			return
		}
	}
}

func (g *game) Update() error {
	g.frame++
	return nil
}

func (*game) Layout(int, int) (int, int) { return side, side }

func main() {
	if err := ebiten.RunGame(&game{}); err != nil {
		log.Fatal(err)
	}
}
