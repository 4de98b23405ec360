package vet

// A loop over a query cannot go on past a structural change. It panics, but perhaps only at the game's first death:
//
//	for e, h := range q.All() { if h.Points <= 0 { w.Despawn(e) } }        // before
//	for e, h := range q.All() { if h.Points <= 0 { commands.Despawn(e) } } // after
//
// A loop over entities may end right after the change. A loop over chunks refuses it in any case.

import (
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/cfg"
	"golang.org/x/tools/go/types/typeutil"
)

var changeInLoop = check("changeinloop", "report a structural change inside a range over a query", func(pass *analysis.Pass, s *source) {
	for body := range s.bodies() {
		for _, block := range s.controlFlow(body).Blocks {
			for _, change := range s.sureChanges(block) {
				if loop := s.loopStoppedBy(change, block, body); loop != nil {
					pass.ReportRangef(change, "%s makes a structural change, so the loop on line %d panics: record the change in Commands and apply them after the loop",
						types.ExprString(change.Fun), pass.Fset.Position(loop.Pos()).Line)
				}
			}
		}
	}
})

// sureChanges returns a block's calls that are structural changes whichever components their entity has.
func (s *source) sureChanges(block *cfg.Block) (changes []*ast.CallExpr) {
	for _, n := range block.Nodes {
		if _, deferred := n.(*ast.DeferStmt); deferred || !block.Live {
			continue
		}
		for part := range ownNodes(n) {
			if call, ok := part.(*ast.CallExpr); ok && s.summaryOf(typeutil.Callee(s.info, call)).Change == surely {
				changes = append(changes, call)
			}
		}
	}
	return changes
}

func (s *source) loopStoppedBy(change *ast.CallExpr, block *cfg.Block, function *ast.BlockStmt) *ast.RangeStmt {
	for n := range ownNodes(function) {
		loop, ok := n.(*ast.RangeStmt)
		if !ok || !within(change, loop.Body) || s.inAnotherWorld(change, loop, function) {
			continue
		}
		overChunks, overEntities := calls(s.info, loop.X, chunkLoops...), calls(s.info, loop.X, entityLoops...)
		if overChunks || overEntities && goesOn(loop, block) {
			return loop
		}
	}
	return nil
}

func within(inner, outer ast.Node) bool {
	return outer.Pos() <= inner.Pos() && inner.End() <= outer.End()
}

// goesOn reports whether a path leads from a block in the loop's body to its next iteration.
func goesOn(loop *ast.RangeStmt, from *cfg.Block) bool {
	reached := []*cfg.Block{from}
	for i := 0; i < len(reached); i++ {
		for _, next := range reached[i].Succs {
			if next.Kind == cfg.KindRangeLoop && next.Stmt == loop {
				return true
			}
			if next.Stmt != nil && within(next.Stmt, loop.Body) && !slices.Contains(reached, next) {
				reached = append(reached, next)
			}
		}
	}
	return false
}

// inAnotherWorld reports whether the function makes the loop's query from one world variable, and changes another.
func (s *source) inAnotherWorld(change *ast.CallExpr, loop *ast.RangeStmt, function *ast.BlockStmt) bool {
	made, ok := s.valueOf(receiverOf(loop.X)).(*ast.CallExpr)
	if !ok || len(made.Args) == 0 || !within(made, function) {
		return false
	}
	looped, changed := s.variable(s.valueOf(made.Args[0])), s.variable(s.valueOf(receiverOf(change)))
	if looped == nil || changed == nil {
		looped, changed = s.variable(made.Args[0]), s.variable(receiverOf(change))
	}
	isWorld := func(v *types.Var) bool { return v != nil && isECSType(v.Type(), "World") }
	return isWorld(looped) && isWorld(changed) && looped != changed
}

// receiverOf returns x in the call x.f(), or nil.
func receiverOf(expr ast.Expr) ast.Expr {
	if call, ok := ast.Unparen(expr).(*ast.CallExpr); ok {
		if method, ok := ast.Unparen(call.Fun).(*ast.SelectorExpr); ok {
			return method.X
		}
	}
	return nil
}
