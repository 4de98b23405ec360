package batch

import (
	"go/types"
	"slices"

	"github.com/molt/molt/convert/source/load"
)

func underlying(t types.Type) types.Type {
	if t == nil {
		return nil
	}
	return t.Underlying()
}

// pointee returns what t points to, or t if it is no pointer.
func pointee(t types.Type) types.Type {
	if pointer, ok := types.Unalias(t).(*types.Pointer); ok {
		t = pointer.Elem()
	}
	return types.Unalias(t)
}

func isNamed(t types.Type, path, name string) bool {
	named, ok := t.(*types.Named)
	return ok && named.Obj().Name() == name && named.Obj().Pkg() != nil && named.Obj().Pkg().Path() == path
}

func isImagePointer(t types.Type) bool {
	pointer, ok := types.Unalias(t).(*types.Pointer)
	return ok && isNamed(types.Unalias(pointer.Elem()), load.Ebitengine, "Image")
}

func isFunction(t types.Type) bool {
	_, ok := underlying(t).(*types.Signature)
	return ok
}

// isAbstract reports whether function is a method of an interface.
func isAbstract(function *types.Func) bool {
	receiver := function.Signature().Recv()
	return receiver != nil && types.IsInterface(receiver.Type())
}

// isGeneric reports whether t is written with a type parameter.
func isGeneric(t types.Type) bool {
	return reaches(t, func(t types.Type) bool {
		if named, ok := t.(*types.Named); ok {
			return named.TypeParams().Len() > named.TypeArgs().Len()
		}
		_, ok := t.(*types.TypeParam)
		return ok
	}, shallow)
}

// A depth says whether reaches looks into the fields of named structs.
type depth bool

const shallow, deep depth = false, true

// reaches reports whether t, or a type that it is made of, matches.
func reaches(t types.Type, matches func(types.Type) bool, d depth) bool {
	seen := map[types.Type]bool{}
	var visit func(types.Type) bool
	visit = func(t types.Type) bool {
		t = types.Unalias(t)
		if seen[t] {
			return false
		}
		seen[t] = true
		return matches(t) || slices.ContainsFunc(parts(t, d), visit)
	}
	return visit(t)
}

func parts(t types.Type, d depth) (parts []types.Type) {
	switch t := t.(type) {
	case *types.Map:
		return []types.Type{t.Key(), t.Elem()}
	case interface{ Elem() types.Type }:
		return []types.Type{t.Elem()}
	case *types.Signature:
		return []types.Type{t.Params(), t.Results()}
	case *types.Named:
		parts = slices.Collect(t.TypeArgs().Types())
		if d == deep || isFunction(t) {
			parts = append(parts, t.Underlying())
		}
	case *types.Tuple:
		for v := range t.Variables() {
			parts = append(parts, v.Type())
		}
	case *types.Struct:
		for field := range t.Fields() {
			parts = append(parts, field.Type())
		}
	case *types.Interface:
		for method := range t.Methods() {
			parts = append(parts, method.Type())
		}
	}
	return parts
}
