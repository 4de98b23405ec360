package full

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// keepUsed gives a use to each local variable that only dropped code reads, such as a capacity.
func (p *porter) keepUsed() {
	p.inspect(func(node ast.Node) {
		id, _ := node.(*ast.Ident)
		v, _ := p.Defs[id].(*types.Var)
		if v == nil || v.Kind() != types.LocalVar || v.Name() == "_" || p.isObject(v.Type()) || slices.ContainsFunc(p.Mentions(v), p.isStillRead) {
			return
		}
		switch s := p.statementOf(id).(type) {
		case *ast.AssignStmt, *ast.DeclStmt:
			if p.isListed(s.(ast.Stmt)) {
				p.later(s, func() { p.buf.Insert(p.buf.LineEnd(s.End()), "\n_ = "+v.Name()) })
			}
		}
	})
}

// isStillRead reports whether a mention reads its variable in code that the port keeps.
func (p *porter) isStillRead(id *ast.Ident) bool {
	if s, ok := p.Parent(id).(*ast.AssignStmt); ok && (s.Tok == token.ASSIGN || s.Tok == token.DEFINE) && id.Pos() < s.TokPos {
		return false
	}
	for node := p.Parent(id); node != nil; node = p.Parent(node) {
		if sel, ok := node.(*ast.SelectorExpr); ok && p.containerOf(sel) != nil {
			return false
		}
	}
	return !p.isGone(id)
}

// isRedeclared reports whether the body of v's loop declares its name again. The port may move v's
// own declaration into that body.
func (v *variable) isRedeclared() bool {
	if v.loop == nil || v.Parent() == nil {
		return false
	}
	body := v.Parent().Innermost(v.loop.body.Lbrace)
	return body != nil && body != v.Parent() && body.Lookup(v.Name()) != nil
}
