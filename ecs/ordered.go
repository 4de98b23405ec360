package ecs

import (
	"fmt"
	"iter"
	"unsafe"
)

// At returns the match that comes n-th in spawn order, counting from 0. Unlike
// a range loop, a loop over indices may spawn and despawn as it goes.
func (q *Query) At(n int) Entity {
	s, ok := q.nth(n)
	if !ok {
		panic(fmt.Sprintf("ecs: At(%d) of a query for %s that has %d matches; check Count first", n, q.subject(), q.Count()))
	}
	return q.world.entityAt(s.at())
}

func (w *World) entityAt(at location) Entity { return w.segments[at.segment()].entities[at.row()] }

// EntitiesInOrder yields the entities that match, in spawn order.
func (q *Query) EntitiesInOrder() iter.Seq[Entity] {
	return func(yield func(Entity) bool) {
		w := q.world
		edits := w.edits
		for _, s := range q.inOrder() {
			e := w.entityAt(s.at())
			if !yield(e) {
				return
			}
			if w.edits != edits {
				panic(q.disturbed(e))
			}
		}
	}
}

// openInOrder returns the matches in spawn order, and marks the fields that are written.
func (q *Query) openInOrder() []slot {
	slots := q.inOrder()
	var c cursor
	for last := false; !last; {
		_, _, _, last = q.step(&c)
	}
	return slots
}

func (c *component) firstCell() unsafe.Pointer { return unsafe.Pointer(unsafe.SliceData(c.cells)) }

// fieldAt returns the address of a component that the row is known to have.
func fieldAt[T any](cells unsafe.Pointer, at location) *T {
	return element[T](element[cell](cells, at.segment()).base, at.row())
}

// InOrder yields each entity and its A, in spawn order.
func (q *Query1[A]) InOrder() iter.Seq2[Entity, *A] {
	return func(yield func(Entity, *A) bool) {
		w := q.world
		slots, edits, a := q.openInOrder(), w.edits, q.fields[0].firstCell()
		for _, s := range slots {
			e := w.entityAt(s.at())
			if !yield(e, fieldAt[A](a, s.at())) {
				return
			}
			if w.edits != edits {
				panic(q.disturbed(e))
			}
		}
	}
}

// InOrder yields each entity's A and B, in spawn order.
func (q *Query2[A, B]) InOrder() iter.Seq2[*A, *B] {
	return func(yield func(*A, *B) bool) {
		w := q.world
		slots, edits, a, b := q.openInOrder(), w.edits, q.fields[0].firstCell(), q.fields[1].firstCell()
		for i := range slots {
			// This is fieldAt, spelt out for the reasons that All is.
			at := uintptr(uint32(slots[i]))
			cellAt, row := at>>rowBits*unsafe.Sizeof(cell{}), at&rowMask
			baseA, baseB := (*cell)(unsafe.Add(a, cellAt)).base, (*cell)(unsafe.Add(b, cellAt)).base
			if !yield((*A)(unsafe.Add(baseA, row*unsafe.Sizeof(*(*A)(nil)))), (*B)(unsafe.Add(baseB, row*unsafe.Sizeof(*(*B)(nil))))) {
				return
			}
			if w.edits != edits {
				panic(q.disturbed(Entity{}))
			}
		}
	}
}
