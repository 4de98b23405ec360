package gameobject

import (
	"fmt"
	"reflect"
	"sync"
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
	clone := o.shallowCopy(nil)
	var c cloner
	for _, s := range appendSlots(make([]*slot, 0, onStack), clone.subtree(make([]*Object, 0, onStack))) {
		v := reflect.ValueOf(s.component).Elem()
		if !holdsReferences(v.Type()) {
			continue
		}
		if c.copies == nil {
			c.copies = map[any]any{}
			c.pair(o, clone)
		}
		c.component = s.component
		c.detach(v, 0)
	}
	return clone
}

// maxCloneDepth stops a map or slice that contains itself.
const maxCloneDepth = 1000

type cloner struct {
	copies    map[any]any // by the pointer to the original
	component any         // the one being detached, for messages
}

// shallowCopy copies each object and component of o's subtree by assignment.
func (o *Object) shallowCopy(parent *Object) *Object {
	clone := &Object{Name: o.Name, Tag: o.Tag, Layer: o.Layer, Transform: o.Transform, inactive: o.inactive}
	clone.moveTo(parent)
	clone.hidden = clone.inactive || parent != nil && parent.hidden
	slots := clone.reserveSlots(len(o.slots))
	for i, s := range o.slots {
		original := reflect.ValueOf(s.component).Elem()
		component := reflect.New(original.Type())
		component.Elem().Set(original)
		slots[i].disabled = s.disabled
		clone.addSlot(&slots[i], component.Interface())
	}
	for child := o.first; child != nil; child = child.next {
		if !child.destroyed {
			child.shallowCopy(clone)
		}
	}
	return clone
}

// pair records the copy of each object, transform and component of o's subtree.
func (c *cloner) pair(o, clone *Object) {
	c.copies[o], c.copies[&o.Transform] = clone, &clone.Transform
	for i, s := range o.slots {
		c.copies[s.component] = clone.slots[i].component
	}
	for child, copied := o.first, clone.first; child != nil; child = child.next {
		if !child.destroyed {
			c.pair(child, copied)
			copied = copied.next
		}
	}
}

// referenceTypes caches holdsReferences for structs.
var referenceTypes sync.Map

// holdsReferences reports whether detach has anything to do in a value of type t.
func holdsReferences(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Map, reflect.Interface:
		return true
	case reflect.Array:
		return holdsReferences(t.Elem())
	case reflect.Struct:
		if known, ok := referenceTypes.Load(t); ok {
			return known.(bool)
		}
		holds := false
		for i := range t.NumField() {
			holds = holds || holdsReferences(t.Field(i).Type)
		}
		holds = holds && t != reflect.TypeFor[Prefab]()
		referenceTypes.Store(t, holds)
		return holds
	}
	return false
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
		if !holdsReferences(v.Type()) {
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
		if !holdsReferences(v.Type().Elem()) {
			return
		}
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
