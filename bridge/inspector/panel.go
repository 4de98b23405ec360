package inspector

import (
	"image"

	"github.com/molt/molt/bridge"
	"github.com/molt/molt/bridge/inspector/internal/grid"
	"github.com/molt/molt/ecs"
	"github.com/molt/molt/gameobject"
)

var pages = []struct {
	name string
	show func(*panel, image.Rectangle)
}{
	{"Objects", (*panel).showObjects},
	{"Archetypes", (*panel).showArchetypes},
	{"Systems", (*panel).showSystems},
	{"Events", (*panel).showEvents},
}

// A panel is an open inspector. It reads the world, and writes only to its grid.
type panel struct {
	world *ecs.World
	grid  grid.Grid
	page  int

	paused, stepping     bool
	frames               int
	updateTime, drawTime average

	objects  objectSide
	selected selection
	passes   *passes
	times    map[systemKey]*average
	lists    struct{ objects, entities, fields, archetypes, systems, events, resources grid.List }
}

func newPanel[S *bridge.Bridge | *ecs.World](subject S) *panel {
	p := &panel{times: map[systemKey]*average{}}
	switch subject := any(subject).(type) {
	case *bridge.Bridge:
		p.world, p.objects = subject.World(), &tree{bridge: subject, unfolded: map[*gameobject.Object]bool{}}
	case *ecs.World:
		p.world, p.objects = subject, &tracked{world: subject, folded: map[*bridge.Set]bool{}}
	}
	p.world.Join()
	p.passes = observePasses(p.world)
	return p
}

func (p *panel) close() { p.passes.stop() }

// step pauses, and lets one more frame run.
func (p *panel) step() { p.paused, p.stepping = true, true }

// togglePause pauses after one more frame, whose picture is the one that stays.
func (p *panel) togglePause() {
	p.paused = !p.paused
	p.stepping = p.paused
}

func (p *panel) show(size image.Point) {
	p.world.Join() // started systems may be writing what is about to be read
	p.grid.Reset(size)
	p.showBar(image.Rect(0, 0, size.X, 1))
	pages[p.page].show(p, image.Rect(0, 1, size.X, size.Y))
}

func (p *panel) showBar(area image.Rectangle) {
	p.grid.Fill(area, grid.Track)
	at := area.Min
	for i, page := range pages {
		if p.grid.Button(&at, page.name, i == p.page) {
			p.page = i
		}
	}
	at.X += 2
	if p.grid.Button(&at, "F2 Pause", p.paused) {
		p.togglePause()
	}
	if p.grid.Button(&at, "F3 Step", false) {
		p.step()
	}
	area.Min.X = at.X + 2
	p.grid.Write(area, grid.Line{
		grid.Dim.Of("update "), grid.Plain.Of(p.updateTime.String()),
		grid.Dim.Of(" draw "), grid.Plain.Of(p.drawTime.String()),
		grid.Dim.Format(" frame +%d", p.frames),
	})
}

// columns parts an area in proportion to the weights.
func columns(area image.Rectangle, weights ...int) []image.Rectangle {
	total := 0
	for _, weight := range weights {
		total += weight
	}
	var parts []image.Rectangle
	left, sum := area.Min.X, 0
	for _, weight := range weights {
		sum += weight
		right := area.Min.X + area.Dx()*sum/total
		parts, left = append(parts, image.Rect(left, area.Min.Y, right, area.Max.Y)), right
	}
	return parts
}
