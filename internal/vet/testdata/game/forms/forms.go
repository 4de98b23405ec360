package forms

import (
	"github.com/molt/molt/ecs"
	"github.com/molt/molt/internal/vet/testdata/game/motion"
)

var (
	kept  []motion.Position
	moved int
)

func columns(ps []motion.Position, vs ecs.In[motion.Velocity], wind ecs.Res[motion.Velocity]) {
	for i := range ps {
		ps[i].X += vs[i].X + wind.Value.X
		vs[i].X = 0 // want `system columns writes through vs, .* take a \[\]motion.Velocity`
	}
	for _, p := range ps {
		p.X++ // want "p is a copy of the component"
	}
	vs = vs[1:]
	wind.Value.X = 0 // want `take a \*ecs.Res\[motion.Velocity\]`
	kept = ps        // want "writes a global, kept" "keeps a pointer into a column"
}

type order struct{ commands *ecs.Commands }

func count(p motion.Position, total *ecs.Res[float64], o *order, commands *ecs.Commands) {
	total.Value += p.X
	o.commands = commands
	moved++ // want "writes a global, moved"
}

var _ = ecs.NewSchedule(ecs.Columns3("columns", columns), ecs.Each4(count))

func rows(w *ecs.World) {
	for e, row := range ecs.NewQuery3[motion.Position, motion.Velocity, motion.Bag](w, ecs.Reads[motion.Velocity]()).Rows() {
		p, v, bag := row.Get()
		p.X += v.X
		v.X = 0 // want "v, which the query only reads"
		w.Despawn(e)
		bag.Items = nil // want "bag points into a column"
		return
	}
}
