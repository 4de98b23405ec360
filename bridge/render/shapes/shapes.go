// Package shapes adds the circles, rectangles and lines of Ebitengine's vector
// and ebitenutil packages to [render.Batch].
//
// It is a package of its own because importing vector puts an image on the
// engine's atlas. That moves a game's other images, and can change which texel
// a pixel of a rotated sprite is taken from.
package shapes

import (
	"image/color"
	"math"
	_ "unsafe" // for go:linkname

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/vector"

	"github.com/molt/molt/bridge/render"
	"github.com/molt/molt/bridge/render/internal/quad"
	"github.com/molt/molt/bridge/render/internal/queue"
)

// A Batch is a [render.Batch] that also draws shapes, in order among its images.
// Each method takes the arguments of the function that it stands for, and gives
// the same pixels.
//
// Only shapes without anti-aliasing gain, on Ebitengine 2.9 and 2.10. The
// others are handed to the engine, in their place in the order.
type Batch struct{ render.Batch }

// white is the one pixel from which vector draws every shape.
//
//go:linkname white github.com/hajimehoshi/ebiten/v2/vector.whiteSubImage
var white *ebiten.Image

func (b *Batch) queue() *queue.Queue { return (*queue.Queue)(&b.Batch) }

// holds reports whether the batch builds a shape itself. 2.8 builds each from a path.
func (b *Batch) holds(antialias bool) bool {
	return !antialias && b.queue().Open() && (quad.Release == 9 || quad.Release == 10) && white != nil
}

// FillRect stands for vector.FillRect and vector.DrawFilledRect.
func (b *Batch) FillRect(dst *ebiten.Image, x, y, width, height float32, clr color.Color, antialias bool) {
	if !b.holds(antialias) {
		b.Flush()
		vector.DrawFilledRect(dst, x, y, width, height, clr, antialias) //nolint:staticcheck // 2.8 has only this name.
		return
	}
	b.box(dst, x, y, width, height, clr)
}

// StrokeRect stands for [vector.StrokeRect].
func (b *Batch) StrokeRect(dst *ebiten.Image, x, y, width, height, strokeWidth float32, clr color.Color, antialias bool) {
	if hollow := 0 < strokeWidth && strokeWidth < min(width, height); !hollow || !b.holds(antialias) {
		b.Flush()
		vector.StrokeRect(dst, x, y, width, height, strokeWidth, clr, antialias)
		return
	}
	half := strokeWidth / 2
	b.box(dst, x-half, y-half, width+strokeWidth, strokeWidth, clr)
	b.box(dst, x-half, y+half, strokeWidth, height-strokeWidth, clr)
	b.box(dst, x+width-half, y+half, strokeWidth, height-strokeWidth, clr)
	b.box(dst, x-half, y+height-half, width+strokeWidth, strokeWidth, clr)
}

// StrokeLine stands for [vector.StrokeLine].
func (b *Batch) StrokeLine(dst *ebiten.Image, x0, y0, x1, y1, strokeWidth float32, clr color.Color, antialias bool) {
	if !b.holds(antialias) {
		b.Flush()
		vector.StrokeLine(dst, x0, y0, x1, y1, strokeWidth, clr, antialias)
		return
	}
	dx, dy, thickness := float64(x1-x0), float64(y1-y0), float64(strokeWidth)
	var op ebiten.DrawImageOptions
	op.GeoM.Scale(math.Hypot(dx, dy), thickness)
	op.GeoM.Translate(0, -thickness/2)
	op.GeoM.Rotate(math.Atan2(dy, dx))
	b.stamp(dst, &op, x0, y0, clr)
}

func (b *Batch) box(dst *ebiten.Image, x, y, width, height float32, clr color.Color) {
	var op ebiten.DrawImageOptions
	op.GeoM.Scale(float64(width), float64(height))
	b.stamp(dst, &op, x, y, clr)
}

// stamp draws the white pixel, stretched by op, at a point.
func (b *Batch) stamp(dst *ebiten.Image, op *ebiten.DrawImageOptions, x, y float32, clr color.Color) {
	op.GeoM.Translate(float64(x), float64(y))
	op.ColorScale.ScaleWithColor(clr)
	b.DrawImage(dst, white, op)
}

// DrawRect stands for ebitenutil.DrawRect.
func (b *Batch) DrawRect(dst *ebiten.Image, x, y, width, height float64, clr color.Color) {
	b.FillRect(dst, float32(x), float32(y), float32(width), float32(height), clr, false)
}

// DrawLine stands for ebitenutil.DrawLine.
func (b *Batch) DrawLine(dst *ebiten.Image, x0, y0, x1, y1 float64, clr color.Color) {
	b.StrokeLine(dst, float32(x0), float32(y0), float32(x1), float32(y1), 1, clr, false)
}

// DrawCircle stands for ebitenutil.DrawCircle.
func (b *Batch) DrawCircle(dst *ebiten.Image, cx, cy, r float64, clr color.Color) {
	b.FillCircle(dst, float32(cx), float32(cy), float32(r), clr, false)
}
