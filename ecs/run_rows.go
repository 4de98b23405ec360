package ecs

import "slices"

// rowwise is a system that does the same to each row, records no commands, and looks for no changes.
// So it can be given any of its rows alone.
type rowwise struct {
	query     *Query
	body      func(Chunk, *Commands)
	ofColumns bool
}

func (s *Setup) declareRowwise(r rowwise) {
	if !r.query.filtered {
		s.in.system.rowwise = &r
	}
}

func (in *instance) runOn(c Chunk) {
	defer in.blame()
	in.rowwise.body(c, nil)
}

// rowRunner runs a schedule on one entity at a time.
type rowRunner struct {
	world   *World
	systems []*instance

	// matching has the systems for the table with this serial, in this archetype.
	matching  []*instance
	archetype *archetype
	serial    uint64
}

func (in insider) RowRunner(schedule any) any {
	s, r := schedule.(*Schedule), &rowRunner{world: in.world}
	instances := s.runIn(in.world).instances
	for _, p := range s.order {
		if instances[p.index].rowwise == nil || p.gated() {
			return (func(Entity))(nil)
		}
		r.systems = append(r.systems, instances[p.index])
	}
	return r.run
}

func (r *rowRunner) run(e Entity) {
	w := r.world
	w.refuseInSystems("a Schedule")
	w.Join()
	at := w.find(e).at
	s := w.segments[at.segment()]
	if s.archetype != r.archetype || s.table.serial != r.serial {
		r.archetype, r.serial = s.archetype, s.table.serial
		r.matching = slices.DeleteFunc(append(r.matching[:0], r.systems...), func(in *instance) bool { return !in.rowwise.query.matchesTable(s.table) })
	}
	w.frozen |= inSystems
	defer func() { w.frozen &^= inSystems }()
	for _, in := range r.matching {
		in.runOn(in.rowwise.query.chunk(s, at.row(), at.row()+1))
	}
}
