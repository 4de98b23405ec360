package game

import (
	"image"
	"math"

	"github.com/hajimehoshi/ebiten/v2"
	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/math/fixed"

	"github.com/molt/molt/bridge"
	"github.com/molt/molt/bridge/render"
	"github.com/molt/molt/ecs"
	"github.com/molt/molt/ecs/physics"
	"github.com/molt/molt/ecs/transform"
	"github.com/molt/molt/samples/pile/yard"
)

// glaze is the component that holds a box's colour at rest.
type glaze struct{ shade }

// dressPile makes each box a tile of a mosaic.
func (a *art) dressPile(b *bridge.Bridge) {
	w := b.World()
	boxes := ecs.NewQuery(w, ecs.With[yard.Box]())
	ecs.StoreOf[render.Sprite](w).SetAll(boxes, render.Sprite{Image: a.box, Filter: ebiten.FilterLinear})
	ecs.StoreOf[transform.LocalToWorld](w).SetAll(boxes, transform.LocalToWorld{})
	ecs.StoreOf[glaze](w).SetAll(boxes, glaze{})

	word := lettering("molt")
	for box, g := range ecs.NewQuery2[yard.Box, glaze](w).All() {
		g.shade = mosaic(*box).toward(ink, float64(word.AlphaAt(box.Column, yard.Rows-1-box.Row).A)/255)
	}
	b.Schedule().Add(transform.Propagate(), ecs.Each3(glow).In(ecs.Presentation))
}

// glow lights a box by its speed, which shows a hit spreading through the pile.
func glow(sprite *render.Sprite, g glaze, body physics.Body) {
	speed := math.Sqrt(body.Velocity.X*body.Velocity.X + body.Velocity.Y*body.Velocity.Y)
	sprite.Color = g.toward(ember, (speed-6)/90).scale(1)
}

// strata are the mosaic's colours, from the bottom up.
var strata = [...]shade{
	{0.16, 0.17, 0.48}, {0.29, 0.20, 0.62}, {0.50, 0.22, 0.68}, {0.76, 0.25, 0.60},
	{0.95, 0.35, 0.47}, {1.00, 0.53, 0.36}, {1.00, 0.72, 0.36},
}

func mosaic(box yard.Box) shade {
	x, y := float64(box.Column), float64(box.Row)
	height := (y + 4*math.Sin(x/17+y/14) + 2*math.Sin(x/7-y/9)) / yard.Rows
	band := strata[int(clamp(height)*(float64(len(strata))-0.01))]
	_, grain := math.Modf(math.Abs(math.Sin(x*12.9+y*78.2)) * 43758)
	return band.toward(zenith, 0.16*grain)
}

// lettering returns a word as large as the pile, a pixel to a box.
func lettering(word string) *image.Alpha {
	mask := image.NewAlpha(image.Rect(0, 0, yard.Columns, yard.Rows))
	pen := font.Drawer{Dst: mask, Src: image.Opaque, Face: faceOf(gobold.TTF, 60)}
	pen.Dot = fixed.Point26_6{X: (fixed.I(yard.Columns) - pen.MeasureString(word)) / 2, Y: fixed.I(59)}
	pen.DrawString(word)
	return mask
}
