package game

import (
	"github.com/molt/molt/ecs"
	"github.com/molt/molt/samples/internal/play"
)

// newPure makes the ship and the fleet entities too, and the HUD a resource.
func newPure(count int) play.Form {
	w := ecs.NewWorld()
	player, enemy := w.Spawn(firstShip), w.Spawn(Fleet{Bullets: count})
	spawn, showBullets := armoury(w)
	ships, fleets, hud := ecs.StoreOf[Ship](w), ecs.StoreOf[Fleet](w), ecs.Resource[HUD](w)
	// Spawning at once takes an exclusive system, and a pointer into a column must not outlive a spawn.
	act := func(*ecs.World) {
		ship, fleet := ships.Get(player), fleets.Get(enemy)
		ship.update(*ecs.Resource[play.Input](w), spawn)
		fleet.update(ship, spawn)
		hud.update(ship)
		*ships.Edit(player), *fleets.Edit(enemy) = ship, fleet
	}
	return play.Pure(w, func(p *play.Picture) {
		showBullets(p)
		show(p, ships.Get(player), fleets.Get(enemy), *hud)
	}, ecs.Exclusive(act).Named("act"), flyBullets(), tallyHits().In(ecs.Presentation))
}

func flyBullets() ecs.System {
	return ecs.NewSystem("flyBullets", func(s *ecs.Setup) func() {
		query, onlyShip, onlyFleet := ecs.NewQuery(s, ecs.Writes[Bullet]()), play.Only[Ship](s), play.Only[Fleet](s)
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

// armoury returns the functions that spawn a bullet, and that show all of them.
func armoury(w *ecs.World) (spawn func(Bullet), showBullets func(*play.Picture)) {
	spawner, store, query := ecs.NewSpawner(w, Bullet{}), ecs.StoreOf[Bullet](w), ecs.NewQuery1[Bullet](w, ecs.Reads[Bullet]())
	return func(b Bullet) { *store.Edit(spawner.Spawn()) = b }, func(p *play.Picture) {
		for _, b := range query.InOrder() {
			p.Add(b.Shape, b.Body)
		}
	}
}
