package convert

import (
	"fmt"
	"reflect"

	"github.com/molt/molt/ecs"
	"github.com/molt/molt/gameobject"
)

// Baking is what a baker works with. It is good until the baker returns. Every
// object that is converted with this one has its entity already.
type Baking struct {
	run       *conversion
	plan      *plan
	component any
}

// Object returns the object that is being converted.
func (b *Baking) Object() *gameobject.Object { return b.plan.object }

// Add gives the object's entity components, which are values such as Speed{3}.
// They replace those that every entity gets, but two bakers cannot add one type.
func (b *Baking) Add(components ...any) {
	for _, value := range components {
		t := reflect.TypeOf(value)
		if err := ecs.CheckComponent(t); err != nil {
			b.Fail(err)
		} else if other := b.plan.addedBy(t); other != nil {
			b.Fail(fmt.Errorf("it adds a %v, and so does the baker of %T; an entity has one of each type", t, other))
		} else {
			b.plan.values = append(b.plan.values, value)
			last := &b.plan.baked[len(b.plan.baked)-1]
			last.types = append(last.types, t)
		}
	}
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

// Owner is [Baking.Entity] for the object that has the component. It searches
// the whole tree unless that object is being converted too. Components with no
// fields all have one address, so it fails if several objects have that type.
func (b *Baking) Owner(component any) ecs.Entity {
	if v := reflect.ValueOf(component); !v.IsValid() || v.Kind() == reflect.Pointer && v.IsNil() {
		return ecs.Entity{}
	}
	o, err := b.run.owner(component)
	b.Fail(err)
	return b.Entity(o)
}

// Prefab returns the template baked as an [ecs.Prefab], for systems to
// instantiate, or the zero Entity for none. It is baked once for each scene.
func (b *Baking) Prefab(template gameobject.Prefab) ecs.Entity {
	if template.Root == nil {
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
