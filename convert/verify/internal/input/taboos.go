package input

import (
	"image"
	"slices"
)

const (
	// reach is how near a click must be to one that ended the game to be avoided too.
	reach = 32
	// lull is for how many frames, either way, a key is avoided around a moment at which it ended the game.
	lull = 60
)

// Taboos holds what the generator must not do, since it ends the game.
type Taboos struct {
	Keys    []string
	Clicks  []image.Point
	moments []moment
}

// A moment is when a key that has other uses ended the game, as Enter does on a menu's Quit.
type moment struct {
	key   string
	frame int
}

func (t Taboos) forbid(control string, frame int, cursor image.Point) bool {
	if isButton(control) {
		return slices.ContainsFunc(t.Clicks, func(click image.Point) bool {
			return cursor.In(image.Rectangle{Min: click, Max: click}.Inset(-reach))
		})
	}
	return slices.ContainsFunc(t.moments, func(m moment) bool {
		return m.key == control && m.frame-lull <= frame && frame <= m.frame+lull
	})
}

// Blame returns the taboos with what was pressed or let go in the last frame
// added, and whether there was any such thing.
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
	return t, len(changed) > 0
}
