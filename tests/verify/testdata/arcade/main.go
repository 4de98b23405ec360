// Arcade has a fight behind two menus, and all that a player meets besides the screen.
package main

import (
	"os"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"
)

const shader = `//kage:unit pixels
package main
var Glow float
func Fragment(at vec4) vec4 { return vec4(Glow, 0.25, 0, 1) }
`

type Spark struct{ x, speed float64 }

type Ghost struct{ y, fall float64 }

type Game struct {
	frame, page, row, health int
	sparks                   []*Spark
	ghosts                   []*Ghost
	shader                   *ebiten.Shader
}

func (g *Game) menu() {
	switch {
	case inpututil.IsKeyJustPressed(ebiten.KeyDown):
		g.row = (g.row + 1) % 9
	case !inpututil.IsKeyJustPressed(ebiten.KeyEnter):
	case g.page == 0 && g.row == 3:
		g.page, g.row = 1, 0
	case g.page == 1 && g.row == 5:
		g.page, g.row = 2, 0
	default:
		g.page, g.row = 0, 0
	}
}

func (g *Game) fight() { g.health -= 50 }

func (g *Game) haunt() { g.ghosts = append(g.ghosts, &Ghost{fall: 2}) }

func (g *Game) Update() error {
	g.frame++
	if g.page < 2 {
		g.menu()
	} else {
		g.fight()
	}
	if os.Getenv("ARCADE_HAUNTED") != "" {
		g.haunt()
	}
	for _, s := range g.sparks {
		s.x += s.speed
	}
	for _, ghost := range g.ghosts {
		ghost.y += ghost.fall
	}
	// update
	return nil
}

func (g *Game) Draw(screen *ebiten.Image) { screen.DrawRectShader(8, 8, g.shader, nil) }

func (g *Game) Layout(int, int) (int, int) { return 64, 48 }

func main() {
	g := &Game{sparks: []*Spark{{speed: 1}, {speed: 2}}}
	g.shader, _ = ebiten.NewShader([]byte(shader))
	if err := ebiten.RunGame(g); err != nil {
		panic(err)
	}
}
