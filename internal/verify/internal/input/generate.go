package input

import (
	"image"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"

	"github.com/molt/molt/internal/verify/internal/harness/probe/wire"
)

const (
	// memory is for how many frames a control stays of interest after the game asked about it.
	memory = 30

	leftButton = "MouseLeft"
)

// disruptive matches the keys that mostly pause, restart or leave a game.
var disruptive = regexp.MustCompile(`^(Escape|P|Q|R|Backspace|Tab|Pause|PadCenter\w+|F\d+)$`)

// menuKey matches the other keys that a menu, or a shortcut for the whole game, may ask about.
var menuKey = regexp.MustCompile(`^(Enter|Space|(Alt|Control|Meta|Shift)(Left|Right))$`)

// A Generator plays by chance, with the keys and buttons that the game asks about.
type Generator struct {
	rand   *rand.Rand
	taboos Taboos
	style  style
	frame  int

	asked     map[string]int // the last frame in which the game asked about each control
	held      map[string]int // the frame in which each is let go
	presses   map[string]int
	aim       image.Point
	menu      menu
	points    bool // the game has asked where the cursor is
	knowsPads bool // and about gamepads
	fingers   []finger

	now, before wire.Input
}

// NewGenerator returns a generator whose play follows from the seed and the game.
func NewGenerator(seed uint64, taboos Taboos) *Generator {
	return &Generator{rand: rand.New(rand.NewPCG(seed, 1)), taboos: taboos, style: usual, asked: map[string]int{}, held: map[string]int{}, presses: map[string]int{}}
}

// Next returns the input for the frame that follows last.
func (g *Generator) Next(last wire.Frame) wire.Input {
	g.frame++
	for _, control := range last.Asked.Controls {
		g.asked[control] = g.frame
	}
	maps.DeleteFunc(g.asked, func(control string, frame int) bool {
		return frame < g.frame-memory || slices.Contains(g.taboos.Keys, control) || g.style.shuns(control)
	})
	g.points = g.points || last.Asked.Cursor
	in := wire.Input{Cursor: g.now.Cursor}
	if g.inMenu() {
		in.Cursor = g.clickAround(last)
	} else if g.points {
		in.Cursor = g.moveCursor(last)
	}
	g.usePad(last, &in)
	in.Touches = g.touch(last)
	if g.oneIn(g.style.pace) {
		g.pressAny(in.Cursor)
	}
	if g.style.mashed > 0 {
		for _, control := range slices.Sorted(maps.Keys(g.asked)) {
			if g.style.mashes(control) {
				g.press(control, in.Cursor, 1+g.rand.IntN(2))
			}
		}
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
	return in
}

func (g *Generator) oneIn(n int) bool { return g.rand.IntN(n) == 0 }

// inMenu reports whether the game takes little but clicks.
func (g *Generator) inMenu() bool {
	for control := range g.asked {
		if !isButton(control) && !isPadButton(control) && !disruptive.MatchString(control) && !menuKey.MatchString(control) {
			return false
		}
	}
	return g.points && g.asked[leftButton] > 0
}

// clickAround tries one place after another: it hovers, presses and lets go.
func (g *Generator) clickAround(last wire.Frame) image.Point {
	switch _, down := g.held[leftButton]; {
	case down || slices.Contains(g.before.Held, leftButton):
	case g.frame%4 == 0:
		if g.takeAim(last.Screen, g.menu.freshest(last)); slices.Contains(last.Spots, g.aim) {
			g.menu.click(last, g.aim)
		}
		return g.aim
	case g.frame%4 == 1:
		g.press(leftButton, g.now.Cursor, 1)
	}
	return g.now.Cursor
}

// moveCursor heads for one place after another. It stands still for a click.
func (g *Generator) moveCursor(last wire.Frame) image.Point {
	at := g.now.Cursor
	if slices.ContainsFunc(g.now.Held, func(control string) bool { return isButton(control) && g.held[control] <= g.frame+3 }) {
		return at
	}
	if g.oneIn(8) {
		g.takeAim(last.Screen, last.Spots)
	}
	return g.aim.Add(at.Sub(g.aim).Div(4))
}

// takeAim picks a place on the screen, most often one of the spots.
func (g *Generator) takeAim(screen image.Point, spots []image.Point) {
	if !g.oneIn(4) && len(spots) > 0 {
		g.aim = spots[g.rand.IntN(len(spots))]
	} else if screen.X > 0 && screen.Y > 0 {
		g.aim = image.Pt(g.rand.IntN(screen.X), g.rand.IntN(screen.Y))
	}
}

// pressAny taps or holds one more control.
func (g *Generator) pressAny(cursor image.Point) {
	controls := slices.Sorted(maps.Keys(g.asked))
	if slices.ContainsFunc(controls, func(control string) bool { return !disruptive.MatchString(control) }) {
		// Those that pause go in pairs, with much play between.
		controls = slices.DeleteFunc(controls, func(control string) bool {
			return disruptive.MatchString(control) && g.presses[control]%2 == 0 && g.frame < g.style.calm*(g.presses[control]+1)
		})
	}
	if len(controls) == 0 {
		return
	}
	control := controls[g.rand.IntN(len(controls))]
	if disruptive.MatchString(control) && !g.oneIn(4) || control == leftButton && g.inMenu() && !g.oneIn(8) {
		return
	}
	frames := 1
	if !disruptive.MatchString(control) {
		frames = g.duration()
	}
	g.press(control, cursor, frames)
}

// duration chooses for how many frames something is held down.
func (g *Generator) duration() int {
	if g.oneIn(g.style.holds) {
		return 10 + g.rand.IntN(g.style.longest)
	}
	return 1 + g.rand.IntN(3)
}

func (g *Generator) press(control string, cursor image.Point, frames int) {
	if _, down := g.held[control]; !down && !g.taboos.forbid(control, g.frame, cursor) && !g.makesShortcut(control) {
		g.held[control] = g.frame + frames
		g.presses[control]++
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
