package index

import (
	"go/ast"
	"go/types"
	"slices"
)

var (
	// typeArguments stands for every type parameter, as an interface that each type argument is stored in.
	typeArguments = uniqueInterface("TypeArgument")
	// argumentPointers stands for every pointer to a type parameter in the same way.
	argumentPointers = uniqueInterface("ArgumentPointer")
	// conjured holds what reflection may put in any interface.
	conjured = uniqueInterface("Conjured")
	// foreignArguments stands for the interface parameters of functions whose bodies are not known.
	foreignArguments = uniqueInterface("ForeignArgument")
)

var conjuring = []string{"reflect.New", "encoding/gob.Register", "encoding/gob.RegisterName"}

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
	if elem := Pointee(from); elem != nil && IsParameter(elem) {
		ix.box(argumentPointers, to)
	}
	if named, ok := types.Unalias(to).(*types.Named); ok && named.TypeArgs().Len() > 0 && !IsGeneric(to) {
		ix.box(to, typeArguments)
		ix.box(typeArguments, to)
	}
	known, _ := ix.stored.At(interfaceKey(to)).([]types.Type)
	ix.stored.Set(interfaceKey(to), append(known, from))
}

// boxArgumentPointers notes what any(&v) may hold, where the type of v is a type parameter.
func (ix *Index) boxArgumentPointers() {
	if ix.IsBoxed(argumentPointers) {
		arguments, _ := ix.stored.At(typeArguments).([]types.Type)
		for _, t := range arguments {
			if !types.IsInterface(t) {
				ix.box(types.NewPointer(t), argumentPointers)
			}
		}
	}
}

// noteReflection notes a use of a function that makes values of types which no expression shows. Any of
// the game's types with methods may then be in any interface that it fits.
func (ix *Index) noteReflection(id *ast.Ident) {
	fn, ok := ix.Uses[id].(*types.Func)
	if !ok || !slices.Contains(conjuring, fn.FullName()) || !ix.inGame(id.Pos()) || ix.InTest(id.Pos()) || ix.stored.At(conjured) != nil {
		return
	}
	for _, t := range ix.concrete {
		if named, ok := t.(*types.Named); ok && ix.Own(named.Obj().Pkg()) != nil && types.NewMethodSet(types.NewPointer(t)).Len() > 0 {
			ix.box(t, conjured)
			ix.box(types.NewPointer(t), conjured)
		}
	}
}

// assert notes a type assertion, by which a value that went into a library may come back too.
func (ix *Index) assert(from, to types.Type) {
	ix.cross(to)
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
	for queue, i := []types.Type{interfaceKey(iface), conjured}, 0; i < len(queue); i++ {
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
