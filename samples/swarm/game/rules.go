// Package game is a swarm of motes around a lure. This file has the rules, which every form shares.
package game

import (
	"math"

	"github.com/molt/molt/samples/internal/play"
)

// Game is the sample.
var Game = play.Game{
	Name: "swarm", About: "Motes circle a lure that follows the pointer. Hold the button to drive them off.",
	Things: "motes", Count: 10_000, MaxCount: 200_000,
	Forms: [...]func(int) play.Form{newObjects, newHybrid, newPure}, NewPilot: play.Wanderer,
	UpdatedBy: [...]string{"a loop over pointers", "an object, and a system over a column", "a system over a column"},
}

// Lure draws the motes to it, or with a negative pull drives them off.
type Lure struct {
	play.Body
	Pull float64
}

var firstLure = Lure{Body: play.Body{X: play.Width / 2, Y: play.Height / 2}}

func (l *Lure) follow(in play.Input) {
	l.Body, l.Pull = l.Chase(in, 0.1), 0.09
	if in.Pressed {
		l.Pull = -0.07
	}
}

func (l *Lure) show(p *play.Picture) { p.Add(play.Lure, l.Body) }

// circle returns a mote a frame later: pulled in, pushed round, and turned back by the walls.
func circle(m play.Body, lure Lure) play.Body {
	const drag, swirl = 0.996, 0.008
	dx, dy := lure.X-m.X, lure.Y-m.Y
	distance := math.Sqrt(dx*dx + dy*dy + 400)
	m.VX = m.VX*drag + (dx*lure.Pull-dy*swirl)/distance
	m.VY = m.VY*drag + (dy*lure.Pull+dx*swirl)/distance
	if m.X < 0 && m.VX < 0 || m.X > play.Width && m.VX > 0 {
		m.VX = -m.VX
	}
	if m.Y < 0 && m.VY < 0 || m.Y > play.Height && m.VY > 0 {
		m.VY = -m.VY
	}
	return m.Moved()
}
