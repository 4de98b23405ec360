package formula

import (
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// Sees returns a test of whether a name is that of a variable, at a place in a package.
func (r *Reader) Sees(path string, at token.Pos) func(name string) bool {
	return func(name string) bool {
		_, object := r.packages[path].Scope().Innermost(at).LookupParent(name, at)
		_, isVariable := object.(*types.Var)
		return isVariable
	}
}

// Integers gives the types of the integer fields and package variables, by their names in lower case.
func (r *Reader) Integers() map[string][]*types.Basic {
	integers := map[string][]*types.Basic{}
	for _, object := range r.info.Defs {
		v, ok := object.(*types.Var)
		if !ok || !v.IsField() && v.Kind() != types.PackageVar {
			continue
		}
		name := strings.ToLower(v.Name())
		if basic, ok := v.Type().Underlying().(*types.Basic); ok && basic.Info()&types.IsInteger != 0 {
			// A byte is a uint8.
			if basic = types.Typ[basic.Kind()]; !slices.Contains(integers[name], basic) {
				integers[name] = append(integers[name], basic)
			}
		}
	}
	return integers
}
