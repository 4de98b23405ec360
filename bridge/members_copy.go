package bridge

import (
	"fmt"
	"reflect"
	"unsafe"

	"github.com/molt/molt/ecs"
	"github.com/molt/molt/gameobject"
	"github.com/molt/molt/internal/friend"
	"github.com/molt/molt/internal/layout"
)

var transformType = reflect.TypeFor[gameobject.Transform]()

// seated returns the systems for seats, in place of the components that are in them.
func (s Systems) seated(component reflect.Type) Systems {
	if s.program == nil {
		panic("bridge: a tree's components were given zero Systems: make them with NewSystems")
	}
	p := s.program
	if p.binding.object != component {
		panic(fmt.Sprintf("bridge: a tree's %v components were given the systems of %v", component, p.binding.object))
	}
	p.onceForSeats.Do(func() {
		b, _ := described.LoadOrStore(p.binding, seatBinding(p.binding))
		p.forSeats = &program{binding: b.(*binding), schedule: p.schedule, exclusive: p.exclusive, writes: p.writes}
	})
	s.program = p.forSeats
	return s
}

// writesOwn reports whether the systems may write to a component, and not only to its object.
func (p *program) writesOwn() bool {
	for component, writes := range p.writes {
		if writes && component != transformType {
			return true
		}
	}
	return p.exclusive
}

func seatBinding(of *binding) *binding {
	if of.viewed {
		panic(fmt.Sprintf("bridge: %v holds a component by pointer, which the clones of its object would share: hold it by value", of.object))
	}
	b := &binding{object: of.object, pointer: reflect.TypeFor[*friend.Seat](), lazy: true, unbox: func(element any) (unsafe.Pointer, bool) {
		seat, ok := element.(*friend.Seat)
		return unsafe.Pointer(seat), ok
	}}
	add := func(component reflect.Type, pieces []piece, holder func(*friend.Seat) unsafe.Pointer) {
		p := mirrorPart(component, pieces)
		get, set := p.get, p.set
		p.get = func(seat, row unsafe.Pointer) { get(holder((*friend.Seat)(seat)), row) }
		p.set = func(seat, row unsafe.Pointer) { set(holder((*friend.Seat)(seat)), row) }
		b.add(p)
	}
	add(transformType, []piece{{Layout: layout.Of(transformType)}}, transformAt)
	for _, p := range of.parts {
		pieces := p.pieces
		if p.Layout == LayoutCopy {
			pieces = []piece{{Layout: p.memory, inObject: p.offset}}
		}
		add(p.Component, pieces, func(seat *friend.Seat) unsafe.Pointer { return seat.Component })
	}
	return b
}

func transformAt(seat *friend.Seat) unsafe.Pointer { return unsafe.Pointer(&objectAt(seat).Transform) }

// A seatedRow remembers where a row's values come from, which saves two cache misses at each copy.
type seatedRow struct {
	entity  ecs.Entity
	holders [2]unsafe.Pointer // the component, and the transform
}

// copyRows copies in what the systems read of a group's rows, or copies out what they write. It takes a
// chunk at a time, so that each object is fetched once.
func (s *seats) copyRows(g *group, systems Systems, in bool) {
	members, first := g.container.set.registry.members, 0
	for chunk := range g.all.Chunks() {
		var rows []seatedRow
		for _, c := range g.columns {
			if reads, writes := systems.uses(c.Component); !writes && !(reads && in) {
				continue
			}
			if rows == nil {
				rows = s.rowsOf(chunk.Entities(), first, members)
			}
			holder, column := 0, c.store.Column(chunk)
			if c.Component == transformType {
				holder = 1
			}
			for i := 0; i < len(c.pieces) && column != nil; i++ {
				c.pieces[i].copyAll(rows, holder, column, c.memory.Size, in)
			}
		}
		first += chunk.Len()
	}
}

func (s *seats) rowsOf(entities []ecs.Entity, first int, members []member) []seatedRow {
	if missing := first + len(entities) - len(s.rows); missing > 0 {
		s.rows = append(s.rows, make([]seatedRow, missing)...)
	}
	rows := s.rows[first:][:len(entities)]
	for i, e := range entities {
		if rows[i].entity == e {
			continue
		}
		rows[i] = seatedRow{entity: e}
		if seat := (*friend.Seat)(objectIn(members, e)); seat != nil {
			rows[i].holders = [2]unsafe.Pointer{seat.Component, transformAt(seat)}
		}
	}
	return rows
}

func (p *piece) copyAll(rows []seatedRow, holder int, column unsafe.Pointer, stride uintptr, in bool) {
	column = unsafe.Add(column, p.inRow)
	switch isFlat := !p.HasPointers(); {
	case isFlat && p.Size == 8:
		copyEach[[8]byte](rows, holder, p.inObject, column, stride, in)
	case isFlat && p.Size == 16:
		copyEach[[16]byte](rows, holder, p.inObject, column, stride, in)
	case holder == 1:
		copyEach[gameobject.Transform](rows, holder, p.inObject, column, stride, in)
	default:
		for i := range rows {
			if object, row := rows[i].holders[holder], unsafe.Add(column, uintptr(i)*stride); object != nil && in {
				p.Copy(row, unsafe.Add(object, p.inObject))
			} else if object != nil {
				p.Copy(unsafe.Add(object, p.inObject), row)
			}
		}
	}
}

func copyEach[V any](rows []seatedRow, holder int, offset uintptr, column unsafe.Pointer, stride uintptr, in bool) {
	for i := range rows {
		if object, row := rows[i].holders[holder&1], (*V)(unsafe.Add(column, uintptr(i)*stride)); object != nil && in {
			*row = *(*V)(unsafe.Add(object, offset))
		} else if object != nil {
			*(*V)(unsafe.Add(object, offset)) = *row
		}
	}
}
