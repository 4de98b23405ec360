package input

import (
	"image"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"

	"github.com/molt/molt/convert/verify/internal/harness/probe/wire"
)

const (
	// memory is for how many frames a control stays of interest after the game asked about it.
	memory = 30
	// reach is how near a click must be to one that ended the game to be avoided too.
	reach = 32
)

// disruptive matches the keys that mostly pause, restart or leave a game.
var disruptive = regexp.MustCompile(`^(Escape|P|Q|R|Backspace|Tab|Pause|F\d+)$`)

// Taboos holds what the generator must not do, since it ends the game.
type Taboos struct {
	Keys   []string
	Clicks []image.Point
}

// A Generator plays by chance, with the keys and buttons that the game asks about.
type Generator struct {
	rand   *rand.Rand
	taboos Taboos
	frame  int

	asked map[string]int // the last frame in which the game asked about each control
	held  map[string]int // the frame in which each is let go
	aim   image.Point

	now, before wire.Input
}

// NewGenerator returns a generator whose play follows from the seed and the game.
func NewGenerator(seed uint64, taboos Taboos) *Generator {
	return &Generator{rand: rand.New(rand.NewPCG(seed, 1)), taboos: taboos, asked: map[string]int{}, held: map[string]int{}}
}

// Next returns the input for the frame that follows last.
func (g *Generator) Next(last wire.Frame) (wire.Input, error) {
	g.frame++
	for _, control := range last.Asked.Controls {
		g.asked[control] = g.frame
	}
	maps.DeleteFunc(g.asked, func(control string, frame int) bool {
		return frame < g.frame-memory || slices.Contains(g.taboos.Keys, control)
	})
	in := wire.Input{Cursor: g.now.Cursor}
	if last.Asked.Cursor {
		in.Cursor = g.moveCursor(last)
	}
	if g.oneIn(5) {
		g.press(in.Cursor)
	}
	// Letting go comes second, so that a control is up for at least a frame.
	maps.DeleteFunc(g.held, func(_ string, until int) bool { return until <= g.frame })
	in.Held = slices.Sorted(maps.Keys(g.held))
	if last.Asked.Wheel && g.oneIn(20) {
		in.WheelY = float64(2*g.rand.IntN(2) - 1)
	}
	if last.Asked.Text && g.oneIn(20) {
		in.Text = string(rune('a' + g.rand.IntN(26)))
	}
	g.before, g.now = g.now, in
	return in, nil
}

func (g *Generator) oneIn(n int) bool { return g.rand.IntN(n) == 0 }

// moveCursor heads for a place on the screen, most often one where something
// is drawn, such as a button. It stands still for a click.
func (g *Generator) moveCursor(last wire.Frame) image.Point {
	at := g.now.Cursor
	if slices.ContainsFunc(g.now.Held, func(control string) bool { return isButton(control) && g.held[control] <= g.frame+3 }) {
		return at
	}
	if screen := (image.Rectangle{Max: last.Screen}); g.oneIn(8) && !screen.Empty() {
		g.aim = image.Pt(g.rand.IntN(screen.Dx()), g.rand.IntN(screen.Dy()))
		if !g.oneIn(3) && last.Spot != (image.Point{}) && last.Spot.In(screen) {
			g.aim = last.Spot
		}
	}
	return g.aim.Add(at.Sub(g.aim).Div(4))
}

// press taps or holds one more control.
func (g *Generator) press(cursor image.Point) {
	var choices []string
	for _, control := range slices.Sorted(maps.Keys(g.asked)) {
		weight := 8
		if disruptive.MatchString(control) {
			weight = 1
		}
		choices = append(choices, slices.Repeat([]string{control}, weight)...)
	}
	// A game that asks only about disruptive keys still gets them seldom.
	choice := g.rand.IntN(max(len(choices), 12))
	if choice >= len(choices) {
		return
	}
	control := choices[choice]
	if _, down := g.held[control]; down || isButton(control) && g.nearTaboo(cursor) || g.makesShortcut(control) {
		return
	}
	if g.held[control] = g.frame + 1 + g.rand.IntN(3); g.oneIn(3) && !disruptive.MatchString(control) {
		g.held[control] += 10 + g.rand.IntN(40)
	}
}

// makesShortcut reports whether a control would complete Control+C or its kin,
// by which a game could overwrite the user's clipboard.
func (g *Generator) makesShortcut(control string) bool {
	down := append(slices.Collect(maps.Keys(g.held)), control)
	isModifier := func(key string) bool { return strings.HasPrefix(key, "Control") || strings.HasPrefix(key, "Meta") }
	return slices.ContainsFunc(down, isModifier) && (slices.Contains(down, "C") || slices.Contains(down, "X"))
}

func (g *Generator) nearTaboo(cursor image.Point) bool {
	return slices.ContainsFunc(g.taboos.Clicks, func(taboo image.Point) bool {
		return cursor.In(image.Rectangle{Min: taboo, Max: taboo}.Inset(-reach))
	})
}

// Blame returns the taboos with what was pressed or let go in the last frame
// added, and whether there was any such thing.
func (g *Generator) Blame() (Taboos, bool) {
	changed := without(g.now.Held, g.before.Held)
	if len(changed) == 0 {
		changed = without(g.before.Held, g.now.Held)
	}
	taboos := Taboos{slices.Clone(g.taboos.Keys), slices.Clone(g.taboos.Clicks)}
	for _, control := range changed {
		if isButton(control) {
			taboos.Clicks = append(taboos.Clicks, g.now.Cursor)
		} else {
			taboos.Keys = append(taboos.Keys, control)
		}
	}
	return taboos, len(changed) > 0
}

func isButton(control string) bool { return slices.Contains(wire.MouseButtons, control) }
