package plan

import (
	"go/types"
	"slices"

	"github.com/molt/molt/internal/load"
	"github.com/molt/molt/internal/port/index"
)

// isNameable reports whether code at the top level of pkg can write t.
func isNameable(t types.Type, pkg *types.Package) bool {
	var parts []types.Type
	var members []types.Object
	switch t := t.(type) {
	case *types.TypeParam:
		return false
	case *types.Basic:
		return t.Kind() != types.Invalid
	case interface { // a defined type or an alias
		Obj() *types.TypeName
		TypeArgs() *types.TypeList
	}:
		if isHidden(t.Obj(), pkg) {
			return false
		}
		parts = slices.Collect(t.TypeArgs().Types())
	case *types.Map:
		parts = []types.Type{t.Key(), t.Elem()}
	case interface{ Elem() types.Type }:
		parts = []types.Type{t.Elem()}
	case *types.Signature:
		for _, v := range slices.AppendSeq(slices.Collect(t.Params().Variables()), t.Results().Variables()) {
			parts = append(parts, v.Type())
		}
	case *types.Struct:
		for field := range t.Fields() {
			members = append(members, field)
		}
	case *types.Interface:
		parts = slices.Collect(t.EmbeddedTypes())
		for method := range t.ExplicitMethods() {
			members = append(members, method)
		}
	}
	for _, member := range members {
		if !member.Exported() && member.Pkg() != pkg {
			return false
		}
		parts = append(parts, member.Type())
	}
	return !index.IsGeneric(t) && !slices.ContainsFunc(parts, func(part types.Type) bool { return !isNameable(part, pkg) })
}

func isHidden(obj *types.TypeName, pkg *types.Package) bool {
	owner := obj.Pkg()
	return owner != nil && (obj.Parent() != owner.Scope() || owner != pkg && (!obj.Exported() || !load.CanImport(pkg.Path(), owner.Path())))
}
