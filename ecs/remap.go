package ecs

import (
	"reflect"
	"unsafe"
)

// resolver says which entity a handle stands for.
type resolver interface{ resolve(Entity) Entity }

// references says where values of a type keep entities.
type references struct {
	offsets []uintptr // in the value itself
	nested  bool      // in its slices, maps or interfaces
}

func (r *references) holdsEntities() bool { return len(r.offsets) > 0 || r.nested }

func (r *references) scan(t reflect.Type, offset uintptr) {
	switch {
	case t == reflect.TypeFor[Entity]():
		r.offsets = append(r.offsets, offset)
	case t.Kind() == reflect.Struct:
		for i := range t.NumField() {
			r.scan(t.Field(i).Type, offset+t.Field(i).Offset)
		}
	}
}

// remap replaces the entities in the value at p.
func (t *typeInfo) remap(p unsafe.Pointer, r resolver) {
	for _, offset := range t.offsets {
		e := (*Entity)(unsafe.Add(p, offset))
		*e = r.resolve(*e)
	}
}
