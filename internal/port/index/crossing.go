package index

import (
	"go/ast"
	"go/token"
	"go/types"
)

// mayCross reports whether a function made at from may be used as a t at to. Functions pass between
// the game and a library only by types that the game meets in a library's interface, or inside an interface.
func (ix *Index) mayCross(t types.Type, from, to ast.Node) bool {
	return IsGeneric(t) || ix.crossing.At(t.Underlying()) != nil || ix.inGame(from.Pos()) == ix.inGame(to.Pos())
}

func (ix *Index) inGame(pos token.Pos) bool { return ix.Source(ix.Filename(pos)) != nil }

// noteCrossing notes the function types in a library's object that the game uses.
func (ix *Index) noteCrossing(id *ast.Ident) {
	obj := ix.Uses[id]
	if obj == nil || obj.Pkg() == nil || ix.Own(obj.Pkg()) != nil || !ix.inGame(id.Pos()) {
		return
	}
	t := obj.Type()
	if instance, generic := ix.Instances[id]; generic {
		t = instance.Type
	}
	if _, function := obj.(*types.Func); function {
		ix.crossParts(t.(*types.Signature))
	} else {
		ix.cross(t)
	}
}

// cross notes the function types that pass between the game and a library along with a t. A named
// struct's fields are left to where the game uses them.
func (ix *Index) cross(t types.Type) {
	Mentions(t, func(part types.Type) bool {
		if Is[*types.Struct](part) || ix.crossing.Set(part.Underlying(), true) != nil {
			return false
		}
		if iface, ok := part.Underlying().(*types.Interface); ok {
			for method := range iface.Methods() {
				ix.crossParts(method.Signature())
			}
		} else if part != part.Underlying() {
			ix.cross(part.Underlying())
		}
		return false
	})
}

func (ix *Index) crossParts(signature *types.Signature) {
	ix.cross(signature.Params())
	ix.cross(signature.Results())
}
