package batchtext

import (
	"reflect"
	"strings"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/text/v2"
	"golang.org/x/text/language"

	"github.com/molt/molt/bridge/render/internal/memo"
	"github.com/molt/molt/bridge/render/internal/queue"
)

// A style is all that a string's layout depends on. It holds a GoTextFace's values, since games change those
// between draws, and make a new face for each.
type style struct {
	text.LayoutOptions
	wrapper              *text.GoXFace
	source               *text.GoTextFaceSource
	size                 float64
	direction            text.Direction
	language             language.Tag
	script               language.Script
	variations, features string
}

// The places of the unexported fields that sum up a GoTextFace's settings.
var variationsField, featuresField, faceKnown = findSettings()

func findSettings() (variations, features int, known bool) {
	face := reflect.TypeFor[text.GoTextFace]()
	v, hasVariations := face.FieldByName("variationsString")
	f, hasFeatures := face.FieldByName("featuresString")
	if !hasVariations || !hasFeatures || v.Type.Kind() != reflect.String || f.Type.Kind() != reflect.String {
		return 0, 0, false
	}
	return v.Index[0], f.Index[0], true
}

// styleOf reports false for a face that is left to the engine.
func styleOf(face text.Face) (_ style, ok bool) {
	switch face := face.(type) {
	case *text.GoXFace:
		return style{wrapper: face}, face != nil
	case *text.GoTextFace:
		if !faceKnown || face == nil || face.Direction != text.DirectionLeftToRight && face.Direction != text.DirectionRightToLeft {
			break
		}
		fields := reflect.ValueOf(face).Elem()
		return style{
			source: face.Source, size: face.Size, direction: face.Direction, language: face.Language,
			script:     face.Script, //nolint:staticcheck // Older games set it.
			variations: fields.Field(variationsField).String(), features: fields.Field(featuresField).String(),
		}, true
	}
	return style{}, false
}

// A layoutKey is the part of a style that is quick to hash, and a string.
type layoutKey struct {
	wrapper *text.GoXFace
	source  *text.GoTextFaceSource
	size    float64
	str     string
}

type layout struct {
	style   style
	metrics text.Metrics
	glyphs  []glyph
}

type glyph struct {
	text.LazyGlyph
	made    *ebiten.Image
	colored bool
}

// image makes the glyph's image when it first shows, as the engine does. It may be nil.
func (g *glyph) image() *ebiten.Image {
	if g.made == nil {
		g.made, g.colored = g.Image(), g.Colored()
	}
	return g.made
}

type layouts struct {
	memo.Recent[layoutKey, *layout]
	scratch []text.LazyGlyph
}

func layOut(q *queue.Queue, str string, face text.Face, s *style) *layout {
	all, key := queue.Kept[layouts](q), layoutKey{s.wrapper, s.source, s.size, str}
	if l, known := all.Get(key); known && l.style == *s {
		return l
	}
	l := &layout{style: *s, metrics: face.Metrics()}
	lazy := all.scratch
	all.scratch = nil // the face is the game's code, and may draw text itself
	lazy = text.AppendLazyGlyphs(lazy, str, face, &l.style.LayoutOptions)
	l.glyphs = make([]glyph, 0, len(lazy))
	for _, g := range lazy {
		if !g.ImageBounds.Empty() {
			l.glyphs = append(l.glyphs, glyph{LazyGlyph: g})
		}
	}
	clear(lazy)
	all.scratch, key.str = lazy[:0], strings.Clone(str)
	all.Put(key, l)
	return l
}
