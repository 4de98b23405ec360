package bridge

import (
	"bytes"
	"fmt"
	"reflect"
	"slices"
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
		if slices.ContainsFunc(pieces, func(one piece) bool { return len(one.through) > 0 }) {
			panic(fmt.Sprintf("bridge: %v holds the fields of %v by pointer, which the clones of its object would share: embed them by value", of.object, p.Component))
		}
		add(p.Component, pieces, func(seat *friend.Seat) unsafe.Pointer { return seat.Component })
	}
	return b
}

func transformAt(seat *friend.Seat) unsafe.Pointer { return unsafe.Pointer(&objectAt(seat).Transform) }

// seatedRows remembers where each row's values come from, which saves two cache misses at each copy. A row that
// has no seat has nils.
type seatedRows struct {
	entities               []ecs.Entity
	components, transforms []unsafe.Pointer
}

func (r *seatedRows) forgetFrom(first int) {
	first = min(first, len(r.entities))
	clear(r.entities[first:])
	clear(r.components[first:])
	clear(r.transforms[first:])
}

func (r *seatedRows) update(first int, entities []ecs.Entity, members []member) {
	if missing := first + len(entities) - len(r.entities); missing > 0 {
		r.entities = append(r.entities, make([]ecs.Entity, missing)...)
		r.components = append(r.components, make([]unsafe.Pointer, missing)...)
		r.transforms = append(r.transforms, make([]unsafe.Pointer, missing)...)
	}
	known := r.entities[first:][:len(entities)]
	if bytes.Equal(memoryOf(known), memoryOf(entities)) {
		return
	}
	for i := range entities {
		if known[i] == entities[i] {
			continue
		}
		known[i], r.components[first+i], r.transforms[first+i] = entities[i], nil, nil
		if seat := (*friend.Seat)(objectIn(members, entities[i])); seat != nil {
			r.components[first+i], r.transforms[first+i] = seat.Component, transformAt(seat)
		}
	}
}

func memoryOf(entities []ecs.Entity) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(entities))), len(entities)*int(unsafe.Sizeof(ecs.Entity{})))
}

// copy copies in what the systems read of a group's rows, or copies out what they write.
func (r *seatedRows) copy(g *group, systems Systems, in bool) {
	first := 0
	for chunk := range g.all.Chunks() {
		r.update(first, chunk.Entities(), g.container.set.registry.members)
		for _, c := range g.columns {
			if !systems.copies(c.Component, in) {
				continue
			}
			switch column := c.store.Column(chunk); {
			case column == nil:
			case c.Component == transformType:
				copyTransforms(r.transforms[first:][:chunk.Len()], column, in)
			default:
				for i := range c.pieces {
					c.pieces[i].copyAll(r.components[first:][:chunk.Len()], column, c.memory.Size, in)
				}
			}
		}
		first += chunk.Len()
	}
}

func copyTransforms(holders []unsafe.Pointer, column unsafe.Pointer, in bool) {
	rows := unsafe.Slice((*gameobject.Transform)(column), len(holders))
	for i, holder := range holders {
		if holder == nil {
			continue
		}
		to, from := (*gameobject.Transform)(holder), &rows[i]
		if in {
			to, from = from, to
		}
		to.Position, to.Rotation, to.Scale = from.Position, from.Rotation, from.Scale
	}
}

func (p *piece) copyAll(holders []unsafe.Pointer, column unsafe.Pointer, stride uintptr, in bool) {
	column = unsafe.Add(column, p.inRow)
	switch isFlat := !p.HasPointers(); {
	case isFlat && p.Size == 8:
		copyEach[[8]byte](holders, p.inObject, column, stride, in)
	case isFlat && p.Size == 16:
		copyEach[[16]byte](holders, p.inObject, column, stride, in)
	default:
		for i, holder := range holders {
			if row := unsafe.Add(column, uintptr(i)*stride); holder != nil && in {
				p.Copy(row, unsafe.Add(holder, p.inObject))
			} else if holder != nil {
				p.Copy(unsafe.Add(holder, p.inObject), row)
			}
		}
	}
}

//go:noinline
func copyEach[V any](holders []unsafe.Pointer, offset uintptr, column unsafe.Pointer, stride uintptr, in bool) {
	if in {
		for i, holder := range holders {
			if holder != nil {
				*(*V)(unsafe.Add(column, uintptr(i)*stride)) = *(*V)(unsafe.Add(holder, offset))
			}
		}
		return
	}
	for i, holder := range holders {
		if holder != nil {
			*(*V)(unsafe.Add(holder, offset)) = *(*V)(unsafe.Add(column, uintptr(i)*stride))
		}
	}
}
