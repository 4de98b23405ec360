package bridge

import (
	"fmt"
	"reflect"
	"unsafe"
)

// nilInterface stands in as the binding of an element that has no type at all.
var nilInterface = &binding{}

// elementTypes finds the binding and the object of a container's element.
type elementTypes[E any] struct {
	pointer  *binding   // if E is a pointer
	bindings []*binding // if it is an interface
}

func typesOf[E any](s *Set) elementTypes[E] {
	t := reflect.TypeFor[E]()
	switch t.Kind() {
	case reflect.UnsafePointer: // from a World, whose sets have one binding
		return elementTypes[E]{pointer: s.bindings[0]}
	case reflect.Interface:
		return elementTypes[E]{bindings: s.bindings}
	case reflect.Pointer:
		return elementTypes[E]{pointer: s.bindingFor(t.Elem())}
	}
	panic(fmt.Sprintf("bridge: cannot track elements of type %v, which is no pointer or interface: use TrackValues for a slice of structs", t))
}

// resolve returns a nil binding for a type that the set does not know, and a nil object for a nil.
func (t elementTypes[E]) resolve(element E) (*binding, unsafe.Pointer) {
	if t.pointer != nil {
		return t.pointer, *(*unsafe.Pointer)(unsafe.Pointer(&element))
	}
	boxed := any(element)
	if boxed == nil {
		return nilInterface, nil
	}
	for _, b := range t.bindings {
		if object, ok := b.unbox(boxed); ok {
			return b, object
		}
	}
	return nil, nil
}

func (s *Set) bindingFor(object reflect.Type) *binding {
	for _, b := range s.bindings {
		if b.object == object {
			return b
		}
	}
	panic(fmt.Sprintf("bridge: the set has no binding for %v: pass one to NewSet", object))
}
