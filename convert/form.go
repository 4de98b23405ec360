package convert

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/molt/molt/ecs"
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

// record is what became of a kept object's components.
type record struct {
	linkedTo ecs.Entity
	baked    []bakedComponent
}

type bakedComponent struct {
	component any
	types     []reflect.Type // that its baker added
}

func (r *record) find(component any) int {
	return slices.IndexFunc(r.baked, func(b bakedComponent) bool { return b.component == component })
}

// addedBy returns the component whose baker added a t, or nil.
func (r *record) addedBy(t reflect.Type) any {
	for _, b := range r.baked {
		if slices.Contains(b.types, t) {
			return b.component
		}
	}
	return nil
}

// recordOf returns o's record, unless the link that it was made for has ended.
func (c *Converter) recordOf(o *gameobject.Object) *record {
	if r := c.kept[o]; r != nil && r.linkedTo == c.bridge.Entity(o) {
		return r
	}
	return nil
}

// forget takes what was baked from a component off its object's entity.
func (c *Converter) forget(o *gameobject.Object, component any) {
	r := c.recordOf(o)
	if r == nil {
		return
	}
	i := r.find(component)
	if i < 0 {
		return
	}
	types := r.baked[i].types
	r.baked = slices.Delete(r.baked, i, i+1)
	c.soon(func() {
		for _, t := range types {
			if !slices.Contains(commonTypes, t) {
				c.bridge.World().RemoveAny(r.linkedTo, t)
			}
		}
	})
}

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
		if r.find(component) < 0 {
			continue
		}
		b.unbake(c.bridge.World(), r.linkedTo, component)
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
