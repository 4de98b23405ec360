package convert

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unsafe"

	"github.com/molt/molt/ecs"
	"github.com/molt/molt/gameobject"
	"github.com/molt/molt/internal/layout"
)

// Split registers a baker that deals the fields of the struct T out among the
// given ECS components, as their bake tags say:
//
//	type Enemy struct {
//		X, Y   float64            `bake:"Velocity"`     // to the field of the same name
//		Health int                `bake:"Life.Points"`  // to another
//		Target *gameobject.Object `bake:"Chase"`        // becomes an ecs.Entity
//		Color  color.RGBA         `bake:"-"`            // is not baked
//	}
//
//	convert.Split[Enemy](c, Velocity{}, Life{}, Chase{})
//
// The values given are the defaults of fields that no tag names. A pointer to an
// object or component, a [gameobject.Prefab], or a slice of them may go to an
// [ecs.Entity] or a slice of those. A prefab has to be set, unless its tag ends in
// ",optional". Split panics if a field has no tag, or one that does not fit.
func Split[T any](c *Converter, components ...any) Baker[T] {
	s := newSplitter(reflect.TypeFor[T](), components)
	return Register(c, func(b *Baking, component *T) { s.bake(b, unsafe.Pointer(component)) }).
		Unbake(func(w *ecs.World, e ecs.Entity, component *T) {
			s.unbake(c, w.Components(e), reflect.ValueOf(component).Elem())
		})
}

type splitter struct {
	whole  reflect.Type
	parts  []splitPart
	routes []route
}

type splitPart struct {
	layout.Layout
	defaults unsafe.Pointer
	values   slab
}

// route leads from a field of the fat component to one of a part.
type route struct {
	from []int
	part int
	to   []int // empty for the whole part
	// plain is set if the value is copied as it is, between the two offsets.
	plain                *layout.Layout
	fromOffset, toOffset uintptr
	optional             bool
}

var (
	entityType = reflect.TypeFor[ecs.Entity]()
	objectType = reflect.TypeFor[*gameobject.Object]()
)

func newSplitter(t reflect.Type, components []any) *splitter {
	if t.Kind() != reflect.Struct {
		panic(fmt.Sprintf("convert: Split needs a struct, and %v is none; use Direct or Register", t))
	}
	s := &splitter{whole: t}
	for _, component := range components {
		if err := ecs.CheckComponent(reflect.TypeOf(component)); err != nil {
			panic(fmt.Sprintf("convert: Split of %v: %v", t, err))
		}
		v := reflect.ValueOf(component)
		if s.partNamed(v.Type().Name()) >= 0 {
			panic(fmt.Sprintf("convert: Split of %v has two components named %s, which tags cannot tell apart; use Register", t, v.Type().Name()))
		}
		s.parts = append(s.parts, splitPart{Layout: layout.Of(v.Type()), defaults: addressable(v).Addr().UnsafePointer()})
	}
	s.addRoutes(t, nil)
	return s
}

func (s *splitter) partNamed(name string) int {
	return slices.IndexFunc(s.parts, func(p splitPart) bool { return p.Type.Name() == name })
}

func (s *splitter) addRoutes(t reflect.Type, index []int) {
	for i := range t.NumField() {
		f, from := t.Field(i), append(slices.Clip(index), i)
		switch tag := f.Tag.Get("bake"); {
		case tag == "" && f.Anonymous && f.Type.Kind() == reflect.Struct:
			s.addRoutes(f.Type, from)
		case tag != "-":
			if problem := s.addRoute(f, from, tag); problem != "" {
				panic(fmt.Sprintf("convert: cannot split %v.%s: %s", t, f.Name, problem))
			}
		}
	}
}

func (s *splitter) addRoute(f reflect.StructField, from []int, tag string) (problem string) {
	if tag == "" {
		return "it has no tag, so it would be lost; tag it `bake:\"Component\"`, or `bake:\"-\"` to leave it out"
	}
	tag, optional := strings.CutSuffix(tag, ",optional")
	partName, fieldName, named := strings.Cut(tag, ".")
	r := route{from: from, part: s.partNamed(partName), optional: optional}
	if r.part < 0 {
		return fmt.Sprintf("its tag names %s; pass a value of that type to Split", partName)
	}
	to := s.parts[r.part].Type
	if named || to.Kind() == reflect.Struct && !fits(f.Type, to) {
		if !named {
			fieldName = f.Name
		}
		field, ok := directField(to, fieldName)
		if !ok {
			return fmt.Sprintf("%v has no field %s; name one, as in `bake:\"%s.Field\"`", to, fieldName, partName)
		}
		r.to, r.toOffset, to = field.Index, field.Offset, field.Type
	}
	if !fits(f.Type, to) {
		return fmt.Sprintf("its type is %v, and that of %s is %v; make them the same, or use Register", f.Type, tag, to)
	}
	if slices.ContainsFunc(s.routes, r.overlaps) {
		return fmt.Sprintf("another field goes to %s too", tag)
	}
	if isPlain(f.Type, to) && (to.Kind() != reflect.Interface || to == f.Type) {
		l, within := layout.Of(to), s.whole
		r.plain = &l
		for _, i := range from {
			r.fromOffset, within = r.fromOffset+within.Field(i).Offset, within.Field(i).Type
		}
	}
	s.routes = append(s.routes, r)
	return ""
}

func directField(t reflect.Type, name string) (reflect.StructField, bool) {
	if t.Kind() != reflect.Struct {
		return reflect.StructField{}, false
	}
	f, ok := t.FieldByName(name)
	return f, ok && len(f.Index) == 1
}

func (r route) overlaps(other route) bool {
	return r.part == other.part && (len(r.to) == 0 || len(other.to) == 0 || slices.Equal(r.to, other.to))
}

// fits reports whether a from can become a to with nothing lost.
func fits(from, to reflect.Type) bool {
	switch {
	case isPlain(from, to):
		return true
	case to == entityType:
		return from.Kind() == reflect.Pointer || from.Kind() == reflect.Interface || from == reflect.TypeFor[gameobject.Prefab]()
	}
	return from.Kind() == reflect.Slice && to.Kind() == reflect.Slice && to.Elem() == entityType && fits(from.Elem(), entityType)
}

// isPlain reports whether the two types differ in name only.
func isPlain(from, to reflect.Type) bool {
	return from.Kind() == to.Kind() && from.ConvertibleTo(to) && to.ConvertibleTo(from)
}
