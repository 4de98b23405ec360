package loops

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/molt/molt/internal/effects"
	"github.com/molt/molt/internal/syntax"
)

// HasRepeats returns a line that may put one object in the container twice.
func (l *Loop) HasRepeats() token.Pos { return l.repeats(map[*effects.Array]bool{}) }

func (l *Loop) repeats(seen map[*effects.Array]bool) token.Pos {
	if syntax.Is[*types.Struct](l.Element) && l.Outer == nil || l.Form == OverMap && l.Held == l.Key && l.Outer == nil {
		return token.NoPos
	}
	if l.Form == OverMap && l.Outer == nil && !l.MentionedElsewhere(l.Objects()[0].Obj()).IsValid() {
		return l.MapRepeats(l.TypeOf(l.Container), false)
	}
	array := l.ArrayOf(l.Container)
	if array == nil || l.SharedBetweenHolders(array) || l.Outer != nil {
		return l.Container.Pos()
	}
	if seen[array] {
		return token.NoPos
	}
	seen[array] = true
	var cuts []ast.Expr
	for _, pos := range l.Repeats(array) {
		cut, ok := l.keepsApart(array, pos, seen)
		if !ok {
			return pos
		}
		if cut != nil {
			cuts = append(cuts, cut)
		}
	}
	// Past the new end, an object stands a second time. Any slice from before the cut still reaches that far.
	if len(cuts) > 0 && (l.OutlastsCut(array, cuts) || slices.ContainsFunc(array.Holders, func(holder *types.Var) bool {
		return l.isInCopiedStruct(holder) || len(array.Holders) == 1 && l.SharedBetweenOwners(array) && l.hasManyOwners(holder)
	})) {
		return cuts[0].Pos()
	}
	return token.NoPos
}

// keepsApart reports whether the operation at pos is part of a swap within one slice, a removal or a filter. If that
// shortens a slice in place, cut is the expression that gives the shorter one.
func (l *Loop) keepsApart(array *effects.Array, pos token.Pos, seen map[*effects.Array]bool) (cut ast.Expr, ok bool) {
	ix := l.Index
	stmt := ix.StmtAt(pos)
	block, at := ix.Block(stmt)
	for _, first := range block[max(at-2, 0) : at+1] {
		if r := RemovalAt(ix, first); r != nil && slices.Contains(r.Stmts, stmt) {
			return l.cutBy(array, r.Stmts, r.Container)
		}
	}
	if swap, ok := stmt.(*ast.AssignStmt); ok && len(swap.Lhs) == 2 && len(swap.Rhs) == 2 {
		a, _ := swap.Lhs[0].(*ast.IndexExpr)
		b, _ := swap.Lhs[1].(*ast.IndexExpr)
		return nil, a != nil && b != nil && ix.Same(a.X, b.X) && ix.Same(a, swap.Rhs[1]) && ix.Same(b, swap.Rhs[0]) && l.Of(effects.Scope{}, a, b).Pure()
	}
	loops := slices.Clone(block[:max(at, 0)])
	for around := ast.Node(stmt); around != nil; around = ix.Parent(around) {
		if syntax.LoopBody(around) != nil {
			loops = append(loops, around.(ast.Stmt))
		}
	}
	for _, loop := range loops {
		filtering := Read(l.Program, loop)
		if filtering == nil || !filtering.filtersAt(stmt) {
			continue
		}
		if f := filtering.Filter(); f.InPlace {
			return l.cutBy(array, f.Ending, filtering.Container)
		}
		return nil, !filtering.repeats(seen).IsValid()
	}
	return nil, false
}

// cutBy returns the shorter slice that the last of some statements gives. It is not ok if a field or a package
// variable that has the container's array may keep its old length.
func (l *Loop) cutBy(array *effects.Array, stmts []ast.Stmt, container ast.Expr) (cut ast.Expr, ok bool) {
	isHeld := len(array.Holders) > 0
	last := stmts[len(stmts)-1]
	if ret, isReturned := last.(*ast.ReturnStmt); isReturned {
		return ret.Results[0], !isHeld
	}
	_, cut = syntax.Single(last)
	return cut, !isHeld || !syntax.IsLocal(l.Var(container))
}

func (l *Loop) filtersAt(stmt ast.Stmt) bool {
	f := l.Filter()
	if f == nil || len(f.Ending) == 0 && !l.replacesLater(f) || !slices.ContainsFunc(slices.Concat(append(f.Keeps, f.Ending)...), func(part ast.Stmt) bool { return syntax.Within(part, stmt.Pos()) }) {
		return false
	}
	scope := l.Scope()
	scope.Ignored = l.Upkeep()
	return len(l.VisitsEachOnce(l.Of(scope, syntax.LoopBody(l.Stmt)))) == 0
}

// replacesLater reports whether all that becomes of a filter's new slice is to take the old one's place.
func (l *Loop) replacesLater(f *Filter) bool {
	later := slices.DeleteFunc(slices.Clone(l.Mentions(f.Kept)), func(id *ast.Ident) bool { return id.Pos() < l.Stmt.End() })
	if f.InPlace || len(later) != 1 {
		return false
	}
	left, right := syntax.Single(l.Parent(later[0]))
	return right == later[0] && l.Same(left, l.Container)
}
