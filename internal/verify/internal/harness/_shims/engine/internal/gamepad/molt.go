package gamepad

import (
	"math"
	probe "moltprobe"
	"moltprobe/wire"
	"slices"
	"sync/atomic"
	"time"

	"github.com/hajimehoshi/ebiten/v2/internal/gamepaddb"
)

// The game sees at most one gamepad, whose raw buttons and axes have the standard layout's numbers.

var (
	moltInput   atomic.Pointer[wire.Input]
	moltGamepad = &Gamepad{name: "Standard gamepad", native: moltPad{}}
)

// MoltFeed sets the gamepad's state for a frame.
func MoltFeed(input wire.Input) { moltInput.Store(&input) }

// MoltRecord adds the state of the first real gamepad to the input.
func MoltRecord(input *wire.Input) {
	ids := real_AppendGamepadIDs(nil)
	if len(ids) == 0 {
		return
	}
	g := real_Get(ids[0])
	standard := g.IsStandardLayoutAvailable()
	input.Plugged = true
	for i, name := range wire.PadButtons {
		if standard && g.IsStandardButtonPressed(gamepaddb.StandardButton(i)) || !standard && g.Button(i) {
			input.Held = append(input.Held, name)
		}
	}
	for i := range input.Axes {
		value := g.Axis(i)
		if standard {
			value = g.StandardAxisValue(gamepaddb.StandardAxis(i))
		}
		// A stick trembles, which would put a line in the recording for every frame.
		input.Axes[i] = math.Round(value*100) / 100
	}
}

func AppendGamepadIDs(ids []ID) []ID {
	if Get(0) != nil {
		ids = append(ids, 0)
	}
	return ids
}

func Get(id ID) *Gamepad {
	probe.AskPad()
	if input := moltInput.Load(); id != 0 || input == nil || !input.Plugged {
		return nil
	}
	return moltGamepad
}

type moltPad struct{}

func (moltPad) update(*gamepads) error                  { return nil }
func (moltPad) hasOwnStandardLayoutMapping() bool       { return true }
func (moltPad) axisCount() int                          { return len(wire.PadAxes) }
func (moltPad) buttonCount() int                        { return len(wire.PadButtons) }
func (moltPad) hatCount() int                           { return 0 }
func (moltPad) hatState(int) int                        { return hatCentered }
func (moltPad) isAxisReady(int) bool                    { return true }
func (moltPad) vibrate(time.Duration, float64, float64) {}

func (p moltPad) standardAxisInOwnMapping(axis gamepaddb.StandardAxis) mappingInput {
	return axisMappingInput{g: p, axis: int(axis)}
}

func (p moltPad) standardButtonInOwnMapping(button gamepaddb.StandardButton) mappingInput {
	return buttonMappingInput{g: p, button: int(button)}
}

func (moltPad) axisValue(axis int) float64 {
	if probe.AskAxes(); axis < 0 || axis >= len(wire.PadAxes) {
		return 0
	}
	return moltInput.Load().Axes[axis]
}

func (moltPad) isButtonPressed(button int) bool {
	probe.AskPadButton(button)
	return button >= 0 && button < len(wire.PadButtons) && slices.Contains(moltInput.Load().Held, wire.PadButtons[button])
}

func (p moltPad) buttonValue(button int) float64 {
	if p.isButtonPressed(button) {
		return 1
	}
	return 0
}
