package convert

import (
	"fmt"
	"reflect"

	"github.com/molt/molt/gameobject"
)

// Form is the side on which a type of component does its work.
type Form uint8

// The forms.
const (
	// EntityForm, the default: the component is baked, and systems do the work.
	EntityForm Form = iota
	// ObjectForm: the component's own Update does it.
	ObjectForm
)

// SetForm moves the work of every kept object's *T to one side, and decides the
// side of those converted later. Going to [ObjectForm] unbakes each, takes its
// ECS components away, pauses the syncs to it and resumes its Update; going back
// bakes it again. In a frame it takes effect before the next.
//
// It is an error if T has no baker, or one without [Baker.Unbake].
func SetForm[T any](c *Converter, form Form) error {
	t := reflect.TypeFor[*T]()
	b := c.bakers[t]
	if b == nil || b.unbake == nil {
		return fmt.Errorf("convert: %v cannot change form without losing its state; register a baker for it, with Unbake", t)
	}
	return c.between(func() error {
		if b.form == form {
			return nil
		}
		var objects []*gameobject.Object
		for o, e := range c.bridge.Links() {
			if c.recordOf(o) != nil && gameobject.Get[*T](o) != nil && c.bridge.World().Alive(e) {
				objects = append(objects, o)
			}
		}
		if b.form = form; form == ObjectForm {
			unbakeAll[T](c, objects, b)
			return nil
		}
		err := rebakeAll[T](c, objects)
		if err != nil {
			b.form = ObjectForm
		}
		return err
	})
}

// FormOf returns the form that T is in.
func FormOf[T any](c *Converter) Form {
	if b := c.bakers[reflect.TypeFor[*T]()]; b != nil && b.bake != nil {
		return b.form
	}
	return ObjectForm
}

func unbakeAll[T any](c *Converter, objects []*gameobject.Object, b *baker) {
	for _, o := range objects {
		component, r := gameobject.Get[*T](o), c.recordOf(o)
		i := r.find(component)
		if i < 0 {
			continue
		}
		c.passOn(r)
		c.unshelve(r, &r.baked[i])
		b.unbake(c.bridge.World(), r.entity, component)
		o.Transform = insider{c}.PresentTransform(o).(gameobject.Transform)
		c.takeAsItIs(r)
		c.watch(r)
		c.forget(o, component)
		o.SetSuspended(component, false)
		c.bridge.PauseSyncs(o, component, true)
	}
}

func rebakeAll[T any](c *Converter, objects []*gameobject.Object) error {
	run := c.newConversion()
	for _, o := range objects {
		run.enlist(target{o, Keep}).only = reflect.TypeFor[*T]()
	}
	if err := run.finish(); err != nil {
		return err
	}
	for _, o := range objects {
		c.bridge.PauseSyncs(o, gameobject.Get[*T](o), false)
	}
	return nil
}
