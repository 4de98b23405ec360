package index

import (
	"go/types"
	"slices"
)

var (
	// typeArguments stands for every type parameter, as an interface that each type argument is stored in.
	typeArguments = uniqueInterface("TypeArgument")
	// foreignArguments stands for the interface parameters of functions whose bodies are not known.
	foreignArguments = uniqueInterface("ForeignArgument")
)

func uniqueInterface(name string) types.Type {
	method := types.NewFunc(0, nil, name+"·", types.NewSignatureType(nil, nil, nil, nil, nil, false))
	return types.NewInterfaceType([]*types.Func{method}, nil).Complete()
}

func interfaceKey(t types.Type) types.Type {
	if IsGeneric(t) {
		return typeArguments
	}
	return t.Underlying()
}

// box notes that a value of type from, which may be an interface itself, is stored in a to.
func (ix *Index) box(from, to types.Type) {
	if tuple, ok := from.(*types.Tuple); ok {
		for v := range tuple.Variables() {
			ix.box(v.Type(), to)
		}
		return
	}
	if !types.IsInterface(to) || ix.isStored[[2]types.Type{from, to}] {
		return
	}
	ix.isStored[[2]types.Type{from, to}] = true
	if named, ok := types.Unalias(to).(*types.Named); ok && named.TypeArgs().Len() > 0 && !IsGeneric(to) {
		ix.box(to, typeArguments)
		ix.box(typeArguments, to)
	}
	known, _ := ix.stored.At(interfaceKey(to)).([]types.Type)
	ix.stored.Set(interfaceKey(to), append(known, from))
}

// assert notes a type assertion, by which a value that went into a library may come back too.
func (ix *Index) assert(from, to types.Type) {
	ix.box(from, to)
	if iface, ok := to.Underlying().(*types.Interface); ok && iface.NumMethods() > 0 {
		ix.box(foreignArguments, to)
	}
}

// BoxedIn returns the types that a value of the interface type may hold. A value that is only
// passed to a function whose body is not known does not count as stored.
func (ix *Index) BoxedIn(iface types.Type) []types.Type {
	if found, ok := ix.boxed.At(interfaceKey(iface)).([]types.Type); ok {
		return found
	}
	found := []types.Type{}
	for queue, i := []types.Type{interfaceKey(iface)}, 0; i < len(queue); i++ {
		stored, _ := ix.stored.At(queue[i]).([]types.Type)
		for _, t := range stored {
			same := func(u types.Type) bool { return types.Identical(t, u) }
			if types.IsInterface(t) {
				if t = interfaceKey(t); !slices.ContainsFunc(queue, same) {
					queue = append(queue, t)
				}
			} else if MayImplement(t, iface) && !slices.ContainsFunc(found, same) {
				found = append(found, t)
			}
		}
	}
	ix.boxed.Set(interfaceKey(iface), found)
	return found
}

// IsBoxed reports whether a t is stored in any interface, or is a type argument.
func (ix *Index) IsBoxed(t types.Type) (boxed bool) {
	ix.stored.Iterate(func(_ types.Type, stored any) {
		boxed = boxed || slices.ContainsFunc(stored.([]types.Type), func(u types.Type) bool { return types.Identical(t, u) })
	})
	return boxed
}
