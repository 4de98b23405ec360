package finish

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/molt/molt/internal/syntax"
)

// The compiler makes a statement's calls first, and reads its variables afterwards. An operand that becomes a
// call is therefore worked out sooner than it was:
//
//	hit(g.moths[0], g.spawn())     =>     hit(g.moths.At(0), g.spawn())
//
// That is right if no call to its right changes it.

// A lookup is an operand that becomes a call of its container's method. The index is nil for the whole slice.
type lookup struct{ operand, container, index ast.Expr }

func (p *Plan) checkOperands() {
	for _, l := range p.lookups {
		for _, call := range p.callsBefore(l.operand) {
			if p.changesLookup(call, l) && !p.isBlockedAt(l.operand.Pos()) {
				p.block(l.operand.Pos(), "make that call in a statement of its own", "%s may change %s, which the same statement reads", types.ExprString(call.Fun), types.ExprString(l.operand))
			}
		}
	}
}

func (p *Plan) changesLookup(call *ast.CallExpr, l lookup) bool {
	mayRun := p.MayRun(call)
	return p.changesDuring(l.container, call) || l.index != nil && !syntax.Has[*ast.CallExpr](l.index) && p.changesDuring(l.index, call) ||
		slices.ContainsFunc(p.ops, func(o op) bool { return overlap(o.holders, p.containers[l.container]) && mayRun(o.stmt) })
}

// callsBefore returns the calls to the right of an operand that are made before it is read.
func (p *Plan) callsBefore(operand ast.Expr) (calls []*ast.CallExpr) {
	ast.Inspect(p.evaluatedWith(operand), func(node ast.Node) bool {
		if call, ok := node.(*ast.CallExpr); ok && call.Pos() >= operand.End() && p.isCall(call) {
			calls = append(calls, call)
			return false
		}
		_, runsLater := node.(*ast.FuncLit)
		return !runsLater
	})
	return calls
}

// evaluatedWith returns the code whose calls come before an operand: the call that it is given to, one side of
// && or ||, or else its statement or condition.
func (p *Plan) evaluatedWith(operand ast.Expr) ast.Node {
	switch parent := p.Parent(operand).(type) {
	case *ast.AssignStmt, *ast.ReturnStmt, *ast.ValueSpec, *ast.SendStmt:
		return parent
	case ast.Expr:
		if call, ok := parent.(*ast.CallExpr); ok && p.isCall(call) {
			return call
		}
		if test, ok := parent.(*ast.BinaryExpr); !ok || test.Op != token.LAND && test.Op != token.LOR {
			return p.evaluatedWith(parent)
		}
	}
	return operand
}

// isCall tells a call from a conversion.
func (p *Plan) isCall(call *ast.CallExpr) bool { return !p.Types[call.Fun].IsType() }
