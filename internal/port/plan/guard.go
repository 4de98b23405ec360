package plan

import (
	"go/ast"
	"go/token"
	"slices"
)

// isGuard reports whether the phases may each repeat s around their own share of its statements.
func (t *tree) isGuard(u *Unit, s *ast.IfStmt) bool {
	if !t.isRepeatable(u, s.Cond) {
		return false
	}
	if s.Init != nil {
		if !t.isAlias(u, s.Init) && !t.isDefinition(u, s.Init, true) {
			return false
		}
		// A phase that had no use for a name would not compile.
		for _, left := range s.Init.(*ast.AssignStmt).Lhs {
			if !t.MentionedIn(t.Var(left), s.Cond) {
				return false
			}
		}
	}
	if t.splitIfs || t.nilTest(u, s) != nil || len(t.ExitsIn(s)) > 0 {
		return true
	}
	for node := range ast.Preorder(s) {
		if call, ok := node.(*ast.CallExpr); ok && u.Method == nil && t.methodOf(u, call) != nil {
			return true
		}
	}
	return false
}

func (t *tree) guard(u *Unit, s *ast.IfStmt) *Node {
	n := &Node{Kind: Guard, Stmt: s, Unit: u, repeatable: true, NilTest: t.nilTest(u, s), syntax: []ast.Node{s.Cond}}
	if s.Init != nil {
		n.syntax = []ast.Node{s.Init, s.Cond}
	}
	t.add(n)
	n.Then = t.side(n, true, s.Body.List)
	switch other := s.Else.(type) {
	case *ast.BlockStmt:
		n.Else = t.side(n, false, other.List)
	case *ast.IfStmt:
		n.Else = t.side(n, false, []ast.Stmt{other})
	}
	return n
}

func (t *tree) side(guard *Node, then bool, stmts []ast.Stmt) []*Node {
	exits := len(stmts) > 0 && slices.Contains(t.ExitsIn(stmts[len(stmts)-1]), stmts[len(stmts)-1])
	t.branches = append(t.branches, branch{guard, then, exits})
	defer func() { t.branches = t.branches[:len(t.branches)-1] }()
	return t.list(guard.Unit, stmts)
}

func (t *tree) nilTest(u *Unit, s *ast.IfStmt) *NilTest {
	var rest *ast.BinaryExpr
	test, ok := s.Cond.(*ast.BinaryExpr)
	for top := test; ok && (test.Op == token.LAND || test.Op == token.LOR) && test.Op == top.Op; test, ok = test.X.(*ast.BinaryExpr) {
		rest = test
	}
	if !ok || test.Op != token.EQL && test.Op != token.NEQ || !t.Types[test.Y].IsNil() || !u.Scope.IsOwn(test.X) || s.Init != nil && !t.isAlias(u, s.Init) {
		return nil
	}
	found := &NilTest{Holds: test.Op == token.NEQ}
	if rest != nil {
		if found.Holds != (rest.Op == token.LAND) {
			return nil
		}
		found.Rest = rest.Y
	}
	return found
}

func onlyForNil(b branch) bool {
	test := b.guard.NilTest
	return test != nil && test.Rest == nil && test.Holds != b.then
}
