package queue

import (
	"github.com/hajimehoshi/ebiten/v2"

	"github.com/molt/molt/bridge/render/internal/quad"
)

// BeginGlyphs is a Begin before text is laid out, which may make images. It flushes and reports false
// where the engine has to draw the text: each glyph is an image, so they share a call only on a known atlas.
func (q *Queue) BeginGlyphs(dst *ebiten.Image) bool {
	if !quad.KnowsAtlas() || quad.Texture(dst) == nil {
		q.Flush()
		return false
	}
	// A source that has no place on the atlas yet must get it before a new glyph does.
	if q.call.Dst != dst || !quad.OnAtlas(q.call.Source) {
		q.Flush()
	}
	q.Begin()
	return true
}

// DrawGlyph draws an image at a point of the space that geoM maps to dst. It overwrites options.GeoM.
func (q *Queue) DrawGlyph(dst, glyph *ebiten.Image, x, y float64, geoM *ebiten.GeoM, options *ebiten.DrawImageOptions) {
	options.GeoM.Reset()
	options.GeoM.Translate(x, y)
	options.GeoM.Concat(*geoM)
	q.DrawImage(dst, glyph, options)
}

// Kept returns the queue's one value of type T, which is zero at first. The packages that draw text keep their layouts so.
func Kept[T any](q *Queue) *T {
	for _, value := range q.kept {
		if found, ok := value.(*T); ok {
			return found
		}
	}
	made := new(T)
	q.kept = append(q.kept, made)
	return made
}
