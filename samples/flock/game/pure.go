package game

import (
	"github.com/molt/molt/ecs"
	"github.com/molt/molt/ecs/near"
	"github.com/molt/molt/samples/internal/play"
)

// newPure has no objects: the hawk is a resource.
func newPure(count int) play.Form {
	w := ecs.NewWorld()
	view := play.Populate(w, count, play.Bird, ecs.Resource[Hawk](w).show, Company{})
	return play.NewPure(w, view, play.Steer("hunt", (*Hawk).hunt), ecs.NewSystem("lookAround", lookAround), ecs.Update3(flyBird))
}

// lookAround is the objects' loop over pairs, with an index in place of the inner loop. The index
// keeps spawn order, on which a sum of floats depends.
func lookAround(s *ecs.Setup) func() {
	const birdsPerJob = 256
	query, world := ecs.NewQuery2[play.Body, Company](s, ecs.Reads[play.Body]()), s.World()
	var (
		bodies    []play.Body
		companies []*Company
		index     near.Index
	)
	look := func(start, end int) {
		for i := start; i < end; i++ {
			var c Company
			for j := range index.Around(i, sight) {
				if bodies[i].Near(bodies[j], sight) {
					c.notice(&bodies[i], &bodies[j])
				}
			}
			*companies[i] = c
		}
	}
	return func() {
		bodies, companies = bodies[:0], companies[:0]
		for body, company := range query.InOrder() {
			bodies, companies = append(bodies, *body), append(companies, company)
		}
		index.Build(len(bodies), func(i int) near.Rect { return near.Point(bodies[i].X, bodies[i].Y) })
		world.Parallel(len(bodies), birdsPerJob, look)
	}
}

func flyBird(b play.Body, c Company, hawk ecs.Res[Hawk]) play.Body { return fly(b, c, hawk.Value) }
