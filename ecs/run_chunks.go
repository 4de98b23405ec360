package ecs

import (
	"slices"
	"time"
)

// A function of columns touches only its own rows, and writes no resource. So several over the same rows can
// all run on one chunk before any runs on the next. The workers are then woken once, and no chunk has to
// cross from one's cache to another's.

// byChunk is a runner's state for such a stage.
type byChunk struct {
	systems []*instance
	timed   *segment // its first chunk tells how the time divides among them
	each    func(Chunk, *Commands)
}

// isColumnar reports whether a stage is several functions of columns over the same rows.
func (g *runner) isColumnar(s *stage) bool {
	first := g.instances[s.systems[0].index].rowwise
	for _, p := range s.systems {
		in := g.instances[p.index]
		if in.rowwise == nil || !in.rowwise.ofColumns || in.skipped {
			return false
		}
		if !slices.EqualFunc(in.rowwise.query.current(), first.query.current(), func(a, b span) bool { return a.segment == b.segment }) {
			return false
		}
	}
	return len(s.systems) > 1
}

func (g *runner) runByChunk(s *stage) {
	b := &g.byChunk
	if b.each == nil {
		b.each = b.runAll
	}
	b.systems, b.timed = b.systems[:0], nil
	for _, p := range s.systems {
		b.systems = append(b.systems, g.instances[p.index])
	}
	query, rows := b.systems[0].rowwise.query, 0
	for _, span := range query.current() {
		if rows += span.len; b.timed == nil && span.len > 0 {
			b.timed = span.segment
		}
	}
	switch {
	case rows == 0:
		for _, in := range b.systems {
			in.took.Store(0)
		}
	case rows == b.timed.len && rows <= chunkRows:
		b.runAll(query.chunk(b.timed, 0, rows), nil)
	default:
		began := time.Since(processStart)
		query.Parallel(b.each)
		b.divide(time.Since(processStart) - began)
	}
}

func (b *byChunk) runAll(c Chunk, _ *Commands) {
	if c.segment != b.timed || c.rows.start != 0 {
		for _, in := range b.systems {
			in.runOn(c)
		}
		return
	}
	began := time.Since(processStart)
	for _, in := range b.systems {
		in.runOn(c)
		now := time.Since(processStart)
		in.took.Store(int64(now - began))
		began = now
	}
}

// divide scales the systems' times on one chunk, so that they add up to the whole.
func (b *byChunk) divide(whole time.Duration) {
	var sample int64
	for _, in := range b.systems {
		sample += in.took.Load()
	}
	for _, in := range b.systems {
		in.took.Store(int64(float64(whole) * float64(in.took.Load()) / float64(max(sample, 1))))
	}
}
