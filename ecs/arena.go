package ecs

import (
	"reflect"
	"unsafe"
)

// arena stores the values of one type that commands carry.
type arena interface {
	at(i int) (unsafe.Pointer, *typeInfo)
	send(w *World, start, end int)
	reset()
}

type typedArena[T any] struct {
	values []T
	info   *typeInfo
	queue  *queue[T]
}

func arenaOf[T any](c *Commands) *typedArena[T] {
	for _, a := range c.arenas {
		if typed, ok := a.(*typedArena[T]); ok {
			return typed
		}
	}
	typed := &typedArena[T]{info: infoOf(reflect.TypeFor[T]())}
	c.arenas = append(c.arenas, typed)
	return typed
}

func (a *typedArena[T]) at(i int) (unsafe.Pointer, *typeInfo) {
	return unsafe.Pointer(&a.values[i]), a.info
}

func (a *typedArena[T]) send(w *World, start, end int) {
	if a.queue == nil {
		a.queue = queueOf[T](w)
	}
	Events[T]{queue: a.queue}.send(a.values[start:end]...)
}

func (a *typedArena[T]) reset() { a.values = emptied(a.values, a.info) }

// emptied returns s with no elements, and lets go of what they referred to.
func emptied[T any](s []T, info *typeInfo) []T {
	if info.HasPointers() {
		clear(s)
	}
	return s[:0]
}
