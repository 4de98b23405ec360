package loops

import (
	"go/ast"
	"go/types"
	"slices"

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
	return f != nil && len(f.Ending) > 0 && l.hidesOldSlots(f.Decl, f.Ending[len(f.Ending)-1])
}

// hidesOldSlots reports whether nothing but the container sees its array, and only up to its length. The
// statements are known to be harmless.
func (l *Loop) hidesOldSlots(known ...ast.Stmt) bool {
	array, holder := l.ArrayOf(l.Container), l.Var(l.Container)
	if array == nil || holder == nil || l.SharedBetweenOwners(array) || !slices.Equal(array.Holders, []*types.Var{holder}) {
		return false
	}
	return !slices.ContainsFunc(l.Mentions(holder), func(id *ast.Ident) bool {
		return !slices.ContainsFunc(known, func(stmt ast.Stmt) bool { return syntax.Within(stmt, id.Pos()) }) && !l.makesNoAlias(l.Whole(id))
	})
}

// makesNoAlias reports whether a mention of a slice neither copies it nor looks past its end.
func (l *Loop) makesNoAlias(slice ast.Expr) bool {
	switch parent := l.Parent(slice).(type) {
	case *ast.IndexExpr:
		return l.UseOf(parent) != syntax.Addressed || !l.SeesGrowth(l.Element)
	case *ast.RangeStmt, *ast.KeyValueExpr:
		_, isValue := l.TypeOf(slice).Underlying().(*types.Slice)
		pair, isPair := parent.(*ast.KeyValueExpr)
		return isValue && !isPair || isPair && pair.Key == slice
	case *ast.SliceExpr:
		left, right := syntax.Single(l.Parent(parent))
		return right == parent && l.Same(left, slice) && parent.High != nil && l.IsInt(parent.High, 0)
	case *ast.CallExpr:
		left, _ := syntax.Single(l.Parent(parent))
		return l.Builtin(parent, "len") != nil || l.Builtin(parent, "append") != nil && left != nil && l.Same(left, slice)
	}
	return l.UseOf(slice) == syntax.Assigned
}
