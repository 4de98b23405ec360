package vet

// A system's value parameter is a copy, so what is assigned to it is lost:
//
//	func bounce(p Position, v Velocity) Position { v.Y = -v.Y; ... } // before
//	func bounce(p Position, v *Velocity) Position { v.Y = -v.Y; ... } // after
//
// So is an assignment to a copy that Get or a range over a column gave, if nothing then uses the copy.

import (
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ast/inspector"
)

var lostWrite = check("lostwrite", "report an assignment to a copy of a component", func(pass *analysis.Pass, s *source) {
	for _, sys := range s.systems() {
		for _, w := range sys.writes {
			if w.depth == 0 && slices.Contains(sys.values, w.variable) {
				pass.ReportRangef(w.at, "%s assigns to its value parameter %s, which does not change the entity: take a *%s, or work on a local variable",
					sys.name, w.variable.Name(), typeName(w.variable.Type()))
			}
		}
	}

	lent, lastUse := s.lentColumns(), map[*types.Var]*ast.Ident{}
	for ident := range nodes[*ast.Ident](s.root) {
		lastUse[s.variable(ident)] = ident
	}
	for c := range s.root.Preorder((*ast.AssignStmt)(nil), (*ast.IncDecStmt)(nil), (*ast.ExprStmt)(nil)) {
		n := c.Node()
		if statement, ok := n.(*ast.ExprStmt); ok {
			n = statement.X
		}
		for _, w := range s.writesBy(n) {
			if w.depth != 0 || !s.isComponentCopy(w.variable, lent) {
				continue
			}
			if usedAgain := lastUse[w.variable].End() > n.End() || inInnerLoop(c, w.variable); !usedAgain {
				pass.ReportRangef(w.at, "%s is a copy of the component, and is not used again: write through Edit or the column's index", w.variable.Name())
			}
		}
	}
})

func (s *source) isComponentCopy(v *types.Var, lent map[*types.Var]bool) bool {
	d, ok := s.definition(v)
	switch {
	case !ok:
		return false
	case d.loop == nil:
		return calls(s.info, d.value, "ecs.Lookup.Get")
	}
	column := s.resolve(s.placeOf(d.loop.X).deeper(1))
	return d.name == d.loop.Value && column.depth == 1 && (lent[column.variable] || s.inColumn(column))
}

// inInnerLoop reports whether a statement can run again while v lives, and so may read what it wrote.
func inInnerLoop(statement inspector.Cursor, v *types.Var) bool {
	for loop := range statement.Enclosing((*ast.ForStmt)(nil), (*ast.RangeStmt)(nil), (*ast.FuncLit)(nil)) {
		return loop.Node().Pos() > v.Pos()
	}
	return false
}

// inColumn reports whether a place is reached from a pointer or a slice that the ECS handed out.
func (s *source) inColumn(p place) bool {
	if p.call != nil {
		return calls(s.info, p.call, columnAccess...)
	}
	d, ok := s.definition(p.variable)
	return ok && (calls(s.info, d.value, rowAccess...) || d.loop != nil && calls(s.info, d.loop.X, columnLoops...))
}
