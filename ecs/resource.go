package ecs

import (
	"reflect"
	"unsafe"
)

type resource struct {
	*typeInfo
	data unsafe.Pointer
}

// Resource returns the world's one value of type T, which starts as zero. The
// pointer is good for the life of the world. In a [Setup] it declares a write.
func Resource[T any](in Scope) *T { return (*T)(in.scope().resource(reflect.TypeFor[T](), true)) }

// ReadResource returns a function that gives the current value of the resource
// of type T. In a [Setup] it declares only a read, so other readers can run alongside.
func ReadResource[T any](in Scope) func() T {
	value := (*T)(in.scope().resource(reflect.TypeFor[T](), false))
	return func() T { return *value }
}

// SetResource sets the resource of the value's type.
func (w *World) SetResource(value any) {
	if value == nil {
		panic("ecs: nil is no resource; pass a value, or write through ecs.Resource")
	}
	v := reflect.ValueOf(value)
	reflect.NewAt(v.Type(), w.scope().resource(v.Type(), true)).Elem().Set(v)
}

// Local returns the world's one value of type T that is not part of its state,
// for a library that keeps its own books on a world. It starts as zero.
// [World.Reset], clones, hashes and snapshots leave it alone, and no schedule guards it.
func Local[T any](w *World) *T {
	value, ok := w.locals.Load(reflect.TypeFor[T]())
	if !ok {
		value, _ = w.locals.LoadOrStore(reflect.TypeFor[T](), new(T))
	}
	return value.(*T)
}

func (s *scope) resource(t reflect.Type, write bool) unsafe.Pointer {
	if access := (Access{ResourceAccess, t, write}); s.system != nil {
		s.system.declare(access)
	} else {
		s.world.checkOutside(access)
	}
	return s.world.resource(t).data
}

func (w *World) hasResource(t reflect.Type) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.resources[t] != nil
}

func (w *World) resource(t reflect.Type) *resource {
	w.mu.Lock()
	defer w.mu.Unlock()
	r := w.resources[t]
	if r == nil {
		r = &resource{infoOf(t), reflect.New(t).UnsafePointer()}
		w.resources[t] = r
	}
	return r
}
