package inpututil

import (
	probe "moltprobe"

	"github.com/hajimehoshi/ebiten/v2"
)

func IsKeyJustPressed(key ebiten.Key) bool {
	probe.AskKey(ebiten.MoltKey(key))
	return real_IsKeyJustPressed(key)
}

func IsKeyJustReleased(key ebiten.Key) bool {
	probe.AskKey(ebiten.MoltKey(key))
	return real_IsKeyJustReleased(key)
}

func KeyPressDuration(key ebiten.Key) int {
	probe.AskKey(ebiten.MoltKey(key))
	return real_KeyPressDuration(key)
}

func IsMouseButtonJustPressed(button ebiten.MouseButton) bool {
	probe.AskButton(int(button))
	return real_IsMouseButtonJustPressed(button)
}

func IsMouseButtonJustReleased(button ebiten.MouseButton) bool {
	probe.AskButton(int(button))
	return real_IsMouseButtonJustReleased(button)
}

func MouseButtonPressDuration(button ebiten.MouseButton) int {
	probe.AskButton(int(button))
	return real_MouseButtonPressDuration(button)
}

func AppendPressedKeys(keys []ebiten.Key) []ebiten.Key {
	probe.AskAnyKey()
	return real_AppendPressedKeys(keys)
}

func AppendJustPressedKeys(keys []ebiten.Key) []ebiten.Key {
	probe.AskAnyKey()
	return real_AppendJustPressedKeys(keys)
}

func AppendJustReleasedKeys(keys []ebiten.Key) []ebiten.Key {
	probe.AskAnyKey()
	return real_AppendJustReleasedKeys(keys)
}

func AppendJustConnectedGamepadIDs(ids []ebiten.GamepadID) []ebiten.GamepadID {
	probe.AskGamepad()
	return ids
}

func IsGamepadButtonJustPressed(ebiten.GamepadID, ebiten.GamepadButton) bool {
	probe.AskGamepad()
	return false
}

func IsStandardGamepadButtonJustPressed(ebiten.GamepadID, ebiten.StandardGamepadButton) bool {
	probe.AskGamepad()
	return false
}

func AppendJustPressedTouchIDs(ids []ebiten.TouchID) []ebiten.TouchID {
	probe.AskTouch()
	return ids
}

func AppendJustReleasedTouchIDs(ids []ebiten.TouchID) []ebiten.TouchID {
	probe.AskTouch()
	return ids
}
