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
	spawn := armoury(b.World())
	ship := &player{Ship: firstShip, spawn: spawn}
	fleet, hud := &enemy{Fleet: Fleet{Bullets: count}, player: ship, spawn: spawn}, &scoreboard{player: ship}
	mirror(b, "Player", ship, func(p *player) *Ship { return &p.Ship })
	mirror(b, "Fleet", fleet, func(e *enemy) *Fleet { return &e.Fleet })
	b.Tree().Add(gameobject.New("HUD", hud))
	return play.NewHybrid(b, newView(b.World(), func(p *play.Picture) { show(p, ship.Ship, fleet.Fleet, hud.HUD) }))
}

// mirror adds an object that owns a component of a new entity, so that systems can read it.
func mirror[T any, C comparable](b *bridge.Bridge, name string, component *T, field func(*T) *C) {
	bridge.ToEntity(b, field, func(c *C) *C { return c })
	o := b.Tree().Add(gameobject.New(name, component))
	if err := b.Link(o, b.World().Spawn(*field(component))); err != nil {
		panic(err)
	}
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
