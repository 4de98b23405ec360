// Package parts holds what the guide's steps make of a star: its components,
// and the pure functions over them.
package parts

import (
	"github.com/hajimehoshi/ebiten/v2"

	"github.com/molt/molt/samples/guide/sky"
)

// Motion is where a star is, and where it is going.
type Motion struct{ X, Y, VX, VY float64 }

// Spin is how it is turned.
type Spin struct{ Angle, Turn float64 }

// Prize is what catching it earns.
type Prize struct{ Worth int }

// Roll returns the components of a new star.
func Roll(tick int) (Motion, Spin, Prize) {
	x, vx, turn, worth := sky.Roll(tick)
	return Motion{X: x, VX: vx}, Spin{Turn: turn}, Prize{worth}
}

// Fall moves a star by one frame.
func Fall(m Motion, wind float64) Motion {
	m.VX += wind
	m.VY += sky.Gravity
	m.X += m.VX
	m.Y += m.VY
	return m
}

// Twirl turns a star by one frame.
func Twirl(s Spin) Spin { return Spin{s.Angle + s.Turn, s.Turn} }

// Landed reports whether a star has left the screen.
func Landed(m Motion) bool { return m.Y >= sky.Height }

// Place returns the options that draw a star: gold, or red if it costs points.
func Place(m Motion, s Spin, p Prize) ebiten.DrawImageOptions {
	green := float32(0.85)
	if p.Worth < 0 {
		green = 0.25
	}
	var op ebiten.DrawImageOptions
	op.GeoM.Translate(-sky.StarSize/2, -sky.StarSize/2)
	op.GeoM.Rotate(s.Angle)
	op.GeoM.Translate(m.X, m.Y)
	op.ColorScale.Scale(1, green, 0.3, 1)
	return op
}
