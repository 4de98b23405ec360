// Quicksave is a hybrid game with quick-save, quick-load, pause and restart.
package main

import (
	"embed"
	"errors"
	"image"
	"image/color"
	"log"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

	"github.com/molt/molt/bridge/ebitengame"
	"github.com/molt/molt/bridge/inspector"
	"github.com/molt/molt/convert/hybrid"
	"github.com/molt/molt/ecs"
	"github.com/molt/molt/ecs/physics"
)

const width, height = 640, 480

//go:embed level.yaml
var files embed.FS

type game struct {
	*hybrid.Game
	saved   []byte
	pressed func(ebiten.Key) bool
}

func newGame() (*game, error) {
	g := hybrid.New(files)
	hybrid.Register[Spout](g)
	hybrid.Register[Drain](g)
	g.Provide("disc", disc(24))
	g.Provide("dot", disc(1))
	g.Tree().Provide(&Score{})
	ecs.Resource[physics.Settings](g.World()).Gravity.Y = 600
	_, err := g.Load("level.yaml")
	return &game{Game: g, pressed: inpututil.IsKeyJustPressed}, err
}

func (g *game) Update() (err error) {
	switch {
	case g.pressed(ebiten.KeyS):
		g.saved, err = g.Save()
	case g.pressed(ebiten.KeyL) && g.saved != nil:
		err = g.Restore(g.saved)
	case g.pressed(ebiten.KeyP):
		g.Paused = !g.Paused
	case g.pressed(ebiten.KeyR):
		err = g.Restart()
	}
	return errors.Join(err, ebitengame.Step(g.Bridge))
}

func (g *game) Draw(screen *ebiten.Image)  { ebitengame.Draw(g.Bridge, screen) }
func (g *game) Layout(int, int) (int, int) { return width, height }

func disc(size int) *ebiten.Image {
	pixels := image.NewRGBA(image.Rect(0, 0, size, size))
	for i := range size * size {
		if x, y := 2*(i%size)+1-size, 2*(i/size)+1-size; x*x+y*y <= size*size {
			pixels.Set(i%size, i/size, color.White)
		}
	}
	return ebiten.NewImageFromImage(pixels)
}

func main() {
	log.SetFlags(0)
	g, err := newGame()
	if err != nil {
		log.Fatal(err)
	}
	ebiten.SetWindowTitle("molt: quicksave")
	ebiten.SetWindowSize(width, height)
	if err := ebiten.RunGame(inspector.Attach(g, g.Bridge)); err != nil {
		log.Fatal(err)
	}
}
