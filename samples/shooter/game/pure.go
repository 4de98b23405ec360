package game

import (
	"github.com/molt/molt/ecs"
	"github.com/molt/molt/samples/internal/play"
)

// newPure makes the ship and the fleet entities too, and the HUD a resource.
func newPure(count int) play.Form {
	w := ecs.NewWorld()
	w.Spawn(firstShip)
	w.Spawn(Fleet{Bullets: count})
	spawn, showBullets := armoury(w)
	theShip, theFleet := play.Only[Ship](w), play.Only[Fleet](w)
	fire := func(*ecs.World) {
		ship, fleet := theShip(), theFleet()
		fleet.fire(spawn)
		ship.fire(spawn)
	}
	return play.Pure(w, func(p *play.Picture) {
		showBullets(p)
		show(p, theShip(), theFleet(), *ecs.Resource[HUD](w))
	},
		ecs.Each1((*Fleet).advance), play.Steer("steer", (*Ship).steer), ecs.Exclusive(fire).Named("fire"),
		flyBullets(), tallyHits().In(ecs.Presentation))
}

func flyBullets() ecs.System {
	return ecs.NewSystem("flyBullets", func(s *ecs.Setup) func() {
		query, theShip, theFleet := ecs.NewQuery(s, ecs.Writes[Bullet]()), play.Only[Ship](s), play.Only[Fleet](s)
		fly := func(chunk ecs.Chunk, commands *ecs.Commands) {
			ship, fleet, bullets := theShip(), theFleet(), ecs.Write[Bullet](chunk)
			for i, e := range chunk.Entities() {
				b := &bullets[i]
				b.Body = b.Moved()
				hit, struck := strike(*b, &ship, &fleet)
				if struck {
					ecs.Send(commands, hit)
				}
				if struck || b.outside() {
					commands.Despawn(e)
				}
			}
		}
		return func() { query.Parallel(fly) }
	})
}

func tallyHits() ecs.System {
	return ecs.NewSystem("tallyHits", func(s *ecs.Setup) func() {
		hits, hud, fleets := ecs.ReaderOf[Hit](s), ecs.Resource[HUD](s), ecs.NewQuery1[Fleet](s)
		return func() {
			hud.tick()
			for hit := range hits.Read() {
				hud.count(hit)
				for _, fleet := range fleets.All() {
					fleet.suffer(hit)
				}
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
