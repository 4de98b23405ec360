package stage

import (
	"fmt"
	"image"
	"math"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

	"github.com/molt/molt/bridge"
	"github.com/molt/molt/samples/internal/play"
)

const (
	gap, top      = 12, 56
	width, height = 3*play.Width + 4*gap, top + play.Height + timesHeight + 48
	minCount      = 100
	hybrid        = 1 // among the sides
)

var slider = image.Rect(200, height-34, 200+play.Width+gap, height-10)

// A contest shows the forms of one game side by side.
type contest struct {
	pen
	game     play.Game
	match    *play.Match
	dragging bool
	played   image.Rectangle // the field that the pointer steers in, if any
}

func newContest(game play.Game, pen pen) *contest {
	return &contest{game: game, pen: pen, match: play.NewMatch(game, game.Count)}
}

func field(side int) image.Rectangle {
	return image.Rect(0, 0, play.Width, play.Height).Add(image.Pt(gap+side*(play.Width+gap), top))
}

// Inspected returns the hybrid form's bridge, which has both objects and entities.
func (c *contest) Inspected() *bridge.Bridge { return c.match.Sides[hybrid].Form.(*play.Hybrid).Bridge }

// view lays the inspected world over the field under the pointer, since all three show the same.
func (c *contest) view() (toScreen ebiten.GeoM) {
	origin := field(hybrid).Min
	for side := range c.match.Sides {
		if cursor().In(field(side)) {
			origin = field(side).Min
		}
	}
	toScreen.Translate(float64(origin.X), float64(origin.Y))
	return toScreen
}

func (c *contest) Layout(int, int) (int, int) { return width, height }

func (c *contest) Update() error {
	pressed := ebiten.IsMouseButtonPressed(ebiten.MouseButtonLeft)
	c.dragging = c.dragging || inpututil.IsMouseButtonJustPressed(ebiten.MouseButtonLeft) && cursor().In(slider.Inset(-6))
	if c.dragging && pressed {
		share := min(max(float64(cursor().X-slider.Min.X)/float64(slider.Dx()), 0), 1)
		c.game.Count = int(math.Round(math.Pow(float64(c.game.MaxCount)/minCount, share))) * minCount
	} else if c.dragging {
		c.dragging, c.match = false, play.NewMatch(c.game, c.game.Count)
	}
	return c.match.Update(c.input(pressed))
}

// input keeps the player in a field while the pointer strays a little outside it,
// as it does in a dodge along the edge.
func (c *contest) input(pressed bool) play.Input {
	const slack = 40
	if c.played.Empty() || !cursor().In(c.played.Inset(-slack)) {
		c.played = image.Rectangle{}
		for side := range c.match.Sides {
			if cursor().In(field(side)) {
				c.played = field(side)
			}
		}
	}
	if c.played.Empty() || c.dragging {
		return c.match.Autopilot()
	}
	at := cursor().Sub(c.played.Min)
	return play.Input{X: float64(min(max(at.X, 0), play.Width)), Y: float64(min(max(at.Y, 0), play.Height)), Pressed: pressed}
}

func (c *contest) Draw(screen *ebiten.Image) {
	screen.Fill(backdrop)
	c.write(screen, c.game.Name, gap, 12, 2, bright)
	c.write(screen, c.game.About, gap+12*len(c.game.Name)+20, 24, 1, dim)
	const hint = "F1 inspects the hybrid"
	c.write(screen, hint, width-gap-6*len(hint), 24, 1, dim)
	c.match.Draw()
	for i := range c.match.Sides {
		c.drawField(screen, &c.match.Sides[i], field(i))
	}
	c.drawTimes(screen)

	c.write(screen, fmt.Sprint(c.game.Count, " ", c.game.Things), gap, slider.Min.Y-5, 2, bright)
	share := max(math.Log(float64(c.game.Count)/minCount)/math.Log(float64(c.game.MaxCount)/minCount), 0)
	knob := slider.Min.X + int(share*float64(slider.Dx()))
	fill(screen, image.Rect(slider.Min.X, slider.Min.Y+10, slider.Max.X, slider.Max.Y-10), raised)
	fill(screen, image.Rect(knob-4, slider.Min.Y, knob+4, slider.Max.Y), bright)

	verdict, ink := fmt.Sprintf("= equal states, frame %d", c.match.Frame), good
	if c.match.Parted != 0 {
		verdict, ink = fmt.Sprintf("states differ from frame %d", c.match.Parted), bad
	}
	c.write(screen, verdict, field(2).Min.X, slider.Min.Y-5, 2, ink)
}

func (c *contest) drawField(screen *ebiten.Image, side *play.Side, area image.Rectangle) {
	fill(screen, area, night)
	op := &ebiten.DrawImageOptions{Blend: ebiten.BlendLighter}
	op.GeoM.Translate(float64(area.Min.X), float64(area.Min.Y))
	screen.DrawImage(side.Screen.Image, op)
	if text := side.Picture.Text; text != "" {
		fill(screen, image.Rect(area.Min.X, area.Min.Y, area.Max.X, area.Min.Y+20), panel)
		c.write(screen, text, area.Min.X+8, area.Min.Y+2, 1, bright)
	}
	if banner := side.Picture.Banner; banner != "" {
		c.write(screen, banner, area.Min.X+play.Width/2-6*len(banner), area.Min.Y+play.Height/2-16, 2, bright)
	}
}
