package ebiten

import (
	"image"
	probe "moltprobe"
	"moltprobe/wire"
	"slices"

	"github.com/hajimehoshi/ebiten/v2/internal/ui"
)

// moltSides gives, for each key that means either of two, the left one.
var moltSides = map[Key]Key{KeyAlt: KeyAltLeft, KeyControl: KeyControlLeft, KeyShift: KeyShiftLeft, KeyMeta: KeyMetaLeft}

func moltKeyNames() []string {
	names := make([]string, KeyMax+1)
	for key := range KeyMax + 1 {
		if _, either := moltSides[key]; !either {
			names[key] = key.String()
		}
	}
	return names
}

var moltKeys = moltKeyNames()

func moltParseKey(name string) (int, bool) {
	var key Key
	err := key.UnmarshalText([]byte(name))
	return MoltKey(key), err == nil
}

// MoltKey returns the number of a key that can be pressed for the given one.
func MoltKey(key Key) int {
	if key >= KeyAlt {
		if left, either := moltSides[key]; either {
			return int(left)
		}
	}
	return int(key)
}

// moltReal is what the window has seen. The game gets only what a recording can hold.
var moltReal ui.InputState

func (g *gameForUI) UpdateInputState(read func(*ui.InputState)) {
	input := probe.NextFrame(TPS(), func() wire.Input {
		read(&moltReal)
		return moltRecord(&moltReal)
	})
	g.real_UpdateInputState(func(s *ui.InputState) {
		for key, name := range moltKeys {
			s.MoltSetKey(ui.Key(key), slices.Contains(input.Held, name))
		}
		for button, name := range wire.MouseButtons {
			s.MoltSetButton(ui.MouseButton(button), slices.Contains(input.Held, name))
		}
		s.CursorX, s.CursorY = float64(input.Cursor.X), float64(input.Cursor.Y)
		s.WheelX, s.WheelY = input.WheelX, input.WheelY
		s.Runes = []rune(input.Text)
	})
}

func moltRecord(s *ui.InputState) wire.Input {
	input := wire.Input{WheelX: s.WheelX, WheelY: s.WheelY, Text: string(s.Runes)}
	if s.CursorX == s.CursorX && s.CursorY == s.CursorY { // not NaN
		input.Cursor = image.Pt(int(s.CursorX), int(s.CursorY))
	}
	for key, name := range moltKeys {
		if name != "" && s.MoltKey(ui.Key(key)) {
			input.Held = append(input.Held, name)
		}
	}
	for button, name := range wire.MouseButtons {
		if s.MoltButton(ui.MouseButton(button)) {
			input.Held = append(input.Held, name)
		}
	}
	slices.Sort(input.Held)
	return input
}

// SetWindowClosingHandled does nothing, so that closing the window always ends a recording.
func SetWindowClosingHandled(bool) {}

func IsKeyPressed(key Key) bool {
	probe.AskKey(MoltKey(key))
	return real_IsKeyPressed(key)
}

func IsMouseButtonPressed(button MouseButton) bool {
	probe.AskButton(int(button))
	return real_IsMouseButtonPressed(button)
}

func CursorPosition() (x, y int) {
	probe.AskCursor()
	return real_CursorPosition()
}

func Wheel() (x, y float64) {
	probe.AskWheel()
	return real_Wheel()
}

func AppendInputChars(runes []rune) []rune {
	probe.AskText()
	return real_AppendInputChars(runes)
}

func AppendTouchIDs(ids []TouchID) []TouchID {
	probe.AskTouch()
	return ids
}
