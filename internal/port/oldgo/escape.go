package oldgo

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/inspector"

	"github.com/molt/molt/internal/effects"
	"github.com/molt/molt/internal/syntax"
)

// declared returns the variables that a loop declares.
func declared(loop ast.Node) []*ast.Ident {
	var left []ast.Expr
	switch loop := loop.(type) {
	case *ast.RangeStmt:
		if loop.Tok == token.DEFINE {
			left = []ast.Expr{loop.Key, loop.Value}
		}
	case *ast.ForStmt:
		if init, ok := loop.Init.(*ast.AssignStmt); ok && init.Tok == token.DEFINE {
			left = init.Lhs
		}
	}
	var names []*ast.Ident
	for _, expr := range left {
		if name, ok := expr.(*ast.Ident); ok && name.Name != "_" {
			names = append(names, name)
		}
	}
	return names
}

// sharedLoops returns the loops of a file that can tell shared variables from fresh ones.
func sharedLoops(ix *syntax.Index, analysis func() *effects.Program, file inspector.Cursor) []inspector.Cursor {
	var loops []inspector.Cursor
	for loop := range file.Preorder((*ast.ForStmt)(nil), (*ast.RangeStmt)(nil)) {
		if slices.ContainsFunc(declared(loop.Node()), func(name *ast.Ident) bool {
			v := ix.Defs[name].(*types.Var)
			return mayBeKept(ix, v) && analysis().Outlives(v)
		}) {
			loops = append(loops, loop)
		}
	}
	return loops
}

// mayBeKept reports whether a variable's address is taken, or a closure has it.
func mayBeKept(ix *syntax.Index, v *types.Var) bool {
	return slices.ContainsFunc(ix.Mentions(v), func(id *ast.Ident) bool {
		member, isSelected := ix.Parent(id).(*ast.SelectorExpr)
		// The methods of a C type are not known.
		isOpaque := isSelected && ix.Selections[member] == nil
		return isOpaque || ix.UseOf(id) == syntax.Addressed || ix.FuncAround(id) != ix.FuncAround(ix.Definition(v))
	})
}
