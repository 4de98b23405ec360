package effects

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/molt/molt/internal/port/index"
)

// aged returns p, which e refers to, as new if it is. A call is done with its new objects when it
// returns, so a summary leaves them out.
func (w *walker) aged(p Place, e ast.Expr) Place {
	if p.New = w.isNew(e); p.New && (w.summarising || w.Var(e) == nil) {
		return Place{}
	}
	return p
}

// isNew reports whether the pointer, slice or map e refers to memory made by the code under
// analysis. Nothing that existed before can share it.
func (w *walker) isNew(e ast.Expr) bool {
	e = ast.Unparen(e)
	if v := w.Var(e); v != nil {
		return w.holdsNew(v)
	}
	switch e := e.(type) {
	case *ast.CompositeLit:
		return true
	case *ast.UnaryExpr:
		_, literal := ast.Unparen(e.X).(*ast.CompositeLit)
		v := w.Var(e.X)
		return e.Op == token.AND && (literal || v != nil && w.isLocal(v) && w.summarising)
	case *ast.CallExpr:
		if w.Builtin(e, "new") != nil || w.Builtin(e, "make") != nil {
			return true
		}
		callee := w.Callee(e)
		return callee != nil && w.FuncOf(callee) != nil && w.returnsNew(w.FuncOf(callee))
	}
	return w.Types[e].IsNil()
}

// holdsNew reports whether v is a local that starts new or nil, and is only ever appended to.
func (w *walker) holdsNew(v *types.Var) bool {
	if !w.isLocal(v) || v.Kind() != types.LocalVar && v.Kind() != types.ResultVar || w.Exposed(v) {
		return false
	}
	if initial := w.Initial(v); initial != nil {
		if !w.isNew(initial) {
			return false
		}
	} else if !w.StartsZero(v) {
		return false
	}
	for _, id := range w.Mentions(v) {
		switch parent := w.Parent(id).(type) {
		case *ast.AssignStmt:
			for _, left := range parent.Lhs {
				if args := w.Builtin(parent.Rhs[0], "append"); ast.Unparen(left) == id && (len(parent.Lhs) > 1 || len(args) == 0 || w.Var(args[0]) != v) {
					return false
				}
			}
		case *ast.RangeStmt:
			if ast.Unparen(parent.X) != id {
				return false
			}
		}
	}
	return v.Kind() != types.ResultVar || !w.Captured(v)
}

func (a *Analysis) returnsNew(fn *index.Func) bool {
	if made, ok := a.making[fn]; ok {
		return made
	}
	a.making[fn] = false // the answer for a recursive call
	w := a.walker(Scope{Body: fn.Node})
	w.summarising = true
	made := fn.Signature.Results().Len() == 1 && fn.Signature.Results().At(0).Name() == ""
	a.Inspect(fn, func(node ast.Node) {
		if ret, ok := node.(*ast.ReturnStmt); ok && made {
			made = w.isNew(ret.Results[0])
		}
	})
	a.making[fn] = made
	return made
}
