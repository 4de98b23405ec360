// Package play runs one game in three forms at once, and compares them.
package play

import (
	"math"
	"math/rand/v2"
	"slices"
)

// The size of every game's field, and the length of a frame in seconds.
const (
	Width  = 400
	Height = 480
	Tick   = 1.0 / 60
)

// FormNames names the forms of a [Game], in order.
var FormNames = [...]string{"objects", "hybrid", "pure ECS"}

// Game is one game in each of its forms.
type Game struct {
	Name, About string
	// Things names what Count counts, and MaxCount is the end of the slider.
	Things          string
	Count, MaxCount int
	Forms           [len(FormNames)]func(count int) Form
	// UpdatedBy says on the screen how each form updates, and so where a gain comes from.
	UpdatedBy [len(FormNames)]string
	NewPilot  func() Pilot
}

// Form is a running game.
type Form interface {
	Update(Input) error
	View
}

// View is what can be seen of a form.
type View interface {
	Draw(*Screen)
	// Show adds the game's state to an empty picture, to compare the forms. It is not timed.
	Show(*Picture)
}

// Input is where the player points, and whether the button is down.
type Input struct {
	X, Y    float64
	Pressed bool
}

// Pilot chooses the input of a frame in which nobody plays. It sees the last picture.
type Pilot func(frame int, last *Picture) Input

// Wanderer returns a pilot that roams the field, and presses now and then.
func Wanderer() Pilot {
	return func(frame int, _ *Picture) Input {
		t := float64(frame) * Tick
		return Input{Width * (0.5 + 0.33*math.Sin(t*0.9)), Height * (0.62 + 0.22*math.Sin(t*1.3)), frame%300 > 260}
	}
}

// Body is a position in pixels, and a velocity in pixels a frame.
type Body struct{ X, Y, VX, VY float64 }

// Moved returns the body a frame later.
func (b Body) Moved() Body { return Body{b.X + b.VX, b.Y + b.VY, b.VX, b.VY} }

// Chase moves the body a share of the way to the pointer.
func (b Body) Chase(in Input, share float64) Body {
	b.VX, b.VY = (in.X-b.X)*share, (in.Y-b.Y)*share
	return b.Moved()
}

// Near reports whether two bodies are within a distance.
func (b Body) Near(other Body, distance float64) bool {
	dx, dy := b.X-other.X, b.Y-other.Y
	return dx*dx+dy*dy < distance*distance
}

// Scatter returns bodies all over the field, the same ones at each call.
func Scatter(count int) []Body {
	r := rand.New(rand.NewPCG(1, 2))
	bodies := make([]Body, count)
	for i := range bodies {
		bodies[i] = Body{r.Float64() * Width, r.Float64() * Height, r.NormFloat64(), r.NormFloat64()}
	}
	return bodies
}

// Shape says how a body is drawn.
type Shape uint8

// The shapes.
const (
	Mote Shape = iota
	Lure
	Bird
	Hawk
	Ship
	Shield
	Foe
	Shot
	Bolt
	Spark
	Pip
	Flash
)

// Mark is one thing in a picture.
type Mark struct {
	Shape Shape
	Body
}

// Picture is a game's state, as it is compared.
type Picture struct {
	Marks []Mark
	// Text stands above the field, and Banner in its middle.
	Text, Banner string
}

func (p *Picture) equal(other *Picture) bool {
	return p.Text == other.Text && p.Banner == other.Banner && slices.Equal(p.Marks, other.Marks)
}

// Add puts a body in the picture, above those before it.
func (p *Picture) Add(shape Shape, body Body) { p.Marks = append(p.Marks, Mark{shape, body}) }
