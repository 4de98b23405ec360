package convert

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/molt/molt/ecs"
	"github.com/molt/molt/gameobject"
)

// Baking is what a baker works with. It is good until the baker returns.
type Baking struct {
	run       *conversion
	plan      *plan
	component any
	baker     *baker
}

// Object returns the object that is being converted.
func (b *Baking) Object() *gameobject.Object { return b.plan.object }

// Add gives the object's entity components, which are values such as Speed{3}.
// They replace those that every entity gets, but two bakers cannot add one type.
func (b *Baking) Add(components ...any) {
	for _, value := range components {
		t := reflect.TypeOf(value)
		if err := b.checkNew(t); err != nil {
			b.Fail(err)
			continue
		}
		b.plan.values, b.plan.types = append(b.plan.values, value), append(b.plan.types, t)
	}
}

func (b *Baking) checkNew(t reflect.Type) error {
	if !slices.Contains(b.baker.lastTypes, t) {
		if err := ecs.CheckComponent(t); err != nil {
			return err
		}
	}
	clash := func(other any) error {
		return fmt.Errorf("it adds a %v, and so does the baker of %T; an entity has one of each type", t, other)
	}
	if slices.Contains(b.plan.types, t) {
		return clash(b.component)
	}
	lists := [2][]bakedComponent{b.plan.baked}
	if b.plan.earlier != nil {
		lists[1] = b.plan.earlier.baked
	}
	for _, baked := range lists {
		for i := range baked {
			if slices.Contains(baked[i].types, t) {
				return clash(baked[i].component)
			}
		}
	}
	return nil
}

// Entity returns the entity for o, or the zero Entity for nil. An object that is
// not being converted and has no entity gets one, linked, with none of its
// components baked.
func (b *Baking) Entity(o *gameobject.Object) ecs.Entity {
	if o == nil {
		return ecs.Entity{}
	}
	e, err := b.run.entityFor(o, b.plan)
	b.Fail(err)
	return e
}

// Owner is [Baking.Entity] for the object that has the component. Components
// with no fields all have one address, so it fails if several objects have that type.
func (b *Baking) Owner(component any) ecs.Entity {
	if v := reflect.ValueOf(component); !v.IsValid() || v.Kind() == reflect.Pointer && v.IsNil() {
		return ecs.Entity{}
	}
	o, err := b.run.owner(component)
	b.Fail(err)
	return b.Entity(o)
}

// Prefab returns the template baked as an [ecs.Prefab], for systems to
// instantiate. It is baked once for each scene. It fails if the template is not set.
func (b *Baking) Prefab(template gameobject.Prefab) ecs.Entity {
	if template.Root == nil {
		b.Fail(errors.New(`its prefab is not set; give it one or, if it may have none, check Root first or tag the field bake:"...,optional"`))
		return ecs.Entity{}
	}
	e, err := b.run.prefab(template.Root, b.plan.scene)
	b.Fail(err)
	return e
}

// Fail stops the whole conversion with err, unless err is nil.
func (b *Baking) Fail(err error) {
	if err != nil && b.run.err == nil {
		b.run.err = fmt.Errorf("convert: baking the %T of %q: %w", b.component, b.plan.object, err)
	}
}
