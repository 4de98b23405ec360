package gameobject

import (
	"fmt"
	"reflect"
	"unsafe"
)

// Prefab is a component field that holds a template to instantiate. Unlike a
// plain pointer it is left alone by [Object.Clone], so the copies of an
// asteroid that splits into asteroids still point to the template.
type Prefab struct{ Root *Object }

// Clone returns a copy of o and its descendants that is in no tree.
//
// Components are copied with their unexported fields, slices and maps. A
// pointer to an object, transform or component inside the subtree points to
// its copy. Any other pointer, such as an image or a data asset, is shared.
func (o *Object) Clone() *Object {
	if o == nil {
		panic("gameobject: the prefab is not set; give its field a template, in the scene file or in code")
	}
	if o.destroyed {
		panic(fmt.Sprintf("gameobject: %q is destroyed and cannot be cloned", o))
	}
	c := cloner{copies: map[any]any{}}
	clone := c.object(o, nil)
	for _, s := range slotsOf(clone.subtree(nil)) {
		c.component = s.component
		c.detach(reflect.ValueOf(s.component).Elem(), 0)
	}
	return clone
}

// maxCloneDepth stops a map or slice that contains itself.
const maxCloneDepth = 1000

type cloner struct {
	copies    map[any]any // by the pointer to the original
	component any         // the one being detached, for messages
}

// object makes a shallow copy of each object and component.
func (c *cloner) object(o, parent *Object) *Object {
	clone := &Object{Name: o.Name, Tag: o.Tag, Layer: o.Layer, Transform: o.Transform, inactive: o.inactive}
	clone.moveTo(parent)
	clone.inherit(nil)
	c.copies[o], c.copies[&o.Transform] = clone, &clone.Transform
	for _, s := range o.slots {
		original := reflect.ValueOf(s.component).Elem()
		component := reflect.New(original.Type())
		component.Elem().Set(original)
		c.copies[s.component] = component.Interface()
		clone.slots = append(clone.slots, &slot{component: component.Interface(), object: clone, disabled: s.disabled})
	}
	for child := range o.Children() {
		c.object(child, clone)
	}
	return clone
}

// detach turns the shallow copy v, which is addressable, into a deep one.
func (c *cloner) detach(v reflect.Value, depth int) {
	if depth > maxCloneDepth {
		panic(fmt.Sprintf("gameobject: cannot clone %T: a map or slice in it contains itself", c.component))
	}
	switch v.Kind() {
	case reflect.Pointer:
		if clone, ok := c.copies[v.Interface()]; ok {
			v.Set(reflect.ValueOf(clone))
		}
	case reflect.Struct:
		if v.Type() == reflect.TypeFor[Prefab]() {
			return
		}
		for i := range v.NumField() {
			field := v.Field(i)
			c.detach(reflect.NewAt(field.Type(), unsafe.Pointer(field.UnsafeAddr())).Elem(), depth+1)
		}
	case reflect.Slice:
		if !v.IsNil() {
			v.Set(reflect.AppendSlice(reflect.MakeSlice(v.Type(), 0, v.Len()), v))
		}
		fallthrough
	case reflect.Array:
		for i := range v.Len() {
			c.detach(v.Index(i), depth+1)
		}
	case reflect.Map:
		if !v.IsNil() {
			clone := reflect.MakeMapWithSize(v.Type(), v.Len())
			for key, value := range v.Seq2() {
				clone.SetMapIndex(c.detached(key, depth), c.detached(value, depth))
			}
			v.Set(clone)
		}
	case reflect.Interface:
		if !v.IsNil() {
			v.Set(c.detached(v.Elem(), depth))
		}
	}
}

func (c *cloner) detached(v reflect.Value, depth int) reflect.Value {
	clone := reflect.New(v.Type()).Elem()
	clone.Set(v)
	c.detach(clone, depth+1)
	return clone
}
