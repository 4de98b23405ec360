package ecs

import (
	"fmt"
	"iter"
	"reflect"
	"slices"
	"unsafe"
)

// Query1 is a [Query] with typed loops over one component.
type Query1[A any] struct{ *Query }

// Query2 is a [Query] with typed loops over two components.
type Query2[A, B any] struct{ *Query }

// field is a component that a typed loop yields.
type field struct {
	*component
	write bool
}

// NewQuery1 returns a query for the entities that have an A and meet the terms.
// It writes A, unless the terms have Reads[A].
func NewQuery1[A any](in Scope, terms ...Term) *Query1[A] {
	return &Query1[A]{newTypedQuery(in, terms, reflect.TypeFor[A]())}
}

// NewQuery2 returns a query for the entities that have an A and a B and meet
// the terms. It writes each, unless the terms have [Reads] for it.
func NewQuery2[A, B any](in Scope, terms ...Term) *Query2[A, B] {
	return &Query2[A, B]{newTypedQuery(in, terms, reflect.TypeFor[A](), reflect.TypeFor[B]())}
}

func newTypedQuery(in Scope, terms []Term, types ...reflect.Type) *Query {
	fields := make([]field, len(types))
	for i, t := range types {
		if slices.Contains(types[:i], t) {
			panic(fmt.Sprintf("ecs: access conflict: a query yields %v twice; name it once", t))
		}
		fields[i], terms = newField(in, t, terms)
	}
	return newQuery(in.scope(), terms, fields...)
}

func newField(in Scope, t reflect.Type, terms []Term) (field, []Term) {
	f := field{component: in.scope().world.component(t)}
	if f.shared {
		panic(fmt.Sprintf("ecs: shared component %v has no column to loop over; use ecs.Sharing or ecs.SharedValue", t))
	}
	f.write = f.managed == "" && !slices.ContainsFunc(terms, func(term Term) bool { return term.kind == termReads && term.typ == t })
	own := Term{kind: termReads, typ: t}
	if f.write {
		own.kind = termWrites
	}
	return f, append(slices.Clip(terms), own)
}

func element[T any](first unsafe.Pointer, i int) *T {
	return (*T)(unsafe.Add(first, uintptr(i)*unsafe.Sizeof(*(*T)(nil))))
}

// The loops below are written for the machine code that they give. They call no
// helpers, and count on the line that yields, since an inlined call that shares
// its line with no instruction leaves a NOP. They read q.world again after each
// run, so that the loop's own test can compare with memory in one instruction.

// All yields each entity and its A, in storage order.
func (q *Query1[A]) All() iter.Seq2[Entity, *A] {
	return func(yield func(Entity, *A) bool) {
		w := q.world
		var c cursor
		for {
			a, _, n, last := q.step(&c)
			if n == 0 {
				return
			}
			entities, sizeA := unsafe.Pointer(&c.segment.entities[c.start]), unsafe.Sizeof(*(*A)(nil))
			for i, left := uintptr(0), c.edits+uint64(n); left > w.edits; i++ {
				if left--; !yield(*(*Entity)(unsafe.Add(entities, i*unsafe.Sizeof(Entity{}))), (*A)(unsafe.Add(a, i*sizeA))) {
					return
				}
			}
			if q.world.edits != c.edits {
				panic(q.disturbed(Entity{}))
			}
			if last {
				return
			}
		}
	}
}

// All yields each entity's A and B, in storage order.
func (q *Query2[A, B]) All() iter.Seq2[*A, *B] {
	return func(yield func(*A, *B) bool) {
		w := q.world
		var c cursor
		for {
			a, b, n, last := q.step(&c)
			sizeA, sizeB := unsafe.Sizeof(*(*A)(nil)), unsafe.Sizeof(*(*B)(nil))
			var atA, atB uintptr
			for left := c.edits + uint64(n); left > w.edits; atA, atB = atA+sizeA, atB+sizeB {
				// The sizes are constants, and where they are equal one offset serves both.
				if sizeA == sizeB {
					atB = atA
				}
				if left--; !yield((*A)(unsafe.Add(a, atA)), (*B)(unsafe.Add(b, atB))) {
					return
				}
			}
			if q.world.edits != c.edits {
				panic(q.disturbed(Entity{}))
			}
			if last {
				return
			}
		}
	}
}
