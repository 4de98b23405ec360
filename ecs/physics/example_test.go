package physics_test

import (
	"fmt"

	"github.com/molt/molt/ecs"
	"github.com/molt/molt/ecs/physics"
	"github.com/molt/molt/ecs/transform"
)

func Example() {
	w := ecs.NewWorld()
	ecs.Resource[physics.Settings](w).Gravity.Y = 500 // pixels, with Y pointing down

	w.Spawn(transform.Position{Y: 210}, physics.Collider{Shape: physics.Box(640, 20), Friction: 0.6})
	shape := physics.Box(16, 16)
	crate := w.Spawn(transform.Position{}, physics.Collider{Shape: shape, Friction: 0.6}, physics.Dynamic(shape, 2))

	tick := ecs.NewSchedule(physics.Step())
	contacts := ecs.ReaderOf[physics.Contact](w)
	for range 120 {
		tick.Run(w)
		for c := range contacts.Read() {
			fmt.Printf("landed at y = %.0f\n", c.Point.Y)
		}
	}
	fmt.Printf("rests at y = %.0f\n", ecs.LookupOf[transform.Position](w).Get(crate).Y)
	// Output:
	// landed at y = 200
	// rests at y = 192
}

// A clone plays the future without touching the present.
func Example_prediction() {
	w, tick := ecs.NewWorld(), ecs.NewSchedule(physics.Step())
	w.Spawn(transform.Position{X: 110}, physics.Collider{Shape: physics.Box(10, 500), Restitution: 1})
	shape := physics.Circle(5)
	shot := w.Spawn(transform.Position{}, physics.Collider{Shape: shape}, physics.Dynamic(shape, 1))

	future := w.Clone()
	ecs.StoreOf[physics.Body](future).Edit(shot).AddImpulse(physics.Vec2{X: 30, Y: 10})
	for range 300 {
		tick.RunGroup(future, ecs.FixedStep)
	}
	fmt.Printf("%.0f\n", ecs.LookupOf[transform.Position](future).Get(shot))
	fmt.Printf("%.0f\n", ecs.LookupOf[transform.Position](w).Get(shot))
	// Output:
	// {50 50}
	// {0 0}
}

func ExampleSpace() {
	w := ecs.NewWorld()
	w.Spawn(transform.Position{X: 100}, physics.Collider{Shape: physics.Circle(10)})

	space := physics.NewSpace(w)
	space.Refresh()
	if hit, ok := space.Ray(physics.Vec2{}, physics.Vec2{X: 200}, physics.Filter{}); ok {
		fmt.Println(hit.Point, hit.Fraction)
	}
	if hit, ok := space.Cast(physics.Box(20, 40), physics.Vec2{}, physics.Vec2{X: 200}, 0, physics.Filter{}); ok {
		fmt.Println(hit.Point, hit.Fraction)
	}
	// Output:
	// {90 0} 0.45
	// {90 0} 0.4
}

func ExampleBroadPhase() {
	ships := []struct{ x, y, radius float64 }{{0, 0, 5}, {50, 0, 5}, {8, 3, 5}, {54, 0, 1}}

	var broad physics.BroadPhase
	broad.Build(len(ships), func(i int) physics.Rect {
		s := ships[i]
		return physics.Rect{
			Min: physics.Vec2{X: s.x - s.radius, Y: s.y - s.radius},
			Max: physics.Vec2{X: s.x + s.radius, Y: s.y + s.radius},
		}
	})
	for i, j := range broad.Pairs() {
		fmt.Println(i, "may touch", j)
	}
	// Output:
	// 0 may touch 2
	// 1 may touch 3
}

func ExampleFault() {
	w := ecs.NewWorld()
	w.Spawn(ecs.Name("anvil"), physics.Body{Damping: -1})

	faults := ecs.ReaderOf[physics.Fault](w)
	ecs.NewSchedule(physics.Step()).Run(w)
	for fault := range faults.Read() {
		fmt.Println(fault)
	}
	// Output: physics: entity 0v1 ("anvil"): Body.Damping is -1: keep it between 0 and 1e+09
}
