package bridge_test

import (
	"fmt"

	"github.com/molt/molt/bridge"
	"github.com/molt/molt/ecs"
)

type Flight struct{ X, Speed float64 }

type Arrow struct {
	*Flight
	Name string
	link bridge.Link
}

var arrowBinding = bridge.Bind(
	bridge.Linked(func(a *Arrow) *bridge.Link { return &a.link }),
	bridge.View(func(a *Arrow) **Flight { return &a.Flight }),
)

func flyArrows(rows bridge.Rows, dt float64) {
	for column := range bridge.Column[Flight](rows) {
		for i := range column {
			column[i].X += column[i].Speed * dt
		}
	}
}

func ExampleTrack() {
	world := ecs.NewWorld()
	arrowSet := bridge.NewSet(world, arrowBinding)
	arrows := []*Arrow{{Flight: &Flight{Speed: 8}, Name: "swift"}, {Flight: &Flight{Speed: 2}, Name: "slow"}}

	for batch := range bridge.Track(arrowSet, &arrows) {
		flyArrows(batch, 0.5)
		for _, a := range batch.Objects() {
			fmt.Println(a.Name, a.X)
		}
	}
	// Output:
	// swift 4
	// slow 1
}

func ExampleRunSystems() {
	world := ecs.NewWorld()
	arrowSet := bridge.NewSet(world, arrowBinding)
	arrows := []*Arrow{{Flight: &Flight{Speed: 8}, Name: "swift"}, {Flight: &Flight{Speed: 2}, Name: "slow"}}

	schedule := ecs.NewSchedule(
		ecs.Each1(func(f *Flight) { f.Speed /= 2 }),
		ecs.DespawnIf(func(f Flight) bool { return f.Speed < 1 }),
	)
	for range 3 {
		for batch := range bridge.Track(arrowSet, &arrows) {
			flyArrows(batch, 1)
		}
		bridge.RunSystems(world, schedule.Run)
	}
	fmt.Println(len(arrows), arrows[0].Name, arrows[0].X)
	// Output: 1 swift 14
}
