package render_test

import (
	"cmp"
	"image"
	"image/color"
	"math"
	"slices"
	"testing"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/molt/molt/bridge/render"
	"github.com/molt/molt/ecs"
	"github.com/molt/molt/ecs/transform"
	"github.com/molt/molt/gameobject"
	"github.com/molt/molt/internal/frametest"
)

type marked struct{}

// A figure is a sprite as a game without a presenter would draw it.
type figure struct {
	sprite          render.Sprite
	x, y, angle     float64
	width, height   float64
	object, dropped bool
	camera          *render.Camera
}

func (f *figure) Draw(_ *gameobject.Object, screen *ebiten.Image) {
	s, c := f.sprite, f.camera
	if s.Image == nil || f.dropped {
		return
	}
	op := &ebiten.DrawImageOptions{ColorScale: s.Color, Blend: s.Blend, Filter: s.Filter}
	size := s.Image.Bounds().Size()
	op.GeoM.Translate(-float64(size.X)/2-float64(s.PivotX), -float64(size.Y)/2-float64(s.PivotY))
	op.GeoM.Scale(f.width, f.height)
	op.GeoM.Rotate(f.angle)
	op.GeoM.Translate(f.x-c.X, f.y-c.Y)
	op.GeoM.Scale(cmp.Or(c.Zoom, 1), cmp.Or(c.Zoom, 1))
	op.GeoM.Rotate(-c.Angle)
	op.GeoM.Translate(c.ScreenX, c.ScreenY)
	screen.DrawImage(s.Image, op)
}

func (f *figure) spawn(w *ecs.World) ecs.Entity {
	return w.Spawn(f.sprite, transform.Compose(
		transform.Position{X: f.x, Y: f.y}, transform.Rotation{Angle: f.angle}, transform.Scale{X: f.width, Y: f.height}))
}

// requirePresenterMatches moves and despawns entities first, so that storage order is not spawn order.
func requirePresenterMatches(t require.TestingT, figures []*figure, camera render.Camera, screen, canvas *ebiten.Image) {
	world, tree := ecs.NewWorld(), gameobject.NewTree()
	world.SetWorkers(3)
	presenter := render.NewPresenter(world)
	presenter.Camera = camera
	entities := map[*figure]ecs.Entity{}
	for _, f := range figures {
		if f.camera = &camera; f.object {
			tree.Add(gameobject.New("figure", f)).Layer = f.sprite.Layer
		} else {
			entities[f] = f.spawn(world)
		}
	}
	tree.Step(0)
	frametest.Frame(func() { presenter.Draw(screen, nil) })
	for i, f := range figures {
		switch {
		case f.object:
		case f.dropped:
			world.Despawn(entities[f])
		case i%3 == 0:
			ecs.StoreOf[marked](world).Set(entities[f], marked{})
		}
	}
	rank := map[bool]int{true: 1}
	slices.SortStableFunc(figures, func(a, b *figure) int {
		return cmp.Or(cmp.Compare(a.sprite.Layer, b.sprite.Layer), rank[a.object]-rank[b.object])
	})
	requireSamePicture(t, func() {
		for _, f := range figures {
			f.Draw(nil, screen)
		}
	}, func() { presenter.Draw(screen, tree) }, canvas)
}

func TestPresenterMatchesDrawImage(t *testing.T) {
	sheet, canvas := noise(image.Rect(0, 0, 64, 48), 1), noise(image.Rect(0, 0, 96, 96), 2)
	images := rapid.SampledFrom([]*ebiten.Image{
		sheet, part(sheet, 3, 5, 30, 21), part(sheet, 32, 0, 64, 32), noise(image.Rect(-5, 7, 20, 30), 3), nil,
	})
	layers := rapid.SampledFrom([]int{0, 0, 0, 1, -1, 255, 256, 70_000, math.MinInt, math.MaxInt})
	rapid.Check(t, func(t *rapid.T) {
		var camera render.Camera
		if rapid.Bool().Draw(t, "camera") {
			shift := fraction(0, 60)
			camera = render.Camera{
				X: shift.Draw(t, "x"), Y: shift.Draw(t, "y"), ScreenX: shift.Draw(t, "x"), ScreenY: shift.Draw(t, "y"),
				Zoom: fraction(0, 2).Draw(t, "zoom"), Angle: fraction(0, 7).Draw(t, "angle"),
			}
		}
		// Two orders of arithmetic may differ in the last bit, so keep clear of round numbers.
		near := func(low, high float64) float64 { return fraction(low, high).Draw(t, "number") + 0.00123 }
		figures := make([]*figure, rapid.IntRange(0, 60).Draw(t, "figures"))
		for i := range figures {
			f := &figure{
				x: near(-60, 160), y: near(-60, 160), angle: near(0, 7), width: near(-2, 2), height: near(-2, 2),
				object: rapid.IntRange(0, 5).Draw(t, "object") == 3, dropped: rapid.IntRange(0, 5).Draw(t, "dropped") == 3,
				sprite: render.Sprite{
					Image: images.Draw(t, "image"), Layer: layers.Draw(t, "layer"), PivotX: float32(near(-9, 9)), PivotY: float32(near(-9, 9)),
					Blend: blends.Draw(t, "blend"), Filter: filters.Draw(t, "filter"),
				},
			}
			f.sprite.Color.ScaleAlpha(float32(near(1, 0.5)))
			figures[i] = f
		}
		screen := rapid.SampledFrom([]*ebiten.Image{canvas, part(canvas, 20, 30, 80, 70)}).Draw(t, "screen")
		requirePresenterMatches(t, figures, camera, screen, canvas)
	})
}

func TestPresenterKeepsTheOrderAcrossWorkers(t *testing.T) {
	screen, img := ebiten.NewImage(benchWidth, benchHeight), noise(image.Rect(0, 0, 9, 7), 1)
	var figures []*figure
	for i, p := range placements() {
		figures = append(figures, &figure{
			sprite: render.Sprite{Image: img, Layer: i % 3}, x: p.x*1.5 - 100, y: p.y, angle: p.angle, width: 1, height: 1,
			object: i%5000 == 0, dropped: i%7 == 0,
		})
	}
	requirePresenterMatches(t, figures, render.Camera{}, screen, screen)
}

func TestCameraGeoM(t *testing.T) {
	geoM := render.Camera{X: 10, Y: 20, ScreenX: 100, ScreenY: 50, Zoom: 2, Angle: math.Pi / 2}.GeoM()
	x, y := geoM.Apply(13, 20)
	assert.InDeltaSlice(t, []float64{100, 44}, []float64{x, y}, 1e-9)
	assert.Equal(t, ebiten.GeoM{}, render.Camera{}.GeoM())
}

func TestPresenterWaitsForStartedSystemsAndHeedsTerms(t *testing.T) {
	frametest.Frame(func() {
		screen, world := ebiten.NewImage(40, 8), ecs.NewWorld()
		sprite := render.Sprite{Image: square(color.White)}
		world.Spawn(sprite, transform.LocalToWorld{A: 1, D: 1}, marked{})
		world.Spawn(sprite, transform.LocalToWorld{A: 1, D: 1, TX: 20})
		world.Spawn(sprite, transform.LocalToWorld{A: 1, D: 1, TX: 30}, marked{}, ecs.Disabled{})
		presenter := render.NewPresenter(world, ecs.With[marked]())

		ecs.NewSchedule(ecs.Each1(func(m *transform.LocalToWorld) { m.TX += 10 })).Start(world, ecs.Simulation)
		presenter.Draw(screen, nil)

		var lit []int
		for x := 0; x < 40; x += 10 {
			if screen.At(x, 0) != (color.RGBA{}) {
				lit = append(lit, x)
			}
		}
		assert.Equal(t, []int{10}, lit)
	})
}

func TestPresenterSubmitsNothingOffTheScreenAndDoesNotAllocate(t *testing.T) {
	screen, world := ebiten.NewImage(8, 8), ecs.NewWorld()
	for i := range 10_000 {
		// DrawImage would panic at drawing the screen on itself.
		world.Spawn(render.Sprite{Image: screen, Layer: i % 4}, transform.LocalToWorld{A: 1, D: 1, TX: 14})
	}
	presenter := render.NewPresenter(world)
	frametest.Frame(func() { // keeps the engine's own goroutines still
		assert.Zero(t, testing.AllocsPerRun(100, func() { presenter.Draw(screen, nil) }))
	})
}

func TestPresenterMisuse(t *testing.T) {
	presenter := render.NewPresenter(ecs.NewWorld())
	assert.PanicsWithValue(t, "render: Presenter.DrawThrough or End without a Presenter.Begin before it", presenter.End)
	assert.PanicsWithValue(t, "render: a Presenter cannot draw on a nil image; pass the screen", func() { presenter.Draw(nil, nil) })
}
