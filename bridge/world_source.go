package bridge

import (
	"container/list"
	"fmt"
	"reflect"
	"unsafe"
)

// Window is the start of a slice or an array.
type Window struct {
	container any
	length    int
}

// First returns the first n elements of a container, for [World.Run]: the part of a pool that is in play.
// The rest of a [List] is [ecs.Disabled].
func First(container any, n int) Window { return Window{container, max(n, 0)} }

// A source is a game's container.
type source struct {
	value   reflect.Value
	address unsafe.Pointer // nil if it was given by value
	limit   int            // or -1
	mixed   mixedContainer // nil unless it is Slots
}

func sourceOf(container any) source {
	s := source{limit: -1}
	if window, ok := container.(Window); ok {
		container, s.limit = window.container, window.length
	}
	if s.value = reflect.ValueOf(container); s.value.Kind() == reflect.Pointer {
		s.address, s.value = s.value.UnsafePointer(), s.value.Elem()
	}
	if s.mixed, _ = container.(mixedContainer); s.mixed != nil && s.limit < 0 {
		return s
	}
	switch s.value.Kind() {
	case reflect.Slice, reflect.Array, reflect.Map, reflect.Pointer:
	default:
		if !s.value.IsValid() || s.value.Type() != listType {
			panic(fmt.Sprintf("bridge: a %T is no container: pass a pointer to a slice, an array, a map or a list", container))
		}
	}
	return s
}

var listType = reflect.TypeFor[list.List]()

// placeBeside tells a world's containers apart. It stays the same when their owner is copied.
func (s source) placeBeside(w *World) uintptr {
	if s.address == nil {
		return 0
	}
	return uintptr(s.address) - uintptr(unsafe.Pointer(w))
}

// removable reports whether an element can be taken out without changing what the game counts.
func (s source) removable() bool { return s.address != nil && s.limit < 0 }

// flat returns the memory of a slice or an array whose elements have the given type.
func (s source) flat(element reflect.Type) (first unsafe.Pointer, n int, ok bool) {
	switch v := s.value; {
	case v.Kind() == reflect.Slice && v.Type().Elem() == element:
		return v.UnsafePointer(), s.length(v), true
	case v.Kind() == reflect.Array && v.Type().Elem() == element && v.CanAddr():
		return v.Addr().UnsafePointer(), s.length(v), true
	}
	return nil, 0, false
}

func (s source) length(v reflect.Value) int {
	if s.limit >= 0 {
		return min(s.limit, v.Cap())
	}
	return v.Len()
}

// each calls keep with a pointer to each object, and removes those for which it returns false.
func (s source) each(keep func(reflect.Value) bool) {
	if s.mixed != nil {
		s.mixed.eachPlain(keep)
		return
	}
	v := s.value
	if s.limit >= 0 {
		v = reflect.Indirect(v)
		if v.Kind() == reflect.Slice {
			v = v.Slice(0, s.length(v))
		}
		for i := range s.length(v) {
			walk(v.Index(i), keep)
		}
		return
	}
	walk(v, keep)
}

// walk reports whether v is to stay in what holds it.
func walk(v reflect.Value, keep func(reflect.Value) bool) bool {
	switch v.Kind() {
	case reflect.Interface:
		return v.IsNil() || v.Elem().Kind() != reflect.Pointer || v.Elem().IsNil() || keep(v.Elem())
	case reflect.Pointer:
		if element := v.Type().Elem(); element.Kind() == reflect.Struct && element != listType {
			return v.IsNil() || keep(v)
		}
		walk(v.Elem(), keep)
	case reflect.Struct:
		if v.Type() != listType {
			return !v.CanAddr() || keep(v.Addr())
		}
		walkList(v.Addr().Interface().(*list.List), keep)
	case reflect.Array:
		for i := range v.Len() {
			walk(v.Index(i), keep)
		}
	case reflect.Slice:
		walkSlice(v, keep)
	case reflect.Map:
		for entry := v.MapRange(); entry.Next(); {
			if !walk(entry.Value(), keep) || !walk(entry.Key(), keep) {
				v.SetMapIndex(entry.Key(), reflect.Value{})
			}
		}
	}
	return true
}

func walkSlice(v reflect.Value, keep func(reflect.Value) bool) {
	kept := 0
	for i := range v.Len() {
		if walk(v.Index(i), keep) || !v.CanSet() {
			if kept != i {
				v.Index(kept).Set(v.Index(i))
			}
			kept++
		}
	}
	if kept < v.Len() {
		v.Slice(kept, v.Len()).Clear()
		v.SetLen(kept)
	}
}

func walkList(l *list.List, keep func(reflect.Value) bool) {
	for e := l.Front(); e != nil; {
		this := e
		if e = e.Next(); !walk(reflect.ValueOf(&this.Value).Elem(), keep) {
			l.Remove(this)
		}
	}
}
