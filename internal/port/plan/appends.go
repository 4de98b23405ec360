package plan

import (
	"go/ast"

	"github.com/molt/molt/internal/effects"
	"github.com/molt/molt/internal/port/index"
)

// appendsToThisInstance reports whether an append through the container's variable or field can only be to
// the container. The same field of another struct, or the same local of another call, may hold a shorter
// slice of its array, and appending to that overwrites elements whose turn has not come.
func (t *tree) appendsToThisInstance() bool {
	p, holder := t.pass, t.pass.Holder()
	if !holder.IsField() {
		return index.IsGlobal(holder) || t.Var(p.Container) != nil && !t.Reach(p.Body)[p.Func].IsValid()
	}
	if t.isUnshared() {
		return true
	}
	scope := effects.Scope{Body: p.Body, InLoop: true}
	if sel, ok := ast.Unparen(p.Container).(*ast.SelectorExpr); ok {
		if owner := t.Var(sel.X); owner != nil && t.Stable(owner) && index.Pointee(owner.Type()) != nil {
			scope.Element, scope.IsOwn = index.Pointee(owner.Type()), func(e ast.Expr) bool { return t.Var(e) == owner }
		}
	}
	container := t.Locate(scope, p.Container)
	return container.Base != effects.Heap && t.Of(scope, p.Body).Find(func(e effects.Effect) bool {
		return e.Mode == effects.Append && e.Field() == holder && e.Place != container
	}) == nil
}
