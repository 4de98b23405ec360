package finish

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/molt/molt/internal/edit"
	"github.com/molt/molt/internal/port/loops"
)

// A list does not know whether its slice was nil or only empty:
//
//	if g.moths == nil {     =>     if g.moths.Len() == 0 {
//
// That is right if the slice is never empty unless it is nil, or if the test only guards loops over it.

func (p *Plan) comparedWithNil(test *ast.BinaryExpr, c ast.Expr) bool {
	if test.X != c || p.isPointer(c) || isLinked(p.TypeOf(c)) || !p.Types[test.Y].IsNil() {
		return false
	}
	p.nilTests = append(p.nilTests, test)
	p.lookups = append(p.lookups, lookup{operand: c, container: c})
	p.replace(test, func(buf *edit.Buffer) string {
		if test.Op == token.EQL {
			return buf.Node(c) + ".Len() == 0"
		}
		return buf.Node(c) + ".Len() > 0"
	})
	return true
}

func (p *Plan) checkNilTests() {
	for _, test := range p.nilTests {
		if name := types.ExprString(test.X); !p.onlyGuardsLoops(test) && p.mayBeEmpty() {
			p.block(test.Pos(), "test len("+name+"), or a flag of your own", "this tells a nil %s from an empty one, which a list of entities cannot", name)
		}
	}
}

func (p *Plan) onlyGuardsLoops(test *ast.BinaryExpr) bool {
	check, ok := p.Parent(test).(*ast.IfStmt)
	return ok && test.Op == token.NEQ && check.Else == nil && !slices.ContainsFunc(check.Body.List, func(stmt ast.Stmt) bool {
		if l := loops.Read(p.Program, stmt); l != nil {
			return l.Form == loops.Irregular || l.Limit != nil || !p.Same(l.Container, test.X)
		}
		return !slices.ContainsFunc(p.runs[p.t], func(call *ast.CallExpr) bool {
			return p.Parent(call) == stmt && !p.isWindow(call) && p.Same(p.containerOf(call), test.X)
		})
	})
}

// mayBeEmpty reports whether any container is set to anything but nil, or a container with more appended.
func (p *Plan) mayBeEmpty() bool {
	return len(p.together) > 0 || slices.ContainsFunc(p.valuesSet(), func(value ast.Expr) bool {
		call := p.Builtin(value, "append")
		return !p.Types[value].IsNil() && (call == nil || p.containers[ast.Unparen(call.Args[0])] == nil)
	})
}
