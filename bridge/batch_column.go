package bridge

import (
	"fmt"
	"iter"
	"reflect"
	"slices"
	"time"
	"unsafe"

	"github.com/molt/molt/ecs"
)

// Column yields the C of each of a batch's objects that has one, as slices of the ECS's columns, in no
// particular order. A [Copy] or [Mirror] component is copied in before each slice is yielded, and out after.
// The loop may make no structural change, and must not keep a slice.
//
// It panics on a nil pointer to a type that has a C, as a loop over the objects would, unless the set was
// told to [Set.SkipNil].
func Column[C any](rows Rows) iter.Seq[[]C] {
	return func(yield func([]C) bool) { eachColumn(rows.rows(), yield) }
}

func eachColumn[C any](s *span, yield func([]C) bool) {
	observer := s.set.registry.observer
	if observer == nil {
		visit(s, yield)
		return
	}
	began, rows := time.Now(), 0
	visit(s, func(column []C) bool {
		rows += len(column)
		return yield(column)
	})
	observer(reflect.TypeFor[C](), rows, time.Since(began))
}

func visit[C any](s *span, yield func([]C) bool) {
	if s.container == nil {
		visitOne(s, yield)
		return
	}
	for _, g := range s.container.groups {
		c := columnOf[C](g.columns)
		copied := c != nil && c.Layout != LayoutView
		for chunk := range writerOf[C](g).Chunks() {
			rows := ecs.Write[C](chunk)
			var more bool
			if copied {
				c.gather(chunk)
				more = hold(c, rows, yield)
				c.scatter(chunk)
			} else {
				more = yield(rows)
			}
			if !more {
				return
			}
		}
	}
}

// visitOne serves a batch of one object, whose row may be anywhere, or nowhere.
func visitOne[C any](s *span, yield func([]C) bool) {
	r := s.set.registry
	c := columnOf[C](r.columns[s.binding])
	if s.object == nil {
		if c != nil && !s.set.skipNil {
			panic(fmt.Sprintf("bridge: nil *%v in a tracked container: keep nils out of it, or guard the loop and call SkipNil on the set", s.binding.object))
		}
		return
	}
	var row []C
	switch m := r.memberOf(s.binding, s.object); {
	case m != nil && !r.frozen() && ecs.StoreOf[C](r.world).Has(m.entity):
		row = unsafe.Slice(ecs.StoreOf[C](r.world).Edit(m.entity), 1)
	case c != nil:
		row = make([]C, 1)
	default:
		return
	}
	if c == nil {
		yield(row)
		return
	}
	c.read(s.object, unsafe.Pointer(&row[0]))
	hold(c, row, yield)
	c.write(s.object, unsafe.Pointer(&row[0]))
}

// columnOf returns the column for C, or nil if it is not among them.
func columnOf[C any](columns []*column) *column {
	for _, c := range columns {
		if c.Component == reflect.TypeFor[C]() {
			return c
		}
	}
	return nil
}

// hold yields rows that are newer than their objects meanwhile, so RunSystems must leave them alone.
func hold[C any](c *column, rows []C, yield func([]C) bool) bool {
	c.held = append(c.held, heldRows{unsafe.Pointer(unsafe.SliceData(rows)), uintptr(len(rows)) * c.memory.Size})
	defer func() { c.held = slices.Delete(c.held, len(c.held)-1, len(c.held)) }()
	return yield(rows)
}
