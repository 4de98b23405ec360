package probe

import (
	"slices"
	"sync/atomic"

	"github.com/molt/molt/internal/verify/internal/harness/probe/wire"
)

// manyKeys is more than a game uses at once. One that asks about so many is
// polling the whole keyboard, and its source tells better which keys it means.
const manyKeys = 40

const maxKeys = 256

var (
	keyNames []string
	// meantKeys are those that the game's source names, and two that start most games.
	meantKeys = []string{"Space", "Enter"}

	asked struct {
		keys, buttons, padButtons                     [maxKeys]atomic.Bool
		anyKey, cursor, wheel, text, touch, pad, axes atomic.Bool
	}
)

func learnKeys(names []string, parse func(string) (int, bool)) {
	keyNames = names[:min(len(names), maxKeys)]
	for _, name := range config.NamedKeys {
		if key, ok := parse(name); ok && key < len(keyNames) {
			meantKeys = append(meantKeys, keyNames[key])
		}
	}
}

// ask notes a question, unless it is the engine's own between two frames.
func ask(flag *atomic.Bool) {
	if playing.Load() && !flag.Load() {
		flag.Store(true)
	}
}

func askAbout(flags []atomic.Bool, i int) {
	if i >= 0 && i < len(flags) {
		ask(&flags[i])
	}
}

// AskKey says that the game asked about a key.
func AskKey(key int) { askAbout(asked.keys[:], key) }

// AskButton says that the game asked about a mouse button.
func AskButton(button int) { askAbout(asked.buttons[:], button) }

// AskAnyKey says that the game asked which keys are down.
func AskAnyKey() { ask(&asked.anyKey) }

// AskCursor says that the game asked where the cursor is.
func AskCursor() { ask(&asked.cursor) }

// AskWheel says that the game asked about the wheel.
func AskWheel() { ask(&asked.wheel) }

// AskText says that the game asked what was typed.
func AskText() { ask(&asked.text) }

// AskTouch says that the game asked about touches.
func AskTouch() { ask(&asked.touch) }

// AskPad says that the game asked about gamepads.
func AskPad() { ask(&asked.pad) }

// AskAxes says that the game asked about a gamepad's sticks.
func AskAxes() { ask(&asked.axes) }

// AskPadButton says that the game asked about a gamepad's button.
func AskPadButton(button int) { askAbout(asked.padButtons[:], button) }

// AskAnyPadButton says that the game asked which of a gamepad's buttons are down.
func AskAnyPadButton() {
	for button := range wire.PadButtons {
		AskPadButton(button)
	}
}

// takeControls returns the names of the flags that are set, and clears them.
func takeControls(flags []atomic.Bool, names []string) (controls []string) {
	for i, name := range names {
		if flags[i].Load() && flags[i].Swap(false) && name != "" {
			controls = append(controls, name)
		}
	}
	return controls
}

func takeAsked() wire.Asked {
	a := wire.Asked{
		Controls: takeControls(asked.keys[:], keyNames),
		Cursor:   asked.cursor.Swap(false), Wheel: asked.wheel.Swap(false), Text: asked.text.Swap(false),
		Touch: asked.touch.Swap(false), Pad: asked.pad.Swap(false), Axes: asked.axes.Swap(false),
	}
	if anyKey := asked.anyKey.Swap(false); len(a.Controls) > manyKeys {
		a.Controls = slices.Clone(meantKeys)
	} else if anyKey {
		a.Controls = append(a.Controls, meantKeys...)
	}
	a.Controls = slices.Concat(a.Controls, takeControls(asked.buttons[:], wire.MouseButtons), takeControls(asked.padButtons[:], wire.PadButtons))
	return a
}
