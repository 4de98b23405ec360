package inspector

import (
	"image"
	"image/color"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/ebitenutil"

	"github.com/molt/molt/bridge/inspector/internal/grid"
	"github.com/molt/molt/bridge/render"
)

// The engine's debug font is the one that every game already has. It covers Latin-1.
const (
	cellWidth  = 6
	cellHeight = 16
	glyphCount = 256
)

var (
	background = color.NRGBA{0x10, 0x13, 0x1a, 0xff}
	inks       = [...]color.NRGBA{
		grid.Plain:   {0xe8, 0xeb, 0xf0, 0xff},
		grid.Dim:     {0x93, 0x9d, 0xb0, 0xff},
		grid.Accent:  {0xff, 0xd8, 0x7a, 0xff},
		grid.Object:  {0xff, 0xae, 0x80, 0xff},
		grid.Entity:  {0x7f, 0xd6, 0xff, 0xff},
		grid.Warning: {0xff, 0x7b, 0x7b, 0xff},
	}
	papers = [...]color.NRGBA{
		grid.Heading:  {0x25, 0x2b, 0x39, 0xff},
		grid.Hovered:  {0x20, 0x27, 0x36, 0xff},
		grid.Selected: {0x2b, 0x4a, 0x7a, 0xff},
		grid.Track:    {0x1c, 0x21, 0x2c, 0xff},
		grid.Bar:      {0x4a, 0x86, 0xb0, 0xff},
	}
)

// A painter turns a grid into an image.
type painter struct {
	batch  render.Batch
	glyphs [glyphCount]*ebiten.Image
	solid  *ebiten.Image
	canvas *ebiten.Image
}

func newPainter() *painter {
	const columns, pitch = 16, cellWidth + 2 // the engine prints one pixel to the right
	p := &painter{}
	sheet := ebiten.NewImage(columns*pitch, glyphCount/columns*cellHeight)
	cell := func(r int) *ebiten.Image {
		at := image.Pt(r%columns*pitch+1, r/columns*cellHeight)
		return sheet.SubImage(image.Rectangle{Min: at, Max: at.Add(image.Pt(cellWidth, cellHeight))}).(*ebiten.Image)
	}
	for r := int(' '); r < glyphCount; r++ {
		p.glyphs[r] = cell(r)
		ebitenutil.DebugPrintAt(sheet, string(rune(r)), p.glyphs[r].Bounds().Min.X-1, p.glyphs[r].Bounds().Min.Y)
	}
	p.solid = cell(0)
	p.solid.Fill(color.White)
	return p
}

// paint returns an image of the given size, which is good until the next call.
func (p *painter) paint(g *grid.Grid, size image.Point) *ebiten.Image {
	p.canvas = resized(p.canvas, size)
	p.canvas.Fill(background)
	p.batch.Begin()
	for y := range g.Bounds().Dy() {
		for x, cell := range g.Row(y) {
			if cell.Paper != grid.Clear {
				p.stamp(p.solid, x, y, papers[cell.Paper])
			}
			if cell.Rune >= glyphCount {
				cell.Rune = '?'
			}
			if cell.Rune > ' ' {
				p.stamp(p.glyphs[cell.Rune], x, y, inks[cell.Ink])
			}
		}
	}
	p.batch.End()
	return p.canvas
}

func (p *painter) stamp(src *ebiten.Image, x, y int, c color.NRGBA) {
	var op ebiten.DrawImageOptions
	op.GeoM.Translate(float64(x*cellWidth), float64(y*cellHeight))
	op.ColorScale.Scale(float32(c.R)/0xff, float32(c.G)/0xff, float32(c.B)/0xff, 1)
	p.batch.DrawImage(p.canvas, src, &op)
}

// mark draws a square frame around a point of the window.
func (p *painter) mark(window ebiten.FinalScreen, at point, zoom float64) {
	const radius = 10
	for _, ring := range []struct {
		thickness float64
		color     color.Color
	}{{4, color.Black}, {2, inks[grid.Accent]}} {
		for _, side := range [...]struct{ x, y, width, height float64 }{{-1, -1, 2, 0}, {-1, 1, 2, 0}, {-1, -1, 0, 2}, {1, -1, 0, 2}} {
			var op ebiten.DrawImageOptions
			op.GeoM.Scale((side.width*radius+ring.thickness)/cellWidth, (side.height*radius+ring.thickness)/cellHeight)
			op.GeoM.Translate(side.x*radius-ring.thickness/2, side.y*radius-ring.thickness/2)
			op.GeoM.Scale(zoom, zoom)
			op.GeoM.Translate(at.x, at.y)
			op.ColorScale.ScaleWithColor(ring.color)
			window.DrawImage(p.solid, &op)
		}
	}
}

// resized returns img if it has the size, and otherwise a new image in its place.
func resized(img *ebiten.Image, size image.Point) *ebiten.Image {
	if img != nil && img.Bounds().Size() == size {
		return img
	}
	if img != nil {
		img.Deallocate()
	}
	return ebiten.NewImageWithOptions(image.Rectangle{Max: size}, &ebiten.NewImageOptions{Unmanaged: true})
}
