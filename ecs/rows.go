package ecs

// The functions here are the hot paths of structural changes. Each reads what
// it needs before it writes, since a read cannot always overtake a write.

func (s *segment) full() bool { return s.len == len(s.entities) }

func (s *segment) place(row int, e Entity, tick uint64) {
	s.entities[row] = e
	s.arrived[row&rowMask/chunkRows] = tick
}

// markArrived records that rows from start to end were placed just now.
func (w *World) markArrived(s *segment, start, end int) {
	for chunk := start / chunkRows; chunk*chunkRows < end; chunk++ {
		s.arrived[chunk] = w.tick.Load()
	}
}

// spawnRow creates an entity in t. The caller fills its columns.
func (w *World) spawnRow(t *table) (e Entity, s *segment, row int) {
	inline(func() {
		w.expect(1)
		if len(w.free) == 0 {
			w.free = append(w.free, w.extend())
		}
		if s = t.tail; s.full() {
			s = w.makeRoom(t, 1)
		}
		last, birth, tick := len(w.free)-1, w.births, w.tick.Load()
		e, row = w.free[last], s.len
		r, at, observed := &w.records[e.Index()], s.first+location(row), w.journal.on.Load() || len(w.toggling) != 0
		s.place(row, e, tick)
		*r = record{e.stamp(), at, birth}
		w.free, w.births, s.len = w.free[:last], birth+1, row+1
		if observed {
			w.noteSpawned(s, row, row+1)
		}
	})
	return e, s, row
}

// removeRow fills a row with the last of its table.
func (w *World) removeRow(s *segment, row int) {
	t, a := s.table, s.archetype
	tail := t.tail
	last := tail.len - 1
	filled := s != tail || row != last
	if filled {
		moved, columns, lastColumns := tail.entities[last], s.columns, tail.columns
		r, at := &w.records[moved.Index()], s.first+location(row)
		w.note(moved)
		s.place(row, moved, w.tick.Load())
		r.at = at
		for i := range columns {
			columns[i].put(row, lastColumns[i].row(last))
		}
	}
	tail.len = last
	if a.pointers {
		for _, c := range tail.columns {
			c.Release(c.row(last), 1)
		}
	}
	if last == 0 {
		w.dropTail(t)
	}
	if a.hooked && filled {
		w.reportMoved(s, row, row+1, a)
	}
}

// move takes e from its segment to a table that has more columns or fewer. The caller fills in the new ones.
func (w *World) move(e Entity, r *record, from *segment, to *table) {
	s := to.tail
	if s.full() {
		s = w.makeRoom(to, 1)
	}
	row, fromRow, columns, sources, was := s.len, r.at.row(), s.columns, from.columns, from.archetype
	at, gains := s.first+location(row), len(columns) > len(sources)
	w.note(e)
	s.place(row, e, w.tick.Load())
	r.at, s.len = at, row+1
	// Both lists of columns are in the same order, and one holds the other.
	for i, j := 0, 0; i < len(columns) && j < len(sources); {
		switch c, source := &columns[i], &sources[j]; {
		case c.component == source.component:
			c.put(row, source.row(fromRow))
			i, j = i+1, j+1
		case gains:
			i++
		default:
			j++
		}
	}
	w.removeRow(from, fromRow)
	if was.hooked {
		w.reportMoved(s, row, row+1, was)
	}
}
