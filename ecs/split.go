package ecs

import (
	"slices"
	"time"

	"github.com/molt/molt/ecs/internal/pool"
)

// maxLanes bounds the parts that a query is split into.
const maxLanes = 64

// splitter is a query's state for Parallel.
type splitter struct {
	chunks   []Chunk
	lanes    []*Commands
	body     func(Chunk, *Commands)
	runLanes func(start, end int)
	grain    int
	rowCost  float64   // in nanoseconds, as last measured
	commands *Commands // the system's, or else the query's own
	pacer    pool.Pacer
}

// Parallel calls body for each chunk, on several workers if the work is large
// enough to gain by it. The commands that body records are kept in chunk order.
// In a system they join the system's own; elsewhere Parallel applies them.
//
// Body may write its chunk's columns, and read anything that is not written.
// In a system that has a [Store], or a [Lookup] of what the query writes, the
// chunks run in turn. Call a query's Parallel from one goroutine at a time.
func (q *Query) Parallel(body func(Chunk, *Commands)) {
	if q.splitter == nil {
		q.splitter = q.newSplitter()
	}
	q.runSplit(body)
	if q.system == nil {
		q.splitter.commands.Apply()
	}
}

func (q *Query) newSplitter() *splitter {
	s := &splitter{commands: NewCommands(q.world)}
	s.runLanes = func(start, end int) {
		var began time.Time
		if start == 0 {
			began = time.Now()
		}
		rows := 0
		for _, c := range s.chunks[start:end] {
			s.body(c, s.lanes[start/s.grain])
			rows += c.Len()
		}
		if start == 0 {
			s.rowCost = float64(time.Since(began)) / float64(rows)
		}
	}
	if q.system != nil {
		s.commands = &q.system.commands
		q.sequential = q.sequential || slices.ContainsFunc(q.system.byEntity, func(a Access) bool {
			return a.Write || slices.Contains(q.writes, q.world.component(a.Type))
		})
	}
	return s
}

func (q *Query) runSplit(body func(Chunk, *Commands)) {
	w, s := q.world, q.splitter
	rows := 0
	for c := q.begin(); q.advance(&c); {
		s.chunks = append(s.chunks, q.chunkAt(&c))
		rows += c.end - c.start
	}
	s.body, s.grain = body, max(1, len(s.chunks))
	shared := len(s.chunks) > 1 && !q.sequential && s.gainsByHelp(rows) && w.Workers() > 1
	if shared {
		s.grain = (len(s.chunks) + maxLanes - 1) / maxLanes
	}
	for i := 0; i < len(s.chunks); i += s.grain {
		s.lanes = append(s.lanes, s.commands.lane())
	}

	finished := false
	s.commands.splitting = true
	if q.system == nil {
		w.chunkLoops.Add(1)
		defer w.chunkLoops.Add(-1)
	}
	defer func() {
		clear(s.chunks)
		s.chunks, s.lanes, s.body, s.commands.splitting = s.chunks[:0], s.lanes[:0], nil, false
		if q.system == nil && (!finished || s.commands.empty()) {
			s.commands.discard()
		}
	}()
	switch {
	case shared:
		s.pacer.Record(w.share(len(s.chunks), s.grain, s.runLanes))
	case len(s.chunks) == 1: // not worth timing
		body(s.chunks[0], s.lanes[0])
	case len(s.chunks) > 1:
		s.runLanes(0, len(s.chunks))
	}
	q.finish()
	finished = true
}

func (s *splitter) gainsByHelp(rows int) bool {
	return worthSharing == 0 || s.rowCost*float64(rows) >= float64(worthSharing) && !s.pacer.Rests()
}
