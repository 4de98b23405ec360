package effects

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/molt/molt/internal/port/index"
)

// behind returns the place that the pointer stored at holder points to.
func (w *walker) behind(holder Place, elem types.Type) Place {
	p := w.heap(elem)
	if (holder.Base == Own || holder.Base == Pointee) && len([]rune(holder.Path)) == 1 {
		named, _ := holder.Type.(*types.Named)
		if _, field := step(holder.Type, []rune(holder.Path)[0]); named != nil && field != nil && w.owns(named, field) {
			p.Owned, p.Var = true, holder.Var
		}
	}
	return p
}

// owns reports whether no two structs of the type ever share the pointer in field: it is only ever
// set to an object made for the purpose, and the struct is never copied.
func (a *Analysis) owns(named *types.Named, field *types.Var) bool {
	owns, known := a.owning[field]
	if !known {
		owns = a.Own(field.Pkg()) != nil && named.TypeArgs().Len() == 0 && !a.Exposed(field) && !a.IsCopied(named) &&
			!slices.ContainsFunc(a.Stored(field), func(value ast.Expr) bool { return !a.isMadeFor(value) })
		a.owning[field] = owns
	}
	return owns
}

// isMadeFor reports whether value is a new object that is stored in one place and no other.
func (a *Analysis) isMadeFor(value ast.Expr) bool {
	fn := a.Enclosing(value)
	if value == nil || fn == nil {
		return false
	}
	w := a.walker(Scope{Body: fn.Node})
	v := a.Var(value)
	if v == nil {
		return w.isNew(value)
	}
	if !index.Within(fn.Body, v.Pos()) || a.HasGoto(fn) {
		return false
	}
	for node := a.Parent(value); !index.Within(node, v.Pos()); node = a.Parent(node) {
		switch node.(type) {
		case *ast.ForStmt, *ast.RangeStmt, *ast.FuncLit:
			return false // the one object may be stored many times
		}
	}
	return a.Stable(v) && w.isNew(value) && a.Initial(v) != nil && a.Var(a.Initial(v)) == nil &&
		!slices.ContainsFunc(a.Mentions(v), func(id *ast.Ident) bool { return id != ast.Unparen(value) && a.PointerEscapes(id) })
}
