package convert

import (
	"reflect"
	"slices"
	"unsafe"

	"github.com/molt/molt/ecs"
	"github.com/molt/molt/gameobject"
)

// open returns a field of v that can be read and set even if it is unexported.
func open(v reflect.Value, index []int) reflect.Value {
	for _, i := range index {
		v = v.Field(i)
	}
	return reflect.NewAt(v.Type(), unsafe.Pointer(v.UnsafeAddr())).Elem()
}

func addressable(v reflect.Value) reflect.Value {
	copied := reflect.New(v.Type()).Elem()
	copied.Set(v)
	return copied
}

func (s *splitter) bake(b *Baking, component unsafe.Pointer) {
	for i := range s.parts {
		part := &s.parts[i]
		value := part.values.clone(&part.Layout, part.defaults)
		for j := range s.routes {
			switch r := &s.routes[j]; {
			case r.part != i:
			case r.plain != nil:
				r.plain.Copy(unsafe.Add(value, r.toOffset), unsafe.Add(component, r.fromOffset))
			default:
				bakeValue(b, open(reflect.NewAt(s.whole, component).Elem(), r.from), open(part.Value(value), r.to), r.optional)
			}
		}
		b.Add(part.View(value)) // nothing else has the value, so it need not be copied
	}
}

func bakeValue(b *Baking, from, to reflect.Value, optional bool) {
	switch {
	case optional && from.IsZero():
		to.SetZero()
	case isPlain(from.Type(), to.Type()):
		to.Set(from.Convert(to.Type()))
	case to.Kind() == reflect.Slice:
		to.Set(reflect.MakeSlice(to.Type(), from.Len(), from.Len()))
		for i := range from.Len() {
			bakeValue(b, from.Index(i), to.Index(i), optional)
		}
	default:
		to.Set(reflect.ValueOf(entityFor(b, from.Interface())))
	}
}

func entityFor(b *Baking, reference any) ecs.Entity {
	switch reference := reference.(type) {
	case *gameobject.Object:
		return b.Entity(reference)
	case gameobject.Prefab:
		return b.Prefab(reference)
	}
	return b.Owner(reference)
}

func (s *splitter) unbake(c *Converter, values []any, component reflect.Value) {
	for _, value := range values {
		part := addressable(reflect.ValueOf(value))
		for _, r := range s.routes {
			if s.parts[r.part].Type == part.Type() {
				c.unbakeValue(open(part, r.to), open(component, r.from))
			}
		}
	}
}

// unbakeValue leaves a reference as it was if its entity has no object to stand for it.
func (c *Converter) unbakeValue(from, to reflect.Value) {
	switch {
	case isPlain(from.Type(), to.Type()):
		to.Set(from.Convert(to.Type()))
	case from.Kind() == reflect.Slice:
		list := reflect.MakeSlice(to.Type(), from.Len(), from.Len())
		reflect.Copy(list, to)
		for i := range from.Len() {
			c.unbakeValue(from.Index(i), list.Index(i))
		}
		to.Set(list)
	case from.IsZero():
		to.SetZero()
	default:
		if o := c.bridge.Object(from.Interface().(ecs.Entity)); o != nil {
			pointTo(to, o)
		}
	}
}

// pointTo sets a reference to o, or to its component of the reference's type.
func pointTo(reference reflect.Value, o *gameobject.Object) {
	if reference.Type() == objectType {
		reference.Set(reflect.ValueOf(o))
		return
	}
	candidates := slices.Collect(o.Components())
	if slices.Contains(candidates, reference.Interface()) {
		return
	}
	for _, c := range candidates {
		if reflect.TypeOf(c).AssignableTo(reference.Type()) {
			reference.Set(reflect.ValueOf(c))
			return
		}
	}
}
