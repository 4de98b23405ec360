package game

import (
	"image"
	"image/color"
	"math"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/text/v2"
	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"

	"github.com/molt/molt/ecs/physics"
	"github.com/molt/molt/samples/pile/yard"
)

// shade is a colour whose parts run from 0 to 1.
type shade struct{ r, g, b float64 }

var (
	zenith, horizon = shade{0.04, 0.05, 0.13}, shade{0.17, 0.12, 0.27}
	stone, steel    = shade{0.11, 0.13, 0.22}, shade{0.55, 0.62, 0.78}
	neon, ember     = shade{0.30, 0.90, 0.95}, shade{1, 0.88, 0.55}
	ink, faintInk   = shade{0.93, 0.94, 1}, shade{0.55, 0.58, 0.74}
)

func (s shade) toward(o shade, share float64) shade {
	share = clamp(share)
	return shade{s.r + (o.r-s.r)*share, s.g + (o.g-s.g)*share, s.b + (o.b-s.b)*share}
}

func (s shade) scale(alpha float64) (c ebiten.ColorScale) {
	c.Scale(float32(s.r*alpha), float32(s.g*alpha), float32(s.b*alpha), float32(alpha))
	return c
}

func clamp(x float64) float64 { return min(max(x, 0), 1) }

// art is the sample's pictures, all drawn by code.
type art struct {
	sky, box, dot, halo, ball, barrel, stand *ebiten.Image
	face                                     text.Face
}

func newArt() *art {
	return &art{
		sky: paint(yard.Width, yard.Height, func(p physics.Vec2) (shade, float64) {
			sky := zenith.toward(horizon, p.Y/yard.Height*1.6+0.8)
			_, twinkle := math.Modf(math.Abs(math.Sin(p.X*12.9+p.Y*78.2)) * 43758)
			return sky.toward(ink, (twinkle-0.9993)*900*clamp(-p.Y/200)), 1
		}),
		box: paint(yard.BoxSide+2, yard.BoxSide+2, func(p physics.Vec2) (shade, float64) {
			light := 0.9 - 0.04*(p.X+p.Y)
			return shade{light, light, light}, 0.5 - distance(physics.Box(yard.BoxSide, yard.BoxSide), p)
		}),
		dot: paint(8, 8, func(p physics.Vec2) (shade, float64) { return ink, 2.6 - math.Hypot(p.X, p.Y) }),
		halo: paint(128, 128, func(p physics.Vec2) (shade, float64) {
			return ember, math.Pow(clamp(1-math.Hypot(p.X, p.Y)/64), 3)
		}),
		ball:   outlined(physics.Circle(yard.ShotRadius), shade{0.95, 0.55, 0.2}, ember, 0),
		barrel: outlined(physics.Polygon(physics.Vec2{X: -20, Y: -19}, physics.Vec2{X: 44, Y: -15}, physics.Vec2{X: 44, Y: 15}, physics.Vec2{X: -20, Y: 19}), stone, ember, 0.25),
		stand:  outlined(physics.Polygon(physics.Vec2{X: -7, Y: -6}, physics.Vec2{X: 7, Y: -6}, physics.Vec2{X: 26, Y: yard.Stand}, physics.Vec2{X: -26, Y: yard.Stand}), stone, steel, 0),
		face:   text.NewGoXFace(faceOf(goregular.TTF, 16)),
	}
}

func faceOf(ttf []byte, size float64) font.Face {
	parsed, err := opentype.Parse(ttf)
	if err != nil {
		panic(err)
	}
	face, err := opentype.NewFace(parsed, &opentype.FaceOptions{Size: size, DPI: 72})
	if err != nil {
		panic(err)
	}
	return face
}

func (a *art) print(screen *ebiten.Image, message string, x, y float64, s shade) {
	var options text.DrawOptions
	options.GeoM.Translate(x, y)
	options.ColorScale = s.scale(1)
	text.Draw(screen, message, a.face, &options)
}

// paint makes an image from the colour and opacity at each point, measured from its centre.
func paint(width, height int, at func(physics.Vec2) (shade, float64)) *ebiten.Image {
	pixels := image.NewNRGBA(image.Rect(0, 0, width, height))
	level := func(x float64) uint8 { return uint8(255*clamp(x) + 0.5) }
	for y := range height {
		for x := range width {
			s, alpha := at(physics.Vec2{X: float64(2*x+1-width) / 2, Y: float64(2*y+1-height) / 2})
			pixels.SetNRGBA(x, y, color.NRGBA{level(s.r), level(s.g), level(s.b), level(alpha)})
		}
	}
	return ebiten.NewImageFromImage(pixels)
}

// outlined paints a shape around its origin, with a rim that may glow.
func outlined(shape physics.Shape, fill, rim shade, glow float64) *ebiten.Image {
	const glowWidth = 18
	reach := physics.Vec2{X: shape.Radius + shape.Size.X/2, Y: shape.Radius + shape.Size.Y/2}
	for _, p := range shape.Points {
		reach = physics.Vec2{X: max(reach.X, math.Abs(p.X)), Y: max(reach.Y, math.Abs(p.Y))}
	}
	return paint(2*int(reach.X+glowWidth), 2*int(reach.Y+glowWidth), func(p physics.Vec2) (shade, float64) {
		d := distance(shape, p)
		inner := fill.toward(rim, 0.3*math.Exp(d/9))
		return inner.toward(rim, d+2.5), max(0.5-d, glow*math.Pow(clamp(1-d/glowWidth), 3))
	})
}

// distance is how far p is outside a shape, negative inside. A polygon's points run clockwise.
func distance(shape physics.Shape, p physics.Vec2) float64 {
	if shape.Radius > 0 {
		return math.Hypot(p.X, p.Y) - shape.Radius
	}
	if shape.Points == nil {
		x, y := math.Abs(p.X)-shape.Size.X/2, math.Abs(p.Y)-shape.Size.Y/2
		return math.Hypot(max(x, 0), max(y, 0)) + min(max(x, y), 0)
	}
	nearest, side := math.Inf(1), -1.0
	for i, from := range shape.Points {
		to := shape.Points[(i+1)%len(shape.Points)]
		edgeX, edgeY, x, y := to.X-from.X, to.Y-from.Y, p.X-from.X, p.Y-from.Y
		along := clamp((x*edgeX + y*edgeY) / (edgeX*edgeX + edgeY*edgeY))
		nearest = min(nearest, math.Hypot(x-along*edgeX, y-along*edgeY))
		if x*edgeY > y*edgeX {
			side = 1
		}
	}
	return side * nearest
}
