package ecs

import (
	"fmt"
	"reflect"
	"sync"
	"sync/atomic"

	"github.com/molt/molt/internal/deep"
	"github.com/molt/molt/internal/layout"
)

// Shared is embedded, as the first field of a comparable struct, to make a shared
// component: entities with equal values are stored together, and the value is
// stored once. Select them with [Sharing].
type Shared struct{}

func (Shared) isShared() {}

// Cleanup is embedded, as the first field of a struct, to make a cleanup
// component. It outlives its entity's despawn, beside a [Despawned] tag, until
// a system removes it.
type Cleanup struct{}

func (Cleanup) isCleanup() {}

// Disabled hides an entity and its descendants from every query that does not
// mention Disabled. The descendants have the tag too while their parents do.
type Disabled struct{}

// Prefab marks a template for [World.Instantiate], and hides it and its
// descendants as [Disabled] does.
type Prefab struct{}

// Despawned marks what is left of a despawned entity that has [Cleanup]
// components, and hides it from every query that does not mention Despawned.
// Only the world adds and removes it.
type Despawned struct{}

// Name is a component that labels an entity, for [World.Find], for the
// inspector and in error messages.
type Name string

// typeInfo is what the process knows about a component, resource or event type.
type typeInfo struct {
	layout.Layout
	plan    *deep.Plan
	name    string // with the import path: the same in every build
	serial  uint32 // orders types of the same name
	shared  bool
	cleanup bool
	// managed is the message for a user who sets or removes a component that only the world may.
	managed string
}

var (
	typeInfos sync.Map // reflect.Type to *typeInfo
	typesMet  atomic.Uint32
)

func infoOf(t reflect.Type) *typeInfo {
	if known, ok := typeInfos.Load(t); ok {
		return known.(*typeInfo)
	}
	info := &typeInfo{
		Layout:  layout.Of(t),
		plan:    deep.PlanOf(t),
		name:    deep.Name(t),
		serial:  typesMet.Add(1),
		shared:  t.Implements(reflect.TypeFor[interface{ isShared() }]()),
		cleanup: t.Implements(reflect.TypeFor[interface{ isCleanup() }]()),
	}
	switch t {
	case reflect.TypeFor[Parent](), reflect.TypeFor[Children]():
		info.managed = fmt.Sprintf("ecs: only the world changes %v; read it with LookupOf, and call SetParent", t)
	case reflect.TypeFor[disabledByParent](), reflect.TypeFor[prefabByParent]():
		info.managed = fmt.Sprintf("ecs: only the world changes %v; set or remove the tag of the entity's ancestor", t)
	case reflect.TypeFor[Despawned]():
		info.managed = fmt.Sprintf("ecs: only the world changes %v; read it with LookupOf, call Despawn, then remove the cleanup components", t)
	}
	known, _ := typeInfos.LoadOrStore(t, info)
	return known.(*typeInfo)
}

// CheckComponent returns an error if values of type t cannot be components.
func CheckComponent(t reflect.Type) error {
	switch {
	case t == nil:
		return fmt.Errorf("ecs: nil is not a component; pass a value such as Position{}")
	case t.Kind() == reflect.Pointer:
		return fmt.Errorf("ecs: %v is a pointer, not a component; pass a %v, or wrap the pointer in a struct", t, t.Elem())
	case t.Kind() == reflect.Interface:
		return fmt.Errorf("ecs: %v is an interface, not a component; wrap it in a struct", t)
	case t == reflect.TypeFor[Entity]():
		return fmt.Errorf("ecs: %v is not a component; wrap it in a struct", t)
	case infoOf(t).shared && !t.Comparable():
		return fmt.Errorf("ecs: shared component %v is not comparable; hold its slices, maps and functions behind a pointer", t)
	}
	return nil
}
