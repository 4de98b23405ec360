package main

import (
	"fmt"
	"math/rand/v2"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/ebitenutil"

	"github.com/molt/molt/convert/rigid"
	"github.com/molt/molt/gameobject"
)

// Score is a service: a save holds it, and a restart puts it back.
type Score struct{ Drained int }

// Spout drops a ball every so many seconds.
type Spout struct {
	Ball  gameobject.Prefab
	Every float64

	wait   float64
	random *rand.Rand
}

// Awake seeds the spout.
func (s *Spout) Awake(*gameobject.Object) { s.random = rand.New(rand.NewPCG(1, 2)) }

// Update drops a ball when one is due.
func (s *Spout) Update(o *gameobject.Object, dt float64) {
	if s.wait -= dt; s.wait > 0 {
		return
	}
	s.wait += s.Every
	ball := o.Tree().Instantiate(s.Ball.Root)
	ball.Transform.Position = o.Transform.Position
	gameobject.Get[*rigid.Body](ball).Velocity.X = s.random.NormFloat64() * 120
}

// Draw shows the keys and the score.
func (*Spout) Draw(o *gameobject.Object, screen *ebiten.Image) {
	score := gameobject.Service[*Score](o.Tree())
	ebitenutil.DebugPrint(screen, fmt.Sprintf("S save   L load   P pause   R restart\nDrained: %d", score.Drained))
}

// Drain ends the balls that reach it.
type Drain struct{}

// OnTrigger counts a ball.
func (*Drain) OnTrigger(o *gameobject.Object, touch rigid.Touch) {
	if touch.Began && touch.Object != nil {
		gameobject.Service[*Score](o.Tree()).Drained++
		touch.Object.Destroy()
	}
}
