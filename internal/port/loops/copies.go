package loops

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/molt/molt/internal/effects"
	"github.com/molt/molt/internal/syntax"
)

// adoptCopy takes a copy of a struct for the element itself, if changing one comes to the same as changing
// the other: the copy is stored back at the end of each turn, or only the copies that are kept are ever seen again.
func (l *Loop) adoptCopy() {
	if l.Copy == nil || len(l.Body) == 0 || l.Changes(l.Copy, nil) == nil || l.Outlives(l.Copy) || l.Form == OverMap {
		return
	}
	var slots []ast.Node
	for index := range syntax.All[*ast.IndexExpr](l.Body...) {
		if l.IsSlot(index) {
			slots = append(slots, index)
		}
	}
	last := l.Body[len(l.Body)-1]
	left, right := syntax.Single(last)
	switch {
	case len(slots) == 1 && slots[0] == left && l.Names(right, l.Copy) && len(l.Jumps(syntax.LoopBody(l.Stmt))) == 0:
		l.StoreBack = last
	case len(slots) > 0 || !l.dropsOriginals():
		return
	}
	l.Held, l.Copy = l.Copy, nil
}

// dropsOriginals reports whether the loop is a filter after which nothing can see the slice that it went over.
func (l *Loop) dropsOriginals() bool {
	f := l.Filter()
	if f == nil || len(f.Ending) == 0 {
		return false
	}
	ending, isAssigned := f.Ending[len(f.Ending)-1].(*ast.AssignStmt)
	return isAssigned && l.hidesOldSlots(f.Decl, ending)
}

// hidesOldSlots reports whether nothing but the container sees its array, and only up to its length. The
// statements are known to be harmless.
func (l *Loop) hidesOldSlots(known ...ast.Stmt) bool {
	array, holder := l.ArrayOf(l.Container), l.Var(l.Container)
	if array == nil || holder == nil || l.SharedBetweenOwners(array) || !slices.Equal(array.Holders, []*types.Var{holder}) {
		return false
	}
	pointsIn := func(v effects.Value) bool {
		return syntax.Is[*types.Pointer](v.Type) && syntax.Deref(v.Type) == l.Element || v.Field != nil && syntax.HasField(l.Element, v.Field)
	}
	if l.isInCopiedStruct(holder) || l.HeldAcross([]ast.Node{l.Container}, pointsIn).IsValid() {
		return false
	}
	return !slices.ContainsFunc(l.Mentions(holder), func(id *ast.Ident) bool {
		return !slices.ContainsFunc(known, func(stmt ast.Stmt) bool { return syntax.Within(stmt, id.Pos()) }) && !l.makesNoAlias(l.Whole(id))
	})
}

// isInCopiedStruct reports whether a copy of the struct that has a field may be kept, and the field's array with it.
func (l *Loop) isInCopiedStruct(field *types.Var) bool {
	owner := l.ownerOf(field)
	return field.IsField() && (owner == nil || l.Copied(owner).IsValid())
}

// hasManyOwners reports whether the game may have several structs with a field.
func (l *Loop) hasManyOwners(field *types.Var) bool {
	owner := l.ownerOf(field)
	return field.IsField() && (owner == nil || l.MadeOften(owner) || slices.ContainsFunc(l.Mentions(owner.Obj()), func(id *ast.Ident) bool {
		switch l.Parent(l.Whole(id)).(type) {
		case *ast.StarExpr, *ast.CompositeLit:
			return false
		}
		return true // it is held by value, perhaps in an array
	}))
}

// ownerOf returns the named struct that has a field, or nil.
func (l *Loop) ownerOf(field *types.Var) *types.Named {
	if !field.IsField() {
		return nil
	}
	spec, ok := l.Parent(syntax.Around[*ast.StructType](l.Index, l.Definition(field))).(*ast.TypeSpec)
	if !ok {
		return nil
	}
	owner, _ := l.Defs[spec.Name].Type().(*types.Named)
	return owner
}

// makesNoAlias reports whether a mention of a slice neither copies it nor looks past its end.
func (l *Loop) makesNoAlias(slice ast.Expr) bool {
	switch parent := l.Parent(slice).(type) {
	case *ast.IndexExpr:
		return l.UseOf(parent) != syntax.Addressed || !l.SeesGrowth(l.Element)
	case *ast.RangeStmt: // it holds the slice until it ends
		return parent == l.Stmt || !l.MayRun(parent.Body)(l.Stmt)
	case *ast.KeyValueExpr:
		return parent.Key == slice
	case *ast.SliceExpr:
		left, right := syntax.Single(l.Parent(parent))
		return right == parent && l.Same(left, slice) && parent.High != nil && l.IsInt(parent.High, 0)
	case *ast.CallExpr:
		left, _ := syntax.Single(l.Parent(parent))
		return l.Builtin(parent, "len") != nil || l.Builtin(parent, "append") != nil && left != nil && l.Same(left, slice)
	}
	if left, right := syntax.Single(l.Parent(slice)); left == slice && syntax.IsLocal(l.Var(right)) {
		return l.IsHandedOver(right)
	}
	return l.UseOf(slice) == syntax.Assigned
}
