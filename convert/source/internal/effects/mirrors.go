package effects

import (
	"go/ast"
	"go/types"
)

// copyMirrors adds what bridge.Column does for an earlier port: it copies a mirrored component out of
// the objects and back, with the functions of its binding.
func (w *walker) copyMirrors(fn *types.Func, call *ast.CallExpr) {
	sequence, ok := w.TypeOf(call).(*types.Named)
	if fn.Name() != "Column" || !ok {
		return
	}
	column := sequence.TypeArgs().At(0).(*types.Slice)
	for _, id := range w.Mentions(fn.Pkg().Scope().Lookup("Mirror")) {
		if mirror := w.CallOf(w.Reference(id)); mirror != nil && types.Identical(w.Instances[id].TypeArgs.At(1), column.Elem()) {
			for _, arg := range mirror.Args {
				w.callAny(arg, call.Pos())
			}
		}
	}
}
