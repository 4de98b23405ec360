package near_test

import (
	"fmt"
	"slices"

	"github.com/molt/molt/ecs"
	"github.com/molt/molt/ecs/near"
)

func Example_entities() {
	type Crate struct{ x, y, size float64 }
	w := ecs.NewWorld()
	for _, x := range []float64{30, 200, 20} {
		w.Spawn(Crate{x: x, size: 16})
	}
	shot := struct{ x, y float64 }{32, 8}

	var index near.Index
	query, crates := ecs.NewQuery(w, ecs.Reads[Crate]()), ecs.LookupOf[Crate](w)
	all := slices.Collect(query.EntitiesInOrder())
	index.Build(len(all), func(i int) near.Rect {
		c := crates.Get(all[i])
		return near.Box(c.x, c.y, c.size, c.size)
	})
	for i := range index.Within(near.Point(shot.x, shot.y), 0) {
		fmt.Println("the shot may hit", all[i])
	}
	// Output:
	// the shot may hit 0v1
	// the shot may hit 2v1
}
