package lostwrite

import (
	"github.com/molt/molt/bridge"
	"github.com/molt/molt/internal/vet/testdata/game/motion"
	"github.com/molt/molt/ecs"
)

func bounce(p motion.Position, v motion.Velocity) motion.Position {
	v.Y = -v.Y // want `system bounce assigns to its value parameter v, .* take a \*motion.Velocity`
	v.Flip()   // want "value parameter v"
	speed := &v.X
	*speed = 0 // want "value parameter v"
	p.X += v.Speed()
	return p
}

func steer(v *motion.Velocity, p motion.Position) {
	ahead := p
	ahead.X++
	v.X = ahead.X
}

func helper(v motion.Velocity) float64 {
	v.X++
	return v.X
}

type heat struct{ degrees int }

func (h heat) cooled(b motion.Bag) heat {
	h.degrees--
	b.Slots[0]++ // want "value parameter b"
	return h
}

var halt = func(v motion.Velocity) { v = motion.Velocity{} } // want "the system assigns"

var _ = ecs.NewSchedule(
	ecs.Update2(bounce), ecs.Update2(bounce), ecs.Each2(steer), ecs.Each1(halt), ecs.Update2(heat.cooled),
	ecs.Each1(motion.Brake), // want "system Brake assigns"
)

func copies(store ecs.Store[motion.Position], e ecs.Entity, rows bridge.Rows, c ecs.Chunk) {
	lost := store.Get(e)
	lost.X++ // want "lost is a copy of the component"

	stored := store.Get(e)
	stored.X++
	store.Set(e, stored)

	counter := store.Get(e)
	for counter.X < 3 {
		counter.X++
	}

	for column := range bridge.Column[motion.Position](rows) {
		for _, p := range column {
			p.X += p.Y // want "p is a copy"
		}
		for i, p := range column {
			p.X++
			column[i] = p
		}
	}
	for _, v := range ecs.Write[motion.Velocity](c) {
		v.Flip() // want "v is a copy"
	}
}
