package queue

import (
	"image"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/colorm"

	"github.com/molt/molt/bridge/render/internal/quad"
)

// DrawImage stands for dst.DrawImage(src, options).
func (q *Queue) DrawImage(dst, src *ebiten.Image, options *ebiten.DrawImageOptions) {
	if options == nil {
		options = &ebiten.DrawImageOptions{}
	}
	if !q.Open() || !q.holdImage(dst, src, nil, options) {
		q.Flush()
		dst.DrawImage(src, options)
	}
}

// DrawSubImage stands for dst.DrawImage(src.SubImage(part).(*ebiten.Image), options).
func (q *Queue) DrawSubImage(dst, src *ebiten.Image, part image.Rectangle, options *ebiten.DrawImageOptions) {
	if options == nil {
		options = &ebiten.DrawImageOptions{}
	}
	if !q.Open() || quad.Texture(src) == nil || part.Empty() || !part.In(src.Bounds()) || !q.holdImage(dst, src, &part, options) {
		q.DrawImage(dst, src.SubImage(part).(*ebiten.Image), options)
	}
}

// holdImage keeps a draw for later, unless only the engine can get it right. A nil part is all of src.
func (q *Queue) holdImage(dst, src *ebiten.Image, part *image.Rectangle, options *ebiten.DrawImageOptions) bool {
	composite := options.CompositeMode //nolint:staticcheck // Older games set it.
	run := Run{dst, quad.Texture(src), Style{Filter: options.Filter, Blend: options.Blend, composite: uint8(composite)}}
	if composite < 0 || composite > lastCompositeMode || !q.join(&run, 4) {
		return false
	}
	bounds := src.Bounds()
	if part != nil {
		bounds = *part
	}
	next := q.place(bounds, &options.GeoM)
	if !next.TintAsDrawImage(options) {
		return false
	}
	if options.Filter == ebiten.FilterLinear && !options.DisableMipmaps && next.MayUseMipmap() {
		return false
	}
	return q.keep(next)
}

const lastCompositeMode = ebiten.CompositeModeMultiply //nolint:staticcheck // Older games set it.

// DrawColorM stands for colorm.DrawImage(dst, src, matrix, options).
func (q *Queue) DrawColorM(dst, src *ebiten.Image, matrix colorm.ColorM, options *colorm.DrawImageOptions) {
	if options == nil {
		options = &colorm.DrawImageOptions{}
	}
	if !q.Open() || !q.holdColorM(dst, src, matrix, options) {
		q.Flush()
		colorm.DrawImage(dst, src, matrix, options)
	}
}

func (q *Queue) holdColorM(dst, src *ebiten.Image, matrix colorm.ColorM, options *colorm.DrawImageOptions) bool {
	matrix.ReadElements(q.scratch[:16], q.scratch[16:])
	if q.scratch != q.elements {
		if q.call.recolored {
			q.Flush()
		}
		q.elements = q.scratch
	}
	q.matrix = matrix
	// The engine gives this shader the source's own bounds, so a sub-image stays one.
	if !q.join(&Run{dst, src, Style{Filter: options.Filter, Blend: options.Blend, recolored: true}}, 4) {
		return false
	}
	next := q.place(src.Bounds(), &options.GeoM)
	next.Tint(quad.ColorScaleOf(options))
	return q.keep(next)
}

// place sets up the next quad, for which join has made room. It counts only once it is kept.
func (q *Queue) place(source image.Rectangle, geoM *ebiten.GeoM) *quad.Quad {
	next := &q.quads[q.held]
	r := quad.RectOf(source)
	next.Source = quad.Rect{Left: r.Left + q.shiftX, Top: r.Top + q.shiftY, Right: r.Right + q.shiftX, Bottom: r.Bottom + q.shiftY}
	next.Place(geoM)
	return next
}

func (q *Queue) keep(next *quad.Quad) bool {
	if !next.Regular() {
		// An empty health bar is common, and must not end the call. From 2.9 on, the engine drops it too.
		return quad.Release > 8 && next.A*next.D == 0 && next.B*next.C == 0 && q.mayCull()
	}
	if !q.mayCull() || !next.Outside(&q.bounds) {
		q.held++
	}
	return true
}
