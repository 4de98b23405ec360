package oldgo

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/inspector"

	"github.com/molt/molt/internal/port/index"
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
func sharedLoops(ix *index.Index, file inspector.Cursor) []inspector.Cursor {
	var loops []inspector.Cursor
	for loop := range file.Preorder((*ast.ForStmt)(nil), (*ast.RangeStmt)(nil)) {
		if slices.ContainsFunc(declared(loop.Node()), func(name *ast.Ident) bool { return outlivesATurn(ix, loop, ix.Defs[name]) }) {
			loops = append(loops, loop)
		}
	}
	return loops
}

// outlivesATurn reports whether a pointer to a loop's variable, or a closure over it, may be kept.
func outlivesATurn(ix *index.Index, loop inspector.Cursor, v types.Object) bool {
	// The parts of a C type are not known, so only the syntax can tell.
	opaque := v.Type().Underlying() == types.Typ[types.Invalid]
	for use := range loop.Preorder((*ast.Ident)(nil)) {
		id := use.Node().(*ast.Ident)
		if ix.Uses[id] != v {
			continue
		}
		member, _ := ix.Parent(id).(*ast.SelectorExpr)
		behindPointer := ix.Selections[member] != nil && ix.Selections[member].Indirect()
		if !behindPointer && ix.AddressEscapes(id) || opaque && mayBeAddressed(use, nil) {
			return true
		}
		for closure := range use.Enclosing((*ast.FuncLit)(nil)) {
			if loop.Contains(closure) && !isDoneAtOnce(ix, closure) {
				return true
			}
		}
	}
	return false
}

// isDoneAtOnce reports whether a function literal is called where it stands, or goes to a function that only calls it.
func isDoneAtOnce(ix *index.Index, closure inspector.Cursor) bool {
	call, ok := closure.Parent().Node().(*ast.CallExpr)
	if !ok || runsLater(ix, call) {
		return false
	}
	callee := ix.Callee(call)
	if pkg := index.PackageOf(callee); call.Fun == closure.Node() || pkg == "sort" || pkg == "slices" {
		return true
	}
	if callee == nil || ix.FuncOf(callee) == nil || callee.Signature().Params().Len() != len(call.Args) {
		return false
	}
	param := callee.Origin().Signature().Params().At(closure.ParentEdgeIndex())
	return !callee.Signature().Variadic() && !ix.Captured(param) && !slices.ContainsFunc(ix.Mentions(param), func(id *ast.Ident) bool {
		return ix.CallOf(id) == nil || runsLater(ix, ix.CallOf(id))
	})
}

func runsLater(ix *index.Index, call *ast.CallExpr) bool {
	switch ix.Parent(call).(type) {
	case *ast.GoStmt, *ast.DeferStmt:
		return true
	}
	return false
}
