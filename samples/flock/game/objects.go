package game

import "github.com/molt/molt/samples/internal/play"

type bird struct{ play.Body }

// objects is the game with no ECS.
type objects struct {
	hawk  Hawk
	air   Air
	birds []*bird
}

func newObjects(count int) play.Form {
	g := &objects{}
	for _, body := range play.Scatter(count) {
		g.birds = append(g.birds, &bird{body})
	}
	return g
}

func (g *objects) Update(in play.Input) error {
	g.hawk.hunt(in)
	g.air = Air{}
	for _, b := range g.birds {
		g.air.add(b.Body)
	}
	for _, b := range g.birds {
		b.Body = fly(b.Body, &g.air, g.hawk)
	}
	return nil
}

func (g *objects) Show(p *play.Picture) {
	for _, b := range g.birds {
		p.Add(play.Bird, b.Body)
	}
	g.hawk.Show(p)
}
