package ecs

import "iter"

// beginOrdered returns the rows of the matches in spawn order, and marks the fields that are written.
func (q *Query) beginOrdered(fields ...field) []location {
	var c cursor
	for q.begin(&c); q.advance(&c); {
		for _, f := range fields {
			f.open(q.world, &c)
		}
	}
	return q.ordered().rows
}

// EntitiesInOrder yields the entities that match, in spawn order.
func (q *Query) EntitiesInOrder() iter.Seq[Entity] {
	return func(yield func(Entity) bool) {
		w := q.world
		edits := w.edits
		for _, at := range q.ordered().rows {
			e := w.segments[at.segment()].entities[at.row()]
			if !yield(e) {
				return
			}
			if w.edits != edits {
				panic(disturbed{q, e})
			}
		}
	}
}

// InOrder yields each entity and its A, in spawn order.
func (q *Query1[A]) InOrder() iter.Seq2[Entity, *A] {
	return func(yield func(Entity, *A) bool) {
		w := q.world
		edits, a := w.edits, q.a.cells
		for _, at := range q.beginOrdered(q.a) {
			e := w.segments[at.segment()].entities[at.row()]
			if !yield(e, element[A](a[at.segment()].base, at.row())) {
				return
			}
			if w.edits != edits {
				panic(disturbed{q.Query, e})
			}
		}
	}
}

// InOrder yields each entity's A and B, in spawn order.
func (q *Query2[A, B]) InOrder() iter.Seq2[*A, *B] {
	return func(yield func(*A, *B) bool) {
		w := q.world
		edits, a, b := w.edits, q.a.cells, q.b.cells
		for _, at := range q.beginOrdered(q.a, q.b) {
			if !yield(element[A](a[at.segment()].base, at.row()), element[B](b[at.segment()].base, at.row())) {
				return
			}
			if w.edits != edits {
				panic(disturbed{query: q.Query})
			}
		}
	}
}
