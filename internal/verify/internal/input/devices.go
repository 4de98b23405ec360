package input

import (
	"maps"
	"slices"

	"github.com/molt/molt/internal/verify/internal/harness/probe/wire"
)

// A finger is a touch, and the frame in which it is lifted.
type finger struct {
	wire.Touch
	until int
}

// touch taps and drags, now and then with a second finger.
func (g *Generator) touch(last wire.Frame) (touches []wire.Touch) {
	lifted := len(g.fingers)
	g.fingers = slices.DeleteFunc(g.fingers, func(f finger) bool { return f.until <= g.frame })
	lifted -= len(g.fingers)
	for i := range g.fingers {
		if f := &g.fingers[i]; f.until > g.frame+3 {
			if g.oneIn(8) {
				g.takeAim(last.Screen, last.Spots)
			}
			f.At = g.aim.Add(f.At.Sub(g.aim).Mul(3).Div(4))
		}
	}
	wanted := last.Asked.Touch && lifted == 0 && !g.style.shuns(touchControl)
	if wanted && (len(g.fingers) == 0 && g.oneIn(2*g.style.pace) || len(g.fingers) == 1 && g.oneIn(16*g.style.pace)) {
		if g.takeAim(last.Screen, last.Spots); !g.taboos.forbid(leftButton, g.frame, g.aim) {
			g.presses[touchControl]++
			g.fingers = append(g.fingers, finger{wire.Touch{ID: g.presses[touchControl], At: g.aim}, g.frame + g.duration()})
		}
	}
	for _, f := range g.fingers {
		touches = append(touches, f.Touch)
	}
	return touches
}

const touchControl = "Touch"

// usePad plugs the gamepad in and out, since a game that has one may ignore the keys, and moves its sticks.
func (g *Generator) usePad(last wire.Frame, in *wire.Input) {
	g.knowsPads = g.knowsPads || last.Asked.Pad
	period := g.style.padPeriod
	if in.Plugged = g.knowsPads && (g.style.padAlways || period > 0 && g.frame%period >= period/2); !in.Plugged {
		maps.DeleteFunc(g.asked, func(control string, _ int) bool { return isPadButton(control) })
		maps.DeleteFunc(g.held, func(control string, _ int) bool { return isPadButton(control) })
		return
	}
	if in.Axes = g.now.Axes; last.Asked.Axes && g.oneIn(g.style.pace) {
		positions := []float64{-1, -0.6, 0, 0, 0.3, 1}
		in.Axes[g.rand.IntN(len(in.Axes))] = positions[g.rand.IntN(len(positions))]
	}
}
