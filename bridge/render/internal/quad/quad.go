// Package quad turns a DrawImage call into the four vertices that Ebitengine
// would submit for it, bit for bit.
package quad

import (
	"image"
	"math"

	"github.com/hajimehoshi/ebiten/v2"
)

// Quad is one image, placed and tinted. The assembly depends on its layout.
type Quad struct {
	// The point (x, y) of the image lands on (A*x + B*y + X, C*x + D*y + Y).
	A, C, B, D float32
	X, Y       float32

	Source Rect
	Color  [4]float32
}

// Rect is a part of a texture.
type Rect struct{ Left, Top, Right, Bottom float32 }

// RectOf converts an image's bounds.
func RectOf(r image.Rectangle) Rect {
	return Rect{float32(r.Min.X), float32(r.Min.Y), float32(r.Max.X), float32(r.Max.Y)}
}

// Apart reports whether more than a pixel lies between the two rectangles.
func (r Rect) Apart(other *Rect) bool {
	return r.Right < other.Left-1 || r.Left > other.Right+1 || r.Bottom < other.Top-1 || r.Top > other.Bottom+1
}

// Place sets the quad's matrix, rounded as DrawImage rounds it.
func (q *Quad) Place(geoM *ebiten.GeoM) {
	m := elements(geoM)
	q.A, q.B, q.X = float32(m.aLessOne)+1, float32(m.b), float32(m.tx)
	q.C, q.D, q.Y = float32(m.c), float32(m.dLessOne)+1, float32(m.ty)
}

// PlaceAt is Place for a GeoM with these elements.
func (q *Quad) PlaceAt(a, b, c, d, x, y float64) {
	q.A, q.B, q.X = float32(a-1)+1, float32(b), float32(x)
	q.C, q.D, q.Y = float32(c), float32(d-1)+1, float32(y)
}

// Outside reports whether the quad is sure to leave every pixel of area alone.
func (q *Quad) Outside(area *Rect) bool {
	if q.X >= area.Left && q.X <= area.Right && q.Y >= area.Top && q.Y <= area.Bottom {
		return false
	}
	return q.boxOutside(area)
}

func (q *Quad) boxOutside(area *Rect) bool {
	w, h := q.Source.Right-q.Source.Left, q.Source.Bottom-q.Source.Top
	return apart(q.X, q.A*w, q.B*h, area.Left, area.Right) || apart(q.Y, q.C*w, q.D*h, area.Top, area.Bottom)
}

// apart reports whether, on one axis, a corner and its two edges stay clear of
// the interval from low to high, with a pixel to spare for snapping.
func apart(corner, across, down, low, high float32) bool {
	twiceTheDistance := math.Abs(float64(2*corner + across + down - low - high))
	return twiceTheDistance > math.Abs(float64(across))+math.Abs(float64(down))+float64(high-low)+2
}

// Tint sets the quad's colour.
func (q *Quad) Tint(scale *ebiten.ColorScale) {
	q.Color[0], q.Color[1], q.Color[2], q.Color[3] = scale.R(), scale.G(), scale.B(), scale.A()
}

// reach bounds a regular quad's corners, in pixels. Within it a float32 is
// exact to an eighth of a pixel, and converts to an int alike on every machine.
const reach = 1 << 19

// Regular reports whether the quad is finite, near the origin and not flat.
// What DrawImage does with the others depends on the machine or the version.
func (q *Quad) Regular() bool {
	w, h := q.Source.Right-q.Source.Left, q.Source.Bottom-q.Source.Top
	return (q.A*q.A+q.C*q.C)*w*w+(q.B*q.B+q.D*q.D)*h*h+q.X*q.X+q.Y*q.Y < reach*reach &&
		float32(q.A*q.D) != float32(q.B*q.C)
}

// MayUseMipmap reports whether DrawImage might draw a regular quad from a
// mipmap under the linear filter. It does when every edge shrinks below half.
func (q *Quad) MayUseMipmap() bool {
	// Snapping moves the two ends of an edge by less than a pixel in all.
	w := q.Source.Right - q.Source.Left
	if half := w/2 + 1; (q.A*q.A+q.C*q.C)*w*w >= half*half {
		return false
	}
	// The engine does not look at the edges when the area is kept. The margin
	// covers the precision in which its versions work the area out.
	ad, bc := q.A*q.D, q.B*q.C
	return ad-bc < 0.9995 || ad*ad+bc*bc > 1e4
}
