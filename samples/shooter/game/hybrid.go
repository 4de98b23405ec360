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
	ship := &player{Ship: firstShip, spawn: spawn}
	fleet, hud := &enemy{Fleet: Fleet{Bullets: count}, player: ship, spawn: spawn}, &scoreboard{player: ship}
	play.Mirror(b, "Player", ship, func(p *player) *Ship { return &p.Ship })
	play.Mirror(b, "Fleet", fleet, func(e *enemy) *Fleet { return &e.Fleet })
	b.Tree().Add(gameobject.New("HUD", hud))
	return play.Hybrid(b, func(p *play.Picture) {
		showBullets(p)
		show(p, ship.Ship, fleet.Fleet, hud.HUD)
	})
}

// listener gives the component that embeds it a reader of its own.
type listener struct{ hits ecs.Reader[Hit] }

func (l *listener) Awake(o *gameobject.Object) { l.hits = bridge.Listen[Hit](o) }

type player struct {
	Ship
	listener
	spawn func(Bullet)
}

// Priority moves the ship before the foes aim at it.
func (*player) Priority() int { return -1 }

func (p *player) Update(o *gameobject.Object, _ float64) { p.update(play.InputOf(o), p.spawn) }

func (p *player) LateUpdate(*gameobject.Object, float64) {
	for hit := range p.hits.Read() {
		p.suffer(hit)
	}
}

type enemy struct {
	Fleet
	listener
	player *player
	spawn  func(Bullet)
}

func (e *enemy) Update(*gameobject.Object, float64) { e.update(e.player.Ship, e.spawn) }

func (e *enemy) LateUpdate(*gameobject.Object, float64) {
	for hit := range e.hits.Read() {
		e.suffer(hit)
	}
}

type scoreboard struct {
	HUD
	listener
	player *player
}

func (s *scoreboard) Update(*gameobject.Object, float64) { s.update(s.player.Ship) }

func (s *scoreboard) LateUpdate(*gameobject.Object, float64) {
	for hit := range s.hits.Read() {
		s.count(hit)
	}
}
