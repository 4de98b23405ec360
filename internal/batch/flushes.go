package batch

import (
	"go/ast"
	"slices"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"
)

// This file places the flushes within one function.

// needsFlush reports whether a Flush has to go just before c. If c's callees both touch images and draw, the
// flushes go inside them instead. That does not work for an iterator, since the loop body that it runs may
// draw, and is not among its calls.
func needsFlush(c *call) bool {
	return c.own&touches != 0 || c.effect()&touches != 0 && (c.effect()&draws == 0 || isLoop(c.at))
}

// checkFlushable refuses unless nothing is drawn between the start of c's statement and c.
func checkFlushable(c *call, calls []*call) *refusal {
	pos, statement := c.at.Node().Pos(), statementOf(c.at)
	if under(c.at, edge.DeferStmt_Call) {
		return &refusal{pos, c.name + " uses an image and is deferred, so no flush can go just before it", "call it without defer"}
	}
	repeats := isLoop(c.at)
	for at := c.at; at != statement; at = at.Parent() {
		repeats = repeats || under(at, edge.ForStmt_Cond, edge.ForStmt_Post, edge.RangeStmt_Key, edge.RangeStmt_Value)
	}
	for _, other := range calls {
		switch {
		case other.effect()&draws == 0 || !statement.Contains(other.at):
		case other == c && !c.callsBack:
		case repeats || other == c || statementOf(other.at) == statement && !other.at.Contains(c.at):
			return &refusal{pos, c.name + " uses an image in a statement that also draws, so no flush can go between them", "give it a statement of its own"}
		}
	}
	return nil
}

// placeFlushes returns the statements that need a Flush before them: one for each barrier, unless
// nothing can have been drawn since an earlier Flush. The barriers come in source order.
func placeFlushes(barriers, calls []*call) (statements []inspector.Cursor) {
	for _, barrier := range barriers {
		at := statementOf(barrier.at)
		if !slices.ContainsFunc(statements, func(earlier inspector.Cursor) bool { return staysEmpty(earlier, at, calls) }) {
			statements = append(statements, at)
		}
	}
	return statements
}

// staysEmpty reports whether the statement earlier dominates later, with no draw between them.
func staysEmpty(earlier, later inspector.Cursor, calls []*call) bool {
	if earlier == later {
		return true
	}
	if !earlier.Parent().Contains(later) || later.Node().Pos() < earlier.Node().Pos() {
		return false
	}
	start, end := earlier.Node().Pos(), later.Node().Pos()
	for at := later; at != earlier.Parent(); at = at.Parent() {
		if isLoop(at) { // in the next iteration, all of the body has run before later
			end = at.Node().End()
		}
	}
	return !slices.ContainsFunc(calls, func(c *call) bool {
		pos := c.at.Node().Pos()
		return c.effect()&draws != 0 && start <= pos && pos < end
	})
}

// statementOf returns the innermost statement around at before which another can be put.
func statementOf(at inspector.Cursor) inspector.Cursor {
	for {
		switch at.Node().(type) {
		case *ast.CaseClause, *ast.CommClause:
		default:
			if under(at, edge.BlockStmt_List, edge.CaseClause_Body, edge.CommClause_Body) {
				return at
			}
		}
		at = at.Parent()
	}
}
