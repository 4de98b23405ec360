package fusion

import (
	"go/ast"
	"go/token"
	"slices"
)

// Unpredictable returns a product that the roots, or code that they inline, may add, if the build is
// one that fuses in a way no source tool can foresee. From GOAMD64=v3 on, whether a sum is fused
// depends on whether an operand happens to come straight from memory, which any change nearby can alter.
func (p *Predictor) Unpredictable(roots []ast.Node) token.Pos {
	if p.ix.AMD64 < "v3" {
		return token.NoPos
	}
	roots = slices.Clone(roots)
	for fn := range p.ix.Reach(roots...) {
		if fn.Object != nil && p.cost(fn).low < surelyLarge {
			roots = append(roots, fn.Body)
		}
	}
	var found []token.Pos
	for _, root := range roots {
		for node := range ast.Preorder(root) {
			switch n := node.(type) {
			case *ast.BinaryExpr:
				if p.IsProduct(n) && p.IsAdded(n) {
					found = append(found, n.Pos())
				}
			case *ast.AssignStmt:
				if n.Tok == token.MUL_ASSIGN && p.Stores(n, 0) {
					found = append(found, n.Pos())
				}
			}
		}
	}
	if len(found) == 0 {
		return token.NoPos
	}
	return slices.Min(found)
}
