// Package represent turns a struct's fields into small components. It looks at types alone: the object stays, in
// its containers, as a handle of its components.
//
//	type Leaf struct {                 type Leaf struct {
//		x, y, vx, vy float64     =>        *Position `ecs:"component"`
//		name string                        *Velocity `ecs:"component"`
//	}                                      _ bridge.Link
//	                                       name string
//	                                   }
package represent

import (
	"fmt"
	"go/ast"
	"go/types"
	"reflect"
	"slices"
	"strings"

	"github.com/molt/molt/internal/load"
	"github.com/molt/molt/internal/port/naming"
	"github.com/molt/molt/internal/port/report"
	"github.com/molt/molt/internal/syntax"
)

// An Object is a struct type that is being ported.
type Object struct {
	Type       *types.Named
	Components []*Component
	Layout     report.Layout
	// NoViews is why the layout is not views.
	NoViews *report.Blocker
	// Tagged is set if the ECS is to find the components, and Linked if it is to find the entity by a link.
	Tagged, Linked bool
	// Spawned holds the literals that become the arguments of a Spawn.
	Spawned map[*ast.CompositeLit]bool
}

// A Component is some of an object's fields.
type Component struct {
	// Name is the type's, in the object's package.
	Name   string
	Fields []*types.Var
	// AsIs is set if the one field is a struct that is the component.
	AsIs bool
	// Borrowed is set if that field is not the object's, but its GameObject's.
	Borrowed bool

	object *Object
	// leading is the field that it is named for.
	leading *types.Var
	// isMixed is set if its fields have nothing in common.
	isMixed bool
	// declares is set on the one, of those that are shared, whose type is yet to be written.
	declares bool
}

// Selector returns the name by which the object holds the component.
func (c *Component) Selector() string {
	if c.AsIs {
		return c.Fields[0].Name()
	}
	return c.Name
}

// TypeText returns the component's type, given a way to write types and to name packages.
func (c *Component) TypeText(typeText func(types.Type) string, prefix func(path, name string) string) string {
	if c.AsIs {
		return typeText(syntax.Deref(c.Fields[0].Type()))
	}
	pkg := c.object.Type.Obj().Pkg()
	return prefix(pkg.Path(), pkg.Name()) + c.Name
}

// Holding returns the component that holds a field, or nil.
func (o *Object) Holding(field *types.Var) *Component {
	for _, c := range o.Components {
		if slices.Contains(c.Fields, field) {
			return c
		}
	}
	return nil
}

// Borrow adds a component that is a field of the object's GameObject.
func (o *Object) Borrow(field *types.Var) {
	o.Components = append(o.Components, &Component{Fields: []*types.Var{field}, AsIs: true, Borrowed: true, object: o, leading: field})
}

// HoldingAll returns the components that hold the fields, in the order of those.
func (o *Object) HoldingAll(fields []*types.Var) (all []*Component) {
	for _, field := range fields {
		if c := o.Holding(field); !slices.Contains(all, c) {
			all = append(all, c)
		}
	}
	return all
}

// NewBases returns the structs that it embeds by pointer and that are to become components.
func (o *Object) NewBases() []*types.Var {
	return slices.DeleteFunc(syntax.Fields(o.Type), func(field *types.Var) bool {
		return !IsBase(field) || o.Holding(field) == nil || IsComponent(o.Type, field)
	})
}

// Describe returns the components for a report.
func (o *Object) Describe() (described []report.Component) {
	for _, c := range o.Components {
		fields := c.Fields
		if c.AsIs {
			fields = syntax.Fields(fields[0].Type())
		}
		out := report.Component{Name: c.Name}
		for _, field := range fields {
			out.Fields = append(out.Fields, field.Name())
		}
		described = append(described, out)
	}
	return described
}

// IsComponent reports whether an earlier port has tagged a struct's field as a component.
func IsComponent(t types.Type, field *types.Var) bool {
	s := syntax.Struct(t)
	return reflect.StructTag(s.Tag(slices.Index(syntax.Fields(t), field))).Get("ecs") == "component"
}

// IsWorld reports whether t is bridge.World.
func IsWorld(t types.Type) bool { return syntax.IsNamed(t, load.Bridge, "World") }

// Movable reports whether a field's type lets it be part of a component.
func Movable(field *types.Var) bool {
	return field.Name() != "_" && (!field.Embedded() || syntax.Is[*types.Struct](field.Type()) && syntax.Struct(field.Type()).NumFields() > 0) &&
		!syntax.Holds(field.Type(), func(t types.Type) bool {
			named, ok := t.(*types.Named)
			return t.Underlying() == types.Typ[types.Invalid] ||
				ok && named.Obj().Pkg() != field.Pkg() && pointsIntoItself(named) ||
				ok && (syntax.FromMolt(t) && !syntax.IsPlain(t) || slices.Contains([]string{"sync", "sync/atomic"}, syntax.PathOf(named.Obj())))
		})
}

// pointsIntoItself reports whether a struct may keep its own address, or a part's, as a strings.Builder does.
func pointsIntoItself(t *types.Named) bool {
	return syntax.Is[*types.Struct](t) && syntax.Holds(t, func(part types.Type) bool {
		return syntax.Is[*types.Pointer](part) && syntax.Is[*types.Struct](syntax.Deref(part)) && syntax.Holds(t, syntax.Identical(syntax.Deref(part)))
	})
}

// A Use is the fields that one step uses, those that it writes first.
type Use []*types.Var

// Partition returns an object whose components are its vectors, and the groups of other fields that the same
// steps use or that are about one thing. No step gets more than limit.
func Partition(t *types.Named, uses []Use, movable func(*types.Var) bool, limit int) *Object {
	o := &Object{Type: t}
	keys := map[*types.Var]string{}
	for _, field := range syntax.Fields(t) {
		var users []int
		for i, use := range uses {
			if slices.Contains(use, field) {
				users = append(users, i)
			}
		}
		family, topic := naming.Family(field), naming.Topic(field)
		isWanted := len(users) > 0 || naming.Places(field) || IsBase(field) && isPlacedBase(field) || family == naming.Velocity ||
			slices.ContainsFunc(slices.Concat(uses...), func(used *types.Var) bool { return naming.Akin(used, field) })
		switch {
		case IsComponent(t, field):
			keys[field] = "." + field.Name()
		case !isWanted || !movable(field):
		case family != "" && !isLoneCoordinate(t, field):
			keys[field] = family
		case topic == "Sprite" || topic == "Size": // most types have these, whatever their steps do with them
			keys[field] = loose + topic
		default:
			keys[field] = fmt.Sprint(loose, users)
		}
	}
	for _, use := range uses {
		mergeTopics(use, keys)
	}
	for _, use := range uses {
		mergeBeyond(limit, use, keys)
	}
	byKey := map[string]*Component{}
	for _, field := range syntax.Fields(t) {
		key, ok := keys[field]
		if !ok {
			continue
		}
		if byKey[key] == nil {
			byKey[key] = &Component{object: o}
			o.Components = append(o.Components, byKey[key])
		}
		byKey[key].Fields = append(byKey[key].Fields, field)
	}
	for _, c := range o.Components {
		ranked := append(slices.Concat(uses...), c.Fields...)
		c.leading = ranked[slices.IndexFunc(ranked, func(field *types.Var) bool { return slices.Contains(c.Fields, field) })]
		c.AsIs = c.isStruct()
	}
	return o
}

// Complete returns an object all of whose fields but its link are in components. Those that no system uses are grouped
// by topic. A world stays together with its containers, which it knows by their distance from it.
func Complete(t *types.Named, isInWorld func(*types.Var) bool) *Object {
	o := &Object{Type: t, Layout: report.Views, Tagged: true, Spawned: map[*ast.CompositeLit]bool{}}
	byKey := map[string]*Component{}
	for _, field := range slices.DeleteFunc(syntax.Fields(t), func(field *types.Var) bool { return syntax.IsNamed(field.Type(), load.Bridge, "Link") }) {
		key := naming.Family(field)
		if key == "" || isLoneCoordinate(t, field) {
			key = naming.Topic(field)
		}
		if IsComponent(t, field) {
			key = "." + field.Name()
		} else if isInWorld(field) {
			key = "."
		}
		if byKey[key] == nil {
			byKey[key] = &Component{object: o, leading: field, isMixed: key == ""}
			o.Components = append(o.Components, byKey[key])
		}
		byKey[key].Fields = append(byKey[key].Fields, field)
	}
	for _, c := range o.Components {
		c.AsIs = c.isStruct() && (IsComponent(t, c.Fields[0]) || syntax.Is[*types.Struct](c.Fields[0].Type()))
	}
	return o
}

// isLoneCoordinate reports whether a number, such as maxX, is all that a struct has of a vector that no system knows.
func isLoneCoordinate(t *types.Named, field *types.Var) bool {
	return syntax.Is[*types.Basic](field.Type()) && !naming.Places(field) && naming.Family(field) != naming.Velocity &&
		!slices.ContainsFunc(syntax.Fields(t), func(other *types.Var) bool { return other != field && naming.Akin(other, field) })
}

// loose begins the key of a group of fields that is no vector, and so may be merged with another.
const loose = "["

func merge(keys map[*types.Var]string, fields []*types.Var) {
	var merged []string
	for _, field := range fields {
		if strings.HasPrefix(keys[field], loose) {
			merged = append(merged, keys[field])
		}
	}
	for field, key := range keys {
		if slices.Contains(merged, key) {
			keys[field] = merged[0]
		}
	}
}

// mergeTopics joins the fields of a use that are about one thing, such as a timer and its limit.
func mergeTopics(use Use, keys map[*types.Var]string) {
	for _, field := range use {
		if topic := naming.Topic(field); topic != "" {
			merge(keys, slices.DeleteFunc(slices.Clone(use), func(other *types.Var) bool { return naming.Topic(other) != topic }))
		}
	}
}

// mergeBeyond puts all the fields of a use that are no vectors in one component, if it has too many.
func mergeBeyond(limit int, use Use, keys map[*types.Var]string) {
	groups := map[string]bool{}
	for _, field := range use {
		groups[keys[field]] = true
	}
	if len(groups) > limit {
		merge(keys, use)
	}
}

// isStruct reports whether the component is one field whose type the game has named for the purpose.
func (c *Component) isStruct() bool {
	field, t := c.Fields[0], c.object.Type
	if len(c.Fields) > 1 || field.Embedded() || IsComponent(t, field) {
		return len(c.Fields) == 1
	}
	named, ok := types.Unalias(field.Type()).(*types.Named)
	return ok && syntax.Is[*types.Struct](named) && slices.Contains([]string{naming.Family(field), naming.Title(field.Name())}, naming.Title(named.Obj().Name())) &&
		!slices.ContainsFunc(syntax.Fields(t), func(other *types.Var) bool { return other != field && syntax.Deref(other.Type()) == named })
}

// Spec returns the struct's declaration, or nil if it is declared as another type.
func Spec(ix *syntax.Index, t *types.Named) *ast.StructType {
	spec, _ := ix.Parent(ix.Definition(t.Obj())).(*ast.TypeSpec).Type.(*ast.StructType)
	return spec
}
