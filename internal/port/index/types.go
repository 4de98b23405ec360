package index

import (
	"go/types"
	"slices"
)

// Pointee returns what t points to, or nil if t is not a pointer.
func Pointee(t types.Type) types.Type {
	if p, ok := t.Underlying().(*types.Pointer); ok {
		return p.Elem()
	}
	return nil
}

// Deref returns what t points to, or t itself.
func Deref(t types.Type) types.Type {
	if elem := Pointee(t); elem != nil {
		return elem
	}
	return t
}

// Is reports whether t's underlying type is a T.
func Is[T types.Type](t types.Type) bool {
	_, ok := t.Underlying().(T)
	return ok
}

// IsNamed reports whether t is the named type pkg.name.
func IsNamed(t types.Type, pkg, name string) bool {
	named, ok := types.Unalias(t).(*types.Named)
	return ok && named.Obj().Pkg() != nil && named.Obj().Pkg().Path() == pkg && named.Obj().Name() == name
}

// HasInfo reports whether t is a basic type with one of the properties.
func HasInfo(t types.Type, info types.BasicInfo) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Info()&info != 0
}

// Core returns t's underlying type. For a type parameter that may be used as a slice, a map, a channel,
// a pointer or a function, it returns that type instead of the constraint.
func Core(t types.Type) types.Type {
	if constraint, ok := t.Underlying().(*types.Interface); ok {
		for embedded := range constraint.EmbeddedTypes() {
			if union, ok := embedded.(*types.Union); ok {
				embedded = union.Term(0).Type()
			}
			if core := Core(embedded); !types.IsInterface(core) && !Is[*types.Basic](core) {
				return core
			}
		}
	}
	return t.Underlying()
}

// Holds reports whether match is true of t, or of a field or array element stored in a t.
func Holds(t types.Type, match func(types.Type) bool) bool {
	if match(t) {
		return true
	}
	switch u := t.Underlying().(type) {
	case *types.Struct:
		for field := range u.Fields() {
			if Holds(field.Type(), match) {
				return true
			}
		}
	case *types.Array:
		return Holds(u.Elem(), match)
	}
	return false
}

// IsPlain reports whether a copy of a t shares nothing that can change.
func IsPlain(t types.Type) bool {
	return !Holds(t, func(t types.Type) bool {
		return !Is[*types.Struct](t) && !Is[*types.Array](t) && !HasInfo(t, types.IsConstType)
	})
}

// IsGeneric reports whether t mentions a type parameter.
func IsGeneric(t types.Type) bool { return Mentions(t, IsParameter) }

// IsParameter reports whether t is a type parameter.
func IsParameter(t types.Type) bool {
	_, ok := types.Unalias(t).(*types.TypeParam)
	return ok
}

// Mentions reports whether match is true of t or of a type that is written in t.
func Mentions(t types.Type, match func(types.Type) bool) bool {
	t = types.Unalias(t)
	if match(t) {
		return true
	}
	var parts []types.Type
	switch u := t.(type) {
	case *types.Named:
		for arg := range u.TypeArgs().Types() {
			parts = append(parts, arg)
		}
	case *types.Map:
		parts = []types.Type{u.Key(), u.Elem()}
	case interface{ Elem() types.Type }:
		parts = []types.Type{u.Elem()}
	case *types.Signature:
		parts = []types.Type{u.Params(), u.Results()}
	case *types.Tuple:
		for v := range u.Variables() {
			parts = append(parts, v.Type())
		}
	case *types.Struct:
		for v := range u.Fields() {
			parts = append(parts, v.Type())
		}
	}
	for _, part := range parts {
		if Mentions(part, match) {
			return true
		}
	}
	return false
}

// PackageOf returns the import path of the package that declares obj, or "" for a predeclared one.
func PackageOf(obj types.Object) string {
	if fn, ok := obj.(*types.Func); obj == nil || ok && fn == nil || obj.Pkg() == nil {
		return ""
	}
	return obj.Pkg().Path()
}

// IsGlobal reports whether v is a package variable.
func IsGlobal(v *types.Var) bool { return v.Kind() == types.PackageVar }

// Contains reports whether a type in the list is identical to t.
func Contains(list []types.Type, t types.Type) bool {
	return slices.ContainsFunc(list, func(other types.Type) bool { return types.Identical(other, t) })
}
