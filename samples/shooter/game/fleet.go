package game

import (
	"math"

	"github.com/molt/molt/samples/internal/play"
)

const (
	foeRadius = 17
	restFor   = 110 // frames before each wave
)

// Foe is one of the fleet.
type Foe struct {
	play.Body
	// Flash counts down the frames in which a hit shows.
	Health, Flash int
	Flying        bool
}

// Fleet is the foes. When all are destroyed, a tougher and faster wave follows.
type Fleet struct {
	Foes [3]Foe
	// Bullets is about how many bolts are in the air at the height of a wave.
	Bullets int
	// Rest counts down the frames until the wave opens fire, and Reload those until its next volley.
	Wave, Rest, Reload  int
	Round, Age, Volleys int
}

func (f *Fleet) fullHealth() int { return 60 + 10*f.Wave }

func (f *Fleet) update(ship Ship, spawn func(Bullet)) {
	if f.Round != ship.Round {
		*f = Fleet{Bullets: f.Bullets, Round: ship.Round}
	}
	f.Age, f.Rest = f.Age+1, max(f.Rest-1, 0)
	flying := make([]int, 0, len(f.Foes))
	for i := range f.Foes {
		foe, t := &f.Foes[i], float64(f.Age)*play.Tick+2*float64(i)
		if foe.Flying && foe.Health <= 0 {
			burst(foe.Body, spawn)
			foe.Flying = false
		}
		if foe.Flying {
			foe.Body = foe.Chase(play.Input{X: station(i) + 45*math.Sin(t*0.7), Y: 100 + 35*math.Cos(t)}, 0.03)
			foe.Flash, flying = max(foe.Flash-1, 0), append(flying, i)
		}
	}
	switch {
	case len(flying) == 0:
		f.Wave, f.Rest = f.Wave+1, restFor
		for i := range f.Foes {
			f.Foes[i] = Foe{Body: play.Body{X: station(i), Y: -400}, Health: f.fullHealth(), Flying: true}
		}
	case f.Reload > 0:
		f.Reload--
	case f.Rest == 0 && !ship.gone():
		// The foes take turns, so the last one fires three times as often.
		f.fire(f.Foes[flying[f.Volleys%len(flying)]].Body, ship, spawn)
		f.Volleys, f.Reload = f.Volleys+1, max(32-2*f.Wave, 10)
	}
}

// station is where across the field a foe hovers.
func station(foe int) float64 { return play.Width * (0.2 + 0.3*float64(foe)) }

// fire sends out a ring of petals with wide gaps between them. Every fourth ring has a petal
// aimed at the ship. More bullets make the petals denser, and leave the gaps.
func (f *Fleet) fire(from play.Body, ship Ship, spawn func(Bullet)) {
	petals, pace := min(5+f.Wave/3, 9), 1.2+0.08*float64(f.Wave)
	heading, bolts := float64(f.Age)*0.011, max(f.Bullets/6/petals, 1)
	if f.Volleys%4 == 0 {
		heading = math.Atan2(ship.Y-from.Y, ship.X-from.X)
	}
	for n := range petals * bolts {
		along := float64(n%bolts-bolts/2) / float64(bolts) // from one tip of the petal, at -0.5, to the other
		sin, cos := math.Sincos(heading + float64(n/bolts)*2*math.Pi/float64(petals) + 0.26*along)
		speed := pace * (1.1 - 0.5*along*along - 0.015*float64(n%bolts%13))
		spawn(Bullet{play.Body{X: from.X, Y: from.Y, VX: cos * speed, VY: sin * speed}, play.Bolt})
	}
}

func (f *Fleet) suffer(hit Hit) {
	if hit.Target == aFoe {
		foe := &f.Foes[hit.Foe]
		foe.Health, foe.Flash = foe.Health-1, 3
	}
}

// show draws each foe inside a ring of pips, which is its health.
func (f *Fleet) show(p *play.Picture) {
	const pips, radius = 20, 25
	for _, foe := range f.Foes {
		if !foe.Flying {
			continue
		}
		p.Add(play.Foe, foe.Body)
		if foe.Flash > 0 {
			p.Add(play.Flash, foe.Body)
		}
		for n := 0; n*f.fullHealth() < pips*foe.Health; n++ {
			sin, cos := math.Sincos(2 * math.Pi * float64(n) / pips)
			p.Add(play.Pip, play.Body{X: foe.X + radius*sin, Y: foe.Y - radius*cos})
		}
	}
}
