//go:build unix

//nolint:staticcheck // Games use the older text package.
package render_test

import (
	"image/color"
	"testing"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/ebitenutil"
	textv1 "github.com/hajimehoshi/ebiten/v2/text"
	"github.com/hajimehoshi/ebiten/v2/text/v2"
	"golang.org/x/image/font/gofont/goregular"

	"github.com/molt/molt/bridge/render/batchdebug"
	"github.com/molt/molt/bridge/render/batchtext"
	"github.com/molt/molt/bridge/render/batchtextv1"
	"github.com/molt/molt/bridge/render/shapes"
)

// BenchmarkText draws labels of ten characters.
func BenchmarkText(b *testing.B) {
	const label = "Score: 120"
	face, old := &text.GoTextFace{Source: fontSource(b, goregular.TTF), Size: 8}, goFace(b)
	var op text.DrawOptions
	at := func(p placement) *text.DrawOptions {
		op.GeoM.Reset()
		op.GeoM.Translate(p.x, p.y)
		return &op
	}
	b.Run("v2", func(b *testing.B) {
		compareFew(b, func(screen *ebiten.Image, p placement) { text.Draw(screen, label, face, at(p)) },
			func(batch *shapes.Batch, screen *ebiten.Image, p placement) {
				batchtext.Draw(batch, screen, label, face, at(p))
			})
	})
	b.Run("v1", func(b *testing.B) {
		compareFew(b, func(screen *ebiten.Image, p placement) {
			textv1.Draw(screen, label, old, int(p.x), int(p.y), color.White)
		},
			func(batch *shapes.Batch, screen *ebiten.Image, p placement) {
				batchtextv1.Draw(batch, screen, label, old, int(p.x), int(p.y), color.White)
			})
	})
	b.Run("debug", func(b *testing.B) {
		compareFew(b, func(screen *ebiten.Image, p placement) { ebitenutil.DebugPrintAt(screen, label, int(p.x), int(p.y)) },
			func(batch *shapes.Batch, screen *ebiten.Image, p placement) {
				batchdebug.PrintAt(batch, screen, label, int(p.x), int(p.y))
			})
	})
}
