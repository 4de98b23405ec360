package ecs_test

import (
	"fmt"

	"github.com/molt/molt/ecs"
)

func bury(s *ecs.Setup) func() {
	mortals := ecs.NewQuery1[Health](s, ecs.Reads[Health]())
	score, commands := ecs.Resource[Score](s), s.Commands()
	return func() {
		for e, health := range mortals.All() {
			if health.Points <= 0 {
				score.Points++
				commands.Despawn(e)
			}
		}
	}
}

func ExampleNewSystem() {
	w := ecs.NewWorld()
	e := w.Spawn(Health{Points: 0})
	ecs.NewSchedule(ecs.NewSystem("bury", bury)).Run(w)

	fmt.Println(w.Alive(e), ecs.Resource[Score](w).Points)
	// Output: false 1
}

func fall(v *Velocity, now ecs.Time) { v.Y += 60 * now.Delta }

func ExampleSystem() {
	type Paused bool
	playing := func(w *ecs.World) bool { return !bool(*ecs.Resource[Paused](w)) }

	tick := ecs.NewSchedule(
		ecs.Update2(move).In(ecs.FixedStep).After("fall"),
		ecs.Each2(fall).In(ecs.FixedStep).Where(ecs.Without[Enemy]()),
		ecs.DespawnIf(offScreen).If(playing),
	)

	w := ecs.NewWorld()
	e := w.Spawn(Position{}, Velocity{})
	tick.RunFor(w, 2.0/60)
	fmt.Println(ecs.LookupOf[Position](w).Get(e))
	// Output: {0 3}
}

func ExampleSchedule_Start() {
	w, tick := ecs.NewWorld(), ecs.NewSchedule(ecs.Update2(move))
	e := w.Spawn(Position{}, Velocity{X: 1})

	w.Advance(1.0 / 60)
	tick.Start(w, ecs.Simulation)
	fmt.Println("drawing, while move runs")
	w.Join()
	fmt.Println(ecs.LookupOf[Position](w).Get(e))
	// Output:
	// drawing, while move runs
	// {1 0}
}

func ExampleSchedule_Mermaid() {
	fmt.Print(ecs.NewSchedule(ecs.Update2(move), ecs.DespawnIf(offScreen)).Mermaid())
	// Output:
	// flowchart LR
	//   subgraph Simulation
	//     s0["move"]
	//     s1["offScreen"]
	//   end
	//   d0(["ecs#95;test.Position"])
	//   d1(["ecs#95;test.Velocity"])
	//   s0 --> d0
	//   d1 --> s0
	//   d0 --> s1
}

func ExampleEventsOf() {
	strike := ecs.NewSystem("strike", func(s *ecs.Setup) func() {
		hits := ecs.EventsOf[Hit](s)
		return func() { hits.Send(Hit{Damage: 3}) }
	})
	report := ecs.NewSystem("report", func(s *ecs.Setup) func() {
		hits := ecs.ReaderOf[Hit](s)
		return func() {
			for hit := range hits.Read() {
				fmt.Println("hit for", hit.Damage)
			}
		}
	})
	ecs.NewSchedule(strike, report).Run(ecs.NewWorld())
	// Output: hit for 3
}

func ExampleNewEvents() {
	keys := ecs.NewEvents[rune]()
	menu := keys.Reader()

	keys.Send('q')
	keys.EndFrame()
	for key := range menu.Read() {
		fmt.Printf("%c\n", key)
	}
	// Output: q
}

func ExampleMemoize() {
	pathLength := ecs.Memoize(256, func(cell [2]int) int {
		fmt.Println("searching from", cell)
		return cell[0] + cell[1]
	})
	fmt.Println(pathLength([2]int{3, 4}), pathLength([2]int{3, 4}))
	// Output:
	// searching from [3 4]
	// 7 7
}

type Wind struct{ X float64 }

func blow(e ecs.Entity, p *Position, wind ecs.Res[Wind], commands *ecs.Commands) {
	if p.X += wind.Value.X; p.X > 640 {
		commands.Despawn(e)
	}
}

func ExampleRes() {
	w := ecs.NewWorld()
	e := w.Spawn(Position{X: 639})
	ecs.Resource[Wind](w).X = 2
	ecs.NewSchedule(ecs.Each4(blow)).Run(w)
	fmt.Println(w.Alive(e))
	// Output: false
}

func moveAll(positions []Position, velocities ecs.In[Velocity]) {
	for i, v := range velocities {
		positions[i].X += v.X
		positions[i].Y += v.Y
	}
}

func ExampleColumns2() {
	w := ecs.NewWorld()
	e := w.Spawn(Position{}, Velocity{X: 1})
	tick := ecs.NewSchedule(ecs.Columns2("move", moveAll))
	tick.Run(w)
	fmt.Println(ecs.LookupOf[Position](w).Get(e))
	// Output: {1 0}
}
