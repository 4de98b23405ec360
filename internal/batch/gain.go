package batch

import (
	"go/ast"
	"go/token"
	"slices"

	"golang.org/x/tools/go/ast/inspector"
)

// This file finds the draws that would be submitted one at a time, and the loops that need no
// Begin of their own. A wrong answer here costs speed, and never changes the picture.

// alone returns why a draw in a function's body would have no neighbour in the batch, if so.
func (p *plan) alone(draw *call, barriers []*call) *refusal {
	if i := slices.IndexFunc(barriers, func(b *call) bool { return alwaysWith(b, draw) }); i >= 0 {
		c := cause(barriers[i], touches)
		return &refusal{
			c.at.Node().Pos(), c.name + " uses an image between any two draws, so a batch would hold one at a time",
			"draw that in a loop of its own, if the order allows",
		}
	}
	if draw.own == draws && p.drawsNewImage(draw) {
		return &refusal{
			draw.at.Node().Pos(), draw.name + " draws a new image each time, which can share a call with no other",
			"make the image once, and keep it",
		}
	}
	if draw.own != draws || innermostLoop(draw.at) != p.loop.at {
		return nil
	}
	if endsLoop(draw.at.Parent()) {
		return &refusal{draw.at.Node().Pos(), "the loop ends after " + draw.name + ", so there is only one draw", ""}
	}
	return nil
}

// drawsNewImage reports whether a draw's source is a local that is declared, in each turn of the loop, as a NewImage.
// The engine puts such an image among its sources only frames later.
func (p *plan) drawsNewImage(draw *call) bool {
	source, ok := draw.at.Node().(*ast.CallExpr).Args[0].(*ast.Ident)
	if !ok || draw.engine != drawImage {
		return false
	}
	for block := range draw.at.Enclosing((*ast.BlockStmt)(nil)) {
		if block.Contains(p.loop.at) {
			break
		}
		for _, statement := range block.Node().(*ast.BlockStmt).List {
			declaration, ok := statement.(*ast.AssignStmt)
			if !ok || len(declaration.Lhs) != 1 {
				continue
			}
			name, _ := declaration.Lhs[0].(*ast.Ident)
			if made, ok := declaration.Rhs[0].(*ast.CallExpr); ok && p.Defs[name] == p.Uses[source] {
				return engineName(p.callee(made)) == "ebiten.NewImage"
			}
		}
	}
	return false
}

// alwaysWith reports whether the flush before barrier comes each time that draw is made.
func alwaysWith(barrier, draw *call) bool {
	flush, at := statementOf(barrier.at), statementOf(draw.at)
	if !flush.Parent().Contains(at) {
		return false
	}
	for at.Parent() != flush.Parent() {
		if at = at.Parent(); isLoop(at) {
			return false
		}
	}
	// A guard between the two lets the draw go without the flush.
	for at.Node().Pos() < flush.Node().Pos() {
		for range at.Preorder((*ast.ReturnStmt)(nil), (*ast.BranchStmt)(nil)) {
			return false
		}
		at, _ = at.NextSibling()
	}
	return true
}

func innermostLoop(at inspector.Cursor) (loop inspector.Cursor) {
	for loop = range at.Enclosing((*ast.ForStmt)(nil), (*ast.RangeStmt)(nil)) {
		break
	}
	return loop
}

// endsLoop reports whether the statement after this one leaves the innermost loop.
func endsLoop(statement inspector.Cursor) bool {
	next, ok := statement.NextSibling()
	if !ok {
		return false
	}
	if jump, ok := next.Node().(*ast.BranchStmt); ok && jump.Tok == token.BREAK && jump.Label == nil {
		for left := range next.Enclosing((*ast.ForStmt)(nil), (*ast.RangeStmt)(nil), (*ast.CaseClause)(nil), (*ast.CommClause)(nil)) {
			return isLoop(left)
		}
	}
	_, returns := next.Node().(*ast.ReturnStmt)
	return returns
}

// outermost drops each plan whose loop runs only inside other batched loops. Their plans include its
// edits, and an End of its own would only flush their batch early.
func outermost(g *graph, plans []*plan) []*plan {
	callers := map[*function][]loop{} // the call sites, as loops so that loop.contains applies
	for _, f := range g.functions {
		for _, c := range f.calls {
			for _, callee := range c.callees {
				callers[callee] = append(callers[callee], loop{f, c.at})
			}
		}
	}
	inside := map[*function]bool{}
	var runsInside func(*function) bool
	runsInside = func(f *function) bool {
		if _, asked := inside[f]; !asked {
			inside[f] = false
			inside[f] = len(callers[f]) > 0 && !slices.ContainsFunc(callers[f], func(site loop) bool {
				inPlan := slices.ContainsFunc(plans, func(p *plan) bool { return p.loop.in != f && p.loop.contains(site) })
				return !inPlan && !runsInside(site.in)
			})
		}
		return inside[f]
	}
	return slices.DeleteFunc(slices.Clone(plans), func(p *plan) bool { return runsInside(p.loop.in) })
}
