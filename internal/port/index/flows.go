package index

import (
	"go/ast"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/types/typeutil"
)

// flows records where values go: which types end up in interfaces, and which slice variables may
// share an array. Slices that pass through anything but variables and fields join the class of
// untracked.
type flows struct {
	stored    *typeutil.Map // an interface's underlying type to the []types.Type stored in it
	isStored  map[[2]types.Type]bool
	boxed     *typeutil.Map // the answers of BoxedIn
	class     map[*types.Var]*types.Var
	untracked *types.Var
	pointers  map[*types.Var][]ast.Expr
	converted *typeutil.Map // the underlying types of pointers that are converted
	// punned is set when the game reinterprets memory, which makes types no guide to aliasing.
	punned          token.Pos
	convertsGeneric bool
}

func newFlows() flows {
	return flows{pointers: map[*types.Var][]ast.Expr{}, converted: &typeutil.Map{}, stored: &typeutil.Map{}, isStored: map[[2]types.Type]bool{}, boxed: &typeutil.Map{}, class: map[*types.Var]*types.Var{}, untracked: types.NewVar(token.NoPos, nil, "", nil)}
}

// Punned returns a place where the game turns an unsafe.Pointer into another pointer, if it does.
func (ix *Index) Punned() token.Pos { return ix.punned }

// ConvertsGeneric reports whether the game converts a pointer to a generic struct from or to another
// type. Generic code then reaches the struct under a name that says nothing of the other.
func (ix *Index) ConvertsGeneric() bool { return ix.convertsGeneric }

// IsConverted reports whether a pointer to a t may be converted from or to a pointer to another type.
func (ix *Index) IsConverted(t types.Type) bool { return ix.converted.At(t.Underlying()) != nil }

// Stored returns each expression that is stored in a field of pointer type, with nil for one that has
// no expression of its own.
func (ix *Index) Stored(field *types.Var) []ast.Expr { return ix.pointers[field] }

// MayShare reports whether slices held in a and b may share an array. Nil stands for any slice.
func (ix *Index) MayShare(a, b *types.Var) bool {
	return a == nil || b == nil || ix.find(a) == ix.find(b)
}

// Sharers returns the variables and fields that may share v's array. It is false if the array may
// also be held where no variable names it.
func (ix *Index) Sharers(v *types.Var) ([]*types.Var, bool) {
	var found []*types.Var
	for other := range ix.class {
		if other != v && ix.find(other) == ix.find(v) {
			found = append(found, other)
		}
	}
	return found, ix.find(v) != ix.find(ix.untracked)
}

func (ix *Index) find(v *types.Var) *types.Var {
	parent, ok := ix.class[v]
	if !ok || parent == v {
		return v
	}
	ix.class[v] = ix.find(parent)
	return ix.class[v]
}

func (ix *Index) join(a, b *types.Var) {
	if a != nil && b != nil {
		a, b = ix.find(a.Origin()), ix.find(b.Origin())
		ix.class[a], ix.class[b] = b, b
	}
}

// SliceVar returns the variable or field whose array the slice e uses, or nil if that is not known.
func (ix *Index) SliceVar(e ast.Expr) *types.Var {
	if v := ix.source(e); v != ix.untracked {
		return v
	}
	return nil
}

// source is like SliceVar, but tells a new array (nil) from an untracked one.
func (ix *Index) source(e ast.Expr) *types.Var {
	e = ast.Unparen(e)
	if v := ix.holder(e); v != ix.untracked {
		return v
	}
	if ix.Types[e].IsNil() || ix.Builtin(e, "make") != nil {
		return nil
	}
	switch e := e.(type) {
	case *ast.CompositeLit:
		return nil
	case *ast.SliceExpr:
		if Is[*types.Slice](ix.TypeOf(e.X)) {
			return ix.source(e.X)
		}
	case *ast.CallExpr:
		callee := ix.Callee(e)
		switch {
		case ix.Builtin(e, "append") != nil, ix.Types[e.Fun].IsType(), PackageOf(callee) == "slices" && len(e.Args) > 0 && types.Identical(ix.TypeOf(e), ix.TypeOf(e.Args[0])):
			return ix.source(e.Args[0])
		case callee != nil && ix.FuncOf(callee) != nil && callee.Signature().Results().Len() == 1:
			return callee.Origin().Signature().Results().At(0)
		}
	}
	return ix.untracked
}

func (ix *Index) holder(e ast.Expr) *types.Var {
	if v := ix.Var(e); v != nil {
		return v
	}
	if field := ix.Field(e); field != nil {
		return field
	}
	return ix.untracked
}

// flow notes that the value of e is stored in to, which has type t.
func (ix *Index) flow(to *types.Var, t types.Type, e ast.Expr) {
	from := ix.TypeOf(e)
	if to.IsField() && Pointee(t) != nil {
		ix.pointers[to.Origin()] = append(ix.pointers[to.Origin()], e)
	}
	if types.IsInterface(t) {
		ix.box(from, t)
	}
	if !Is[*types.Slice](t) {
		ix.loosen(to)
		to = ix.untracked
	}
	if Is[*types.Slice](from) {
		ix.join(to, ix.source(e))
	} else if IsGeneric(from) {
		ix.join(to, ix.untracked)
		ix.join(to, ix.source(e))
	}
}

// loosen notes that v gets, or gives, slices that no flow accounts for.
func (ix *Index) loosen(v *types.Var) {
	if v != nil && v != ix.untracked && (Is[*types.Slice](v.Type()) || IsGeneric(v.Type())) {
		ix.join(v, ix.untracked)
	}
}
