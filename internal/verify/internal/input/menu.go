package input

import (
	"image"
	"math"

	"github.com/molt/molt/internal/verify/internal/harness/probe/canvas"
	"github.com/molt/molt/internal/verify/internal/harness/probe/wire"
)

const (
	// maxPages bounds the memory of a game whose screen never looks the same.
	maxPages = 64
	// What a click adds to the wear of its place. One that turned the page is soon worth making again.
	turnWear, idleWear = 1, 4
)

// A menu remembers where the pages of a game's menus were clicked, so that every
// button has its turn, and a page of text does not hide the one that leaves it.
type menu struct {
	pages []*page
	last  *page // on which the cell was clicked, if its effect is yet to be seen
	cell  int
}

// A page is known by the cells of the screen in which something is drawn.
type page struct {
	drawn map[int]bool
	wear  map[int]int
}

// freshest returns the spots of the frame that are most worth a click.
func (m *menu) freshest(frame wire.Frame) (spots []image.Point) {
	now := m.pageOf(frame)
	if m.last != nil {
		wear := idleWear
		if now != m.last {
			wear = turnWear
		}
		// A button is wider than a cell.
		for cell := m.cell - 1; cell <= m.cell+1; cell++ {
			m.last.wear[cell] += wear
		}
		m.last = nil
	}
	least := math.MaxInt
	for _, spot := range frame.Spots {
		switch wear := now.wear[canvas.Cell(spot, frame.Screen)]; {
		case wear < least:
			least, spots = wear, append(spots[:0], spot)
		case wear == least:
			spots = append(spots, spot)
		}
	}
	return spots
}

func (m *menu) click(frame wire.Frame, spot image.Point) {
	m.last, m.cell = m.pageOf(frame), canvas.Cell(spot, frame.Screen)
}

// pageOf returns the page that the frame is most like, or a new one if it shares less than half with each.
func (m *menu) pageOf(frame wire.Frame) *page {
	drawn := map[int]bool{}
	for _, spot := range frame.Spots {
		drawn[canvas.Cell(spot, frame.Screen)] = true
	}
	var nearest *page
	most := -1.0
	for _, p := range m.pages {
		if likeness := p.likeness(drawn); likeness > most {
			nearest, most = p, likeness
		}
	}
	if most < 0.5 && len(m.pages) < maxPages {
		nearest = &page{drawn, map[int]int{}}
		m.pages = append(m.pages, nearest)
	}
	return nearest
}

func (p *page) likeness(drawn map[int]bool) float64 {
	shared := 0
	for cell := range drawn {
		if p.drawn[cell] {
			shared++
		}
	}
	return float64(shared+1) / float64(len(drawn)+len(p.drawn)-shared+1)
}
