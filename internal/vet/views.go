package vet

import (
	"go/ast"
	"go/token"
	"go/types"
	"reflect"
	"slices"

	"github.com/molt/molt/internal/syntax"
)

// A view is a struct type and the pointer type of one of its views, by their full names.
type view struct{ Object, Pointer string }

// findViews lists the package's pointer fields that are tagged as components, and what it gives to bridge.View.
func (s *source) findViews() (views []view) {
	for spec := range nodes[*ast.TypeSpec](s.root) {
		object := types.Unalias(s.info.Defs[spec.Name].Type())
		fields, ok := object.Underlying().(*types.Struct)
		for i := 0; ok && i < fields.NumFields(); i++ {
			if t := fields.Field(i).Type(); is[*types.Pointer](t) && reflect.StructTag(fields.Tag(i)).Get("ecs") == "component" {
				views = append(views, view{object.String(), t.String()})
			}
		}
	}
	for call := range nodes[*ast.CallExpr](s.root) {
		if calls(s.info, call, "bridge.View") {
			accessor := s.info.TypeOf(call.Args[0]).Underlying().(*types.Signature)
			object, pointer := syntax.Deref(accessor.Params().At(0).Type()), syntax.Deref(accessor.Results().At(0).Type())
			views = append(views, view{object.String(), pointer.String()})
		}
	}
	return views
}

// viewedWithin returns a type with views that a value of type t contains, or nil.
func (s *source) viewedWithin(t types.Type) types.Type {
	if named, ok := types.Unalias(t).(*types.Named); ok && s.views[named.String()] != nil {
		if s.hasOnlyViews(named) {
			return nil
		}
		return named
	}
	switch t := t.Underlying().(type) {
	case *types.Array:
		return s.viewedWithin(t.Elem())
	case *types.Struct:
		for field := range t.Fields() {
			if found := s.viewedWithin(field.Type()); found != nil {
				return found
			}
		}
	}
	return nil
}

// hasOnlyViews reports whether a struct is the element of a bridge.List or Map. The bridge never repoints
// one of those, so a copy is as good as the original.
func (s *source) hasOnlyViews(object *types.Named) bool {
	return !slices.ContainsFunc(syntax.Fields(object), func(field *types.Var) bool { return !s.views[object.String()][field.Type().String()] })
}

// pointsIntoView reports whether a value is an object's view, or the address of something behind one.
func (s *source) pointsIntoView(value ast.Expr) bool {
	if len(s.views) == 0 {
		return false
	}
	switch value := ast.Unparen(value).(type) {
	case *ast.UnaryExpr:
		return value.Op == token.AND && s.behindView(value.X)
	case *ast.SliceExpr:
		return is[*types.Array](s.info.TypeOf(value.X)) && s.behindView(value.X)
	case *ast.SelectorExpr:
		steps := s.steps(value)
		return len(steps) > 0 && steps[len(steps)-1].view
	}
	return false
}

// behindView reports whether the last pointer on the way to a place is a view.
func (s *source) behindView(expr ast.Expr) bool {
	switch expr := ast.Unparen(expr).(type) {
	case *ast.IndexExpr:
		return is[*types.Array](s.info.TypeOf(expr.X)) && s.behindView(expr.X)
	case *ast.SelectorExpr:
		steps := s.steps(expr)
		for i := len(steps) - 2; i >= 0; i-- {
			if steps[i].pointer {
				return steps[i].view
			}
		}
		if is[*types.Pointer](s.info.TypeOf(expr.X)) {
			return s.pointsIntoView(expr.X)
		}
		return s.behindView(expr.X)
	}
	return false
}

// A step is one field of a selector, which may pass through embedded ones.
type step struct{ pointer, view bool }

func (s *source) steps(selector *ast.SelectorExpr) (steps []step) {
	selection := s.info.Selections[selector]
	if selection == nil || selection.Kind() != types.FieldVal {
		return nil
	}
	t := selection.Recv()
	for _, i := range selection.Index() {
		holder := syntax.Deref(t)
		fields, ok := holder.Underlying().(*types.Struct)
		if !ok {
			return nil // a type parameter
		}
		t = fields.Field(i).Type()
		steps = append(steps, step{is[*types.Pointer](t), s.views[holder.String()][t.String()]})
	}
	return steps
}
