package wire

import "image"

// Input is what the player does in one frame.
type Input struct {
	Held           []string // keys, and buttons of the mouse and the gamepad, sorted
	Cursor         image.Point
	WheelX, WheelY float64
	Text           string
	Touches        []Touch // by ID
	Plugged        bool    // the gamepad is connected
	Axes           [len(PadAxes)]float64
}

// A Touch is a finger on the screen.
type Touch struct {
	ID int
	At image.Point
}

// The names of the mouse's buttons, and of a standard gamepad's buttons and axes, by number.
var (
	MouseButtons = []string{"MouseLeft", "MouseMiddle", "MouseRight", "MouseBack", "MouseForward"}
	PadButtons   = []string{
		"PadRightBottom", "PadRightRight", "PadRightLeft", "PadRightTop",
		"PadFrontTopLeft", "PadFrontTopRight", "PadFrontBottomLeft", "PadFrontBottomRight",
		"PadCenterLeft", "PadCenterRight", "PadLeftStick", "PadRightStick",
		"PadLeftTop", "PadLeftBottom", "PadLeftLeft", "PadLeftRight", "PadCenterCenter",
	}
	PadAxes = [...]string{"LeftStickHorizontal", "LeftStickVertical", "RightStickHorizontal", "RightStickVertical"}
)

// Asked is what the game wanted to know about input in one frame.
type Asked struct {
	Controls                              []string // keys and buttons
	Cursor, Wheel, Text, Touch, Pad, Axes bool
}

// Any reports whether the game has asked anything.
func (a Asked) Any() bool {
	return len(a.Controls) > 0 || a.Cursor || a.Wheel || a.Text || a.Touch || a.Pad
}
