package ecs

import (
	"fmt"
	"reflect"
	"unsafe"

	"github.com/molt/molt/internal/layout"
)

// Chunk is a run of up to 1,024 entities that have the same component types
// and shared values. It is good until the next structural change.
type Chunk struct {
	// The compiler keeps a struct of up to four fields in registers.
	query   *Query
	segment *segment
	rows    struct{ start, end int32 }
	edits   uint64
}

func (q *Query) chunk(s *segment, start, end int) Chunk {
	c := Chunk{query: q, segment: s, edits: q.world.edits}
	c.rows.start, c.rows.end = int32(start), int32(end)
	return c
}

func (q *Query) chunkAt(c *cursor) Chunk { return q.chunk(c.segment, c.start, c.end) }

// Len returns the number of entities.
func (c Chunk) Len() int { return int(c.rows.end - c.rows.start) }

// Entities returns the entity of each row. Do not write to the slice.
func (c Chunk) Entities() []Entity {
	c.check()
	return c.segment.entities[c.rows.start:c.rows.end:c.rows.end]
}

// Read returns a chunk's column of T, or nil if it has none. Do not write to
// the slice. The query needs a [Reads] or [Writes] term for T, unless T is a tag.
func Read[T any](c Chunk) []T {
	first, n := c.column(reflect.TypeFor[T](), false)
	return unsafe.Slice((*T)(first), n)
}

// Write returns a chunk's column of T, or nil if it has none, and marks it as
// changed. The query needs a [Writes] term for T.
func Write[T any](c Chunk) []T {
	first, n := c.column(reflect.TypeFor[T](), true)
	return unsafe.Slice((*T)(first), n)
}

// SharedValue returns the value of a [Shared] component that all of a chunk's
// entities have, and whether they have one.
func SharedValue[T comparable](c Chunk) (value T, ok bool) {
	c.check()
	component := componentFor[T](c.query.world)
	if !component.shared {
		panic(fmt.Sprintf("ecs: %v is not a shared component; use ecs.Read, or embed ecs.Shared in it", component.Type))
	}
	if p := component.at(c.segment.first); p != nil {
		return *(*T)(p), true
	}
	return value, false
}

func (c Chunk) check() {
	if c.query == nil || c.query.world.edits != c.edits {
		panic("ecs: this Chunk is zero, or was kept across a structural change; take it from the query again")
	}
}

// permit is a column that a query may open.
type permit struct {
	key uintptr
	field
}

func (c Chunk) column(t reflect.Type, write bool) (first unsafe.Pointer, n int) {
	c.check()
	var found *component
	key := layout.Key(t)
	for _, p := range c.query.permits {
		if p.key == key && (p.write || !write) {
			found = p.component
			break
		}
	}
	if found == nil {
		found = c.query.undeclared(t, write)
	}
	if first = c.open(found, write); first == nil {
		return nil, 0
	}
	return first, c.Len()
}

// undeclared returns a component that needs no term, and refuses any other.
func (q *Query) undeclared(t reflect.Type, write bool) *component {
	c := q.world.component(t)
	switch {
	case c.shared:
		panic(fmt.Sprintf("ecs: shared component %v has no column; use ecs.SharedValue", t))
	case q == &q.world.spawning:
	case write:
		panic(fmt.Sprintf("ecs: the query does not write %v; give it the term ecs.Writes[%[1]v]()", t))
	case c.stride != 0:
		panic(fmt.Sprintf("ecs: the query does not read %v; give it the term ecs.Reads[%[1]v]()", t))
	}
	return c
}

// open returns the address of the component in the chunk's first row, or nil.
func (c Chunk) open(component *component, write bool) unsafe.Pointer {
	cell := component.cell(c.segment.id())
	if cell.base == nil {
		return nil
	}
	if write {
		touch(&cell.changed[c.rows.start&rowMask/chunkRows], c.query.writeTick(component))
	}
	return unsafe.Add(cell.base, uintptr(c.rows.start)*component.stride)
}
