package bakers

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/molt/molt/internal/effects"
	"github.com/molt/molt/internal/port/index"
	"github.com/molt/molt/internal/port/report"
)

// statement is one of Update's statements that only computes.
type statement struct {
	ast.Stmt
	mentions []mention
	writes   []*value
	returns  []*ast.ReturnStmt
}

// scanner accepts statements one by one. It allows only the syntax that it knows to be harmless.
type scanner struct {
	*Plan
	done    []*statement
	known   []*value
	current *statement
	why     *report.Blocker
}

// scan adds stmt to those that are done, or returns why it cannot go into a system.
func (s *scanner) scan(stmt ast.Stmt) *report.Blocker {
	s.current = &statement{Stmt: stmt}
	if v, x := s.aliasedBy(stmt); v != nil {
		s.aliases[v] = &alias{s.pathOf(x), stmt}
		ast.Inspect(x, s.visit)
	} else {
		ast.Inspect(stmt, s.visit)
	}
	if s.why == nil {
		s.findWrites()
		s.checkInputs()
	}
	if s.why == nil {
		s.done = append(s.done, s.current)
	}
	return s.why
}

const moveDown = "move it below the statements that only compute"

func (s *scanner) reject(node ast.Node, reason, remedy string) bool {
	if s.why == nil {
		s.why = s.blocker(node.Pos(), reason, remedy)
	}
	return false
}

// visit reports whether to look beneath node.
func (s *scanner) visit(node ast.Node) bool {
	switch n := node.(type) {
	case nil, *ast.CommentGroup:
		return false
	case *ast.AssignStmt, *ast.IncDecStmt, *ast.IfStmt, *ast.SwitchStmt, *ast.CaseClause, *ast.ForStmt, *ast.RangeStmt,
		*ast.BlockStmt, *ast.EmptyStmt, *ast.DeclStmt, *ast.GenDecl, *ast.ValueSpec, *ast.ExprStmt, *ast.KeyValueExpr:
		return true
	case *ast.ReturnStmt:
		s.current.returns = append(s.current.returns, n)
		return false
	case *ast.BranchStmt:
		return n.Label != nil && s.reject(n, "it jumps to a label", moveDown)
	case ast.Expr:
		return s.visitExpr(n)
	}
	return s.reject(node, "this statement does more than compute", moveDown)
}

func (s *scanner) visitExpr(e ast.Expr) bool {
	if tv := s.Types[e]; tv.IsType() || tv.Value != nil && !s.MentionedIn(s.self, e) && !s.MentionedIn(s.object, e) {
		return false
	}
	if s.bake(e) {
		return false
	}
	switch e := e.(type) {
	case *ast.CallExpr:
		s.visitCall(e)
		return false
	case *ast.Ident:
		if v, ok := s.ObjectOf(e).(*types.Var); e.Name == "_" || ok && v.IsField() {
			return false
		}
	case *ast.SelectorExpr:
		if s.Field(e) != nil && s.aliases[s.Var(e.X)] != nil && !s.pathOf(e).indirect {
			return false
		}
	case *ast.StarExpr:
		if s.aliases[s.Var(e.X)] != nil {
			return false
		}
	}
	if !index.IsPlain(s.TypeOf(e)) {
		return s.reject(e, "it uses "+types.ExprString(e)+", which is more than a plain value", "keep the numbers that it needs in fields, or "+moveDown)
	}
	return true
}

func (s *scanner) visitCall(call *ast.CallExpr) {
	fn, name := s.Callee(call), types.ExprString(call.Fun)
	sel, _ := ast.Unparen(call.Fun).(*ast.SelectorExpr)
	switch {
	case s.Types[call.Fun].IsType() && index.IsPlain(s.TypeOf(call)):
	case s.Builtin(call, "min") != nil, s.Builtin(call, "max") != nil, s.Builtin(call, "len") != nil:
	case sel != nil && s.Var(sel.X) == s.self:
		s.reject(call, "it calls "+name+", which needs the whole "+s.named.Obj().Name(), "put its statements in Update, or make it a function of plain values")
	case fn == nil || !s.isCalculation(fn) || sel != nil && s.Selections[sel] != nil && s.TakesAddress(sel):
		s.reject(call, "it calls "+name+", whose result may depend on more than its arguments, or which has effects", moveDown)
	case fn.Signature().Recv() != nil:
		ast.Inspect(sel.X, s.visit)
	}
	if _, several := s.TypeOf(call).(*types.Tuple); !several && !index.IsPlain(s.TypeOf(call)) {
		s.reject(call, name+" returns more than a plain value", moveDown)
	}
	for _, arg := range call.Args {
		ast.Inspect(arg, s.visit)
	}
}

// isCalculation reports whether fn reads only its arguments, and variables that never change.
func (s *scanner) isCalculation(fn *types.Func) bool {
	body := s.FuncOf(fn)
	if body == nil {
		return effects.IsCalculation(fn)
	}
	summary := s.Summary(body)
	return summary.Pure() && summary.Find(func(e effects.Effect) bool {
		return e.Base != effects.Variable || !s.Stable(e.Var) || !index.IsPlain(e.Var.Type())
	}) == nil
}

// findWrites notes which values the current statement stores to.
func (s *scanner) findWrites() {
	for node := range ast.Preorder(s.current.Stmt) {
		var targets []ast.Expr
		switch n := node.(type) {
		case *ast.AssignStmt:
			targets = n.Lhs
		case *ast.IncDecStmt:
			targets = []ast.Expr{n.X}
		case *ast.RangeStmt:
			targets = []ast.Expr{n.Key, n.Value}
		}
		for _, target := range targets {
			if id, ok := target.(*ast.Ident); target != nil && (!ok || s.Uses[id] != nil) {
				s.write(target)
			}
		}
	}
}

func (s *scanner) write(target ast.Expr) {
	at := s.pathOf(target)
	if at.root != nil && index.Within(s.update.Body, at.root.Pos()) {
		return
	}
	i := slices.IndexFunc(s.known, func(v *value) bool { return v.path.holds(at) })
	if i < 0 || !s.isOwn(at) {
		s.reject(target, "it writes "+types.ExprString(target)+", which is not part of this component or its transform", moveDown)
		return
	}
	s.current.writes = append(s.current.writes, s.known[i])
}
