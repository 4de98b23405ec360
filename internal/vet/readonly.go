package vet

// The schedule runs readers of a component side by side, and change detection does not see their writes:
//
//	func spend(b Bag) { b.Items[0] = nil }  // before: b is a copy, but its slice is the entity's
//	func spend(b *Bag) { b.Items[0] = nil } // after
//
// The same goes for a column from ecs.Read, a typed loop with a Reads term, and what Get returns.

import (
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/types/typeutil"
)

var readOnly = check("readonly", "report a write through a component that is declared as read", func(pass *analysis.Pass, s *source) {
	for _, sys := range s.systems() {
		for _, w := range oncePerNode(sys.writes, func(w write) bool { return w.depth > 0 && slices.Contains(sys.values, w.variable) }) {
			pass.ReportRangef(w.at, "%s writes through %s, which it declares as read: take a *%s",
				sys.name, w.variable.Name(), typeName(w.variable.Type()))
		}
		for _, w := range oncePerNode(sys.writes, func(w write) bool { return w.depth > 0 && slices.Contains(sys.lent, w.variable) }) {
			if isECSType(w.variable.Type(), "In") {
				pass.ReportRangef(w.at, "%s writes through %s, which it declares as read: take a %s",
					sys.name, w.variable.Name(), typeName(w.variable.Type().Underlying()))
			}
		}
	}
	for c := range s.root.Preorder((*ast.AssignStmt)(nil), (*ast.IncDecStmt)(nil), (*ast.CallExpr)(nil)) {
		for _, w := range oncePerNode(s.writesBy(c.Node()), func(w write) bool { return w.depth > 0 }) {
			if problem := s.readOnlyOrigin(w.place); problem != "" {
				pass.ReportRangef(w.at, "this writes through %s", problem)
			}
		}
	}
})

// oncePerNode returns the writes that matter. A call may write one operand at several depths.
func oncePerNode(writes []write, matters func(write) bool) []write {
	writes = slices.DeleteFunc(slices.Clone(writes), func(w write) bool { return !matters(w) })
	return slices.CompactFunc(writes, func(a, b write) bool { return a.at == b.at && a.variable == b.variable && a.call == b.call })
}

// readOnlyOrigin says why a place must not be written, and what to do instead. It is empty if it may be.
func (s *source) readOnlyOrigin(p place) string {
	if p.call == nil {
		d, _ := s.definition(p.variable)
		if calls(s.info, d.value, rowAccess...) {
			d, _ = s.definition(s.variable(receiverOf(d.value)))
		}
		if d.loop != nil && s.yieldsForReading(d.loop.X, p.variable.Type()) {
			return p.variable.Name() + ", which the query only reads: drop its Reads term"
		}
		return ""
	}
	switch nameOf(typeutil.Callee(s.info, p.call)) {
	case "ecs.Read":
		return "a column from ecs.Read: use ecs.Write and a Writes term"
	case "ecs.Chunk.Entities":
		return "a chunk's list of entities: clone it first"
	case "ecs.SharedValue":
		return "a shared component's value: use Store.Set"
	case "ecs.Lookup.Get":
		if method, ok := ast.Unparen(p.call.Fun).(*ast.SelectorExpr); ok && isECSType(s.info.TypeOf(method.X), "Lookup") {
			return "a component from a Lookup: use Store.Edit"
		}
	}
	if calls(s.info, s.valueOf(p.call.Fun), "ecs.ReadResource") {
		return "a resource from ecs.ReadResource: use ecs.Resource"
	}
	return ""
}

// yieldsForReading reports whether a loop is over a typed query that has a Reads term for a pointer's type.
func (s *source) yieldsForReading(sequence ast.Expr, pointer types.Type) bool {
	query := s.valueOf(receiverOf(sequence))
	if !calls(s.info, sequence, entityLoops...) || !calls(s.info, query, typedQueries...) {
		return false
	}
	return slices.ContainsFunc(query.(*ast.CallExpr).Args, func(term ast.Expr) bool {
		if term = s.valueOf(term); !calls(s.info, term, "ecs.Reads") {
			return false
		}
		instance, ok := term.(*ast.CallExpr).Fun.(*ast.IndexExpr)
		return ok && types.Identical(types.NewPointer(s.info.TypeOf(instance.Index)), pointer)
	})
}

// valueOf returns the one value that the package gives to a variable or a field, or else the expression.
func (s *source) valueOf(expr ast.Expr) ast.Expr {
	expr = ast.Unparen(expr)
	if all := s.definitions[s.variableOrField(expr)]; len(all) == 1 && all[0].value != nil {
		return ast.Unparen(all[0].value)
	}
	return expr
}
