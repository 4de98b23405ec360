package render_test

import (
	"fmt"
	"image/color"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/molt/molt/bridge/render"
	"github.com/molt/molt/bridge/render/shapes"
	"github.com/molt/molt/ecs"
	"github.com/molt/molt/ecs/transform"
)

func square(c color.Color) *ebiten.Image {
	img := ebiten.NewImage(8, 8)
	img.Fill(c)
	return img
}

func ExampleBatch() {
	screen, spark := ebiten.NewImage(320, 240), square(color.White)
	sparks := []struct{ x, y float64 }{{10, 10}, {50, 30}}

	var batch render.Batch
	batch.Begin()
	for _, s := range sparks {
		op := &ebiten.DrawImageOptions{}
		op.GeoM.Translate(s.x, s.y)
		batch.DrawImage(screen, spark, op) // was screen.DrawImage(spark, op)
	}
	batch.End()

	fmt.Println(screen.At(52, 32))
	// Output: {255 255 255 255}
}

func ExampleBatch_shapes() {
	screen, ship := ebiten.NewImage(320, 240), square(color.White)
	enemies := []struct{ x, y, health float32 }{{10, 10, 8}, {50, 30, 4}}
	red := color.RGBA{R: 255, A: 255}

	var batch shapes.Batch
	batch.Begin()
	for _, e := range enemies {
		op := &ebiten.DrawImageOptions{}
		op.GeoM.Translate(float64(e.x), float64(e.y))
		batch.DrawImage(screen, ship, op)                           // was screen.DrawImage(ship, op)
		batch.FillRect(screen, e.x, e.y-4, e.health, 2, red, false) // was vector.FillRect(...)
	}
	batch.End()

	fmt.Println(screen.At(52, 32), screen.At(52, 26))
	// Output: {255 255 255 255} {255 0 0 255}
}

func ExamplePresenter() {
	screen, ship := ebiten.NewImage(320, 240), square(color.White)

	world := ecs.NewWorld()
	world.Spawn(render.Sprite{Image: ship, Layer: 1}, transform.Position{X: 1000, Y: 500}, transform.LocalToWorld{})
	schedule := ecs.NewSchedule(transform.Propagate())
	presenter := render.NewPresenter(world)

	// In Update:
	schedule.Run(world)
	presenter.Camera = render.Camera{X: 1000, Y: 500, ScreenX: 160, ScreenY: 120, Zoom: 2}

	// In Draw:
	presenter.Draw(screen, nil)

	fmt.Println(screen.At(167, 127), screen.At(168, 128))
	// Output: {255 255 255 255} {0 0 0 0}
}

func ExamplePresenter_DrawThrough() {
	screen, hero := ebiten.NewImage(8, 8), square(color.RGBA{R: 255, A: 255})
	const ground = 0
	world := ecs.NewWorld()
	world.Spawn(render.Sprite{Image: square(color.White), Layer: ground}, transform.LocalToWorld{A: 1, D: 1})
	presenter := render.NewPresenter(world)

	presenter.Begin(screen)
	presenter.DrawThrough(ground)
	screen.DrawImage(hero, nil) // above the ground, below the higher layers
	presenter.End()

	fmt.Println(screen.At(0, 0))
	// Output: {255 0 0 255}
}
