// Package game puts the distance sample in a window.
package game

import (
	"fmt"
	"io/fs"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

	"github.com/molt/molt/bridge"
	"github.com/molt/molt/bridge/ebitengame"
	"github.com/molt/molt/convert"
	"github.com/molt/molt/gameobject"
	"github.com/molt/molt/samples/distance/arena"
)

// Game is the sample.
type Game struct {
	ebiten.Game
	bridge *bridge.Bridge
}

// Inspected returns the bridge, for the inspector.
func (g *Game) Inspected() *bridge.Bridge { return g.bridge }

// New returns the sample with its built-in scene.
func New() (*Game, error) { return Load(arena.Files, arena.SceneFile) }

// Load returns the sample with the named scene.
func Load(files fs.FS, name string) (*Game, error) {
	a, err := arena.New(files, name)
	if err != nil {
		return nil, err
	}
	w := &window{arena: a, canvas: newCanvas()}
	a.Tree().Add(gameobject.New("Window", w)).Persist()
	w.start = a.Counts()
	return &Game{ebitengame.New(a.Bridge, arena.Width, arena.Height), a.Bridge}, nil
}

// window is the component that reads the keys and draws. It outlives reloads.
type window struct {
	arena  *arena.Arena
	canvas *canvas
	start  arena.Counts
	fault  error // of the last reload
}

// Priority reads the keys before anything acts on them.
func (*window) Priority() int { return -100 }

func (w *window) Update(*gameobject.Object, float64) {
	w.arena.Input = arena.Input{
		Move:    gameobject.Vec2{X: axis(ebiten.KeyLeft, ebiten.KeyRight), Y: axis(ebiten.KeyUp, ebiten.KeyDown)},
		Destroy: inpututil.IsKeyJustPressed(ebiten.KeyO),
		Despawn: inpututil.IsKeyJustPressed(ebiten.KeyE),
	}
	if inpututil.IsKeyJustPressed(ebiten.KeyR) {
		w.fault = w.arena.Scene.Reload()
	}
	if inpututil.IsKeyJustPressed(ebiten.KeyF) {
		w.arena.Report(w.arena.SwitchForm())
	}
}

func axis(less, more ebiten.Key) (direction float64) {
	if ebiten.IsKeyPressed(less) {
		direction--
	}
	if ebiten.IsKeyPressed(more) {
		direction++
	}
	return direction
}

func (w *window) Draw(o *gameobject.Object, screen *ebiten.Image) {
	screen.Fill(background)
	w.canvas.screen = screen
	gameobject.Draw[arena.Canvas](o.Tree(), w.canvas)

	now, side := w.arena.Counts(), "systems"
	if w.arena.Form() == convert.ObjectForm {
		side = "their own Update"
	}
	w.canvas.bar(0, fmt.Sprintf("objects %d (began %d)     entities %d (began %d)     links %d (began %d)     enemies run by %s",
		now.Objects, w.start.Objects, now.Entities, w.start.Entities, now.Links, w.start.Links, side))
	if w.fault != nil {
		w.canvas.bar(barHeight, w.fault.Error())
	}
	w.canvas.bar(arena.Height-barHeight, "arrows: move     O: destroy near objects     E: despawn near entities     R: reload the scene     F: switch form     F1: inspect")
}
