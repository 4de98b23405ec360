// Package batchtextv1 draws the text of Ebitengine's older text package through a [render.Batch], with the same pixels.
//
// Outside the batch's Begin and End, a call draws before it returns, and its glyphs still share one submission.
// It needs Ebitengine 2.10, and hands the text to the engine on a later release.
package batchtextv1

import (
	"image/color"
	"strings"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/text" //nolint:staticcheck // Older games use it.
	"golang.org/x/image/font"

	"github.com/molt/molt/bridge/render"
	"github.com/molt/molt/bridge/render/internal/memo"
	"github.com/molt/molt/bridge/render/internal/queue"
)

// Draw stands for [text.Draw].
func Draw(batch render.AnyBatch, dst *ebiten.Image, str string, face font.Face, x, y int, clr color.Color) {
	var options ebiten.DrawImageOptions
	options.GeoM.Translate(float64(x), float64(y))
	options.ColorScale.ScaleWithColor(clr)
	DrawWithOptions(batch, dst, str, face, &options)
}

// A layoutKey decides where the glyphs go. The engine too takes a face to stay as it is.
type layoutKey struct {
	face font.Face
	str  string
}

// DrawWithOptions stands for [text.DrawWithOptions].
func DrawWithOptions(batch render.AnyBatch, dst *ebiten.Image, str string, face font.Face, options *ebiten.DrawImageOptions) {
	q := queue.Of(batch)
	if !q.BeginGlyphs(dst) {
		text.DrawWithOptions(dst, str, face, options)
		return
	}
	defer q.Leave()
	var op ebiten.DrawImageOptions
	if options != nil {
		op = *options
	}
	geoM := op.GeoM
	layouts := queue.Kept[memo.Recent[layoutKey, []text.Glyph]](q)
	glyphs, known := layouts.Get(layoutKey{face, str})
	if !known {
		glyphs = text.AppendGlyphs(make([]text.Glyph, 0, len(str)), face, str)
		layouts.Put(layoutKey{face, strings.Clone(str)}, glyphs)
		// AppendGlyphs never drops old glyphs from the engine's cache, and a draw does.
		text.DrawWithOptions(dst, "", face, nil)
	}
	for _, g := range glyphs {
		q.DrawGlyph(dst, g.Image, g.X, g.Y, &geoM, &op)
	}
}
