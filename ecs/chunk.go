package ecs

import (
	"fmt"
	"slices"
	"unsafe"
)

// Chunk is a run of up to 1,024 entities that have the same component types
// and shared values. It is good until the next structural change.
type Chunk struct {
	world      *World
	query      *Query // nil in SpawnBatch, which may touch anything
	segment    *segment
	start, end int
	tick       uint64
	edits      uint64
}

func (q *Query) chunkAt(c *cursor) Chunk {
	return Chunk{q.world, q, c.segment, c.start, c.end, c.tick, c.edits}
}

// Len returns the number of entities.
func (c Chunk) Len() int { return c.end - c.start }

// Entities returns the entity of each row. Do not write to the slice.
func (c Chunk) Entities() []Entity {
	c.check()
	return c.segment.entities[c.start:c.end:c.end]
}

// Read returns a chunk's column of T, or nil if it has none. Do not write to
// the slice. The query needs a [Reads] or [Writes] term for T, unless T is a tag.
func Read[T any](c Chunk) []T {
	c.check()
	return rows[T](c.column(componentFor[T](c.world), false), c.Len())
}

// Write returns a chunk's column of T, or nil if it has none, and marks it as
// changed. The query needs a [Writes] term for T.
func Write[T any](c Chunk) []T {
	c.check()
	return rows[T](c.column(componentFor[T](c.world), true), c.Len())
}

// SharedValue returns the value of a [Shared] component that all of a chunk's
// entities have, and whether they have one.
func SharedValue[T comparable](c Chunk) (value T, ok bool) {
	c.check()
	component := componentFor[T](c.world)
	if !component.shared {
		panic(fmt.Sprintf("ecs: %v is not a shared component; use ecs.Read, or embed ecs.Shared in it", component.Type))
	}
	if p := component.at(c.segment.first); p != nil {
		return *(*T)(p), true
	}
	return value, false
}

func rows[T any](first unsafe.Pointer, n int) []T {
	if first == nil {
		return nil
	}
	return unsafe.Slice((*T)(first), n)
}

func (c *Chunk) check() {
	if c.world == nil || c.world.edits != c.edits {
		panic("ecs: this Chunk is zero, or was kept across a structural change; take it from the query again")
	}
}

func (c *Chunk) column(component *component, write bool) unsafe.Pointer {
	switch q := c.query; {
	case component.shared:
		panic(fmt.Sprintf("ecs: shared component %v has no column; use ecs.SharedValue", component.Type))
	case q == nil:
	case write && !slices.Contains(q.writes, component):
		panic(fmt.Sprintf("ecs: the query does not write %v; give it the term ecs.Writes[%[1]v]()", component.Type))
	case !write && component.stride != 0 && !slices.Contains(q.reads, component):
		panic(fmt.Sprintf("ecs: the query does not read %v; give it the term ecs.Reads[%[1]v]()", component.Type))
	}
	return c.open(component, write)
}

// open returns the address of the component in the chunk's first row, or nil.
func (c *Chunk) open(component *component, write bool) unsafe.Pointer {
	cell := component.cell(c.segment.id())
	if cell.base == nil {
		return nil
	}
	if write {
		c.world.markWritten(component, cell.changed, c.start, c.tick)
	}
	return unsafe.Add(cell.base, uintptr(c.start)*component.stride)
}
