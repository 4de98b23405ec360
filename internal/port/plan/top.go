package plan

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/molt/molt/internal/port/index"
	"github.com/molt/molt/internal/port/passes"
)

// isNilGuard reports whether n is there only for nil elements.
func isNilGuard(n *Node) bool {
	return n.NilTest != nil && n.NilTest.Rest == nil || slices.ContainsFunc(n.branches, onlyForNil)
}

// top returns the unit that the system runs: the one method that the loop lifts, if its arguments
// can be worked out once before the loop, and otherwise the loop's own.
func (t *tree) top() *Unit {
	var calls []*Node
	for _, n := range t.loop.all {
		switch {
		case n.Phases&Pure == 0, n.Kind == Alias, isNilGuard(n):
		case n.Kind == Call:
			calls = append(calls, n)
		case n.Kind != hidden || !t.isInvariant(n.syntax[0].(ast.Expr)):
			return t.loop
		}
	}
	if len(calls) != 1 || t.fusesArgument(calls[0].Callee) {
		return t.loop
	}
	return calls[0].Callee
}

// isInvariant reports whether an argument is the same for each element, and is safe to evaluate even
// if no element gets to the call.
func (t *tree) isInvariant(arg ast.Expr) bool {
	reached := !t.pass.Dynamic() && !slices.ContainsFunc(t.loop.all, func(n *Node) bool { return n.NilTest != nil })
	for node := range ast.Preorder(arg) {
		e, ok := node.(ast.Expr)
		if !ok {
			continue
		}
		id, _ := e.(*ast.Ident)
		if t.pass.IsOwn(e) || t.Uses[id] != nil && index.Within(t.pass.Stmt, t.Uses[id].Pos()) || !reached && t.mayPanic(e) {
			return false
		}
	}
	return true
}

func (t *tree) mayPanic(e ast.Expr) bool {
	if t.Types[e].Value != nil {
		return false
	}
	switch e := e.(type) {
	case *ast.SelectorExpr:
		return t.Selections[e] != nil && t.Selections[e].Indirect() && (!t.isNonNil(e.X) || len(t.Selections[e].Index()) > 1)
	case *ast.BinaryExpr:
		return slices.Contains([]token.Token{token.QUO, token.REM, token.SHL, token.SHR}, e.Op) && t.Types[e.Y].Value == nil && !index.HasInfo(t.TypeOf(e), types.IsFloat)
	case *ast.CallExpr:
		return !t.Types[e.Fun].IsType() && t.Builtin(e, "len") == nil
	case *ast.StarExpr, *ast.IndexExpr, *ast.SliceExpr, *ast.TypeAssertExpr:
		return true
	}
	return false
}

// mayPanicIn reports whether any part of root may panic, given which pointers are known to be good.
func (t *tree) mayPanicIn(root ast.Node, good func(ast.Expr) bool) (found bool) {
	ast.Inspect(root, func(node ast.Node) bool {
		e, ok := node.(ast.Expr)
		if ok && good(e) {
			return false
		}
		if sel, _ := e.(*ast.SelectorExpr); sel != nil && t.Selections[sel] != nil {
			found = found || t.Selections[sel].Indirect() && (!good(sel.X) || len(t.Selections[sel].Index()) > 1)
		} else if ok {
			found = found || t.mayPanic(e)
		}
		return true
	})
	return found
}

// isNonNil reports whether the pointer e is an address, or a variable that finding the container has followed.
func (t *tree) isNonNil(e ast.Expr) bool {
	if address, ok := ast.Unparen(e).(*ast.UnaryExpr); ok {
		return address.Op == token.AND
	}
	v := t.Var(e)
	if v == nil || !t.Stable(v) {
		return false
	}
	root := t.pass.Container
	if outer := t.pass.Tracking(); outer != nil {
		root = outer.X.(*ast.CallExpr).Args[1]
	}
	for {
		switch part := ast.Unparen(root).(type) {
		case *ast.SliceExpr:
			root = part.X
		case *ast.UnaryExpr:
			root = part.X
		case *ast.SelectorExpr:
			if t.Field(part) == nil || t.Var(part.X) == v {
				return t.Field(part) != nil
			}
			root = part.X
		default:
			return false
		}
	}
}

func (t *tree) skipsNil() bool {
	return t.pass.Kind != passes.Values && (t.loop.TestsNil() || !t.follows(t.loop, t.pass.Body.List))
}
