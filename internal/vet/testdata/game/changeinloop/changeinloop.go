package changeinloop

import (
	"github.com/molt/molt/ecs"
	"github.com/molt/molt/internal/vet/testdata/game/motion"
)

type game struct {
	world   *ecs.World
	movers  *ecs.Query1[motion.Position]
	store   ecs.Store[motion.Position]
	spawner *ecs.Spawner
}

func (g *game) kill(e ecs.Entity) {
	g.store.Set(e, motion.Position{})
	g.world.Despawn(e)
}

func (g *game) wrong() {
	for e, p := range g.movers.All() {
		if p.X < 0 {
			g.world.Despawn(e) // want "g.world.Despawn makes a structural change, so the loop on line 21 panics"
		}
	}
	for e := range g.movers.EntitiesInOrder() {
		switch e.Index() {
		case 0:
			g.kill(e) // want "g.kill makes a structural change"
			break
		case 1:
			g.store.Remove(e) // want "structural change"
			continue
		}
		for range 3 {
			g.spawner.Spawn() // want "structural change"
			break
		}
	}
	for e := range ecs.NewQuery2[motion.Position, motion.Velocity](g.world).Rows() {
		g.world.Instantiate(e) // want "structural change"
	}
	for c := range g.movers.Chunks() {
		g.world.Despawn(c.Entities()[0]) // want "structural change"
		return
	}
}

func (g *game) right(commands *ecs.Commands) (later []func()) {
rounds:
	for range 3 {
		for e := range g.movers.Entities() {
			switch e.Index() {
			case 0:
				g.world.Despawn(e)
				return nil
			case 1:
				g.kill(e)
				continue rounds
			}
			g.store.Set(e, motion.Position{})
			commands.Despawn(e)
			later = append(later, func() { g.world.Despawn(e) })
			defer g.kill(e)
			if e.IsZero() {
				g.spawner.Spawn()
				break
			}
		}
		commands.Apply()
	}
	for i := g.movers.Count() - 1; i >= 0; i-- {
		g.world.Despawn(g.movers.At(i))
	}
	return later
}

func twoWorlds(from, to *ecs.World) {
	same := from
	for e, p := range ecs.NewQuery1[motion.Position](from).All() {
		to.Spawn(*p)
		same.Despawn(e) // want "structural change"
	}
}
