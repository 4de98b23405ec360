package rewrite

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"

	"github.com/molt/molt/internal/edit"
	"github.com/molt/molt/internal/port/index"
	"github.com/molt/molt/internal/port/passes"
	"github.com/molt/molt/internal/port/plan"
)

// A port drops code that has no effect, and Go rejects a local that only such code read.

// keepUsed returns a use for each local from before the loop that text, which replaces the loop, would
// leave unused: an argument that the method ignores, or a part of an error that cannot happen.
func (w *writer) keepUsed(pass *passes.Pass, text string) (uses string) {
	written, err := parser.ParseExpr("func() {\n" + text + "\n}")
	if err != nil {
		w.fail(err)
		return ""
	}
	used := edit.Identifiers(written)
	isReadElsewhere := func(id *ast.Ident) bool {
		return w.isRead(id) && !slices.ContainsFunc(w.plan.Cuts, func(cut *plan.Cut) bool { return index.Within(cut.Pass.Body, id.Pos()) })
	}
	for node := range ast.Preorder(pass.Body) {
		id, _ := node.(*ast.Ident)
		v, ok := w.Uses[id].(*types.Var)
		if !ok || v.Kind() != types.LocalVar || used[v.Name()] || index.Within(pass.Stmt, v.Pos()) || slices.ContainsFunc(w.Mentions(v), isReadElsewhere) {
			continue
		}
		if pass.Saved != nil && index.Within(pass.Saved, v.Pos()) || w.isFactored(v) {
			continue // its declaration goes too
		}
		used[v.Name()], uses = true, uses+"_ = "+v.Name()+"\n"
	}
	return uses
}

// keepDeclaredUsed returns a use for each local that n declares and nothing in the phase reads.
func (v view) keepDeclaredUsed(n *plan.Node) (uses string) {
	if !isDeclaration(n.Stmt) || n.Kind == plan.Alias || n.Kind == plan.Call && v.phase != plan.Tail {
		return ""
	}
	syntax := n.Unit.Syntax(v.phase)
	isReadInPhase := func(id *ast.Ident) bool {
		return v.isRead(id) && slices.ContainsFunc(syntax, func(root ast.Node) bool { return index.Within(root, id.Pos()) })
	}
	ast.Inspect(n.Stmt, func(node ast.Node) bool {
		id, _ := node.(*ast.Ident)
		if local, ok := v.Defs[id].(*types.Var); ok && local.Kind() == types.LocalVar && plan.IsNamed(local) && !slices.ContainsFunc(v.Mentions(local), isReadInPhase) {
			uses += "_ = " + id.Name + "\n"
		}
		_, literal := node.(*ast.FuncLit)
		return !literal
	})
	return uses
}

func isDeclaration(stmt ast.Stmt) bool {
	switch stmt.(type) {
	case *ast.AssignStmt, *ast.DeclStmt:
		return true
	}
	return false
}

func (w *writer) isRead(id *ast.Ident) bool {
	assign, _ := w.Parent(id).(*ast.AssignStmt)
	return assign == nil || assign.Tok != token.ASSIGN && assign.Tok != token.DEFINE || !slices.Contains(assign.Lhs, ast.Expr(id))
}
