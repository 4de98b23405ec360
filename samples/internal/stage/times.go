package stage

import (
	"fmt"
	"image"
	"image/color"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/molt/molt/samples/internal/play"
)

const timesHeight = 104

var updateInk, drawInk = color.RGBA{255, 216, 122, 255}, color.RGBA{110, 160, 230, 255}

// drawnBy says how each form draws.
var drawnBy = [...]string{"a DrawImage call for each", "render.Batch, which needs no ECS", "render.Batch, which needs no ECS"}

// A cost is the typical time of a form's frame.
type cost struct{ update, draw time.Duration }

func (c cost) frame() time.Duration { return c.update + c.draw }

// drawTimes shows beneath each field what its frame takes, and where a gain over the objects comes from.
func (c *contest) drawTimes(screen *ebiten.Image) {
	var costs [len(play.FormNames)]cost
	slowest := time.Microsecond
	for i := range costs {
		costs[i] = cost{c.match.Sides[i].Updates.Typical(), c.match.Sides[i].Draws.Typical()}
		slowest = max(slowest, costs[i].frame())
	}
	objects := costs[0]
	for i, own := range costs {
		area := image.Rect(field(i).Min.X, field(i).Max.Y, field(i).Max.X, field(i).Max.Y+timesHeight)
		left, top := area.Min.X+8, area.Min.Y
		timed := func(took, against time.Duration) string {
			text := fmt.Sprintf("%6.2f ms", took.Seconds()*1000)
			if i == 0 || took == 0 { // a browser's clock is coarse
				return text
			}
			return fmt.Sprintf("%s %4.1fx", text, float64(against)/float64(took))
		}
		fill(screen, area, panel)
		c.write(screen, play.FormNames[i], left, top+2, 2, accents[i])
		frame := "frame" + timed(own.frame(), objects.frame())
		c.write(screen, frame, area.Max.X-10-12*len(frame), top+2, 2, bright)

		x := func(t time.Duration) int { return left + int(time.Duration(area.Dx()-16)*t/slowest) }
		fill(screen, image.Rect(left, top+40, x(slowest), top+54), night)
		fill(screen, image.Rect(left, top+40, x(own.update), top+54), updateInk)
		fill(screen, image.Rect(x(own.update), top+40, x(own.frame()), top+54), drawInk)

		const causeColumn = 6 * len("Update 100.00 ms 10.0x  ")
		c.write(screen, "Update "+timed(own.update, objects.update), left, top+62, 1, updateInk)
		c.write(screen, c.game.UpdatedBy[i], left+causeColumn, top+62, 1, bright)
		c.write(screen, "Draw   "+timed(own.draw, objects.draw), left, top+80, 1, drawInk)
		c.write(screen, drawnBy[i], left+causeColumn, top+80, 1, bright)
	}
}
