package index

import (
	"go/ast"
	"go/types"
)

// madeFunc is a function value that a package known only by signature makes in a call: one that it
// returns, as iter.Pull does next, or one that it passes to an argument, as iter.Pull does yield.
type madeFunc struct {
	call      *ast.CallExpr
	signature *types.Signature
}

func (ix *Index) noteMade(call *ast.CallExpr) {
	callee := ix.Callee(call)
	if _, ranged := ix.Parent(call).(*ast.RangeStmt); ranged || callee == nil || IsAbstract(callee) || ix.FuncOf(callee) != nil || ix.InTest(call.Pos()) {
		return
	}
	note := func(t types.Type) bool {
		if signature, ok := t.Underlying().(*types.Signature); ok {
			ix.made = append(ix.made, madeFunc{call, signature})
		}
		return false
	}
	Mentions(ix.TypeOf(call), note)
	for _, arg := range call.Args {
		if given, ok := ix.TypeOf(arg).Underlying().(*types.Signature); ok && ix.OpaqueIterator(arg) == nil {
			Mentions(given.Params(), note)
		}
	}
}

// Makers returns the calls of functions without known bodies that may have made the function value e.
// Calling e may do whatever such a call may.
func (ix *Index) Makers(e ast.Expr) (calls []*ast.CallExpr) {
	t := ix.TypeOf(e)
	signature, known := t.Underlying().(*types.Signature)
	for _, made := range ix.made {
		if (!known || mayBeSame(signature, made.signature)) && ix.mayCross(t, made.call, e) {
			calls = append(calls, made.call)
		}
	}
	return calls
}
