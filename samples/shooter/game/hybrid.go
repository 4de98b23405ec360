package game

import (
	"github.com/molt/molt/bridge"
	"github.com/molt/molt/ecs"
	"github.com/molt/molt/gameobject"
	"github.com/molt/molt/samples/internal/play"
)

// newHybrid keeps the player, the fleet and the HUD as objects. Bullets are entities, and hits events.
func newHybrid(count int) play.Form {
	b := bridge.New(flyBullets())
	spawn, showBullets := armoury(b.World())
	ship, fleet, hud := &player{firstShip, spawn}, &enemy{Fleet: Fleet{Bullets: count}, spawn: spawn}, &scoreboard{}
	play.Mirror(b, "Player", ship, func(p *player) *Ship { return &p.Ship })
	play.Mirror(b, "Fleet", fleet, func(e *enemy) *Fleet { return &e.Fleet })
	b.Tree().Add(gameobject.New("HUD", hud))
	return play.Hybrid(b, func(p *play.Picture) {
		showBullets(p)
		show(p, ship.Ship, fleet.Fleet, hud.HUD)
	})
}

// Component types update in the order of their names, so the enemy fires first.
type enemy struct {
	Fleet
	spawn func(Bullet)
	hits  ecs.Reader[Hit]
}

func (e *enemy) Awake(o *gameobject.Object) { e.hits = bridge.Listen[Hit](o) }

func (e *enemy) Update(*gameobject.Object, float64) {
	e.advance()
	e.fire(e.spawn)
}

func (e *enemy) LateUpdate(*gameobject.Object, float64) {
	for hit := range e.hits.Read() {
		e.suffer(hit)
	}
}

type player struct {
	Ship
	spawn func(Bullet)
}

func (p *player) Update(o *gameobject.Object, _ float64) {
	p.steer(play.InputOf(o))
	p.fire(p.spawn)
}

type scoreboard struct {
	HUD
	hits ecs.Reader[Hit]
}

func (s *scoreboard) Awake(o *gameobject.Object) { s.hits = bridge.Listen[Hit](o) }

func (s *scoreboard) LateUpdate(*gameobject.Object, float64) {
	s.tick()
	for hit := range s.hits.Read() {
		s.count(hit)
	}
}
