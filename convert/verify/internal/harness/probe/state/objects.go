package state

import (
	"reflect"
	"slices"
	"unsafe"
)

const gameObjects = "github.com/molt/molt/gameobject"

// objectFields holds what is state in the structs of package gameobject. The
// rest of them schedules hooks. A struct of numbers, such as Transform, counts whole.
var objectFields = map[string][]string{
	"Tree":   {"root"},
	"Prefab": {"Root"},
	"Object": {"Transform", "Name", "Tag", "Layer", "inactive", "destroyed", "first", "next"},
}

// isObjectState reports whether t is a type of package gameobject that a game keeps state in.
func (w *Walker) isObjectState(t reflect.Type) bool {
	return t.PkgPath() == gameObjects && !w.SkipObjects && (objectFields[t.Name()] != nil || isPlain(t))
}

// objectMembers narrows the members of a struct of package gameobject to its state.
func (w *Walker) objectMembers(t reflect.Type, members []member) []member {
	if names, ok := objectFields[t.Name()]; ok {
		members = slices.DeleteFunc(members, func(m member) bool { return !slices.Contains(names, m.name) })
	}
	slots, ok := t.FieldByName("slots")
	if !ok {
		return members
	}
	// The components that molt adds to an object are left out.
	get := func(object unsafe.Pointer) unsafe.Pointer {
		var components []any
		list := reflect.NewAt(slots.Type, unsafe.Add(object, slots.Offset)).Elem()
		for i := range list.Len() {
			component := *(*any)(list.Index(i).Elem().FieldByName("component").Addr().UnsafePointer())
			if component != nil && !w.fromMolt(reflect.TypeOf(component)) {
				components = append(components, component)
			}
		}
		return unsafe.Pointer(&components)
	}
	return append(members, member{name: "components", typ: reflect.TypeFor[[]any](), get: get})
}
