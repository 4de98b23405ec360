package state

import (
	"reflect"
	"slices"
	"unsafe"
)

const (
	gameObjects = "github.com/molt/molt/gameobject"
	plane       = "github.com/molt/molt/internal/plane"
)

// objectFields holds what is state in those structs of molt's that lead to
// GameObjects. A struct of numbers, such as Transform, counts whole.
var objectFields = map[string][]string{
	"ebitengame.game":   {"bridge"},
	"bridge.Bridge":     {"tree"},
	"hybrid.Game":       {"Bridge"},
	"gameobject.Tree":   {"root"},
	"gameobject.Prefab": {"Root"},
	"gameobject.Object": {"Transform", "Name", "Tag", "Layer", "inactive", "destroyed", "first", "next"},
}

// isObjectState reports whether t is a type of molt's that a game keeps state in.
func (w *Walker) isObjectState(t reflect.Type) bool {
	return IsLibrary(t.PkgPath()) && !w.SkipObjects && (objectFields[t.String()] != nil || (t.PkgPath() == gameObjects || t.PkgPath() == plane) && isPlain(t))
}

// objectMembers narrows the members of such a struct to its state.
func (w *Walker) objectMembers(t reflect.Type, members []member) []member {
	if names, ok := objectFields[t.String()]; ok {
		members = slices.DeleteFunc(members, func(m member) bool { return !slices.Contains(names, m.name) })
	}
	slots, ok := t.FieldByName("slots")
	if !ok || t.Name() != "Object" {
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
