package ecs

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"sync"
	"sync/atomic"
)

// Query selects the entities that meet some terms. Make it once and keep it: it
// follows the world as that changes, and needs no closing.
//
// A loop over a query cannot go on past a structural change; record those in
// [Commands]. A loop over chunks refuses the change. A loop over entities lets
// it happen, and panics unless the loop ends there, by break or return.
type Query struct {
	world    *World
	segments []*segment
	shape    atomic.Uint64 // of the world, when segments was made
	guard    freeze
	filtered bool // has Changed, Added or Removed terms
	filter
	system *instance
	seen   *mark // when the query last ran; nil unless filtered

	mu         sync.Mutex // guards refreshing
	archetypes []*archetype
	examined   int // how many of the world's archetypes were considered
	tables     []*table
	batch      []*table
	order      order
	splitter   *splitter
}

// NewQuery returns a query over any number of components. Reach them with
// [Query.Chunks]; [NewQuery1] and [NewQuery2] add typed loops.
func NewQuery(in Scope, terms ...Term) *Query {
	s := in.scope()
	q := &Query{world: s.world, guard: s.guard(), filter: newFilter(s.world, terms), system: s.system}
	if q.filtered = len(q.changed)+len(q.added)+len(q.removed) > 0; q.filtered {
		q.seen = s.newMark(tickMark, "changes")
	}
	if s.system != nil {
		for _, c := range q.reads {
			s.system.declare(Access{ComponentAccess, c.Type, slices.Contains(q.writes, c)})
		}
	}
	return q
}

// current returns the segments that match.
func (q *Query) current() []*segment {
	if q.shape.Load() != q.world.shape {
		q.refresh()
	}
	return q.segments
}

func (q *Query) refresh() {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.shape.Load() == q.world.shape {
		return
	}
	clear(q.segments)
	q.segments = q.segments[:0]
	if len(q.sharing) > 0 {
		q.matchGroup()
	} else {
		q.matchArchetypes()
	}
	for _, t := range q.tables {
		q.segments = append(q.segments, t.segments...)
	}
	clear(q.tables)
	q.tables = q.tables[:0]
	q.shape.Store(q.world.shape)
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
		panic(fmt.Sprintf("ecs: Single found %d entities with %s; check Count first, or narrow the query", n, typeNames(q.all)))
	}
	c := q.peek()
	q.advance(&c)
	return c.segment.entities[c.start]
}

// Entities yields the entities that match, in storage order.
func (q *Query) Entities() iter.Seq[Entity] {
	return func(yield func(Entity) bool) {
		var c cursor
		for q.begin(&c); q.advance(&c); {
			for _, e := range c.segment.entities[c.start:c.end] {
				if !yield(e) {
					return
				}
				if q.world.edits != c.edits {
					panic(disturbed{q, e})
				}
			}
		}
		q.finish(&c)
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
	var c cursor
	for q.begin(&c); q.advance(&c); {
		if !yield(q.chunkAt(&c)) {
			return
		}
	}
	q.finish(&c)
}

// disturbed is the panic of a loop over entities that met a structural change.
// It is a value, not a call, so that the loops stay small enough to inline.
type disturbed struct {
	query *Query
	at    Entity
}

func (d disturbed) Error() string {
	return fmt.Sprintf("ecs: a loop over the query for %s cannot go on after the structural change made at entity %v; record the change in Commands and apply them after the loop, or break",
		cmp.Or(typeNames(d.query.all), "all entities"), d.at)
}
