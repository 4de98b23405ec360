// Package game draws the pile sample and takes its input.
package game

import (
	"fmt"
	"math"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

	"github.com/molt/molt/bridge"
	"github.com/molt/molt/bridge/ebitengame"
	"github.com/molt/molt/bridge/render"
	"github.com/molt/molt/ecs"
	"github.com/molt/molt/ecs/physics"
	"github.com/molt/molt/samples/pile/yard"
)

// Game is the sample.
type Game struct {
	*yard.Yard
	art       *art
	presenter *render.Presenter

	frame    int
	cursor   physics.Vec2
	steered  bool // until the player takes over, the launcher plays by itself
	stepTime time.Duration
	status   string
}

// New returns the sample.
func New() *Game {
	g := &Game{art: newArt()}
	g.restart()
	return g
}

func (g *Game) restart() {
	g.Yard, g.frame = yard.New(yard.Rows), 0
	g.art.dressPile(g.Bridge)
	g.art.dressObjects(g.Tree())
	g.presenter = render.NewPresenter(g.World())
}

// Inspected returns the bridge, which a restart replaces, for the inspector.
func (g *Game) Inspected() *bridge.Bridge { return g.Bridge }

// Layout gives the game a fixed size.
func (g *Game) Layout(int, int) (int, int) { return yard.Width, yard.Height }

// Update runs one frame.
func (g *Game) Update() error {
	if inpututil.IsKeyJustPressed(ebiten.KeyR) {
		g.restart()
	}
	g.aim()
	if err := ebitengame.Step(g.Bridge); err != nil {
		return err
	}
	g.measure()
	g.frame++
	return nil
}

func (g *Game) aim() {
	x, y := ebiten.CursorPosition()
	cursor := physics.Vec2{X: float64(x), Y: float64(y)}
	fire := inpututil.IsMouseButtonJustPressed(ebiten.MouseButtonLeft) || inpututil.IsKeyJustPressed(ebiten.KeySpace)
	const settling = 10 // frames, in which a new window's cursor jumps
	g.steered = g.steered || fire || cursor != g.cursor && g.frame > settling
	g.cursor = cursor
	if !g.steered {
		t := float64(g.frame) / 60
		cursor, fire = physics.Vec2{X: 690 + 170*math.Sin(t/2), Y: 10 + 70*math.Sin(t/3)}, g.frame%150 == 30
	}
	g.Launcher.Target, g.Launcher.Fire = cursor, fire
}

func (g *Game) measure() {
	const every = 15 // frames
	for _, system := range g.Schedule().Systems(g.World()) {
		if system.Name == "physics.Step" {
			g.stepTime += system.Time
		}
	}
	if g.frame%every != every-1 {
		return
	}
	pairs := 0
	for range physics.Touching(g.World()) {
		pairs++
	}
	g.status = fmt.Sprintf("%d boxes    %d touching pairs    physics %.1f ms    %.0f frames a second",
		ecs.NewQuery(g.World(), ecs.With[yard.Box]()).Count(), pairs, g.stepTime.Seconds()*1000/every, ebiten.ActualFPS())
	g.stepTime = 0
}

// Draw draws the pile and the figures.
func (g *Game) Draw(screen *ebiten.Image) {
	screen.DrawImage(g.art.sky, nil)
	g.presenter.Draw(screen, g.Tree())
	g.art.print(screen, g.status, 20, 14, ink)
	g.art.print(screen, "Point to aim, click to fire, R to rebuild, F1 to inspect. The dots are up to 300 steps of a cloned world.", 20, 38, faintInk)
}
