package canvas

import (
	"image"
	"image/color"
	"image/draw"
)

// A shadow holds the pixels that fills and writes gave an image, for games
// that read them back, as for a collision mask.
type shadow struct {
	plain  color.RGBA  // the whole image's colour, while pixels is nil
	pixels *image.RGBA // made on demand
	drawn  bool        // triangles have changed the image since
}

func (s *shadow) fill(bounds image.Rectangle, c [4]float32, region image.Rectangle) {
	paint := color.RGBA{channel(c[0]), channel(c[1]), channel(c[2]), channel(c[3])}
	switch {
	case region == bounds:
		*s = shadow{plain: paint}
	case !s.drawn:
		draw.Draw(s.expand(bounds), region, image.NewUniform(paint), image.Point{}, draw.Src)
	}
}

func (s *shadow) write(bounds image.Rectangle, pixels []byte, region image.Rectangle) {
	if region == bounds {
		s.drawn = false
	}
	draw.Draw(s.expand(bounds), region, view(pixels, region), region.Min, draw.Src)
}

func (s *shadow) read(pixels []byte, region image.Rectangle) (exact bool) {
	var from image.Image = s.pixels
	if s.pixels == nil {
		from = image.NewUniform(s.plain)
	}
	draw.Draw(view(pixels, region), region, from, region.Min, draw.Src)
	return !s.drawn
}

func (s *shadow) expand(bounds image.Rectangle) *image.RGBA {
	if s.pixels == nil {
		s.pixels = image.NewRGBA(bounds)
		draw.Draw(s.pixels, bounds, image.NewUniform(s.plain), image.Point{}, draw.Src)
	}
	return s.pixels
}

func view(pixels []byte, region image.Rectangle) *image.RGBA {
	return &image.RGBA{Pix: pixels, Stride: 4 * region.Dx(), Rect: region}
}

func channel(v float32) uint8 { return uint8(v*0xff + 0.5) }
