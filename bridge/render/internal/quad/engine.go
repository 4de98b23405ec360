package quad

import (
	"image"
	"reflect"
	"unsafe"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/colorm"
)

// This file reads three things for which Ebitengine has no accessor: a
// sub-image's original, whether an image is disposed, and what kind of colour
// matrix is set. It also reads a GeoM without the rounding of Element.

// engineKnown is whether Ebitengine's types are laid out as this file and the
// assembly expect. If not, no image has a Texture, so every draw is left to DrawImage.
var engineKnown = startsWith[ebiten.Image]("addr", "image", "original", "bounds") &&
	sameFields[ebiten.Image, imageHead]() &&
	startsWith[ebiten.GeoM]("a_1", "b", "c", "d_1", "tx", "ty") &&
	sameFields[ebiten.GeoM, matrix]() &&
	startsWith[ebiten.ColorScale]("r_1", "g_1", "b_1", "a_1") &&
	sameFields[ebiten.ColorScale, struct{ r, g, b, a float32 }]() &&
	unsafe.Sizeof(ebiten.Blend{}) == 6 && unsafe.Sizeof(ebiten.FilterNearest) == unsafe.Sizeof(0) &&
	hasFields[ebiten.DrawImageOptions]("GeoM", "ColorScale", "ColorM", "CompositeMode", "Blend", "Filter", "DisableMipmaps") &&
	sameFields[ebiten.DrawImageOptions, drawOptions]() &&
	(colormScales || hasFields[colorm.DrawImageOptions]("GeoM", "Blend", "Filter"))

// colormScales is whether colorm's options have a ColorScale, as they do from 2.9 on.
var colormScales = hasFields[colorm.DrawImageOptions]("GeoM", "ColorScale", "Blend", "Filter")

type imageHead struct {
	self     *ebiten.Image
	pixels   *struct{}
	original *ebiten.Image
	bounds   image.Rectangle
}

type matrix struct{ aLessOne, b, c, dLessOne, tx, ty float64 }

type drawOptions struct {
	_      ebiten.GeoM
	_      ebiten.ColorScale
	colorM struct {
		matrix interface{ String() string } // good only for a type assertion
		_      [0]func()
	}
}

// A colorMatrix is the part of the engine's own interface that is needed here.
type colorMatrix interface {
	IsIdentity() bool
	ScaleOnly() bool
	At(i, j int) float32
}

// Texture returns the whole image that img is a part of, or img itself. It
// returns nil for an image that only DrawImage handles rightly: one that is
// nil, disposed or copied, or whose texture does not start at (0, 0).
func Texture(img *ebiten.Image) *ebiten.Image {
	for engineKnown && img != nil {
		head := (*imageHead)(unsafe.Pointer(img))
		switch {
		case head.self != img || head.pixels == nil:
			return nil
		case head.original != nil:
			img = head.original
		case head.bounds.Min == image.Point{}:
			return img
		default:
			return nil
		}
	}
	return nil
}

// TintAsDrawImage sets the quad's colour from options. It reports false if their
// deprecated ColorM does more than scale, which takes another shader.
func (q *Quad) TintAsDrawImage(options *ebiten.DrawImageOptions) bool {
	q.Tint(&options.ColorScale)
	set := (*drawOptions)(unsafe.Pointer(options)).colorM.matrix
	if set == nil {
		return true
	}
	m, ok := set.(colorMatrix)
	if !ok || m.IsIdentity() {
		return ok
	}
	r, g, b, a := m.At(0, 0), m.At(1, 1), m.At(2, 2), m.At(3, 3)
	q.Color[0] *= r * a
	q.Color[1] *= g * a
	q.Color[2] *= b * a
	q.Color[3] *= a
	return m.ScaleOnly() && min(r, g, b, a) >= 0 && max(r, g, b) <= 1
}

var unscaled ebiten.ColorScale

// ColorScaleOf returns the field of that name, which 2.8 does not have.
func ColorScaleOf(options *colorm.DrawImageOptions) *ebiten.ColorScale {
	if !colormScales {
		return &unscaled
	}
	return &(*struct {
		ebiten.GeoM
		scale ebiten.ColorScale
	})(unsafe.Pointer(options)).scale
}

func elements(geoM *ebiten.GeoM) *matrix { return (*matrix)(unsafe.Pointer(geoM)) }

func startsWith[T any](names ...string) bool {
	t := reflect.TypeFor[T]()
	for i, name := range names {
		if i >= t.NumField() || t.Field(i).Name != name {
			return false
		}
	}
	return true
}

// sameFields reports whether Mirror's fields lie over Engine's first ones.
func sameFields[Engine, Mirror any]() bool {
	engine, mirror := reflect.TypeFor[Engine](), reflect.TypeFor[Mirror]()
	for i := range mirror.NumField() {
		e, m := engine.Field(i), mirror.Field(i)
		if e.Offset != m.Offset || e.Type.Kind() != m.Type.Kind() || e.Type.Size() != m.Type.Size() {
			return false
		}
	}
	return true
}

func hasFields[T any](names ...string) bool {
	return startsWith[T](names...) && reflect.TypeFor[T]().NumField() == len(names)
}
