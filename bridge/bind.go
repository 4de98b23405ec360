package bridge

import (
	"fmt"
	"reflect"
	"slices"
	"unsafe"
)

// Binding says which parts of a struct type are components. It holds no state, so any number of sets and
// worlds may share one.
type Binding struct{ binding *binding }

type binding struct {
	object, pointer reflect.Type
	unbox           func(any) (unsafe.Pointer, bool)
	link            func(unsafe.Pointer) *Link // nil if the struct holds none
	parts           []*part
	viewed          bool // some part is a view
	// lazy leaves the rows of copies empty until systems need them: another goroutine may be writing the object.
	lazy   bool
	branch bool // see Branch; it has no parts, and no object is linked
}

// Part is one argument of [Bind]: a component of T, or the place of its [Link].
type Part[T any] struct {
	component *part
	link      func(unsafe.Pointer) *Link
}

// Bind returns the binding for T. Give it a [View], [Copy] or [Mirror] for each component, and [Linked]
// if T holds a [Link].
func Bind[T any](parts ...Part[T]) Binding {
	b := &binding{
		object:  reflect.TypeFor[T](),
		pointer: reflect.TypeFor[*T](),
		unbox: func(element any) (unsafe.Pointer, bool) {
			object, ok := element.(*T)
			return unsafe.Pointer(object), ok
		},
	}
	for _, p := range parts {
		switch {
		case p.link != nil:
			b.link = p.link
		case p.component == nil:
			panic(fmt.Sprintf("bridge: Bind was given a zero Part of %v: make it with View, Copy, Mirror or Linked", b.object))
		default:
			b.add(p.component)
		}
	}
	return Binding{b}
}

// Branch returns a binding for an inner node of a scene tree, such as *Group: an element of a slice of
// interfaces whose own update passes over other slices. Those may hold the same objects or change this
// slice, so a pass over one that holds a branch yields a batch for each element, and reads the element
// when its turn comes. A slice of leaves alone is still one batch. A branch gets no entity.
func Branch[E any]() Binding {
	return Binding{&binding{object: reflect.TypeFor[E](), branch: true, unbox: func(element any) (unsafe.Pointer, bool) {
		_, ok := element.(E)
		return nil, ok
	}}}
}

func (b *binding) add(p *part) {
	if slices.ContainsFunc(b.parts, func(other *part) bool { return other.Component == p.Component }) {
		panic(fmt.Sprintf("bridge: %v has two parts of type %v: give each component a type of its own", b.object, p.Component))
	}
	b.parts = append(b.parts, p)
	b.viewed = b.viewed || p.Layout == LayoutView
}

// Linked says where T holds its [Link]. Without it the set looks objects up in a map, which makes each
// object that comes or goes several times as costly.
func Linked[T any](link func(*T) *Link) Part[T] {
	return Part[T]{link: func(object unsafe.Pointer) *Link { return link((*T)(object)) }}
}

// View binds a component that T holds by pointer. While the object is linked, the pointer leads into the
// ECS's column, so nothing is copied. The bridge repoints it when the row moves, and at a private copy
// when the link ends. So do not copy a T or assign one whole, and keep no other pointer to the component
// or into it; molt vet finds such code.
func View[T, C any](view func(*T) **C) Part[T] { return fieldPart[C](LayoutView, view) }

// Copy binds a component that T holds by value. The object owns it between passes: [Column] copies it into
// the ECS for the system, and back afterwards. Field must return the same field of every object.
func Copy[T, C any](field func(*T) *C) Part[T] { return fieldPart[C](LayoutCopy, field) }

func fieldPart[C, T, F any](l Layout, field func(*T) *F) Part[T] {
	p := newPart(reflect.TypeFor[C](), l)
	if offset, inline := offsetOf(field); inline {
		p.offset = offset
	} else {
		p.field = func(object unsafe.Pointer) unsafe.Pointer { return unsafe.Pointer(field((*T)(object))) }
	}
	return Part[T]{component: p}
}

// offsetOf finds where a field lies in its struct, unless it lies behind a pointer.
func offsetOf[T, F any](field func(*T) *F) (offset uintptr, inline bool) {
	defer func() { inline = recover() == nil && inline }() // that pointer is nil here
	object := new(T)
	address := unsafe.Pointer(field(object))
	offset = uintptr(address) - uintptr(unsafe.Pointer(object))
	return offset, offset < unsafe.Sizeof(*object)
}

// Mirror is [Copy] for a component that stands beside T, whose struct has to stay as it is. Get makes the
// component from the object's fields, and set stores its results in them.
func Mirror[T, C any](get func(*T) C, set func(*T, C)) Part[T] {
	p := newPart(reflect.TypeFor[C](), LayoutMirror)
	p.get = func(object, row unsafe.Pointer) { *(*C)(row) = get((*T)(object)) }
	p.set = func(object, row unsafe.Pointer) { set((*T)(object), *(*C)(row)) }
	return Part[T]{component: p}
}
