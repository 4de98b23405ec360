package parts

import (
	"github.com/hajimehoshi/ebiten/v2"

	"github.com/molt/molt/bridge"
	"github.com/molt/molt/samples/guide/sky"
)

// Star is the object, made of its components.
type Star struct {
	Motion
	Spin
	Prize
	link bridge.Link
}

// StarBinding tells the bridge where a Star keeps its components.
var StarBinding = bridge.Bind(
	bridge.Linked(func(s *Star) *bridge.Link { return &s.link }),
	bridge.Copy(func(s *Star) *Motion { return &s.Motion }),
	bridge.Copy(func(s *Star) *Spin { return &s.Spin }),
	bridge.Copy(func(s *Star) *Prize { return &s.Prize }),
)

// Stars are the objects of the steps that still have them.
type Stars []*Star

// Shower adds a frame's new stars.
func (stars *Stars) Shower(tick int) {
	for range sky.StarsPerFrame {
		motion, spin, prize := Roll(tick)
		*stars = append(*stars, &Star{Motion: motion, Spin: spin, Prize: prize})
	}
}

// Collect scores and removes the stars in the basket.
func (stars *Stars) Collect(basket *sky.Basket) {
	kept := (*stars)[:0]
	for _, s := range *stars {
		if basket.Holds(s.X, s.Y) {
			basket.Score += s.Worth
		} else {
			kept = append(kept, s)
		}
	}
	*stars = kept
}

// Track gives each new star an entity, and drops the stars whose entities are gone.
func (stars *Stars) Track(set *bridge.Set) {
	for range bridge.Track(set, stars) {
	}
}

// Draw draws the stars, oldest first.
func (stars Stars) Draw(screen *ebiten.Image) {
	for _, s := range stars {
		op := Place(s.Motion, s.Spin, s.Prize)
		screen.DrawImage(sky.StarImage, &op)
	}
}
