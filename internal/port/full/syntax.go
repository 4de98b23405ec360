package full

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/molt/molt/internal/port/index"
	"github.com/molt/molt/internal/port/passes"
)

// calls returns e as a call of pkg.name, or nil.
func (p *porter) calls(e ast.Expr, pkg, name string) *ast.CallExpr {
	if call, ok := ast.Unparen(e).(*ast.CallExpr); ok {
		if callee := p.Callee(call); callee != nil && index.PackageOf(callee) == pkg && callee.Name() == name {
			return call
		}
	}
	return nil
}

func isMethodOf(fn *types.Func, pkg, typeName string) bool {
	recv := fn.Signature().Recv()
	return recv != nil && index.IsNamed(index.Deref(recv.Type()), pkg, typeName)
}

// receiverOf returns the x of a call x.f(), or nil.
func receiverOf(call *ast.CallExpr) ast.Expr {
	if call != nil {
		if sel, ok := ast.Unparen(call.Fun).(*ast.SelectorExpr); ok {
			return ast.Unparen(sel.X)
		}
	}
	return nil
}

// assignment returns the two sides of a statement that has one operand on each, and the given token.
func assignment(node ast.Node, tok token.Token) (left, right ast.Expr) {
	if s, ok := node.(*ast.AssignStmt); ok && s.Tok == tok && len(s.Lhs) == 1 && len(s.Rhs) == 1 {
		return ast.Unparen(s.Lhs[0]), ast.Unparen(s.Rhs[0])
	}
	return nil, nil
}

// around returns the innermost N that holds node, or is node.
func around[N ast.Node](p *porter, node ast.Node) (found N, ok bool) {
	for ; node != nil; node = p.Parent(node) {
		if found, ok = node.(N); ok {
			break
		}
	}
	return found, ok
}

// statementOf returns the innermost statement or declaration that holds node.
func (p *porter) statementOf(node ast.Node) ast.Node {
	if stmt, ok := around[ast.Stmt](p, node); ok {
		return stmt
	}
	return p.TopLevel(node)
}

// labelled returns stmt with its label, if it has one.
func (p *porter) labelled(stmt ast.Stmt) ast.Stmt {
	if label, ok := p.Parent(stmt).(*ast.LabeledStmt); ok {
		return label
	}
	return stmt
}

// isListed reports whether stmt stands in a list, where several statements can take its place.
func (p *porter) isListed(stmt ast.Stmt) bool {
	list, _ := passes.Siblings(p.Index, stmt)
	return len(list) > 0
}

// declarationOf returns the statement that declares a local variable and nothing else, or nil.
func (p *porter) declarationOf(v *types.Var) ast.Stmt {
	if v == nil || v.Kind() != types.LocalVar {
		return nil
	}
	switch parent := p.Parent(p.identOf(v)).(type) {
	case *ast.AssignStmt:
		if len(parent.Lhs) == 1 {
			return parent
		}
	case *ast.ValueSpec:
		if decl := p.Parent(parent).(*ast.GenDecl); len(parent.Names) == 1 && len(decl.Specs) == 1 {
			return p.Parent(decl).(ast.Stmt)
		}
	}
	return nil
}

// identOf returns the identifier that declares one of the game's objects, or nil.
func (p *porter) identOf(obj types.Object) (found *ast.Ident) {
	if _, file := p.buf.File(obj.Pos()); file != nil {
		ast.Inspect(file, func(node ast.Node) bool {
			if id, ok := node.(*ast.Ident); ok && id.Pos() == obj.Pos() {
				found = id
			}
			return node != nil && index.Within(node, obj.Pos())
		})
	}
	return found
}

// mentionsIn returns the uses of v inside node. V may be nil.
func (p *porter) mentionsIn(v *types.Var, node ast.Node) []*ast.Ident {
	if v == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(p.Mentions(v)), func(id *ast.Ident) bool { return !index.Within(node, id.Pos()) })
}

// isWritten reports whether e is assigned to, or has its address taken.
func (p *porter) isWritten(e ast.Expr) bool {
	switch parent := p.Parent(e).(type) {
	case *ast.AssignStmt:
		return e.Pos() < parent.TokPos
	case *ast.IncDecStmt:
		return true
	case *ast.RangeStmt:
		return e.Pos() < parent.TokPos
	case *ast.UnaryExpr:
		return parent.Op == token.AND
	case *ast.SelectorExpr:
		return p.TakesAddress(parent)
	}
	return false
}

// hasCalls reports whether evaluating e twice could differ from evaluating it once.
func (p *porter) hasCalls(e ast.Expr) bool {
	for node := range ast.Preorder(e) {
		switch n := node.(type) {
		case *ast.CallExpr:
			if !p.Types[n.Fun].IsType() && p.Builtin(n, "len") == nil && p.Builtin(n, "min") == nil && p.Builtin(n, "max") == nil {
				return true
			}
		case *ast.UnaryExpr:
			if n.Op == token.ARROW {
				return true
			}
		}
	}
	return false
}

// target returns the statement that a break or continue leaves or repeats, and nil for a goto.
func (p *porter) target(branch *ast.BranchStmt) ast.Node {
	for node := p.Parent(branch); node != nil && branch.Tok != token.GOTO; node = p.Parent(node) {
		switch n := node.(type) {
		case *ast.LabeledStmt:
			if branch.Label != nil && n.Label.Name == branch.Label.Name {
				return n.Stmt
			}
		case *ast.ForStmt, *ast.RangeStmt:
			if branch.Label == nil && branch.Tok != token.FALLTHROUGH {
				return n
			}
		case *ast.SwitchStmt, *ast.TypeSwitchStmt, *ast.SelectStmt:
			if branch.Label == nil && branch.Tok != token.CONTINUE {
				return n
			}
		}
	}
	return nil
}

// jumps returns the statements in a loop that go on to its next turn, and those that end it.
func (p *porter) jumps(loop ast.Stmt) (continues, exits []ast.Stmt) {
	ast.Inspect(loop, func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.FuncLit:
			return false
		case *ast.ReturnStmt:
			exits = append(exits, n)
		case *ast.BranchStmt:
			switch target := p.target(n); {
			case target == loop && n.Tok == token.CONTINUE:
				continues = append(continues, n)
			case target == nil || target == loop || !index.Within(loop, target.Pos()):
				exits = append(exits, n)
			}
		}
		return true
	})
	return continues, exits
}
