package batch

import (
	"go/types"
	"slices"

	"github.com/molt/molt/internal/load"
	"github.com/molt/molt/internal/syntax"
)

func isAbstract(function *types.Func) bool {
	recv := function.Signature().Recv()
	return recv != nil && types.IsInterface(recv.Type())
}

func isImagePointer(t types.Type) bool {
	return syntax.Is[*types.Pointer](t) && syntax.IsNamed(syntax.Deref(t), load.Ebitengine, "Image")
}

// core returns t's underlying type, or for a type parameter the channel or function type that its constraint names.
func core(t types.Type) types.Type {
	if constraint, ok := t.Underlying().(*types.Interface); ok {
		for embedded := range constraint.EmbeddedTypes() {
			if union, ok := embedded.(*types.Union); ok {
				embedded = union.Term(0).Type()
			}
			if found := core(embedded); syntax.Is[*types.Chan](found) || syntax.Is[*types.Signature](found) {
				return found
			}
		}
	}
	return t.Underlying()
}

// mentions reports whether match is true of t, or of a type that is written in it.
func mentions(t types.Type, match func(types.Type) bool) bool {
	var parts []types.Type
	switch t := types.Unalias(t).(type) {
	case *types.Named:
		parts = slices.Collect(t.TypeArgs().Types())
	case *types.Map:
		parts = []types.Type{t.Key(), t.Elem()}
	case interface{ Elem() types.Type }:
		parts = []types.Type{t.Elem()}
	case *types.Signature:
		parts = []types.Type{t.Params(), t.Results()}
	case *types.Tuple:
		for v := range t.Variables() {
			parts = append(parts, v.Type())
		}
	case *types.Struct:
		for field := range t.Fields() {
			parts = append(parts, field.Type())
		}
	case *types.Interface:
		for method := range t.ExplicitMethods() {
			parts = append(parts, method.Type())
		}
		parts = slices.AppendSeq(parts, t.EmbeddedTypes())
	}
	return match(types.Unalias(t)) || slices.ContainsFunc(parts, func(part types.Type) bool { return mentions(part, match) })
}

// isGeneric reports whether t has a type parameter in it, or has yet to be instantiated.
func isGeneric(t types.Type) bool {
	return mentions(t, func(t types.Type) bool {
		_, isParameter := t.(*types.TypeParam)
		named, ok := t.(*types.Named)
		return isParameter || ok && named.TypeParams().Len() > named.TypeArgs().Len()
	})
}

// mayBeSame reports whether two signatures are the same, or may be once type parameters are filled in.
func mayBeSame(a, b *types.Signature) bool {
	return a.Params().Len() == b.Params().Len() && a.Results().Len() == b.Results().Len() && (types.Identical(a, b) || isGeneric(a) || isGeneric(b))
}

// mayImplement reports whether t, or an instance of it, may satisfy an interface.
func mayImplement(t, wanted types.Type) bool {
	return isGeneric(t) || isGeneric(wanted) || isGeneric(wanted.Underlying()) || types.Implements(t, wanted.Underlying().(*types.Interface))
}
