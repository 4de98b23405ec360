package plan

import (
	"go/ast"
	"slices"

	"github.com/molt/molt/internal/effects"
)

// orderedInitializers returns the values of package variables whose turn may matter. A variable that
// so much as names a loop's function has to wait for that loop's set, and others then overtake it.
func orderedInitializers(a *effects.Analysis) []ast.Node {
	roots := a.Initializers()
	running := a.ReachedFrom(roots)
	isAwaited := func(id *ast.Ident) bool {
		return a.Enclosing(id) == nil || running.Root(a.Enclosing(id), id.Pos()).IsValid()
	}
	for _, pkg := range a.Packages {
		for _, initializer := range pkg.TypesInfo.InitOrder {
			value := initializer.Rhs
			if a.InTest(value.Pos()) {
				continue
			}
			set := a.Of(effects.Scope{}, value)
			if !set.Pure() || len(set.Effects) > 0 || slices.ContainsFunc(a.Mentions(initializer.Lhs[0]), isAwaited) {
				roots = append(roots, value)
			}
		}
	}
	return roots
}
