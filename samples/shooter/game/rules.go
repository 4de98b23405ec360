// Package game is a shooter with thousands of bullets. This file has the rules, which every form shares.
package game

import (
	"fmt"
	"math"

	"github.com/molt/molt/samples/internal/play"
)

// Game is the sample.
var Game = play.Game{
	Name: "shooter", About: "Steer with the pointer. Hold the button for a shield that turns bolts into points.",
	Things: "bullets", Count: 2000, MaxCount: 50_000,
	Forms: [...]func(int) play.Form{newObjects, newHybrid, newPure},
}

const (
	fullEnergy, fullHealth, fullLives   = 120, 60, 3
	foeRadius, shipRadius, shieldRadius = 16, 4, 44
)

// Bullet is the ship's shot or a foe's bolt.
type Bullet struct {
	play.Body
	Shape play.Shape
}

func (b Bullet) outside() bool {
	return b.X < -8 || b.X > play.Width+8 || b.Y < -8 || b.Y > play.Height+8
}

// Ship is the player.
type Ship struct {
	play.Body
	Energy, Age int
	Shielded    bool
}

var firstShip = Ship{Body: play.Body{X: play.Width / 2, Y: play.Height - 40}, Energy: fullEnergy}

func (s *Ship) steer(in play.Input) {
	s.Body, s.Age = s.Chase(in, 0.25), s.Age+1
	// A shield that has run out stays down until a third of the energy is back.
	if s.Shielded = in.Pressed && (s.Shielded && s.Energy > 0 || s.Energy > fullEnergy/3); s.Shielded {
		s.Energy--
	} else if s.Age%2 == 0 {
		s.Energy = min(s.Energy+1, fullEnergy)
	}
}

func (s *Ship) fire(spawn func(Bullet)) {
	for lane := -2.0; lane <= 2 && s.Age%5 == 0; lane++ {
		spawn(Bullet{play.Body{X: s.X + 3*lane, Y: s.Y - 8, VX: 0.4 * lane, VY: -8}, play.Shot})
	}
}

// Fleet is the foes. One that is destroyed comes back from above the field.
type Fleet struct {
	Foes [3]struct {
		play.Body
		Wounds int
	}
	// Bullets is about how many bolts are in the air when no foe is away.
	Bullets, Age int
}

func (f *Fleet) advance() {
	f.Age++
	for i := range f.Foes {
		foe, t := &f.Foes[i], float64(f.Age)*play.Tick+2*float64(i)
		if foe.Wounds >= fullHealth {
			foe.Wounds, foe.Y = 0, -2000
		}
		foe.Body = foe.Chase(play.Input{X: play.Width*(0.2+0.3*float64(i)) + 40*math.Sin(t*0.7), Y: 90 + 35*math.Cos(t)}, 0.03)
	}
}

// fire sends out rings with wide gaps in them. More bullets make a ring denser, and leave the gaps.
func (f *Fleet) fire(spawn func(Bullet)) {
	const reload, petals = 45, 5
	for i, foe := range f.Foes {
		if (f.Age+i*reload/len(f.Foes))%reload != 0 || foe.Y < 0 {
			continue
		}
		bolts := max(f.Bullets/12/petals, 1)
		for n := range petals * bolts {
			along := float64(n%bolts)/float64(bolts) - 0.5
			sin, cos := math.Sincos(float64(f.Age)*0.011 + (float64(n/bolts)+0.26*along)*2*math.Pi/petals)
			speed := 1.45 - 0.5*along*along + 0.025*float64(n%bolts%3)
			spawn(Bullet{play.Body{X: foe.X, Y: foe.Y, VX: cos * speed, VY: sin * speed}, play.Bolt})
		}
	}
}

// Hit is the event of a bullet striking something.
type Hit struct {
	Target play.Shape // Foe, Ship or Shield
	Foe    int
}

// strike reports what a bullet has hit, if anything.
func strike(b Bullet, ship *Ship, fleet *Fleet) (Hit, bool) {
	switch {
	case b.Shape == play.Shot:
		for i := range fleet.Foes {
			if b.Near(fleet.Foes[i].Body, foeRadius) {
				return Hit{play.Foe, i}, true
			}
		}
		return Hit{}, false
	case ship.Shielded:
		return Hit{Target: play.Shield}, b.Near(ship.Body, shieldRadius)
	}
	return Hit{Target: play.Ship}, b.Near(ship.Body, shipRadius)
}

func (f *Fleet) suffer(hit Hit) {
	if hit.Target == play.Foe {
		f.Foes[hit.Foe].Wounds++
	}
}

// HUD keeps the score. The hits of one frame may reach it in any order.
type HUD struct{ Score, Best, Deaths, Grace int }

func (h *HUD) tick() {
	if h.Grace = max(h.Grace-1, 0); h.Deaths == fullLives && h.Grace == 0 {
		*h = HUD{Best: max(h.Best, h.Score)}
	}
}

func (h *HUD) count(hit Hit) {
	switch {
	case hit.Target == play.Foe:
		h.Score += 10
	case hit.Target == play.Shield:
		h.Score += 2
	case h.Grace == 0:
		h.Deaths, h.Grace = h.Deaths+1, 120
	}
}

// show adds all but the bullets to a picture.
func show(p *play.Picture, ship Ship, fleet Fleet, hud HUD) {
	for _, foe := range fleet.Foes {
		p.Add(play.Foe, foe.Body)
	}
	if hud.Grace/6%2 == 0 {
		p.Add(play.Ship, ship.Body)
	}
	if ship.Shielded {
		p.Add(play.Shield, ship.Body)
	}
	p.Text = fmt.Sprintf("score %d   best %d   lives %d   shield %d%%", hud.Score, hud.Best, fullLives-hud.Deaths, 100*ship.Energy/fullEnergy)
}
