package play

import (
	"image"
	"image/color"
	"math"
	"sync"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/molt/molt/bridge/render"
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
	Mote:   {4, color.RGBA{60, 110, 220, 255}, false, glow},
	Lure:   {24, color.RGBA{255, 220, 140, 255}, false, glow},
	Bird:   {8, color.RGBA{70, 170, 170, 255}, true, dart},
	Hawk:   {28, color.RGBA{255, 120, 80, 255}, true, dart},
	Ship:   {26, color.RGBA{150, 240, 255, 255}, false, func(x, y float64) float64 { return dart(-y, x) }},
	Shield: {90, color.RGBA{90, 255, 190, 255}, false, ring},
	Foe:    {38, color.RGBA{255, 180, 80, 255}, false, star},
	Shot:   {14, color.RGBA{110, 210, 255, 255}, true, func(x, y float64) float64 { return glow(x, 4*y) }},
	Bolt:   {7, color.RGBA{240, 60, 130, 255}, false, glow},
	Spark:  {6, color.RGBA{255, 200, 110, 255}, false, glow},
	Pip:    {5, color.RGBA{255, 255, 255, 255}, false, glow},
	Flash:  {44, color.RGBA{150, 150, 150, 255}, false, glow},
}

// sprites are parts of one sheet, so that the engine itself joins their draws for the graphics card.
var sprites = sync.OnceValue(func() (sprites [len(looks)]*ebiten.Image) {
	const pitch = 96
	pixels := image.NewRGBA(image.Rect(0, 0, pitch*len(looks), pitch))
	sheet := ebiten.NewImage(pixels.Rect.Dx(), pitch)
	for i, l := range looks {
		at := func(pixel int) float64 { return float64(2*pixel+1)/float64(l.size) - 1 }
		for n := range l.size * l.size {
			x, y := n%l.size, n/l.size
			cover := min(max(l.ink(at(x), at(y)), 0), 1)
			pixels.Set(i*pitch+1+x, 1+y, color.NRGBA{l.tint.R, l.tint.G, l.tint.B, uint8(255 * cover)})
		}
		sprites[i] = sheet.SubImage(image.Rect(i*pitch+1, 1, i*pitch+1+l.size, 1+l.size)).(*ebiten.Image)
	}
	sheet.WritePixels(pixels.Pix)
	return sprites
})

// A Screen is the image that one form draws on.
type Screen struct {
	*ebiten.Image
	sprites [len(looks)]*ebiten.Image
	faint   float32 // or a crowd adds up to white
	options ebiten.DrawImageOptions
	few     Picture
}

// NewScreen returns a screen for a crowd of some size.
func NewScreen(count int) *Screen {
	return &Screen{
		Image:   ebiten.NewImageWithOptions(image.Rect(0, 0, Width, Height), &ebiten.NewImageOptions{Unmanaged: true}),
		sprites: sprites(),
		faint:   float32(min(math.Pow(6000/float64(count), 0.7), 1)),
		options: ebiten.DrawImageOptions{Blend: ebiten.BlendLighter, Filter: ebiten.FilterLinear},
	}
}

// Look returns the arguments of DrawImage for a body, the same for every form. The options are good until the next call.
func (s *Screen) Look(shape Shape, b *Body) (*ebiten.Image, *ebiten.DrawImageOptions) {
	l, op := &looks[shape], &s.options
	half, speedSquared := float64(l.size)/2, b.VX*b.VX+b.VY*b.VY
	op.GeoM.Reset()
	if l.turns && speedSquared > 0 {
		speed := math.Sqrt(speedSquared)
		cos, sin := b.VX/speed, b.VY/speed
		op.GeoM.SetElement(0, 0, cos)
		op.GeoM.SetElement(0, 1, -sin)
		op.GeoM.SetElement(1, 0, sin)
		op.GeoM.SetElement(1, 1, cos)
		op.GeoM.Translate(b.X-half*(cos-sin), b.Y-half*(sin+cos))
	} else {
		op.GeoM.Translate(b.X-half, b.Y-half)
	}

	op.ColorScale.Reset()
	switch faint := s.faint; shape {
	case Mote: // the fast ones run hot
		heat := float32(min(speedSquared/20, 1))
		op.ColorScale.Scale((0.3+3*heat)*faint, 0.7*faint, (0.9-0.6*heat)*faint, faint)
	case Spark: // it dims as it slows
		op.ColorScale.ScaleAlpha(float32(min(speedSquared, 1)) * faint)
	case Bolt: // they fly in dense petals
		op.ColorScale.ScaleAlpha(faint * faint * 0.8)
	}
	return s.sprites[shape], op
}

// DrawFew draws what show adds to a picture, with a DrawImage call for each.
func (s *Screen) DrawFew(show func(*Picture)) { s.drawFew((*ebiten.Image).DrawImage, show) }

// BatchFew is DrawFew through a batch.
func (s *Screen) BatchFew(batch *render.Batch, show func(*Picture)) { s.drawFew(batch.DrawImage, show) }

func (s *Screen) drawFew(draw func(dst, src *ebiten.Image, options *ebiten.DrawImageOptions), show func(*Picture)) {
	s.few.Marks = s.few.Marks[:0]
	show(&s.few)
	for i := range s.few.Marks {
		sprite, options := s.Look(s.few.Marks[i].Shape, &s.few.Marks[i].Body)
		draw(s.Image, sprite, options)
	}
}
