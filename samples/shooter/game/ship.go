package game

import "github.com/molt/molt/samples/internal/play"

const (
	fullEnergy, fullLives    = 120, 3
	shipRadius, shieldRadius = 3, 44
	ceiling                  = 32 // or the score would hide the ship
	// A ship that is struck is gone for some frames, and then safe for some more.
	goneFor, safeFor = 60, 120
)

// Ship is the player.
type Ship struct {
	play.Body
	Lives, Energy    int
	Shielded, Struck bool
	// Recovery counts down the frames in which it is gone, and then safe.
	Recovery int
	// Round counts the games played before this one.
	Round, Age int
	held       bool
}

var firstShip = Ship{Body: play.Body{X: play.Width / 2, Y: play.Height - 40}, Lives: fullLives, Energy: fullEnergy}

func (s *Ship) gone() bool { return s.Lives == 0 || s.Recovery > safeFor }

func (s *Ship) update(in play.Input, spawn func(Bullet)) {
	clicked := in.Pressed && !s.held
	s.held, s.Age, s.Recovery = in.Pressed, s.Age+1, max(s.Recovery-1, 0)
	switch {
	case s.Struck:
		burst(s.Body, spawn)
		s.Struck, s.Shielded = false, false
		s.Lives, s.Energy, s.Recovery = s.Lives-1, fullEnergy, goneFor+safeFor
	case s.Lives == 0 && clicked && s.Recovery <= safeFor:
		s.Lives, s.Round = fullLives, s.Round+1
	}
	in.Y = max(in.Y, ceiling)
	s.Body = s.Chase(in, 0.25)
	if !s.gone() {
		s.shield(in.Pressed)
		s.fire(spawn)
	}
}

// shield keeps a shield that has run out down until a third of the energy is back.
func (s *Ship) shield(wanted bool) {
	if s.Shielded = wanted && (s.Shielded && s.Energy > 0 || s.Energy > fullEnergy/3); s.Shielded {
		s.Energy--
	} else if s.Age%4 == 0 {
		s.Energy = min(s.Energy+1, fullEnergy)
	}
}

func (s *Ship) fire(spawn func(Bullet)) {
	for lane := -2.0; lane <= 2 && s.Age%5 == 0; lane++ {
		spawn(Bullet{play.Body{X: s.X + 3*lane, Y: s.Y - 8, VX: 0.3 * lane, VY: -8}, play.Shot})
	}
}

func (s *Ship) suffer(hit Hit) { s.Struck = s.Struck || hit.Target == theShip }

func (s *Ship) show(p *play.Picture) {
	if !s.gone() && s.Recovery/6%2 == 0 {
		p.Add(play.Ship, s.Body)
		p.Add(play.Pip, s.Body) // the only part that a bolt can strike
	}
	if s.Shielded {
		p.Add(play.Shield, s.Body)
	}
}
