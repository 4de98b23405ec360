package plan

import (
	"go/ast"
	"go/token"
	"slices"

	"github.com/molt/molt/internal/port/report"
)

// viewsPartAProduct returns a place, anywhere in the game, where views could change rounding. The
// compiler follows a stored product to its sum past stores to other fields of the same struct, but
// not past a store through another pointer, which is what a view makes of some of them.
func (d *draft) viewsPartAProduct() *report.Blocker {
	p, selectors := d.planner, d.planner.survey.Of(d.Type).Selectors
	field := func(sel *ast.SelectorExpr) int { return p.Selections[sel].Index()[0] }
	side := func(sel *ast.SelectorExpr) int {
		return slices.IndexFunc(d.Components, func(c *Component) bool { return slices.Contains(c.Fields, field(sel)) })
	}
	for i, store := range selectors {
		if _, product := p.storeAt(store); !product {
			continue
		}
		parted := false
		for _, later := range selectors[i+1:] {
			if p.Enclosing(later) != p.Enclosing(store) {
				break
			}
			if parted && field(later) == field(store) && p.fusion.IsAdded(later) {
				return p.blocker(store.Pos(), "this product may be fused with the sum at "+p.Position(later.Pos()).String()+", which a view would part it from", roundIt)
			}
			stores, _ := p.storeAt(later)
			parted = parted || stores && side(later) != side(store)
		}
	}
	return nil
}

// storeAt reports whether the code around e may store into the field that e selects, and a product at that.
func (p *Planner) storeAt(e ast.Expr) (stores, product bool) {
	switch parent := p.Parent(e).(type) {
	case *ast.AssignStmt:
		i := slices.Index(parent.Lhs, e)
		return i >= 0, i >= 0 && p.fusion.Stores(parent, i)
	case *ast.IncDecStmt:
		return true, false
	case *ast.CallExpr:
		if address, ok := e.(*ast.UnaryExpr); parent.Fun == e || ok && address.Op == token.AND {
			return true, p.fusion.CallStores(parent)
		}
	case *ast.SelectorExpr, *ast.IndexExpr, *ast.UnaryExpr:
		return p.storeAt(parent.(ast.Expr))
	}
	return false, false
}
