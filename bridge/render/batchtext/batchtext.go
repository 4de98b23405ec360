// Package batchtext draws the text of Ebitengine's text/v2 through a [render.Batch], with the same pixels.
//
// Outside the batch's Begin and End, a call draws before it returns, and its glyphs still share one submission.
// It needs Ebitengine 2.10. It hands the engine vertical text, a MultiFace or LimitedFace, and all text on a later release.
//
// Each of the engine's ways to draw text has a package of its own here, because importing one that the game
// does not use would add modules to its build and images to the atlas.
package batchtext

import (
	"image"
	"math"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/text/v2"

	"github.com/molt/molt/bridge/render"
	"github.com/molt/molt/bridge/render/internal/queue"
)

// Draw stands for [text.Draw].
func Draw(batch render.AnyBatch, dst *ebiten.Image, str string, face text.Face, options *text.DrawOptions) {
	q := queue.Of(batch)
	style, ok := styleOf(face)
	if !ok || !q.BeginGlyphs(dst) {
		q.Flush()
		text.Draw(dst, str, face, options)
		return
	}
	defer q.Leave()
	var plain ebiten.DrawImageOptions
	if options != nil {
		plain, style.LayoutOptions = options.DrawImageOptions, options.LayoutOptions
	}
	l := layOut(q, str, face, &style)
	geoM, area := plain.GeoM, dst.Bounds()
	for i := range l.glyphs {
		g := &l.glyphs[i]
		if !g.shows(&geoM, &l.metrics, area) || g.image() == nil {
			continue
		}
		op := &plain
		if g.colored { // an emoji keeps its colours
			faded := plain
			faded.ColorScale.Reset()
			faded.ColorScale.ScaleAlpha(plain.ColorScale.A())
			op = &faded
		}
		q.DrawGlyph(dst, g.made, float64(g.ImageBounds.Min.X), float64(g.ImageBounds.Min.Y), &geoM, op)
	}
}

// shows makes the engine's two tests of whether to draw a glyph.
func (g *glyph) shows(geoM *ebiten.GeoM, metrics *text.Metrics, area image.Rectangle) bool {
	if geoM.Element(0, 1) == 0 && geoM.Element(1, 0) == 0 {
		height := metrics.HAscent + metrics.HDescent
		isNear := func(axis int, origin, margin float64, low, high int) bool {
			scale := geoM.Element(axis, axis)
			at, margin := scale*origin+geoM.Element(axis, 2), margin*math.Abs(scale)
			return at >= float64(low)-margin && at <= float64(high)+margin
		}
		if !isNear(1, g.OriginY+g.OriginOffsetY, height+metrics.HLineGap, area.Min.Y, area.Max.Y) ||
			!isNear(0, g.OriginX+g.OriginOffsetX, 100*height, area.Min.X, area.Max.X) {
			return false
		}
	}
	left, top := float64(g.ImageBounds.Min.X), float64(g.ImageBounds.Min.Y)
	right, bottom := float64(g.ImageBounds.Max.X), float64(g.ImageBounds.Max.Y)
	ax, ay := geoM.Apply(left, top)
	bx, by := geoM.Apply(right, top)
	cx, cy := geoM.Apply(left, bottom)
	dx, dy := geoM.Apply(right, bottom)
	return area.Overlaps(image.Rect(
		int(math.Floor(min(ax, bx, cx, dx))), int(math.Floor(min(ay, by, cy, dy))),
		int(math.Ceil(max(ax, bx, cx, dx))), int(math.Ceil(max(ay, by, cy, dy))),
	))
}
