package gamepad

import probe "moltprobe"

// The game sees no gamepad, since a recording cannot hold one.

func AppendGamepadIDs(ids []ID) []ID {
	probe.AskGamepad()
	return ids
}

func Get(ID) *Gamepad {
	probe.AskGamepad()
	return nil
}
