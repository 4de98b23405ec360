package game

import (
	"github.com/molt/molt/ecs"
	"github.com/molt/molt/samples/internal/play"
)

// newPure makes the ship and the fleet entities too, and the HUD a resource.
func newPure(count int) play.Form {
	w := ecs.NewWorld()
	player, enemy := w.Spawn(firstShip), w.Spawn(Fleet{Bullets: count})
	spawn := armoury(w)
	ships, fleets, hud := ecs.StoreOf[Ship](w), ecs.StoreOf[Fleet](w), ecs.Resource[HUD](w)
	// Spawning at once takes an exclusive system, and a pointer into a column must not outlive a spawn.
	act := func(*ecs.World) {
		ship, fleet := ships.Get(player), fleets.Get(enemy)
		ship.update(*ecs.Resource[play.Input](w), spawn)
		fleet.update(ship, spawn)
		hud.update(ship)
		*ships.Edit(player), *fleets.Edit(enemy) = ship, fleet
	}
	view := newView(w, func(p *play.Picture) { show(p, ships.Get(player), fleets.Get(enemy), *hud) })
	return play.NewPure(w, view, ecs.Exclusive(act).Named("act"), flyBullets(), tallyHits().In(ecs.Presentation))
}

func flyBullets() ecs.System {
	return ecs.NewSystem("flyBullets", func(s *ecs.Setup) func() {
		query, onlyShip, onlyFleet := ecs.NewQuery(s, ecs.Writes[Bullet]()), only[Ship](s), only[Fleet](s)
		fly := func(chunk ecs.Chunk, commands *ecs.Commands) {
			ship, fleet, bullets := onlyShip(), onlyFleet(), ecs.Write[Bullet](chunk)
			for i, e := range chunk.Entities() {
				hit, spent := bullets[i].fly(&ship, &fleet)
				if hit.Target != nothing {
					ecs.Send(commands, hit)
				}
				if spent {
					commands.Despawn(e)
				}
			}
		}
		return func() { query.Parallel(fly) }
	})
}

// tallyHits goes in a later group than flyBullets, whose events are sent as its group ends.
func tallyHits() ecs.System {
	return ecs.NewSystem("tallyHits", func(s *ecs.Setup) func() {
		hits, hud := ecs.ReaderOf[Hit](s), ecs.Resource[HUD](s)
		ships, fleets := ecs.NewQuery1[Ship](s), ecs.NewQuery1[Fleet](s)
		return func() {
			for hit := range hits.Read() {
				for _, ship := range ships.All() {
					ship.suffer(hit)
				}
				for _, fleet := range fleets.All() {
					fleet.suffer(hit)
				}
				hud.count(hit)
			}
		}
	})
}

// armoury returns the function that spawns a bullet.
func armoury(w *ecs.World) func(Bullet) {
	spawner, store := ecs.NewSpawner(w, Bullet{}), ecs.StoreOf[Bullet](w)
	return func(b Bullet) { *store.Edit(spawner.Spawn()) = b }
}

// only returns a function that reads the one C in a world.
func only[C any](in ecs.Scope) func() C {
	query, values := ecs.NewQuery(in, ecs.With[C]()), ecs.LookupOf[C](in)
	return func() C { return values.Get(query.Single()) }
}
