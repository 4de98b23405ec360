package loops

import (
	"go/ast"
	"slices"

	"github.com/molt/molt/internal/syntax"
)

// advances returns the statements by which a loop goes on, if each turn ends by either stepping its index or
// removing its element. Otherwise it returns nil.
//
//	for i := 0; i < len(c); {
//		if c[i].dead { c = slices.Delete(c, i, i+1) } else { i++ }
//	}
func (l *Loop) advances() (stmts []ast.Stmt) {
	if !l.countsByHand {
		return nil
	}
	body := syntax.LoopBody(l.Stmt)
	ways := [][]ast.Stmt{body.List}
	for _, jump := range l.Jumps(body) {
		if block, at := l.Block(jump); l.Continues(jump, l.Stmt) {
			ways = append(ways, block[:max(at, 0)])
		}
	}
	for ; len(ways) > 0; ways = ways[1:] {
		way := ways[0]
		if len(way) == 0 {
			return nil
		}
		switch last := way[len(way)-1].(type) {
		case *ast.BlockStmt:
			ways = append(ways, last.List)
		case *ast.IfStmt:
			if last.Else == nil {
				return nil
			}
			ways = append(ways, last.Body.List, []ast.Stmt{last.Else})
		case *ast.BranchStmt: // it has a way of its own, or ends the loop
		default:
			advance := l.advanceAtEnd(way)
			if advance == nil {
				return nil
			}
			stmts = append(stmts, advance...)
		}
	}
	return stmts
}

// advanceAtEnd returns the i++, or the removal of the loop's element, that some statements end with, or nil.
func (l *Loop) advanceAtEnd(way []ast.Stmt) []ast.Stmt {
	last := way[len(way)-1]
	if l.Steps(last, l.Key, 1) {
		return []ast.Stmt{last}
	}
	for _, first := range way {
		if r := RemovalAt(l.Index, first); r != nil && slices.Contains(r.Stmts, last) && l.removesOwn(r) && l.leavesNoCopy(r.Stmts) {
			return r.Stmts
		}
	}
	return nil
}
