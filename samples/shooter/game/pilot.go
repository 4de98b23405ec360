package game

import (
	"math"

	"github.com/molt/molt/samples/internal/play"
)

// newPilot plays as a person might. It looks five times a second, and then moves the pointer at a
// hand's pace to where no bolt will be, beneath a foe if it can. If there is no such place, it shields.
func newPilot() play.Pilot {
	const lookEvery, pace = 12, 1.2
	hand, pressed := firstShip.Body, false
	return func(frame int, p *play.Picture) play.Input {
		if p.Banner == gameOver {
			return play.Input{X: hand.X, Y: hand.Y, Pressed: frame%180 == 0}
		}
		if frame%lookEvery == 0 {
			from, least := hand, math.Inf(1)
			bolts, foes := notice(p, hand)
			for n := range 25 {
				way := play.Body{X: from.X, Y: from.Y, VX: pace * float64(n%5-2), VY: pace * float64(n/5-2)}
				danger := danger(way, bolts)
				if cost := 300*danger + offAim(ahead(way, 20), foes); cost < least {
					hand, least, pressed = way, cost, danger > 3
				}
			}
		}
		hand = ahead(hand, 1)
		return play.Input{X: hand.X, Y: hand.Y, Pressed: pressed}
	}
}

// notice returns the foes, and the bolts near a place. Of a dense petal, a few bolts are enough.
func notice(p *play.Picture, at play.Body) (bolts, foes []play.Body) {
	every := len(p.Marks)/2500 + 1
	for i, m := range p.Marks {
		if m.Shape == play.Foe {
			foes = append(foes, m.Body)
		} else if m.Shape == play.Bolt && i%every == 0 && m.Near(at, 170) {
			bolts = append(bolts, m.Body)
		}
	}
	return bolts, foes
}

func ahead(b play.Body, frames float64) play.Body {
	b.X, b.Y = min(max(b.X+frames*b.VX, 0), play.Width), min(max(b.Y+frames*b.VY, 0), play.Height)
	return b
}

// danger is how closely, and how soon, a way passes a bolt.
func danger(way play.Body, bolts []play.Body) (worst float64) {
	const foresight, room, lag = 48, 14, 3
	for t := 3.0; t <= foresight; t += 3 {
		ship := ahead(way, t-lag)
		for _, b := range bolts {
			if dx, dy := b.X+t*b.VX-ship.X, b.Y+t*b.VY-ship.Y; dx*dx+dy*dy < room*room {
				worst = max(worst, (room-math.Hypot(dx, dy))*(1-t/(foresight+6)))
			}
		}
	}
	return worst
}

// offAim is how far a place is from the best one to fire from.
func offAim(at play.Body, foes []play.Body) float64 {
	across := float64(play.Width)
	for _, foe := range foes {
		across = min(across, math.Abs(at.X-foe.X))
	}
	return across + math.Abs(at.Y-0.7*play.Height)/2
}
