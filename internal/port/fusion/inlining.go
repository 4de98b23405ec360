package fusion

import (
	"go/ast"
	"go/token"
	"slices"

	"github.com/molt/molt/internal/port/index"
)

// Inlining says whether the compiler replaces a call by the function's body.
type Inlining uint8

// The answers.
const (
	Perhaps Inlining = iota
	Always
	Never
)

// The compiler inlines a function of up to 80 nodes, and counts 57 more for each call that it keeps.
// An estimate from the syntax is trusted only well to either side of that.
const (
	surelySmall = 55
	surelyLarge = 110
	keptCall    = 57
)

// cost bounds the size that the compiler gives a function.
type cost struct{ low, high int }

// Inlining predicts whether the call is inlined.
func (p *Predictor) Inlining(call *ast.CallExpr) Inlining {
	callee := p.ix.Callee(call)
	switch {
	case callee != nil && index.IsAbstract(callee):
		return Never
	case callee == nil || p.ix.FuncOf(callee) == nil:
		return Perhaps
	}
	switch c := p.cost(p.ix.FuncOf(callee)); {
	case c.high <= surelySmall:
		return Always
	case c.low >= surelyLarge:
		return Never
	}
	return Perhaps
}

func (p *Predictor) cost(fn *index.Func) cost {
	c, ok := p.costs[fn]
	if ok {
		return c
	}
	p.costs[fn] = cost{0, surelyLarge} // the answer for a recursive call
	add := func(low, high int) { c.low, c.high = c.low+low, c.high+high }
	if doc := fn.Decl().Doc; doc != nil && slices.ContainsFunc(doc.List, func(line *ast.Comment) bool { return line.Text == "//go:noinline" }) {
		add(surelyLarge, surelyLarge)
	}
	ast.Inspect(fn.Body, func(node ast.Node) bool {
		if e, ok := node.(ast.Expr); ok && (p.ix.Types[e].Value != nil || p.ix.Types[e].IsType()) {
			add(0, 1)
			return false
		}
		switch n := node.(type) {
		case nil, *ast.BlockStmt, *ast.ParenExpr, *ast.ExprStmt, *ast.SelectorExpr:
		case *ast.DeferStmt, *ast.GoStmt:
			add(surelyLarge, surelyLarge)
		case *ast.FuncLit:
			add(1, surelyLarge)
			return false
		case *ast.IfStmt:
			add(1, 1)
			if p.ix.Types[n.Cond].Value != nil { // the compiler may drop either branch
				add(0, surelyLarge)
				return false
			}
		case *ast.AssignStmt:
			add(1, 1)
			if n.Tok == token.DEFINE {
				add(0, 2*len(n.Lhs))
			}
		case *ast.CallExpr:
			inner := p.callCost(n)
			add(inner.low, inner.high)
		default:
			add(1, 1)
		}
		return true
	})
	p.costs[fn] = c
	return c
}

func (p *Predictor) callCost(call *ast.CallExpr) cost {
	callee := p.ix.Callee(call)
	switch tv := p.ix.Types[call.Fun]; {
	case tv.IsType() || tv.IsBuiltin():
		return cost{0, 3}
	case callee == nil || p.ix.FuncOf(callee) == nil:
		return cost{0, 80}
	}
	inner := p.cost(p.ix.FuncOf(callee))
	return cost{min(inner.low, keptCall), min(inner.high, 80) + 2}
}
