package plan

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/molt/molt/internal/port/index"
)

// ExitsIn returns the statements in root that jump out of it: returns, and branches to a loop or
// label outside it. Those in checks of an error that is always nil are left out.
func (p *Planner) ExitsIn(root ast.Stmt) []ast.Stmt {
	var exits []ast.Stmt
	ast.PreorderStack(root, nil, func(node ast.Node, stack []ast.Node) bool {
		switch n := node.(type) {
		case *ast.FuncLit:
			return false
		case *ast.BlockStmt:
			return !p.isDeadCheck(n)
		case *ast.ReturnStmt:
			exits = append(exits, n)
		case *ast.BranchStmt:
			if n.Tok != token.FALLTHROUGH && !slices.ContainsFunc(stack, func(outer ast.Node) bool { return p.catches(outer, n) }) {
				exits = append(exits, n)
			}
		}
		return true
	})
	return exits
}

func (p *Planner) catches(outer ast.Node, branch *ast.BranchStmt) bool {
	switch outer := outer.(type) {
	case *ast.LabeledStmt:
		return branch.Label != nil && branch.Tok != token.GOTO && p.Uses[branch.Label] == p.Defs[outer.Label]
	case *ast.ForStmt, *ast.RangeStmt:
		return branch.Label == nil
	case *ast.SwitchStmt, *ast.TypeSwitchStmt, *ast.SelectStmt:
		return branch.Label == nil && branch.Tok == token.BREAK
	}
	return false
}

// checksNil reports whether s is if err != nil {…} for an error that is always nil.
func (p *Planner) checksNil(s *ast.IfStmt) bool {
	cond, ok := s.Cond.(*ast.BinaryExpr)
	if !ok || s.Else != nil || cond.Op != token.NEQ || !p.Types[cond.Y].IsNil() {
		return false
	}
	err := p.Var(cond.X)
	return err != nil && !index.IsGlobal(err) && p.Stable(err) && p.Initial(err) != nil && p.givesNil(p.Initial(err))
}

// isDeadCheck reports whether stmt is such a check and nothing more, or the body of one.
func (p *Planner) isDeadCheck(stmt ast.Stmt) bool {
	switch s := stmt.(type) {
	case *ast.IfStmt:
		return s.Init == nil && p.checksNil(s)
	case *ast.BlockStmt:
		check, ok := p.Parent(s).(*ast.IfStmt)
		return ok && p.checksNil(check)
	}
	return false
}

func (p *Planner) givesNil(e ast.Expr) bool {
	call, ok := ast.Unparen(e).(*ast.CallExpr)
	if !ok {
		return false
	}
	callee, targets := p.Callee(call), p.Targets(call)
	if callee == nil || len(targets) == 0 || p.declaredElsewhere(callee) != nil {
		return false
	}
	if index.IsAbstract(callee) && (p.Own(callee.Pkg()) == nil || len(p.ForeignImplementations(p.Receiver(call.Fun), callee)) > 0) {
		return false
	}
	return !slices.ContainsFunc(targets, func(fn *index.Func) bool { return !p.alwaysNil(fn) })
}

// alwaysNil reports whether fn's one result is an error that is nil on every path.
func (p *Planner) alwaysNil(fn *index.Func) bool {
	if known, ok := p.nilResult[fn]; ok {
		return known
	}
	// An error has to start somewhere, so a recursive call may be taken to give none.
	first := len(p.assumedNil)
	p.nilResult[fn], p.assumedNil = true, append(p.assumedNil, fn)
	results := fn.Signature.Results()
	always := results.Len() == 1 && !IsNamed(results.At(0)) && types.Identical(results.At(0).Type(), types.Universe.Lookup("error").Type())
	for _, exit := range p.ExitsIn(fn.Body) {
		if ret, ok := exit.(*ast.ReturnStmt); ok && always {
			always = p.Types[ret.Results[0]].IsNil()
		}
	}
	if !always {
		for _, relying := range p.assumedNil[first:] {
			delete(p.nilResult, relying)
		}
		p.assumedNil = p.assumedNil[:first]
	}
	p.nilResult[fn] = always
	return always
}
