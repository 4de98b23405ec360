package readonly

import (
	"slices"

	"github.com/molt/molt/internal/vet/testdata/game/motion"
	"github.com/molt/molt/ecs"
)

func rummage(b motion.Bag) {
	b.Items[0] = 1           // want `system rummage writes through b, .* take a \*motion.Bag`
	delete(b.Counts, "gold") // want "writes through b"
	slices.Sort(b.Items)     // want "writes through b"
	b.Spend()                // want "writes through b"
	items := b.Items
	items[1]++                 // want "writes through b"
	_ = append(b.Items[:0], 1) // want "writes through b"

	own := slices.Clone(b.Items)
	own[0] = 1
	later := b.Items
	later = slices.Clone(later)
	later[0] = 1
	_ = append(b.Items[:1:1], 1)
}

func fill(b *motion.Bag) { b.Items[0] = 1 }

func sort(b motion.Bag) motion.Bag {
	slices.Sort(b.Items)
	return b
}

var _ = ecs.NewSchedule(ecs.Each1(rummage), ecs.Each1(fill), ecs.Update1(sort))

func columns(c ecs.Chunk) {
	velocities, positions := ecs.Read[motion.Velocity](c), ecs.Write[motion.Position](c)
	for i := range velocities {
		positions[i].X += velocities[i].Speed()
		velocities[i].X = 0 // want "a column from ecs.Read"
		v := &velocities[i]
		v.Flip() // want "a column from ecs.Read"
	}
	for _, b := range ecs.Read[motion.Bag](c) {
		b.Items[0]++ // want "a column from ecs.Read"
	}
	slices.Reverse(c.Entities()) // want "list of entities"
}

type mover struct {
	query *ecs.Query2[motion.Position, motion.Velocity]
}

func newMover(w *ecs.World) *mover {
	return &mover{query: ecs.NewQuery2[motion.Position, motion.Velocity](w, ecs.Reads[motion.Velocity]())}
}

func (m *mover) run() {
	for p, v := range m.query.All() {
		p.X += v.X
		v.X = 0 // want "v, which the query only reads"
	}
}

func handles(s *ecs.Setup) func() {
	bags, store, shop := ecs.LookupOf[motion.Bag](s), ecs.StoreOf[motion.Bag](s), ecs.ReadResource[motion.Bag](s)
	return func() {
		var e ecs.Entity
		bags.Get(e).Items[0]++ // want "a component from a Lookup"
		store.Edit(e).Items[0]++
		shop().Counts["gold"]++ // want "a resource from ecs.ReadResource"
	}
}
