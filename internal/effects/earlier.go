package effects

import (
	"go/ast"
	"go/types"
	"strings"

	"github.com/molt/molt/internal/port/index"
)

// readTracked adds what bridge.Track and its like do for an earlier port: they read the container.
func (w *walker) readTracked(fn *types.Func, args arguments, call *ast.CallExpr) {
	if !strings.HasPrefix(fn.Name(), "Track") || len(call.Args) < 2 {
		return
	}
	container := call.Args[1]
	w.set.add(args[1], Read, call.Pos())
	if pointee := index.Pointee(w.TypeOf(container)); pointee == nil {
		w.set.add(w.contents(container), Read, call.Pos())
	} else if index.Is[*types.Slice](pointee) {
		w.set.add(w.heap(elementOf(pointee)), Read, call.Pos())
	} else {
		w.set.add(Place{Base: Links}, Read, call.Pos())
	}
}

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
