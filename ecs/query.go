package ecs

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/molt/molt/internal/deep"
	"github.com/molt/molt/internal/layout"
)

// Query selects the entities that meet some terms. Make it once and keep it: it
// follows the world as that changes, and needs no closing.
//
// A loop over a query cannot go on past a structural change; record those in
// [Commands]. A loop over chunks refuses the change. A loop over entities lets
// it happen, and panics unless the loop ends there, by break or return.
type Query struct {
	_        deep.Machinery
	world    *World
	spans    []span
	shape    atomic.Uint64 // of the world, when spans was made
	filtered bool          // has Changed, Added or Removed terms
	filter
	fields  []field // of a typed query
	permits []permit
	system  *instance
	seen    *mark  // when the query last ran; nil unless filtered
	runTick uint64 // of its latest run, if filtered

	mu         sync.Mutex // guards refreshing
	archetypes []*archetype
	examined   int // how many of the world's archetypes were considered
	tables     []*table
	batch      []*table
	order      order
	splitter   *splitter
	sequential bool // Parallel must take the chunks in turn
}

// NewQuery returns a query over any number of components. Reach them with
// [Query.Chunks]; [NewQuery1] to [NewQuery4] add typed loops.
func NewQuery(in Scope, terms ...Term) *Query { return newQuery(in.scope(), terms) }

func newQuery(s *scope, terms []Term, fields ...field) *Query {
	q := &Query{world: s.world, filter: newFilter(s.world, terms), fields: fields, system: s.system}
	if q.filtered = len(q.changed)+len(q.added)+len(q.removed) > 0; q.filtered {
		q.seen = s.newMark(tickMark, "changes")
	}
	for _, c := range q.reads {
		write := slices.Contains(q.writes, c)
		if !c.shared {
			q.permits = append(q.permits, permit{layout.Key(c.Type), field{c, write}})
		}
		if s.system != nil {
			s.system.declare(Access{ComponentAccess, c.Type, write})
		}
	}
	return q
}

// current returns the segments that match.
func (q *Query) current() []span {
	if q.shape.Load() != q.world.shape {
		q.refresh()
	}
	return q.spans
}

func (q *Query) refresh() {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.shape.Load() == q.world.shape {
		return
	}
	q.spans = slices.Delete(q.spans, 0, len(q.spans))
	if len(q.sharing) > 0 {
		q.matchGroup()
	} else {
		q.matchArchetypes()
	}
	for _, t := range q.tables {
		for _, s := range t.segments {
			q.spans = append(q.spans, q.spanOf(s))
		}
	}
	clear(q.tables)
	q.tables = q.tables[:0]
	q.shape.Store(q.world.shape)
}

func (q *Query) spanOf(s *segment) span {
	result := span{segment: s, yielded: [2]*column{&noColumn, &noColumn}}
	for i, f := range q.steppedFields() {
		if at := slices.IndexFunc(s.columns, func(c column) bool { return c.component == f.component }); at >= 0 {
			result.yielded[i] = &s.columns[at]
		}
		if f.write {
			result.written[i] = f.cells[s.id()].changed
		}
	}
	return result
}

func (q *Query) matchArchetypes() {
	for _, a := range q.world.archetypes[q.examined:] {
		if q.matchesArchetype(a) {
			i, _ := slices.BinarySearchFunc(q.archetypes, a, compareArchetypes)
			q.archetypes = slices.Insert(q.archetypes, i, a)
		}
	}
	q.examined = len(q.world.archetypes)
	for _, a := range q.archetypes {
		q.tables = append(q.tables, a.tables...)
	}
}

// matchGroup looks only at one shared value's tables, however many values there are.
func (q *Query) matchGroup() {
	g := q.sharing[0].component.groups[q.sharing[0].value]
	if g == nil {
		return
	}
	for _, t := range g.tables {
		if q.matchesTable(t) {
			q.tables = append(q.tables, t)
		}
	}
	slices.SortFunc(q.tables, func(a, b *table) int {
		return cmp.Or(compareArchetypes(a.archetype, b.archetype), compareAge(a, b))
	})
}

// Count returns the number of matches. It does not count as a run for [Changed], [Added] and [Removed].
func (q *Query) Count() int {
	n := 0
	if q.filtered {
		for c := q.peek(); q.advance(&c); {
			n += c.end - c.start
		}
		return n
	}
	for _, s := range q.current() {
		n += s.len
	}
	return n
}

// Contains reports whether e matches, leaving aside [Changed], [Added] and [Removed].
func (q *Query) Contains(e Entity) bool {
	r := q.world.find(e)
	return r != nil && q.matchesTable(q.world.segments[r.at.segment()].table)
}

// Single returns the one entity that matches, such as the player. It panics unless there is exactly one.
func (q *Query) Single() Entity {
	if n := q.Count(); n != 1 {
		panic(fmt.Sprintf("ecs: Single found %d entities with %s; check Count first, or narrow the query", n, q.subject()))
	}
	c := q.peek()
	q.advance(&c)
	return c.segment.entities[c.start]
}

// Entities yields the entities that match, in storage order.
func (q *Query) Entities() iter.Seq[Entity] {
	return func(yield func(Entity) bool) {
		for c := q.begin(); q.advance(&c); {
			for _, e := range c.segment.entities[c.start:c.end] {
				if !yield(e) {
					return
				}
				if q.world.edits != c.edits {
					panic(q.disturbed(e))
				}
			}
		}
		q.finish()
	}
}

// Chunks yields the matches in runs of up to 1,024 rows, in storage order.
func (q *Query) Chunks() iter.Seq[Chunk] {
	return func(yield func(Chunk) bool) { q.eachChunk(yield) }
}

func (q *Query) eachChunk(yield func(Chunk) bool) {
	// A system's loops need no lock of their own: the schedule holds one.
	if q.system == nil {
		q.world.chunkLoops.Add(1)
		defer q.world.chunkLoops.Add(-1)
	}
	for c := q.begin(); q.advance(&c); {
		if !yield(q.chunkAt(&c)) {
			return
		}
	}
	q.finish()
}

func (q *Query) subject() string { return cmp.Or(typeNames(q.all), "any components") }

// disturbed is the message of a loop over entities that met a structural change.
func (q *Query) disturbed(at Entity) string {
	place := ""
	if !at.IsZero() {
		place = " at entity " + at.String()
	}
	return fmt.Sprintf("ecs: a loop over the query for %s cannot go on after the structural change made%s inside it; record the change in Commands and apply them after the loop, or break", q.subject(), place)
}
