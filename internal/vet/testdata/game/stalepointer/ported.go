package stalepointer

import (
	"github.com/molt/molt/bridge"
	"github.com/molt/molt/internal/vet/testdata/game/motion"
)

type level struct {
	stars  []*motion.Star
	list   bridge.List[motion.Listed]
	world  bridge.World
	chosen *motion.Star
	viewed *motion.Listed
	place  *motion.Position
}

func (l *level) hybrid(systems bridge.Systems) {
	star := l.stars[0]
	l.chosen = star
	l.place = star.Position // want "this keeps a pointer into a column"
	x := &star.X
	l.world.Run(&l.stars, systems)
	star.X++
	*x = 0 // want "x points into a column, and l.world.Run"
}

func (l *level) full(systems bridge.Systems) {
	for _, star := range l.list.All() {
		star.X++
		l.viewed = star // want "this keeps"
	}
	first := l.list.At(0)
	l.world.Run(&l.stars, systems)
	first.X++
	l.world.Run(&l.list, systems)
	first.X++ // want "first points into a column, and l.world.Run"
}
