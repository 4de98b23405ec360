package ecs

import (
	"reflect"
	"unsafe"
)

// AnyStore is a [Store] for a library that knows a component's type only by reflection.
type AnyStore struct{ accessor }

// AnyStoreOf returns full access to the components of type t.
func AnyStoreOf(w *World, t reflect.Type) AnyStore {
	c := w.scope().world.component(t)
	c.mustBeFree()
	return AnyStore{accessor{w, c, &w.frozen}}
}

// Has reports whether e has the component.
func (s AnyStore) Has(e Entity) bool { return s.world.has(e, s.component) }

// Edit is [Store.Edit].
func (s AnyStore) Edit(e Entity) unsafe.Pointer { return s.address(e, s.component.stride, true) }

// Column is [Write], for a chunk of any query.
func (s AnyStore) Column(c Chunk) unsafe.Pointer {
	c.check()
	return c.open(s.component, true)
}

// Read is the function [Read], for a chunk of any query.
func (s AnyStore) Read(c Chunk) unsafe.Pointer {
	c.check()
	return c.open(s.component, false)
}

// Watch is the function [Watch]. For a shared component, moved is called when the entity has a new row.
func (s AnyStore) Watch(moved, removing func(Entity, unsafe.Pointer)) {
	s.world.watch(s.component, hook{moved: moved, removing: removing})
}
