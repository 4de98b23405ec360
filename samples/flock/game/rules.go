// Package game is a flock of birds and a hawk. This file has the rules, which every form shares.
package game

import (
	"math"

	"github.com/molt/molt/samples/internal/play"
)

// Game is the sample.
var Game = play.Game{
	Name: "flock", About: "Birds keep with their neighbours, and flee the hawk that follows the pointer.",
	Things: "birds", Count: 2000, MaxCount: 5000,
	Forms: [...]func(int) play.Form{newObjects, newHybrid, newPure}, NewPilot: play.Wanderer,
	UpdatedBy: [...]string{"each bird looks at all the others", byIndex, byIndex},
}

const byIndex = "near.Index, which needs no ECS"

// Hawk frightens the birds.
type Hawk struct{ play.Body }

func (h *Hawk) hunt(in play.Input) { h.Body = h.Chase(in, 0.05) }

func (h *Hawk) show(p *play.Picture) { p.Add(play.Hawk, h.Body) }

// A bird sees those within sight, and keeps its distance from those within room.
const sight, room = 12, 9

// Company is what a bird has seen of its neighbours, itself among them: the sums of where they are from
// it and where they head, and the push of those that are too close.
type Company struct {
	Count, DX, DY, VX, VY, PushX, PushY float64
}

func (c *Company) notice(b, other *play.Body) {
	dx, dy := other.X-b.X, other.Y-b.Y
	c.Count, c.DX, c.DY, c.VX, c.VY = c.Count+1, c.DX+dx, c.DY+dy, c.VX+other.VX, c.VY+other.VY
	if crowding := 1 - (dx*dx+dy*dy)/(room*room); crowding > 0 {
		c.PushX, c.PushY = c.PushX-dx*crowding, c.PushY-dy*crowding
	}
}

// fly returns a bird a frame later. It heads where its neighbours do, towards them, and away when pressed.
func fly(b play.Body, c Company, hawk Hawk) play.Body {
	const speed, margin, fright = 1.8, 40, 60
	const alignment, cohesion, separation, walls = 0.12, 0.01, 0.05, 0.01
	b.VX += alignment*(c.VX/c.Count-b.VX) + cohesion*c.DX/c.Count + separation*c.PushX + walls*(max(margin-b.X, 0)-max(b.X-play.Width+margin, 0))
	b.VY += alignment*(c.VY/c.Count-b.VY) + cohesion*c.DY/c.Count + separation*c.PushY + walls*(max(margin-b.Y, 0)-max(b.Y-play.Height+margin, 0))
	if b.Near(hawk.Body, fright) {
		b.VX, b.VY = b.VX+0.015*(b.X-hawk.X), b.VY+0.015*(b.Y-hawk.Y)
	}
	pace := 0.9 + 0.1*speed/math.Sqrt(b.VX*b.VX+b.VY*b.VY+0.01)
	b.VX, b.VY = b.VX*pace, b.VY*pace
	return b.Moved()
}
