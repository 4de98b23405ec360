package quad

import (
	"image"
	"reflect"
	"unsafe"

	"github.com/hajimehoshi/ebiten/v2"
)

// This file reads three things for which Ebitengine has no accessor: a
// sub-image's original, whether an image is disposed, and whether a colour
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
	startsWith[ebiten.DrawImageOptions]("GeoM", "ColorScale", "ColorM", "CompositeMode", "Blend", "Filter", "DisableMipmaps") &&
	sameFields[ebiten.DrawImageOptions, drawOptions]() &&
	reflect.TypeFor[ebiten.DrawImageOptions]().NumField() == reflect.TypeFor[drawOptions]().NumField()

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
		matrix interface{ IsIdentity() bool }
		_      [0]func()
	}
	compositeMode int
	_             ebiten.Blend
	_             ebiten.Filter
	_             bool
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

// Plain reports whether options leaves Ebitengine's deprecated fields unset.
func Plain(options *ebiten.DrawImageOptions) bool {
	o := (*drawOptions)(unsafe.Pointer(options))
	return engineKnown && o.colorM.matrix == nil && o.compositeMode == 0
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
