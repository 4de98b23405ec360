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

func ExampleStoreOf() {
	w := ecs.NewWorld()
	orc := w.Spawn(ecs.Name("orc"), Health{Points: 10})

	healths := ecs.StoreOf[Health](w)
	healths.Edit(orc).Points -= 3
	ecs.StoreOf[Enemy](w).Set(orc, Enemy{})
	fmt.Println(healths.Get(orc))

	w.Despawn(orc)
	fmt.Println(w.Alive(orc), healths.Has(orc))
	// Output:
	// {7}
	// false false
}

func ExampleSpawner() {
	w := ecs.NewWorld()
	bullets := ecs.NewSpawner(w, Position{}, Velocity{Y: -4})
	bullets.Spawn()
	bullets.SpawnBatch(1000, func(c ecs.Chunk) {
		positions := ecs.Write[Position](c)
		for i := range positions {
			positions[i].X = float64(i)
		}
	})
	fmt.Println(w.Len())
	// Output: 1001
}

func ExampleQuery2_All() {
	w := ecs.NewWorld()
	w.Spawn(Position{}, Velocity{X: 2})

	movers := ecs.NewQuery2[Position, Velocity](w, ecs.Reads[Velocity](), ecs.Without[Enemy]())
	for p, v := range movers.All() {
		p.X += v.X
		fmt.Println(*p)
	}
	// Output: {2 0}
}

func ExampleQuery3_Rows() {
	w := ecs.NewWorld()
	w.Spawn(Position{}, Velocity{X: 2}, Health{Points: 3})

	for e, row := range ecs.NewQuery3[Position, Velocity, Health](w).Rows() {
		p, v, health := row.Get()
		p.X += v.X
		fmt.Println(e, *p, *health)
	}
	// Output: 0v1 {2 0} {3}
}

func ExampleQuery_Chunks() {
	w := ecs.NewWorld()
	w.Spawn(Position{}, Velocity{X: 2})
	w.Spawn(Position{}, Velocity{X: 2}, Health{})

	movers := ecs.NewQuery(w, ecs.Writes[Position](), ecs.Reads[Velocity](), ecs.Optional(ecs.Reads[Health]()))
	for c := range movers.Chunks() {
		positions, velocities, healths := ecs.Write[Position](c), ecs.Read[Velocity](c), ecs.Read[Health](c)
		for i := range positions {
			if healths == nil || healths[i].Points > 0 {
				positions[i].X += velocities[i].X
			}
		}
		fmt.Println(positions)
	}
	// Output:
	// [{0 0}]
	// [{2 0}]
}

func ExampleCommands() {
	w := ecs.NewWorld()
	w.Spawn(Health{Points: 0})

	commands := ecs.NewCommands(w)
	for e, health := range ecs.NewQuery1[Health](w).All() {
		if health.Points <= 0 {
			commands.Despawn(e)
			ecs.Set(commands, commands.Spawn(), ecs.Name("grave"))
		}
	}
	commands.Apply()
	fmt.Println(w.Find("grave"))
	// Output: 0v2 true
}

func ExampleShared() {
	type Team struct {
		ecs.Shared
		Colour string
	}
	w := ecs.NewWorld()
	w.Spawn(Health{}, Team{Colour: "red"})
	w.Spawn(Health{}, Team{Colour: "blue"})

	reds := ecs.NewQuery(w, ecs.Sharing(Team{Colour: "red"}))
	fmt.Println(reds.Count())
	// Output: 1
}

func ExampleCleanup() {
	type Voice struct {
		ecs.Cleanup
		Channel int
	}
	w := ecs.NewWorld()
	w.Despawn(w.Spawn(Position{}, Voice{Channel: 3}))

	orphans := ecs.NewQuery1[Voice](w, ecs.With[ecs.Despawned]())
	for _, voice := range orphans.All() {
		fmt.Println("stop channel", voice.Channel)
	}
	ecs.StoreOf[Voice](w).RemoveAll(orphans.Query)
	fmt.Println(w.Len())
	// Output:
	// stop channel 3
	// 0
}

func ExampleWorld_Instantiate() {
	w := ecs.NewWorld()
	ship := w.Spawn(ecs.Prefab{}, Position{})
	gun := w.Spawn(ecs.Prefab{}, Target{Entity: ship})
	if err := w.SetParent(gun, ship); err != nil {
		panic(err)
	}

	copied := w.Instantiate(ship)
	for child := range w.Children(copied) {
		fmt.Println(ecs.LookupOf[Target](w).Get(child).Entity == copied)
	}
	// Output: true
}

func ExampleWorld_Save() {
	w := ecs.NewWorld()
	hero := w.Spawn(Health{Points: 10})

	snapshot, err := w.Save()
	if err != nil {
		panic(err)
	}
	w.Despawn(hero)
	if err := w.Restore(snapshot); err != nil {
		panic(err)
	}
	fmt.Println(ecs.LookupOf[Health](w).Get(hero))
	// Output: {10}
}

func ExampleWorld_Clone() {
	w, tick := ecs.NewWorld(), ecs.NewSchedule(ecs.Update2(move))
	shot := w.Spawn(Position{}, Velocity{X: 2})

	future := w.Clone()
	for range 300 {
		tick.Run(future)
	}
	fmt.Println(ecs.LookupOf[Position](future).Get(shot), ecs.LookupOf[Position](w).Get(shot))
	// Output: {600 0} {0 0}
}
