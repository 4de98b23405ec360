package probe

import (
	"sync/atomic"

	"github.com/molt/molt/internal/verify/internal/harness/probe/pin"
	"github.com/molt/molt/internal/verify/internal/harness/probe/wire"
)

// manyKeys is more than a game uses at once. One that asks about so many is
// polling the whole keyboard, and its source tells better which keys it means.
const manyKeys = 40

var (
	keyNames []string
	named    [256]bool

	asked struct {
		keys                        [len(named)]atomic.Bool
		buttons                     [8]atomic.Bool
		anyKey, cursor, wheel, text atomic.Bool
	}
)

func learnKeys(names []string, parse func(string) (int, bool)) {
	keyNames = names[:min(len(names), len(named))]
	for _, name := range config.NamedKeys {
		if key, ok := parse(name); ok && key < len(named) {
			named[key] = true
		}
	}
}

// ask notes a question, unless it is the engine's own between two frames.
func ask(flags []atomic.Bool, i int) {
	if i >= 0 && i < len(flags) && playing.Load() && !flags[i].Load() {
		flags[i].Store(true)
	}
}

// AskKey says that the game asked about a key.
func AskKey(key int) { ask(asked.keys[:], key) }

// AskButton says that the game asked about a mouse button.
func AskButton(button int) { ask(asked.buttons[:], button) }

// AskAnyKey says that the game asked which keys are down.
func AskAnyKey() { asked.anyKey.Store(true) }

// AskCursor says that the game asked where the cursor is.
func AskCursor() { asked.cursor.Store(true) }

// AskWheel says that the game asked about the wheel.
func AskWheel() { asked.wheel.Store(true) }

// AskText says that the game asked what was typed.
func AskText() { asked.text.Store(true) }

// AskGamepad says that the game asked about gamepads, and found none.
func AskGamepad() { askInVain(pin.Gamepad) }

// AskTouch says that the game asked about touches, and found none.
func AskTouch() { askInVain(pin.Touch) }

func askInVain(event pin.Event) {
	if playing.Load() {
		note(event)
	}
}

func takeAsked() wire.Asked {
	a := wire.Asked{Cursor: asked.cursor.Swap(false), Wheel: asked.wheel.Swap(false), Text: asked.text.Swap(false)}
	var meant []string
	for key, name := range keyNames {
		if asked.keys[key].Load() && name != "" {
			asked.keys[key].Store(false)
			a.Controls = append(a.Controls, name)
		}
		if named[key] {
			meant = append(meant, name)
		}
	}
	if anyKey := asked.anyKey.Swap(false); len(a.Controls) > manyKeys {
		a.Controls = append(meant, "Space", "Enter")
	} else if anyKey {
		a.Controls = append(append(a.Controls, meant...), "Space", "Enter")
	}
	for button, name := range wire.MouseButtons {
		if asked.buttons[button].Swap(false) {
			a.Controls = append(a.Controls, name)
		}
	}
	return a
}
