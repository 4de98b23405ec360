package passes

import (
	"go/ast"
	"go/token"

	"github.com/molt/molt/internal/port/index"
)

// removal returns how many statements at the start of list take the current element out of a slice
// and leave every other element one visit: in a loop that counts down, or followed by i--.
func (p *Pass) removal(list []ast.Stmt) int {
	if p.Kind > Values || !p.Rereads || p.Bound != nil {
		return 0
	}
	n := 0
	switch {
	case p.splices(list[0]):
		n = 1
	case len(list) > 1 && p.takesLast(list[0]) && p.dropsLast(list[1]):
		n = 2
	default:
		return 0
	}
	if !p.Backward {
		// A swap changes the order of the visits, which only a slice of values, with its own loop, can follow.
		if len(list) <= n || !p.stepsBack(list[n]) || p.Kind != Values && (n > 1 || p.ix.Captured(p.Key)) {
			return 0
		}
		n++
	}
	if !p.endsSlotUse(list[n-1]) {
		return 0
	}
	p.StepsBack = !p.Backward
	return n
}

func (p *Pass) stepsBack(stmt ast.Stmt) bool {
	step, ok := stmt.(*ast.IncDecStmt)
	return ok && step.Tok == token.DEC && p.ix.Var(step.X) == p.Key
}

// splices matches x = append(x[:i], x[i+1:]...) and x = slices.Delete(x, i, i+1).
func (p *Pass) splices(stmt ast.Stmt) bool {
	left, right := assignment(stmt)
	call, ok := right.(*ast.CallExpr)
	if !ok || !p.ix.Same(left, p.Container) {
		return false
	}
	if callee := p.ix.Callee(call); callee != nil && callee.FullName() == "slices.Delete" {
		return p.ix.Same(call.Args[0], p.Container) && p.ix.Var(call.Args[1]) == p.Key && p.isNext(call.Args[2])
	}
	if p.ix.Builtin(call, "append") == nil || !call.Ellipsis.IsValid() {
		return false
	}
	before, after := p.window(call.Args[0]), p.window(call.Args[1])
	return before != nil && after != nil && before.Low == nil && p.ix.Var(before.High) == p.Key && after.High == nil && p.isNext(after.Low)
}

// takesLast matches x[i] = x[len(x)-1].
func (p *Pass) takesLast(stmt ast.Stmt) bool {
	left, right := assignment(stmt)
	last, ok := right.(*ast.IndexExpr)
	return ok && p.IsSlot(left) && p.ix.Same(last.X, p.Container) && p.isLast(last.Index)
}

// dropsLast matches x = x[:len(x)-1].
func (p *Pass) dropsLast(stmt ast.Stmt) bool {
	left, right := assignment(stmt)
	rest := p.window(right)
	return rest != nil && p.ix.Same(left, p.Container) && rest.Low == nil && p.isLast(rest.High)
}

func (p *Pass) window(e ast.Expr) *ast.SliceExpr {
	if slice, ok := ast.Unparen(e).(*ast.SliceExpr); ok && !slice.Slice3 && p.ix.Same(slice.X, p.Container) {
		return slice
	}
	return nil
}

func (p *Pass) isNext(e ast.Expr) bool {
	sum, ok := ast.Unparen(e).(*ast.BinaryExpr)
	return ok && sum.Op == token.ADD && p.ix.Var(sum.X) == p.Key && p.ix.IsInt(sum.Y, "1")
}

func (p *Pass) isLast(e ast.Expr) bool {
	difference, ok := ast.Unparen(e).(*ast.BinaryExpr)
	return ok && difference.Op == token.SUB && isLength(p.ix, difference.X, p.Container) && p.ix.IsInt(difference.Y, "1")
}

// endsSlotUse reports whether nothing after stmt, in the same turn, takes the slot for the element.
func (p *Pass) endsSlotUse(stmt ast.Stmt) bool {
	mayBreak := false // past a continue
	for node := ast.Node(stmt); node != p.Body; node = p.ix.Parent(node) {
		current, ok := node.(ast.Stmt)
		if _, clause := node.(*ast.CaseClause); !ok || clause {
			continue
		}
		list, i := Siblings(p.ix, current)
		for _, later := range list[min(i+1, len(list)):] {
			if branch, ok := later.(*ast.BranchStmt); ok {
				return branch.Tok == token.CONTINUE && !mayBreak
			}
			for inner := range ast.Preorder(later) {
				branch, ok := inner.(*ast.BranchStmt)
				mayBreak = mayBreak || ok && branch.Tok != token.CONTINUE
			}
			if p.mentionsSlot(later) {
				return false
			}
		}
	}
	return true
}

func (p *Pass) mentionsSlot(root ast.Node) bool {
	for node := range ast.Preorder(root) {
		id, ok := node.(*ast.Ident)
		if !ok || p.ix.Var(id) == nil {
			continue
		}
		// A pointer into a slice of values points at the slot too.
		if v := p.ix.Var(id); v == p.Key || p.Kind == Values && index.Pointee(v.Type()) != nil && p.IsAlias(v) {
			return true
		}
	}
	return false
}
