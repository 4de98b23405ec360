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

// Query2 is a [Query] with typed loops over two components. For more, or for
// the entities as well, loop over [Query.Chunks].
type Query2[A, B any] struct{ *Query }

// field is a component that a typed loop yields.
type field struct {
	*component
	write bool
}

// NewQuery1 returns a query for the entities that have an A and meet the terms.
// It writes A, unless the terms have Reads[A].
func NewQuery1[A any](in Scope, terms ...Term) *Query1[A] {
	a, terms := newField(in, reflect.TypeFor[A](), terms)
	return &Query1[A]{newQuery(in.scope(), terms, a)}
}

// NewQuery2 returns a query for the entities that have an A and a B and meet
// the terms. It writes each, unless the terms have [Reads] for it.
func NewQuery2[A, B any](in Scope, terms ...Term) *Query2[A, B] {
	a, terms := newField(in, reflect.TypeFor[A](), terms)
	b, terms := newField(in, reflect.TypeFor[B](), terms)
	if a.component == b.component {
		panic(fmt.Sprintf("ecs: access conflict: a query yields %v twice; use NewQuery1", a.Type))
	}
	return &Query2[A, B]{newQuery(in.scope(), terms, a, b)}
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
			entities, i := unsafe.Pointer(&c.segment.entities[c.start]), 0
			for left := c.edits + uint64(n); left > w.edits; left, i = left-1, i+1 {
				if !yield(*element[Entity](entities, i), element[A](a, i)) {
					return
				}
			}
			if w.edits != c.edits {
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
			var atA, atB uintptr
			for left := c.edits + uint64(n); left > w.edits; left-- {
				// The sizes are constants, and where they are equal one offset serves both.
				sizeA, sizeB := unsafe.Sizeof(*(*A)(nil)), unsafe.Sizeof(*(*B)(nil))
				if sizeA == sizeB {
					atB = atA
				}
				if !yield((*A)(unsafe.Add(a, atA)), (*B)(unsafe.Add(b, atB))) {
					return
				}
				atA, atB = atA+sizeA, atB+sizeB
			}
			if w.edits != c.edits {
				panic(q.disturbed(Entity{}))
			}
			if last {
				return
			}
		}
	}
}
