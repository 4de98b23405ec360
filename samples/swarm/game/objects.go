package game

import "github.com/molt/molt/samples/internal/play"

type mote struct{ play.Body }

func (m *mote) update(lure Lure) { m.Body = circle(m.Body, lure) }

// objects is the game without molt.
type objects struct {
	lure  Lure
	motes []*mote
}

func newObjects(count int) play.Form {
	g := &objects{lure: firstLure}
	for _, body := range play.Scatter(count) {
		g.motes = append(g.motes, &mote{body})
	}
	return g
}

func (g *objects) Update(in play.Input) error {
	g.lure.follow(in)
	for _, m := range g.motes {
		m.update(g.lure)
	}
	return nil
}

func (g *objects) Draw(screen *play.Screen) {
	for _, m := range g.motes {
		screen.DrawImage(screen.Look(play.Mote, &m.Body))
	}
	screen.DrawFew(g.lure.show)
}

func (g *objects) Show(p *play.Picture) {
	for _, m := range g.motes {
		p.Add(play.Mote, m.Body)
	}
	g.lure.show(p)
}
