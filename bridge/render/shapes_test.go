//nolint:staticcheck // Games call the deprecated functions, and 2.8 has no others.
package render_test

import (
	"image/color"
	"math"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/ebitenutil"
	"github.com/hajimehoshi/ebiten/v2/vector"
	"pgregory.net/rapid"

	"github.com/molt/molt/bridge/render/shapes"
)

var (
	sizes = rapid.OneOf(fraction(0, 6), fraction(0, 40), rapid.SampledFrom([]float64{0, 1, 2, -3, 2 / math.Pi, 162.9, 163.1, 325.9, 326}))
	// The colours are translucent, so that the order shows, and a pixel that is covered twice.
	colors = rapid.Map(rapid.Uint32(), func(n uint32) color.Color {
		n *= 2654435761
		return color.NRGBA{uint8(n >> 24), uint8(n >> 16), uint8(n >> 8), 64 + uint8(n)/2}
	})
)

func fillCircle(dst *ebiten.Image, x, y, r float32, c color.Color, smooth bool) drawCall {
	return drawCall{func() { vector.DrawFilledCircle(dst, x, y, r, c, smooth) }, func(b *shapes.Batch) { b.FillCircle(dst, x, y, r, c, smooth) }}
}

func randomShape(t *rapid.T, dst *ebiten.Image) drawCall {
	place := fraction(-20, 90)
	x64, y64, w64, h64 := place.Draw(t, "x"), place.Draw(t, "y"), sizes.Draw(t, "width"), sizes.Draw(t, "height")
	x, y, w, h, stroke := float32(x64), float32(y64), float32(w64), float32(h64), float32(sizes.Draw(t, "stroke")/4)
	c, smooth := colors.Draw(t, "colour"), rapid.IntRange(0, 20).Draw(t, "anti-aliasing") == 13
	return rapid.SampledFrom([]drawCall{
		fillCircle(dst, x, y, w, c, smooth),
		{func() { vector.StrokeCircle(dst, x, y, w, stroke, c, smooth) }, func(b *shapes.Batch) { b.StrokeCircle(dst, x, y, w, stroke, c, smooth) }},
		{func() { vector.DrawFilledRect(dst, x, y, w, h, c, smooth) }, func(b *shapes.Batch) { b.FillRect(dst, x, y, w, h, c, smooth) }},
		{func() { vector.StrokeRect(dst, x, y, w, h, stroke, c, smooth) }, func(b *shapes.Batch) { b.StrokeRect(dst, x, y, w, h, stroke, c, smooth) }},
		{func() { vector.StrokeLine(dst, x, y, w, h, stroke, c, smooth) }, func(b *shapes.Batch) { b.StrokeLine(dst, x, y, w, h, stroke, c, smooth) }},
		{func() { ebitenutil.DrawCircle(dst, x64, y64, w64, c) }, func(b *shapes.Batch) { b.DrawCircle(dst, x64, y64, w64, c) }},
		{func() { ebitenutil.DrawRect(dst, x64, y64, w64, h64, c) }, func(b *shapes.Batch) { b.DrawRect(dst, x64, y64, w64, h64, c) }},
		{func() { ebitenutil.DrawLine(dst, x64, y64, w64, h64, c) }, func(b *shapes.Batch) { b.DrawLine(dst, x64, y64, w64, h64, c) }},
		otherCall(func() { dst.Set(int(x), int(y), c) }),
	}).Draw(t, "shape")
}
