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

// memory is for how many frames a control stays of interest after the game asked about it.
const memory = 30

// disruptive matches the keys that mostly pause, restart or leave a game.
var disruptive = regexp.MustCompile(`^(Escape|P|Q|R|Backspace|Tab|Pause|F\d+)$`)

// A Generator plays by chance, with the keys and buttons that the game asks about.
type Generator struct {
	rand   *rand.Rand
	taboos Taboos
	frame  int

	asked   map[string]int // the last frame in which the game asked about each control
	held    map[string]int // the frame in which each is let go
	presses map[string]int
	aim     image.Point

	now, before wire.Input
}

// NewGenerator returns a generator whose play follows from the seed and the game.
func NewGenerator(seed uint64, taboos Taboos) *Generator {
	return &Generator{rand: rand.New(rand.NewPCG(seed, 1)), taboos: taboos, asked: map[string]int{}, held: map[string]int{}, presses: map[string]int{}}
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
	if _, down := g.held[control]; down || g.taboos.forbid(control, g.frame, cursor) || g.makesShortcut(control) {
		return
	}
	g.presses[control]++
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

func isButton(control string) bool { return slices.Contains(wire.MouseButtons, control) }
