package bridge

import (
	"fmt"
	"reflect"
	"slices"
	"sync"
	"unsafe"

	"github.com/molt/molt/internal/layout"
)

// described holds the bindings that were read from types, so that each is made once.
var described sync.Map // a description, or the binding of a seat's component, to *binding

type description struct {
	object   reflect.Type
	mirrored string
}

// bindingOf returns the binding of a struct whose components are its fields with the tag `ecs:"component"`,
// and those that mirror it.
func bindingOf(object reflect.Type, mirrored ...reflect.Type) *binding {
	key := description{object: object}
	if len(mirrored) > 0 {
		key.mirrored = fmt.Sprint(mirrored)
	}
	b, ok := described.Load(key)
	if !ok {
		b, _ = described.LoadOrStore(key, describe(object, mirrored))
	}
	return b.(*binding)
}

func describe(object reflect.Type, mirrored []reflect.Type) *binding {
	if object.Kind() != reflect.Struct {
		panic(fmt.Sprintf("bridge: %v is not a struct: name the type of the objects, without a star", object))
	}
	pointer := reflect.PointerTo(object)
	b := &binding{object: object, pointer: pointer, lazy: true, unbox: func(element any) (unsafe.Pointer, bool) {
		if reflect.TypeOf(element) != pointer {
			return nil, false
		}
		return reflect.ValueOf(element).UnsafePointer(), true
	}}
	for i := range object.NumField() {
		field := object.Field(i)
		switch offset := field.Offset; {
		case field.Type == reflect.TypeFor[Link]():
			b.link = func(object unsafe.Pointer) *Link { return (*Link)(unsafe.Add(object, offset)) }
		case field.Tag.Get("ecs") == "component":
			p := newPart(field.Type, LayoutCopy)
			if field.Type.Kind() == reflect.Pointer {
				p = newPart(field.Type.Elem(), LayoutView)
			}
			p.offset = offset
			b.add(p)
		}
	}
	for _, component := range mirrored {
		b.add(mirrorOf(object, component))
	}
	return b
}

// A piece is one field of a mirror.
type piece struct {
	layout.Layout
	inObject, inRow uintptr
	// through has the offsets of the embedded pointers that lead to the struct which inObject counts from.
	through []uintptr
}

// in returns an object's field, or nil if a pointer on the way to it is.
func (p *piece) in(object unsafe.Pointer) unsafe.Pointer {
	for _, offset := range p.through {
		if object = *(*unsafe.Pointer)(unsafe.Add(object, offset)); object == nil {
			return nil
		}
	}
	return unsafe.Add(object, p.inObject)
}

// mirrorOf returns a part whose fields are copied from and to the object's fields of the same names, promoted ones too.
func mirrorOf(object, component reflect.Type) *part {
	var pieces []piece
	for i := range component.NumField() {
		field := component.Field(i)
		twin, ok := object.FieldByName(field.Name)
		if !ok || twin.Type != field.Type {
			panic(fmt.Sprintf("bridge: %v cannot mirror %v, which has no field %s %v: give both the same fields", component, object, field.Name, field.Type))
		}
		next, holder := piece{Layout: layout.Of(field.Type), inRow: field.Offset}, object
		for _, index := range twin.Index {
			if holder.Kind() == reflect.Pointer {
				next.through, next.inObject, holder = append(next.through, next.inObject), 0, holder.Elem()
			}
			next.inObject, holder = next.inObject+holder.Field(index).Offset, holder.Field(index).Type
		}
		pieces = joined(pieces, next)
	}
	return mirrorPart(component, pieces)
}

// joined adds a piece, as part of the last if the two can be copied at once.
func joined(pieces []piece, next piece) []piece {
	if len(pieces) > 0 {
		last := &pieces[len(pieces)-1]
		adjoins := slices.Equal(last.through, next.through) && next.inObject == last.inObject+last.Size && next.inRow == last.inRow+last.Size
		if adjoins && !last.HasPointers() && !next.HasPointers() {
			last.Layout = layout.Of(reflect.ArrayOf(int(last.Size+next.Size), reflect.TypeFor[byte]()))
			return pieces
		}
	}
	return append(pieces, next)
}

func mirrorPart(component reflect.Type, pieces []piece) *part {
	p := newPart(component, LayoutMirror)
	p.pieces = pieces
	p.get = func(object, row unsafe.Pointer) {
		for i := range pieces {
			if field := pieces[i].in(object); field != nil {
				pieces[i].Copy(unsafe.Add(row, pieces[i].inRow), field)
			}
		}
	}
	p.set = func(object, row unsafe.Pointer) {
		for i := range pieces {
			if field := pieces[i].in(object); field != nil {
				pieces[i].Copy(field, unsafe.Add(row, pieces[i].inRow))
			}
		}
	}
	return p
}

// Ptr returns a pointer to a copy of a component, for the literal of an object that holds a view of it.
func Ptr[C any](component C) *C { return &component }

// Ptrs returns a pointer to each of the views, for [List.Add].
func Ptrs[T any](views []T) []*T {
	pointers := make([]*T, len(views))
	for i := range views {
		pointers[i] = &views[i]
	}
	return pointers
}
