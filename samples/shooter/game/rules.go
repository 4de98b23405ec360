// Package game is a shooter with thousands of bullets. This file, ship.go and fleet.go
// have the rules, which every form shares.
package game

import (
	"fmt"
	"math"

	"github.com/molt/molt/samples/internal/play"
)

// Game is the sample.
var Game = play.Game{
	Name: "shooter", About: "Steer with the pointer, and clear each wave. Hold the button for a shield that soaks up bolts.",
	Things: "bullets", Count: 10_000, MaxCount: 50_000,
	Forms: [...]func(int) play.Form{newObjects, newHybrid, newPure}, NewPilot: newPilot,
	UpdatedBy: [...]string{"a loop over pointers", "objects, a system and events", "systems and events"},
}

const gameOver = "Game over: click to play again"

// Bullet is the ship's shot, a foe's bolt, or a harmless spark.
type Bullet struct {
	play.Body
	Shape play.Shape
}

// Hit is the event of a bullet striking something. A frame's hits give the same result in
// any order, and change nothing that [Bullet.fly] reads.
type Hit struct {
	Target      target
	Foe, Points int
}

type target uint8

const (
	nothing target = iota
	aFoe
	theShip
	theShield
)

// fly moves a bullet by a frame. It reports what that has hit, and whether it is spent.
func (b *Bullet) fly(ship *Ship, fleet *Fleet) (hit Hit, spent bool) {
	b.Body = b.Moved()
	switch {
	case b.Shape == play.Spark:
		b.VX, b.VY = b.VX*0.95, b.VY*0.95
		return Hit{}, b.VX*b.VX+b.VY*b.VY < 0.04
	case b.Shape == play.Shot:
		for i := range fleet.Foes {
			if foe := &fleet.Foes[i]; foe.Flying && fleet.Rest == 0 && b.Near(foe.Body, foeRadius) {
				return Hit{aFoe, i, 10 * fleet.Wave}, true
			}
		}
	case ship.gone() || fleet.Rest > 0: // a lost ship or a cleared wave puts out every bolt
		b.Shape = play.Spark
	case ship.Shielded && b.Near(ship.Body, shieldRadius):
		return Hit{Target: theShield, Points: 1}, true
	case ship.Recovery == 0 && b.Near(ship.Body, shipRadius):
		return Hit{Target: theShip}, true
	}
	return Hit{}, b.X < -8 || b.X > play.Width+8 || b.Y < -8 || b.Y > play.Height+8
}

// burst throws out the sparks of an explosion.
func burst(at play.Body, spawn func(Bullet)) {
	const sparks, goldenAngle = 240, 2.39996
	for n := range sparks {
		sin, cos := math.Sincos(goldenAngle * float64(n))
		speed := 0.5 + 5*float64(n)/sparks
		spawn(Bullet{play.Body{X: at.X, Y: at.Y, VX: cos * speed, VY: sin * speed}, play.Spark})
	}
}

// HUD keeps the score.
type HUD struct{ Score, Best, Round int }

func (h *HUD) update(ship Ship) {
	if h.Round != ship.Round {
		h.Score, h.Round = 0, ship.Round
	}
}

func (h *HUD) count(hit Hit) {
	h.Score += hit.Points
	h.Best = max(h.Best, h.Score)
}

// show adds all but the bullets to a picture.
func show(p *play.Picture, ship Ship, fleet Fleet, hud HUD) {
	fleet.show(p)
	ship.show(p)
	p.Text = fmt.Sprintf("wave %d  score %d  best %d  lives %d  shield %d%%", fleet.Wave, hud.Score, hud.Best, ship.Lives, 100*ship.Energy/fullEnergy)
	if ship.Lives == 0 {
		p.Banner = gameOver
	} else if fleet.Rest > 0 {
		p.Banner = fmt.Sprint("Wave ", fleet.Wave)
	}
}
