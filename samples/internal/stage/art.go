package stage

import (
	"image"
	"image/color"
	"math"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/ebitenutil"

	"github.com/molt/molt/bridge/render"
	"github.com/molt/molt/samples/internal/play"
)

var (
	backdrop, night = color.RGBA{14, 16, 24, 255}, color.RGBA{5, 7, 16, 255}
	panel, raised   = color.RGBA{26, 30, 44, 255}, color.RGBA{48, 56, 80, 255}
	bright, dim     = color.RGBA{236, 240, 248, 255}, color.RGBA{160, 170, 192, 255}
	good, bad       = color.RGBA{120, 230, 150, 255}, color.RGBA{255, 110, 110, 255}
	accents         = []color.RGBA{{255, 170, 110, 255}, {200, 150, 255, 255}, {110, 205, 255, 255}}
)

// A look says how a shape is drawn. Ink gives its cover at a point from -1 to 1, facing right.
type look struct {
	size  int
	tint  color.RGBA
	turns bool // to face where it goes
	ink   func(x, y float64) float64
}

func glow(x, y float64) float64 { return 1.6 * (1 - math.Hypot(x, y)) }
func dart(x, y float64) float64 { return 8 * min((1-x)*0.4-math.Abs(y), x+0.45+0.6*math.Abs(y)) }
func ring(x, y float64) float64 { return min(math.Pow(math.Hypot(x, y), 6), 20*(1-math.Hypot(x, y))) }
func star(x, y float64) float64 {
	r := math.Hypot(x, y)
	return 12 * min(0.8+0.18*math.Cos(6*math.Atan2(y, x))-r, math.Abs(r-0.35)-0.06)
}

var looks = [...]look{
	play.Mote:   {4, color.RGBA{60, 110, 220, 255}, false, glow},
	play.Lure:   {24, color.RGBA{255, 220, 140, 255}, false, glow},
	play.Bird:   {8, color.RGBA{70, 170, 170, 255}, true, dart},
	play.Hawk:   {28, color.RGBA{255, 120, 80, 255}, true, dart},
	play.Ship:   {26, color.RGBA{150, 240, 255, 255}, false, func(x, y float64) float64 { return dart(-y, x) }},
	play.Shield: {90, color.RGBA{90, 255, 190, 255}, false, ring},
	play.Foe:    {38, color.RGBA{255, 180, 80, 255}, false, star},
	play.Shot:   {14, color.RGBA{110, 210, 255, 255}, true, func(x, y float64) float64 { return glow(x, 4*y) }},
	play.Bolt:   {7, color.RGBA{240, 60, 130, 255}, false, glow},
	play.Spark:  {6, color.RGBA{255, 200, 110, 255}, false, glow},
	play.Pip:    {5, color.RGBA{255, 255, 255, 255}, false, glow},
	play.Flash:  {44, color.RGBA{150, 150, 150, 255}, false, glow},
}

// art holds the sprites, which are parts of one sheet so that they batch.
type art struct {
	sprites     [len(looks)]*ebiten.Image
	white, line *ebiten.Image
	batch       render.Batch
}

func newArt() *art {
	const pitch = 96
	a, pixels := &art{white: ebiten.NewImage(1, 1), line: ebiten.NewImage(width, 16)}, image.NewRGBA(image.Rect(0, 0, pitch*len(looks), pitch))
	sheet := ebiten.NewImage(pixels.Rect.Dx(), pitch)
	for i, l := range looks {
		at := func(pixel int) float64 { return float64(2*pixel+1)/float64(l.size) - 1 }
		for n := range l.size * l.size {
			x, y := n%l.size, n/l.size
			cover := min(max(l.ink(at(x), at(y)), 0), 1)
			pixels.Set(i*pitch+1+x, 1+y, color.NRGBA{l.tint.R, l.tint.G, l.tint.B, uint8(255 * cover)})
		}
		a.sprites[i] = sheet.SubImage(image.Rect(i*pitch+1, 1, i*pitch+1+l.size, 1+l.size)).(*ebiten.Image)
	}
	sheet.WritePixels(pixels.Pix)
	a.white.Fill(color.White)
	return a
}

func (a *art) paint(field *ebiten.Image, marks []play.Mark) {
	origin := field.Bounds().Min
	faint := float32(min(math.Pow(6000/float64(len(marks)+1), 0.7), 1)) // or a crowd adds up to white
	a.batch.Begin()
	for _, m := range marks {
		l, op := &looks[m.Shape], ebiten.DrawImageOptions{Blend: ebiten.BlendLighter, Filter: ebiten.FilterLinear}
		op.GeoM.Translate(-float64(l.size)/2, -float64(l.size)/2)
		if l.turns {
			op.GeoM.Rotate(math.Atan2(m.VY, m.VX))
		}
		if m.Shape == play.Mote { // the fast ones run hot
			heat := float32(min((m.VX*m.VX+m.VY*m.VY)/20, 1))
			op.ColorScale.Scale(0.3+3*heat, 0.7, 0.9-0.6*heat, 1)
		}
		if m.Shape == play.Spark { // it dims as it slows
			op.ColorScale.ScaleAlpha(float32(min(m.VX*m.VX+m.VY*m.VY, 1)))
		}
		if l.size < 10 && m.Shape != play.Pip {
			op.ColorScale.ScaleAlpha(faint)
		}
		op.GeoM.Translate(m.X+float64(origin.X), m.Y+float64(origin.Y))
		a.batch.DrawImage(field, a.sprites[m.Shape], &op)
	}
	a.batch.End()
}

// write draws a line in the engine's own font, which is 6 by 16 pixels before the zoom.
func (a *art) write(screen *ebiten.Image, text string, x, y int, zoom float64, ink color.Color) {
	a.line.Clear()
	ebitenutil.DebugPrint(a.line, text)
	op := &ebiten.DrawImageOptions{}
	op.GeoM.Scale(zoom, zoom)
	op.GeoM.Translate(float64(x), float64(y))
	op.ColorScale.ScaleWithColor(ink)
	screen.DrawImage(a.line.SubImage(image.Rect(0, 0, 6*len(text)+2, 16)).(*ebiten.Image), op)
}

func (a *art) fill(screen *ebiten.Image, area image.Rectangle, c color.Color) {
	op := &ebiten.DrawImageOptions{}
	op.GeoM.Scale(float64(area.Dx()), float64(area.Dy()))
	op.GeoM.Translate(float64(area.Min.X), float64(area.Min.Y))
	op.ColorScale.ScaleWithColor(c)
	screen.DrawImage(a.white, op)
}
