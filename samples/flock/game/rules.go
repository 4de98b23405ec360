// Package game is a flock of birds and a hawk. This file has the rules, which every form shares.
package game

import (
	"math"

	"github.com/molt/molt/samples/internal/play"
)

// Game is the sample.
var Game = play.Game{
	Name: "flock", About: "Birds keep with their neighbours, and flee the hawk that follows the pointer.",
	Things: "birds", Count: 3000, MaxCount: 100_000,
	Forms: [...]func(int) play.Form{newObjects, newHybrid, newPure}, NewPilot: play.Wanderer,
}

// Hawk frightens the birds.
type Hawk struct{ play.Body }

func (h *Hawk) hunt(in play.Input) { h.Body = h.Chase(in, 0.05) }

// Show adds the hawk to a picture.
func (h Hawk) Show(p *play.Picture) { p.Add(play.Hawk, h.Body) }

const cell = 20

// Air is what the birds know of each other: on a grid, how many are near and where they head.
// So a frame's cost grows with the birds, and not with the pairs.
type Air struct {
	birds float64
	nodes [play.Height/cell + 1][play.Width/cell + 1]struct{ crowd, vx, vy float64 }
}

// locate returns the grid's square under a bird, and how far across it the bird is.
func locate(b play.Body) (column, row int, across, down float64) {
	x, y := min(max(b.X, 0), play.Width-1)/cell, min(max(b.Y, 0), play.Height-1)/cell
	return int(x), int(y), x - math.Floor(x), y - math.Floor(y)
}

func shares(across, down float64) [4]float64 {
	return [4]float64{(1 - across) * (1 - down), across * (1 - down), (1 - across) * down, across * down}
}

func (a *Air) add(b play.Body) {
	column, row, across, down := locate(b)
	for i, share := range shares(across, down) {
		n := &a.nodes[row+i/2][column+i%2]
		n.crowd, n.vx, n.vy = n.crowd+share, n.vx+share*b.VX, n.vy+share*b.VY
	}
	a.birds++
}

// fly returns a bird a frame later. It must have been added to the air.
func fly(b play.Body, air *Air, hawk Hawk) play.Body {
	const speed, margin, fright = 1.8, 40, 60
	column, row, across, down := locate(b)
	var crowd, vx, vy, slopeX, slopeY float64
	for i, share := range shares(across, down) {
		n := &air.nodes[row+i/2][column+i%2]
		crowd, vx, vy = crowd+share*n.crowd, vx+share*n.vx, vy+share*n.vy
		slopeX, slopeY = slopeX+float64(i%2*2-1)*n.crowd, slopeY+float64(i/2*2-1)*n.crowd
	}
	// It heads where its neighbours do, towards company when lonely, and away when pressed.
	liked := air.birds / 260
	longing := 0.05 * max(1-crowd/liked, -3) / crowd
	b.VX += 0.06*(vx/crowd-b.VX) + longing*slopeX + 0.006*(max(margin-b.X, 0)-max(b.X-play.Width+margin, 0))
	b.VY += 0.06*(vy/crowd-b.VY) + longing*slopeY + 0.006*(max(margin-b.Y, 0)-max(b.Y-play.Height+margin, 0))
	if b.Near(hawk.Body, fright) {
		b.VX, b.VY = b.VX+0.015*(b.X-hawk.X), b.VY+0.015*(b.Y-hawk.Y)
	}
	pace := 0.9 + 0.1*speed/math.Sqrt(b.VX*b.VX+b.VY*b.VY+0.01)
	b.VX, b.VY = b.VX*pace, b.VY*pace
	return b.Moved()
}
