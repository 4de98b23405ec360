package edit

import (
	"go/ast"
	"go/token"
	"go/types"
)

var opposites = map[token.Token]token.Token{
	token.EQL: token.NEQ, token.NEQ: token.EQL, token.LSS: token.GEQ, token.GEQ: token.LSS, token.GTR: token.LEQ, token.LEQ: token.GTR,
}

// Negated returns the opposite of a condition. The order of floats is not turned round, since a NaN is neither
// less nor more.
func Negated(info *types.Info, condition ast.Expr, text func(ast.Node, ...Edit) string) string {
	switch e := ast.Unparen(condition).(type) {
	case *ast.UnaryExpr:
		if e.Op == token.NOT {
			return text(ast.Unparen(e.X))
		}
	case *ast.BinaryExpr:
		basic, isBasic := info.TypeOf(e.X).Underlying().(*types.Basic)
		if opposite, ok := opposites[e.Op]; ok && isBasic && (basic.Info()&types.IsFloat == 0 || e.Op == token.EQL || e.Op == token.NEQ) {
			return text(e.X) + " " + opposite.String() + " " + text(e.Y)
		}
		return "!(" + text(e) + ")"
	}
	return "!" + text(condition)
}
