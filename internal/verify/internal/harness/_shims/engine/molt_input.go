package ebiten

import (
	"image"
	probe "moltprobe"
	"moltprobe/wire"
	"slices"

	"github.com/hajimehoshi/ebiten/v2/internal/gamepad"
	"github.com/hajimehoshi/ebiten/v2/internal/ui"
)

// moltSides gives, for each key that means either of two, the left one.
var moltSides = map[Key]Key{KeyAlt: KeyAltLeft, KeyControl: KeyControlLeft, KeyShift: KeyShiftLeft, KeyMeta: KeyMetaLeft}

// moltKeys holds, for each key, the name of one that can be pressed for it.
var moltKeys = func() (names []string) {
	for key := range KeyMax + 1 {
		if left, either := moltSides[key]; either {
			key = left
		}
		names = append(names, key.String())
	}
	return names
}()

// moltRealKeys leaves out the keys that mean either of two, which come last.
var moltRealKeys = moltKeys[:KeyAlt]

func moltParseKey(name string) (int, bool) {
	var key Key
	err := key.UnmarshalText([]byte(name))
	return int(key), err == nil
}

// moltReal is what the window has seen. The game gets only what a recording can hold.
var moltReal ui.InputState

func (g *gameForUI) UpdateInputState(read func(*ui.InputState)) {
	input := probe.NextFrame(TPS(), func() wire.Input {
		read(&moltReal)
		return moltRecord(&moltReal)
	})
	gamepad.MoltFeed(input)
	g.real_UpdateInputState(func(s *ui.InputState) {
		for key, name := range moltRealKeys {
			s.MoltSetKey(ui.Key(key), slices.Contains(input.Held, name))
		}
		for button, name := range wire.MouseButtons {
			s.MoltSetButton(ui.MouseButton(button), slices.Contains(input.Held, name))
		}
		s.CursorX, s.CursorY = float64(input.Cursor.X), float64(input.Cursor.Y)
		s.WheelX, s.WheelY = input.WheelX, input.WheelY
		s.Runes = []rune(input.Text)
		s.Touches = make([]ui.Touch, len(input.Touches))
		for i, touch := range input.Touches {
			s.Touches[i].ID = ui.TouchID(touch.ID)
			moltPlace(&s.Touches[i].X, &s.Touches[i].Y, touch.At)
		}
	})
}

func moltPlace[T int | float64](x, y *T, at image.Point) { *x, *y = T(at.X), T(at.Y) }

func moltRecord(s *ui.InputState) wire.Input {
	input := wire.Input{WheelX: s.WheelX, WheelY: s.WheelY, Text: string(s.Runes)}
	if s.CursorX == s.CursorX && s.CursorY == s.CursorY { // not NaN
		input.Cursor = image.Pt(int(s.CursorX), int(s.CursorY))
	}
	for key, name := range moltRealKeys {
		if name != "" && s.MoltKey(ui.Key(key)) {
			input.Held = append(input.Held, name)
		}
	}
	for button, name := range wire.MouseButtons {
		if s.MoltButton(ui.MouseButton(button)) {
			input.Held = append(input.Held, name)
		}
	}
	for _, touch := range s.Touches {
		input.Touches = append(input.Touches, wire.Touch{ID: int(touch.ID), At: image.Pt(int(touch.X), int(touch.Y))})
	}
	slices.SortFunc(input.Touches, func(a, b wire.Touch) int { return a.ID - b.ID })
	gamepad.MoltRecord(&input)
	slices.Sort(input.Held)
	return input
}
