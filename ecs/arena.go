package ecs

import (
	"reflect"
	"slices"
	"unsafe"
)

// arena stores the values of one type that commands carry.
type arena interface {
	at(i int) (unsafe.Pointer, *typeInfo)
	send(w *World, i int)
	reset()
}

type typedArena[T any] struct {
	values []T
	info   *typeInfo
	queue  *queue[T]
}

// box is a component that was passed as an interface.
type box struct{ value any }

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

func (a *typedArena[T]) add(value T) int {
	a.values = append(a.values, value)
	return len(a.values) - 1
}

func (a *typedArena[T]) at(i int) (unsafe.Pointer, *typeInfo) {
	return unsafe.Pointer(&a.values[i]), a.info
}

func (a *typedArena[T]) send(w *World, i int) {
	if a.queue == nil {
		a.queue = queueOf[T](w)
	}
	Events[T]{queue: a.queue}.Send(a.values[i])
}

func (a *typedArena[T]) reset() { a.values = slices.Delete(a.values, 0, len(a.values)) }
