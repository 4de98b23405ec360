package inspector_test

import (
	"log"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/molt/molt/bridge"
	"github.com/molt/molt/bridge/ebitengame"
	"github.com/molt/molt/bridge/inspector"
	"github.com/molt/molt/bridge/render"
	"github.com/molt/molt/ecs"
)

func ExampleAttach() {
	b := bridge.New()
	game := ebitengame.New(b, 640, 480)

	err := ebiten.RunGame(inspector.Attach(game, b))
	if err != nil {
		log.Fatal(err)
	}
}

func ExampleView() {
	b := bridge.New()
	game, presenter := ebitengame.New(b, 640, 480), render.NewPresenter(b.World())

	camera := inspector.View(func() ebiten.GeoM { return presenter.Camera.GeoM() })
	err := ebiten.RunGame(inspector.Attach(game, b, camera))
	if err != nil {
		log.Fatal(err)
	}
}

// In a ported game, world is the variable that molt port declared.
func ExampleAttach_ported() {
	var game ebiten.Game // the game's own
	world := ecs.NewWorld()

	err := ebiten.RunGame(inspector.Attach(game, world))
	if err != nil {
		log.Fatal(err)
	}
}
