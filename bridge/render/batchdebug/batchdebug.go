// Package batchdebug draws the debug text of Ebitengine's ebitenutil through a [render.Batch], with the same pixels.
//
// Outside the batch's Begin and End, a call draws before it returns, and its glyphs still share one submission.
// It gains on Ebitengine 2.8 to 2.10, and hands the text to the engine on other releases.
package batchdebug

import (
	"image"
	"strings"
	_ "unsafe" // for go:linkname

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/ebitenutil"

	"github.com/molt/molt/bridge/render"
	"github.com/molt/molt/bridge/render/internal/quad"
	"github.com/molt/molt/bridge/render/internal/queue"
)

// sheet holds the glyphs of Latin-1, in rows.
//
//go:linkname sheet github.com/hajimehoshi/ebiten/v2/ebitenutil.debugPrintTextImage
var sheet *ebiten.Image

const glyphWidth, glyphHeight = 6, 16

// Print stands for [ebitenutil.DebugPrint].
func Print(batch render.AnyBatch, dst *ebiten.Image, str string) { PrintAt(batch, dst, str, 0, 0) }

// PrintAt stands for [ebitenutil.DebugPrintAt].
func PrintAt(batch render.AnyBatch, dst *ebiten.Image, str string, x, y int) {
	q := queue.Of(batch)
	// The releases differ on a rune that the sheet lacks.
	if sheet == nil || quad.Release > 10 || strings.ContainsFunc(str, func(r rune) bool { return r > 0xff }) {
		q.Flush()
		ebitenutil.DebugPrintAt(dst, str, x, y)
		return
	}
	q.Begin()
	defer q.Leave()
	columns := sheet.Bounds().Dx() / glyphWidth
	var pen image.Point
	var op ebiten.DrawImageOptions
	for _, r := range str {
		if r == '\n' {
			pen = image.Pt(0, pen.Y+glyphHeight)
			continue
		}
		left, top := int(r)%columns*glyphWidth, int(r)/columns*glyphHeight
		op.GeoM.Reset()
		op.GeoM.Translate(float64(pen.X)+float64(x+1), float64(pen.Y)+float64(y))
		q.DrawSubImage(dst, sheet, image.Rect(left, top, left+glyphWidth, top+glyphHeight), &op)
		pen.X += glyphWidth
	}
}
