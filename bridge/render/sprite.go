package render

import (
	"github.com/hajimehoshi/ebiten/v2"

	"github.com/molt/molt/ecs/transform"
)

// Sprite is the component that a [Presenter] draws, where the entity's
// [transform.LocalToWorld] says. Without an image it draws nothing.
type Sprite struct {
	// Image may be a sub-image. Neighbours in the draw order that share a
	// blend and a filter are submitted together, as in a [Batch].
	Image *ebiten.Image `ecs:"shared"`
	// Layer orders the sprites: a higher one is drawn later. Within a layer
	// they are drawn in spawn order.
	Layer int
	// PivotX and PivotY give the point that lies on the entity's position, in
	// pixels from the image's centre.
	PivotX, PivotY float32
	// Color, Blend and Filter mean what they do in [ebiten.DrawImageOptions].
	Color  ebiten.ColorScale
	Blend  ebiten.Blend
	Filter ebiten.Filter
}

// Camera says which part of the world is on the screen. With the zero value,
// the world's coordinates are the screen's.
type Camera struct {
	// The world's point (X, Y) appears at the screen's point (ScreenX, ScreenY).
	X, Y, ScreenX, ScreenY float64
	// Zoom enlarges the world around that point. Zero means 1.
	Zoom float64
	// Angle turns the camera around that point, clockwise in radians.
	Angle float64
}

// GeoM returns the matrix from the world to the screen, for objects that draw
// themselves. Its inverse finds the cursor in the world.
func (c Camera) GeoM() ebiten.GeoM { return geoMOf(c.view()) }

func (c Camera) view() transform.LocalToWorld {
	if c.Zoom == 0 {
		c.Zoom = 1
	}
	lens := transform.Compose(
		transform.Position{X: c.ScreenX, Y: c.ScreenY}, transform.Rotation{Angle: -c.Angle}, transform.Scale{X: c.Zoom, Y: c.Zoom})
	lens.TX, lens.TY = lens.Apply(-c.X, -c.Y)
	return lens
}

func geoMOf(m transform.LocalToWorld) (g ebiten.GeoM) {
	g.SetElement(0, 0, m.A)
	g.SetElement(0, 1, m.B)
	g.SetElement(0, 2, m.TX)
	g.SetElement(1, 0, m.C)
	g.SetElement(1, 1, m.D)
	g.SetElement(1, 2, m.TY)
	return g
}
