package main

import (
	"github.com/hajimehoshi/ebiten/v2"

	"github.com/molt/molt/samples/guide/sky"
)

func (g *Game) Draw(screen *ebiten.Image) {
	g.DrawBackdrop(screen)
	for _, s := range g.stars.All() {
		op := place(s.x, s.y, s.angle, 1)
		if s.worth < 0 {
			op.ColorScale.Scale(1, 0.25, 0.3, 1) // red
		} else {
			op.ColorScale.Scale(1, 0.85, 0.3, 1) // gold
		}
		screen.DrawImage(sky.StarImage, op)
	}
	for _, s := range g.sparks.All() {
		screen.DrawImage(sky.StarImage, place(s.x, s.y, 0, float64(s.life)/50))
	}
}

func place(x, y, angle, scale float64) *ebiten.DrawImageOptions {
	op := &ebiten.DrawImageOptions{}
	op.GeoM.Translate(-sky.StarSize/2, -sky.StarSize/2)
	op.GeoM.Rotate(angle)
	op.GeoM.Scale(scale, scale)
	op.GeoM.Translate(x, y)
	return op
}
