package bridge

import (
	"slices"

	"github.com/molt/molt/ecs"
)

// fieldEnd is the object's end of one row of a field sync.
type fieldEnd[F any] struct {
	field *F // the table's blank, if the sync does not apply to the row
	// last is what the sync left in its target. Anything else there is a stray write.
	last F
}

// block holds the ends of one chunk, row for row, so that a copy walks two
// slices and looks nothing up.
type block[F any] struct {
	entities []ecs.Entity
	ends     []fieldEnd[F]
	copiedIn uint // which pull last copied it
}

// blockTable keeps a block for each chunk of a query as rows come, go and move.
type blockTable[F any] struct {
	blocks []*block[F]
	homes  []home[F] // by the entity's index
	blank  F
	rows   int
	stale  bool
	moves  []rowMove[F] // scratch
}

// home is an entity's field, and the row in which it was last seen.
type home[F any] struct {
	field *F
	block *block[F]
	row   int
}

type rowMove[F any] struct {
	entity ecs.Entity
	block  *block[F]
	row    int
	end    fieldEnd[F]
}

// bind sets the field of e's object, or nil for none. Its row starts afresh.
func (t *blockTable[F]) bind(e ecs.Entity, field *F) {
	t.homes = grownTo(t.homes, e.Index())
	h := &t.homes[e.Index()]
	if h.holds(e) {
		h.block.entities[h.row], h.block.ends[h.row] = ecs.Entity{}, fieldEnd[F]{field: &t.blank}
	}
	*h, t.stale = home[F]{field: field}, true
}

func (h *home[F]) holds(e ecs.Entity) bool {
	return h.block != nil && h.row < len(h.block.entities) && h.block.entities[h.row] == e
}

func (t *blockTable[F]) blockOf(chunk ecs.Chunk) *block[F] {
	return t.homes[chunk.Entities()[0].Index()].block
}

// align makes the blocks match the query's chunks. A row that moved takes its
// end along, and start makes the end of one that is new.
func (t *blockTable[F]) align(query *ecs.Query, start func(chunk ecs.Chunk, row int, field *F) fieldEnd[F]) {
	n := 0
	for chunk := range query.Chunks() {
		if n == len(t.blocks) {
			t.blocks = append(t.blocks, &block[F]{})
		}
		t.findMoves(t.blocks[n], chunk, start)
		n++
	}
	// Only now may blocks change: the moves have read the old rows.
	for _, b := range t.blocks[n:] {
		*b = block[F]{}
	}
	t.blocks, t.rows, n = slices.Delete(t.blocks, n, len(t.blocks)), 0, 0
	for chunk := range query.Chunks() {
		b := t.blocks[n]
		b.entities, b.ends = resized(b.entities, chunk.Len()), resized(b.ends, chunk.Len())
		t.rows += chunk.Len()
		n++
	}
	for _, m := range t.moves {
		h := &t.homes[m.entity.Index()]
		h.block, h.row = m.block, m.row
		m.block.entities[m.row], m.block.ends[m.row] = m.entity, m.end
	}
	t.moves, t.stale = resized(t.moves, 0), false
}

func (t *blockTable[F]) findMoves(b *block[F], chunk ecs.Chunk, start func(ecs.Chunk, int, *F) fieldEnd[F]) {
	known := b.entities
	for row, e := range chunk.Entities() {
		if row < len(known) && known[row] == e {
			continue
		}
		t.homes = grownTo(t.homes, e.Index())
		m := rowMove[F]{e, b, row, fieldEnd[F]{field: &t.blank}}
		if h := &t.homes[e.Index()]; h.holds(e) {
			m.end = h.block.ends[h.row]
		} else if h.field != nil {
			m.end = start(chunk, row, h.field)
		}
		t.moves = append(t.moves, m)
	}
}

// resized returns s with length n, and no pointers left beyond it.
func resized[T any](s []T, n int) []T {
	if n <= len(s) {
		return slices.Delete(s, n, len(s))
	}
	return grownTo(s, n-1)
}
