package main

import (
	"math"

	"github.com/molt/molt/ecs"
)

var magnet = ecs.NewSchedule(ecs.Each3(pull))

// pull steers whatever moves near the basket toward it.
func pull(v *Velocity, p Position, frame ecs.Res[Frame]) {
	if gap := frame.Value.Basket.X - p.x; math.Abs(gap) < 150 {
		v.vx += gap/1000 - v.vx/20
	}
}
