package ecs_test

import (
	"fmt"

	"github.com/molt/molt/ecs"
)

type Position struct{ X, Y float64 }
type Velocity struct{ X, Y float64 }

func move(p Position, v Velocity) Position { return Position{p.X + v.X, p.Y + v.Y} }
func offScreen(p Position) bool            { return p.X < 0 || p.X > 640 }

func Example() {
	w := ecs.NewWorld()
	w.Spawn(Position{}, Velocity{X: 1})
	w.Spawn(Position{X: 640}, Velocity{X: 1})

	tick := ecs.NewSchedule(ecs.Update2(move), ecs.DespawnIf(offScreen))
	tick.Run(w)

	for e, p := range ecs.NewQuery1[Position](w).All() {
		fmt.Println(e, *p)
	}
	// Output: 0v1 {1 0}
}
