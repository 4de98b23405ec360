package ebitengame_test

import (
	"fmt"

	"github.com/molt/molt/bridge"
	"github.com/molt/molt/bridge/ebitengame"
	"github.com/molt/molt/gameobject"
)

type Clock struct{}

func (*Clock) Update(_ *gameobject.Object, dt float64) { fmt.Printf("%.0f ticks a second\n", 1/dt) }

func Example() {
	b := bridge.New()
	b.Tree().Add(gameobject.New("Clock", &Clock{}))
	game := ebitengame.New(b, 640, 480)

	// ebiten.RunGame(game) would make these calls.
	fmt.Println(game.Layout(1280, 960))
	fmt.Println(game.Update())
	// Output:
	// 640 480
	// 60 ticks a second
	// <nil>
}
