package game

import (
	"github.com/molt/molt/bridge/render"
	"github.com/molt/molt/ecs"
	"github.com/molt/molt/samples/internal/play"
)

// view draws the hybrid and the pure form, whose bullets are entities.
type view struct {
	bullets *ecs.Query1[Bullet]
	showFew func(*play.Picture)
	batch   render.Batch
}

func newView(w *ecs.World, showFew func(*play.Picture)) *view {
	return &view{bullets: ecs.NewQuery1[Bullet](w, ecs.Reads[Bullet]()), showFew: showFew}
}

func (v *view) Draw(screen *play.Screen) {
	v.batch.Begin()
	for _, b := range v.bullets.InOrder() {
		sprite, options := screen.Look(b.Shape, &b.Body)
		v.batch.DrawImage(screen.Image, sprite, options)
	}
	screen.BatchFew(&v.batch, v.showFew)
	v.batch.End()
}

func (v *view) Show(p *play.Picture) {
	for _, b := range v.bullets.InOrder() {
		p.Add(b.Shape, b.Body)
	}
	v.showFew(p)
}
