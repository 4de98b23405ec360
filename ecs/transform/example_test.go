package transform_test

import (
	"fmt"
	"math"

	"github.com/molt/molt/ecs"
	"github.com/molt/molt/ecs/transform"
)

func Example() {
	w := ecs.NewWorld()
	ship := w.Spawn(transform.Position{X: 100}, transform.Rotation{Angle: math.Pi / 2}, transform.Velocity{X: 60}, transform.LocalToWorld{})
	turret := w.Spawn(transform.Position{X: 10}, transform.LocalToWorld{})
	if err := w.SetParent(turret, ship); err != nil {
		panic(err)
	}

	ecs.NewSchedule(transform.Integrate(), transform.Propagate()).Run(w)

	x, y := ecs.LookupOf[transform.LocalToWorld](w).Get(turret).Apply(0, 0)
	fmt.Printf("%.0f %.0f\n", x, y)
	// Output: 101 10
}
