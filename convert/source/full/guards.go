package full

import (
	"go/ast"
	"go/token"
	"slices"

	"github.com/molt/molt/convert/source/passes"
)

// A method can be called on a nil pointer, but the components of no entity cannot be looked up.

// isGuarded reports whether a use stands behind a test that its pointer is not nil.
func (p *porter) isGuarded(u *use) bool {
	var tests func(cond ast.Expr, op, and token.Token) bool
	tests = func(cond ast.Expr, op, and token.Token) bool {
		e, ok := ast.Unparen(cond).(*ast.BinaryExpr)
		return ok && (e.Op == op && p.Same(e.X, u.expr) && p.Types[e.Y].IsNil() || e.Op == and && (tests(e.X, op, and) || tests(e.Y, op, and)))
	}
	for node := ast.Node(u.expr); node != nil; node = p.Parent(node) {
		switch parent := p.Parent(node).(type) {
		case *ast.IfStmt:
			if node == parent.Body && tests(parent.Cond, token.NEQ, token.LAND) {
				return true
			}
		case *ast.BinaryExpr:
			if ast.Unparen(parent.Y) == node && (parent.Op == token.LAND && tests(parent.X, token.NEQ, token.LAND) || parent.Op == token.LOR && tests(parent.X, token.EQL, token.LOR)) {
				return true
			}
		}
		if stmt, ok := node.(ast.Stmt); ok {
			list, at := passes.Siblings(p.Index, stmt)
			if len(list) > 0 && slices.ContainsFunc(list[:at], func(earlier ast.Stmt) bool {
				s, ok := earlier.(*ast.IfStmt)
				return ok && tests(s.Cond, token.EQL, token.LOR) && jumpsAway(s.Body)
			}) {
				return true
			}
		}
	}
	return false
}

func jumpsAway(block *ast.BlockStmt) bool {
	if len(block.List) == 0 {
		return false
	}
	switch block.List[len(block.List)-1].(type) {
	case *ast.ReturnStmt, *ast.BranchStmt:
		return true
	}
	return false
}
