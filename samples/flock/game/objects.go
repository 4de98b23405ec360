package game

import "github.com/molt/molt/samples/internal/play"

type bird struct {
	play.Body
	company Company
}

// objects is the game without molt.
type objects struct {
	hawk  Hawk
	birds []*bird
}

func newObjects(count int) play.Form {
	g := &objects{}
	for _, body := range play.Scatter(count) {
		g.birds = append(g.birds, &bird{Body: body})
	}
	return g
}

func (g *objects) Update(in play.Input) error {
	g.hawk.hunt(in)
	for _, b := range g.birds {
		var c Company
		for _, other := range g.birds {
			if b.Near(other.Body, sight) {
				c.notice(&b.Body, &other.Body)
			}
		}
		b.company = c
	}
	for _, b := range g.birds {
		b.Body = fly(b.Body, b.company, g.hawk)
	}
	return nil
}

func (g *objects) Draw(screen *play.Screen) {
	for _, b := range g.birds {
		screen.DrawImage(screen.Look(play.Bird, &b.Body))
	}
	screen.DrawFew(g.hawk.show)
}

func (g *objects) Show(p *play.Picture) {
	for _, b := range g.birds {
		p.Add(play.Bird, b.Body)
	}
	g.hawk.show(p)
}
