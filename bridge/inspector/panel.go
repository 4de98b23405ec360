package inspector

import (
	"image"
	"reflect"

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

// A panel is an open inspector.
type panel struct {
	subject
	asked subject // as the game gave it, which may be none
	grid  grid.Grid
	page  int

	paused, stepping     bool
	frames               int
	updateTime, drawTime average

	objects     objectSide
	selected    selection
	search      search
	editor      editor
	passes      *passes
	times       map[systemKey]*average
	coordinates map[reflect.Type]coordinates
	lists       struct{ objects, entities, fields, archetypes, systems, events, resources grid.List }
}

func newPanel(s subject) *panel {
	p := &panel{coordinates: map[reflect.Type]coordinates{}}
	p.open(s)
	return p
}

// follow turns to the game's subject, if that is another than before.
func (p *panel) follow(s subject) {
	if s != p.asked {
		p.close()
		p.open(s)
	}
}

func (p *panel) open(s subject) {
	p.subject, p.asked, p.selected, p.editor, p.times = s, s, selection{}, editor{}, map[systemKey]*average{}
	if s.world == nil {
		p.world = ecs.NewWorld()
	}
	if s.bridge != nil {
		p.objects = &tree{bridge: s.bridge, unfolded: map[*gameobject.Object]bool{}}
	} else {
		p.objects = &tracked{world: p.world, folded: map[*bridge.Set]bool{}}
	}
	p.world.Join()
	p.passes = observePasses(p.world)
}

func (p *panel) close() { p.passes.stop() }

// step pauses, and lets one more frame run.
func (p *panel) step() { p.paused, p.stepping = true, true }

// togglePause pauses after one more frame, whose picture is the one that stays.
func (p *panel) togglePause() {
	p.paused = !p.paused
	p.stepping = p.paused
}

// pause pauses at once. The game is drawn once more, as it stands.
func (p *panel) pause() { p.paused = true }

func (p *panel) show(size image.Point) {
	p.world.Join() // started systems may be writing what is about to be read
	p.grid.Reset(size)
	if in := p.grid.Input; in.Clicked || in.Escape || p.editor.box.Focused() && (!p.paused || p.stepping) {
		p.editor = editor{}
	}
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
