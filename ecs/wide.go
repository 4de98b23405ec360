package ecs

import (
	"iter"
	"reflect"
	"unsafe"
)

// Query3 is a [Query] with a typed loop over three components.
type Query3[A, B, C any] struct{ *Query }

// Query4 is a [Query] with a typed loop over four components. For more, loop over [Query.Chunks].
type Query4[A, B, C, D any] struct{ *Query }

// NewQuery3 is [NewQuery2] for three components.
func NewQuery3[A, B, C any](in Scope, terms ...Term) *Query3[A, B, C] {
	return &Query3[A, B, C]{newTypedQuery(in, terms, reflect.TypeFor[A](), reflect.TypeFor[B](), reflect.TypeFor[C]())}
}

// NewQuery4 is [NewQuery2] for four components.
func NewQuery4[A, B, C, D any](in Scope, terms ...Term) *Query4[A, B, C, D] {
	return &Query4[A, B, C, D]{newTypedQuery(in, terms, reflect.TypeFor[A](), reflect.TypeFor[B](), reflect.TypeFor[C](), reflect.TypeFor[D]())}
}

// addresses is an entity's components. A range loop has only two variables, so they travel as one.
type addresses = struct{ a, b, c, d unsafe.Pointer }

// Row2 is one entity's two components.
type Row2[A, B any] addresses

// Row3 is one entity's three components.
type Row3[A, B, C any] addresses

// Row4 is one entity's four components.
type Row4[A, B, C, D any] addresses

// Get returns the components. The pointers are good until the next structural change.
func (r Row2[A, B]) Get() (*A, *B) { return (*A)(r.a), (*B)(r.b) }

// Get returns the components. The pointers are good until the next structural change.
func (r Row3[A, B, C]) Get() (*A, *B, *C) { return (*A)(r.a), (*B)(r.b), (*C)(r.c) }

// Get returns the components. The pointers are good until the next structural change.
func (r Row4[A, B, C, D]) Get() (*A, *B, *C, *D) { return (*A)(r.a), (*B)(r.b), (*C)(r.c), (*D)(r.d) }

// Rows yields each entity and its components, in storage order.
func (q *Query2[A, B]) Rows() iter.Seq2[Entity, Row2[A, B]] {
	return rows[Row2[A, B], A, B, struct{}, struct{}](q.Query)
}

// Rows yields each entity and its components, in storage order.
func (q *Query3[A, B, C]) Rows() iter.Seq2[Entity, Row3[A, B, C]] {
	return rows[Row3[A, B, C], A, B, C, struct{}](q.Query)
}

// Rows yields each entity and its components, in storage order.
func (q *Query4[A, B, C, D]) Rows() iter.Seq2[Entity, Row4[A, B, C, D]] {
	return rows[Row4[A, B, C, D], A, B, C, D](q.Query)
}

// rows is written as [Query1.All] is, for the same reasons.
func rows[Row ~addresses, A, B, C, D any](q *Query) iter.Seq2[Entity, Row] {
	return func(yield func(Entity, Row) bool) {
		w := q.world
		var at cursor
		for {
			a, b, n, last := q.step(&at)
			if n == 0 {
				return
			}
			c, d := q.openField(2, &at, n), q.openField(3, &at, n)
			entities := unsafe.Pointer(&at.segment.entities[at.start])
			for i, left := uintptr(0), at.edits+uint64(n); left > w.edits; i++ {
				row := Row{
					unsafe.Add(a, i*unsafe.Sizeof(*new(A))), unsafe.Add(b, i*unsafe.Sizeof(*new(B))),
					unsafe.Add(c, i*unsafe.Sizeof(*new(C))), unsafe.Add(d, i*unsafe.Sizeof(*new(D))),
				}
				if left--; !yield(*(*Entity)(unsafe.Add(entities, i*unsafe.Sizeof(Entity{}))), row) {
					return
				}
			}
			if q.world.edits != at.edits {
				panic(q.disturbed(Entity{}))
			}
			if last {
				return
			}
		}
	}
}

// openField does what step does for the first two fields, for a later one. It returns nil if there is none.
func (q *Query) openField(i int, c *cursor, n int) unsafe.Pointer {
	if i >= len(q.fields) {
		return nil
	}
	f := q.fields[i]
	for row := c.start; row < c.start+n; row = chunkEnd(row) {
		q.chunk(c.segment, row, row).open(f.component, f.write)
	}
	return f.at(c.segment.first + location(c.start))
}
