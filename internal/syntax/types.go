package syntax

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/molt/molt/internal/load"
)

// Is reports whether the underlying type of t is a T.
func Is[T types.Type](t types.Type) bool {
	_, ok := t.Underlying().(T)
	return ok
}

// Deref returns what t points to, or t if it is no pointer.
func Deref(t types.Type) types.Type {
	if pointer, ok := t.Underlying().(*types.Pointer); ok {
		return types.Unalias(pointer.Elem())
	}
	return types.Unalias(t)
}

// Struct returns the struct that t is or points to, or nil.
func Struct(t types.Type) *types.Struct {
	s, _ := Deref(t).Underlying().(*types.Struct)
	return s
}

// IsNamed reports whether t is the type of that name in the package at path.
func IsNamed(t types.Type, path, name string) bool {
	named, ok := types.Unalias(t).(*types.Named)
	return ok && named.Obj().Name() == name && PathOf(named.Obj()) == path
}

// FromMolt reports whether t is one of the library's types.
func FromMolt(t types.Type) bool {
	named, ok := types.Unalias(t).(*types.Named)
	return ok && load.IsMolt(PathOf(named.Obj()))
}

// PathOf returns the import path of obj's package, or "" if it has none.
func PathOf(obj types.Object) string {
	if obj == nil || obj.Pkg() == nil {
		return ""
	}
	return obj.Pkg().Path()
}

// IsGlobal reports whether obj is declared at the top level of a package.
func IsGlobal(obj types.Object) bool { return obj.Pkg() != nil && obj.Parent() == obj.Pkg().Scope() }

// IsLocal reports whether v is a parameter, or a variable of a function.
func IsLocal(v *types.Var) bool { return v != nil && !v.IsField() && !IsGlobal(v) }

// Parameters returns a function's receiver, if it has one, and its parameters.
func Parameters(fn *types.Func) []*types.Var {
	all := slices.Collect(fn.Signature().Params().Variables())
	if recv := fn.Signature().Recv(); recv != nil {
		return append([]*types.Var{recv}, all...)
	}
	return all
}

// IsGeneric reports whether a function has type parameters, or its receiver has.
func IsGeneric(fn *types.Func) bool {
	return fn.Origin().Signature().TypeParams().Len()+fn.Origin().Signature().RecvTypeParams().Len() > 0
}

// Parts returns the types that t is written in terms of. A named type's is its underlying type.
func Parts(t types.Type) (parts []types.Type) {
	switch t := types.Unalias(t).(type) {
	case *types.Named:
		return []types.Type{t.Underlying()}
	case *types.Map:
		return []types.Type{t.Key(), t.Elem()}
	case interface{ Elem() types.Type }:
		return []types.Type{t.Elem()}
	case *types.Struct:
		for field := range t.Fields() {
			parts = append(parts, field.Type())
		}
	case *types.Tuple:
		for v := range t.Variables() {
			parts = append(parts, v.Type())
		}
	case *types.Signature:
		return []types.Type{t.Params(), t.Results()}
	}
	return parts
}

// Spells reports whether a type that matches is written out in t, which does not look inside named types.
func Spells(t types.Type, matches func(types.Type) bool) bool {
	if alias, ok := t.(*types.Alias); ok {
		return matches(alias) || Spells(alias.Rhs(), matches)
	}
	parts := Parts(t)
	if named, ok := t.(*types.Named); ok {
		parts = slices.Collect(named.TypeArgs().Types())
	}
	return matches(t) || slices.ContainsFunc(parts, func(part types.Type) bool { return Spells(part, matches) })
}

// Leads reports whether a value of type t may lead to one that matches, other than through an interface.
func Leads(t types.Type, matches func(types.Type) bool) bool {
	var seen typeutil.Map
	var visit func(types.Type) bool
	visit = func(t types.Type) bool {
		return seen.Set(t, true) == nil && (matches(types.Unalias(t)) || slices.ContainsFunc(Parts(t), visit))
	}
	return visit(t)
}

// Holds reports whether the memory of a t includes that of a type that matches.
func Holds(t types.Type, matches func(types.Type) bool) bool {
	if matches(types.Unalias(t)) {
		return true
	}
	switch u := t.Underlying().(type) {
	case *types.Struct, *types.Array, *types.Tuple:
		return slices.ContainsFunc(Parts(u), func(part types.Type) bool { return Holds(part, matches) })
	}
	return false
}

// IsPlain reports whether a value of t holds nothing but numbers, booleans and strings.
func IsPlain(t types.Type) bool {
	return !Holds(t, func(part types.Type) bool {
		switch u := part.Underlying().(type) {
		case *types.Basic:
			return u.Kind() == types.UnsafePointer || u.Kind() == types.Invalid
		case *types.Struct, *types.Array, *types.Tuple:
			return false
		}
		return true
	})
}

// Identical returns the test for being t.
func Identical(t types.Type) func(types.Type) bool {
	return func(other types.Type) bool { return types.Identical(t, other) }
}

// Nameable reports whether code at the top level of a package can write t.
func (ix *Index) Nameable(t types.Type, in *types.Package) bool {
	return !Spells(t, func(part types.Type) bool {
		switch part := part.(type) {
		case interface{ Obj() *types.TypeName }: // a named type, an alias or a type parameter
			obj := part.Obj()
			return obj.Pkg() != nil && (!IsGlobal(obj) || obj.Pkg() != in && (!obj.Exported() || !ix.MayImport(in, obj.Pkg())))
		case *types.Struct:
			return slices.ContainsFunc(slices.Collect(part.Fields()), func(f *types.Var) bool { return !f.Exported() && f.Pkg() != in })
		case *types.Interface:
			return !part.Empty()
		case *types.Basic:
			return part.Kind() == types.Invalid
		}
		return false
	})
}

// Short returns t as its author would write it in a message.
func Short(t types.Type) string {
	return types.TypeString(t, func(*types.Package) string { return "" })
}

// Fields returns those of the struct that t is or points to.
func Fields(t types.Type) []*types.Var { return slices.Collect(Struct(t).Fields()) }

// HasField reports whether a struct declares a field itself.
func HasField(t types.Type, field *types.Var) bool { return slices.Contains(Fields(t), field) }
