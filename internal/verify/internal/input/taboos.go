package input

import (
	"image"
	"slices"
)

const (
	// reach is how near a click must be to one that ended the game to be avoided too.
	reach = 32
	// lull is for how many frames, either way, a control is avoided around a moment at which it ended the game.
	lull = 60
)

// Taboos holds what the generator must not do, since it ends the game.
type Taboos struct {
	Keys    []string
	Clicks  []image.Point
	moments []moment
}

// A moment is when a control that has other uses may have ended the game, as Enter does on a menu's Quit.
type moment struct {
	control string
	frame   int
}

func (t Taboos) forbid(control string, frame int, cursor image.Point) bool {
	near := func(click image.Point) bool { return cursor.In(image.Rectangle{Min: click, Max: click}.Inset(-reach)) }
	now := func(m moment) bool { return m.control == control && m.frame-lull <= frame && frame <= m.frame+lull }
	return isButton(control) && slices.ContainsFunc(t.Clicks, near) || slices.ContainsFunc(t.moments, now)
}

// Blame returns the taboos with what was down, pressed or let go in the last
// frame added, and whether there was any such thing.
func (g *Generator) Blame() (Taboos, bool) {
	changed := without(g.now.Held, g.before.Held)
	if len(changed) == 0 {
		changed = without(g.before.Held, g.now.Held)
	}
	t := Taboos{slices.Clone(g.taboos.Keys), slices.Clone(g.taboos.Clicks), slices.Clone(g.taboos.moments)}
	for _, control := range changed {
		switch {
		case isButton(control):
			t.Clicks = append(t.Clicks, g.now.Cursor)
		case g.presses[control] > 1 && !disruptive.MatchString(control):
			t.moments = append(t.moments, moment{control, g.frame})
		default:
			t.Keys = append(t.Keys, control)
		}
	}
	for _, control := range without(g.now.Held, changed) {
		t.moments = append(t.moments, moment{control, g.frame})
	}
	touches := slices.Concat(g.now.Touches, g.before.Touches)
	if len(changed) == 0 && len(touches) > 0 {
		t.Clicks = append(t.Clicks, touches[0].At)
	}
	return t, len(changed)+len(g.now.Held)+len(touches) > 0
}
