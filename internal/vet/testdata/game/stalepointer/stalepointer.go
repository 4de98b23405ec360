package stalepointer

import (
	"github.com/molt/molt/bridge"
	"github.com/molt/molt/internal/vet/testdata/game/motion"
	"github.com/molt/molt/ecs"
)

type positions = ecs.Store[motion.Position]

func acrossDespawn(w *ecs.World, store positions, e, other ecs.Entity) {
	p := store.Edit(e)
	w.Despawn(other)
	p.X++ // want "p points into a column, and w.Despawn on line 13 may have moved its row"
	p.Y++
}

func acrossACall(w *ecs.World, store positions, e ecs.Entity, sometimes bool) {
	x := &store.Edit(e).X
	if sometimes {
		motion.Litter(w)
	}
	*x = 1 // want "motion.Litter"
}

func roundALoop(w *ecs.World, store positions, e ecs.Entity) {
	p := store.Edit(e)
	for range 3 {
		w.Spawn(*p) // want "p points into a column"
	}
}

func inOneStatement(w *ecs.World, bags ecs.Store[motion.Bag], e ecs.Entity) {
	bags.Edit(e).Owner = w.Spawn() // want "found before w.Spawn moves rows"
}

func fromALoop(w *ecs.World, q *ecs.Query1[motion.Position]) float64 {
	var found *motion.Position
	for _, p := range q.All() {
		found = p
	}
	w.Reset()
	return found.X // want "found points into a column"
}

func safe(w *ecs.World, store positions, bags ecs.Store[motion.Bag], q *ecs.Query1[motion.Position], e ecs.Entity) {
	defer w.Despawn(e)
	p := store.Edit(e)
	if p.X < 0 {
		w.Despawn(e)
		return
	}
	value, items := *p, bags.Edit(e).Items
	w.Spawn(*p)
	p = store.Edit(e)
	p.X = value.X + float64(items[0])
	for range 3 {
		fresh := store.Edit(e)
		w.Spawn(*fresh)
	}
	for e, p := range q.All() {
		if p.X < 0 {
			w.Despawn(e)
			break
		}
	}
}

func system(s *ecs.Setup) func() {
	store, velocities := ecs.StoreOf[motion.Position](s), ecs.StoreOf[motion.Velocity](s)
	return func() {
		p := store.Edit(ecs.Entity{})
		velocities.Set(ecs.Entity{}, motion.Velocity{})
		p.X++
	}
}

type camera struct {
	target *motion.Position
	seen   []*motion.Position
	trail  []motion.Position
	x      *float64
	home   *motion.Velocity
	life   *int
}

func (c *camera) keep(store positions, e ecs.Entity, chunk ecs.Chunk) {
	c.target = store.Edit(e) // want "this keeps a pointer into a column"
	column := ecs.Write[motion.Position](chunk)
	c.seen = append(c.seen, &column[0]) // want "this keeps"
	c.trail = append(c.trail, column...)
}

func (c *camera) follow(p *motion.Position) { c.target = p } // want "this keeps" "all its workers"

var _ = ecs.Each1(new(camera).follow)

func (c *camera) views(set *bridge.Set, sparks []*motion.Spark) {
	s := sparks[0]
	c.target = s.Position // want "this keeps"
	c.x = &s.X            // want "this keeps"
	c.home, c.life, c.x = s.Home, &s.Life, &s.Home.X

	y := &s.Position.Y
	for range bridge.TrackWindow(set, sparks) {
	}
	*y = 0 // want "y points into a column, and bridge.TrackWindow"
}
