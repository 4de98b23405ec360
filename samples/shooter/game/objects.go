package game

import (
	"slices"

	"github.com/molt/molt/samples/internal/play"
)

// objects is the game without molt. A hit is a call.
type objects struct {
	ship    Ship
	fleet   Fleet
	hud     HUD
	bullets []*Bullet
}

func newObjects(count int) play.Form { return &objects{ship: firstShip, fleet: Fleet{Bullets: count}} }

func (g *objects) Update(in play.Input) error {
	g.ship.update(in, g.spawn)
	g.fleet.update(g.ship, g.spawn)
	g.hud.update(g.ship)
	g.bullets = slices.DeleteFunc(g.bullets, func(b *Bullet) bool {
		hit, spent := b.fly(&g.ship, &g.fleet)
		if hit.Target != nothing {
			g.ship.suffer(hit)
			g.fleet.suffer(hit)
			g.hud.count(hit)
		}
		return spent
	})
	return nil
}

func (g *objects) spawn(b Bullet) { g.bullets = append(g.bullets, &b) }

func (g *objects) Draw(screen *play.Screen) {
	for _, b := range g.bullets {
		screen.DrawImage(screen.Look(b.Shape, &b.Body))
	}
	screen.DrawFew(g.showFew)
}

func (g *objects) Show(p *play.Picture) {
	for _, b := range g.bullets {
		p.Add(b.Shape, b.Body)
	}
	g.showFew(p)
}

func (g *objects) showFew(p *play.Picture) { show(p, g.ship, g.fleet, g.hud) }
