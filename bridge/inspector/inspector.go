package inspector

import (
	"image"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

	"github.com/molt/molt/bridge"
	"github.com/molt/molt/ecs"
)

// A Subject is what an inspector shows: a hybrid game's bridge, or the world of
// a ported or pure ECS game. A game that replaces those gives a function that
// returns the current one, or nil while it has none.
type Subject interface {
	*bridge.Bridge | *ecs.World | func() *bridge.Bridge | func() *ecs.World
}

// An Option changes an inspector.
type Option func(*inspected)

// View is for a game whose world is not in the screen's coordinates. The function
// returns the matrix from the world to the screen, such as a camera's.
func View(worldToScreen func() ebiten.GeoM) Option {
	return func(g *inspected) { g.view = worldToScreen }
}

// Attach returns game with an inspector, which F1 opens and closes. While the
// inspector is closed, it does nothing but look at that key.
func Attach[S Subject](game ebiten.Game, subject S, options ...Option) ebiten.Game {
	if game == nil || subject == nil {
		panic("inspector: Attach needs a game, and its bridge or world; one of them is nil")
	}
	g := &inspected{game: game, subject: follow(subject), view: func() (same ebiten.GeoM) { return same }, justPressed: inpututil.IsKeyJustPressed}
	for _, option := range options {
		option(g)
	}
	return g
}

// A subject is a world, and its bridge if it has one.
type subject struct {
	world  *ecs.World
	bridge *bridge.Bridge
}

func follow(s any) func() subject {
	switch s := s.(type) {
	case *bridge.Bridge:
		return follow(func() *bridge.Bridge { return s })
	case *ecs.World:
		return follow(func() *ecs.World { return s })
	case func() *ecs.World:
		return func() subject { return subject{world: s()} }
	}
	return func() subject {
		if b := s.(func() *bridge.Bridge)(); b != nil {
			return subject{b.World(), b}
		}
		return subject{}
	}
}

// inspected is a game with its inspector.
type inspected struct {
	game        ebiten.Game
	subject     func() subject
	view        func() ebiten.GeoM
	justPressed func(ebiten.Key) bool

	panel   *panel // nil while closed
	painter *painter
	pending pending

	// size is that of the game's own screen, and frame stands in for that screen while the panel is open.
	size  image.Point
	frame *ebiten.Image
	// frozen says that frame is the last of a paused game. Some games move in Draw, so a pause stops that too.
	frozen bool
}

func (g *inspected) Update() error {
	if g.justPressed(ebiten.KeyF1) {
		g.toggle()
	}
	p := g.panel
	if p == nil {
		return g.game.Update()
	}
	g.readInput()
	if p.paused && !p.stepping {
		return nil
	}
	p.stepping, g.frozen = false, false
	p.passes.beginFrame()
	began := time.Now()
	err := g.game.Update()
	p.updateTime.add(time.Since(began))
	p.frames++
	p.follow(g.subject())
	return err
}

func (g *inspected) toggle() {
	g.frozen, g.pending = false, pending{}
	if g.panel == nil {
		g.panel = newPanel(g.subject())
		return
	}
	g.panel.close()
	g.panel = nil
}

func (g *inspected) paint() *painter {
	if g.painter == nil {
		g.painter = newPainter()
	}
	return g.painter
}
