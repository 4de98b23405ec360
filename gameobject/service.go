package gameobject

import (
	"reflect"
	"slices"
)

// Provide makes a value that the whole game shares, such as its input or its
// score, available to components through [Service]. It replaces an earlier one
// of the same type, so a scene that provides one as it wakes may be reloaded.
func (t *Tree) Provide(service any) {
	if i := slices.IndexFunc(t.services, func(s any) bool { return reflect.TypeOf(s) == reflect.TypeOf(service) }); i >= 0 {
		t.services[i] = service
	} else {
		t.services = append(t.services, service)
	}
}

// Service returns the first value of type T that t was provided with, or the
// zero T if there is none or t is nil.
func Service[T any](t *Tree) (service T) {
	if t == nil {
		return service
	}
	for _, s := range t.services {
		if found, ok := s.(T); ok {
			return found
		}
	}
	return service
}
