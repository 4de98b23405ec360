package full

import (
	"go/ast"
	"go/token"
	"slices"

	"github.com/molt/molt/internal/port/passes"
)

// A method can be called on a nil pointer, but the components of no entity cannot be looked up.

// isGuarded reports whether a use stands behind a test that its pointer is not nil, which still holds.
func (p *porter) isGuarded(u *use) bool {
	guard := p.guardOf(u)
	if guard == nil {
		return false
	}
	var stores []ast.Node
	for node := range ast.Preorder(u.expr) {
		if id, ok := node.(*ast.Ident); ok && p.Uses[id] != nil {
			for _, mention := range p.Mentions(p.Uses[id]) {
				if e := p.Reference(mention); p.isWritten(e) {
					stores = append(stores, e)
				}
			}
		}
	}
	end := u.pos
	for loop := p.loopAround(u.expr); loop != nil && loop.Pos() > guard.Pos(); loop = p.loopAround(loop) {
		end = loop.End()
	}
	return !slices.ContainsFunc(p.inside(p.hazardOf(stores), p.TopLevel(guard), nil), func(store ast.Node) bool {
		return store.Pos() >= guard.End() && store.End() <= end
	})
}

// guardOf returns the nearest test, or if statement, that a nil does not get past.
func (p *porter) guardOf(u *use) ast.Node {
	var tests func(cond ast.Expr, op, and token.Token) bool
	tests = func(cond ast.Expr, op, and token.Token) bool {
		e, ok := ast.Unparen(cond).(*ast.BinaryExpr)
		return ok && (e.Op == op && p.Same(e.X, u.expr) && p.Types[e.Y].IsNil() || e.Op == and && (tests(e.X, op, and) || tests(e.Y, op, and)))
	}
	for node := ast.Node(u.expr); node != nil; node = p.Parent(node) {
		switch parent := p.Parent(node).(type) {
		case *ast.IfStmt:
			if node == parent.Body && tests(parent.Cond, token.NEQ, token.LAND) {
				return parent.Cond
			}
		case *ast.BinaryExpr:
			if ast.Unparen(parent.Y) == node && (parent.Op == token.LAND && tests(parent.X, token.NEQ, token.LAND) || parent.Op == token.LOR && tests(parent.X, token.EQL, token.LOR)) {
				return parent.X
			}
		}
		if stmt, ok := node.(ast.Stmt); ok {
			list, at := passes.Siblings(p.Index, stmt)
			for _, earlier := range slices.Backward(list[:max(at, 0)]) {
				if s, ok := earlier.(*ast.IfStmt); ok && tests(s.Cond, token.EQL, token.LOR) && jumpsAway(s.Body) {
					if s.Else != nil {
						return s.Cond
					}
					return s
				}
			}
		}
	}
	return nil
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
