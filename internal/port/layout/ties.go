package layout

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/molt/molt/internal/effects"
	"github.com/molt/molt/internal/port/index"
)

// Tied returns a field that has to join the group if the group is to be embedded as one struct, or
// -1. Methods are the names of those that move with the group.
func (s *Survey) Tied(named *types.Named, group []int, methods []string) int {
	fields := named.Underlying().(*types.Struct)
	// Moving one of two fields that offer the same name changes which of them the name selects.
	moving := slices.Clone(methods)
	for _, i := range group {
		moving = append(moving, Names(fields.Field(i))...)
	}
	for i := range fields.NumFields() {
		if !slices.Contains(group, i) && slices.ContainsFunc(Names(fields.Field(i)), func(name string) bool { return name != "_" && slices.Contains(moving, name) }) {
			return i
		}
	}
	for _, literal := range s.Of(named).Literals {
		if i := s.overtaken(fields, literal, group); i >= 0 {
			return i
		}
	}
	return -1
}

// Names returns the field's name, and the names that it promotes if it is embedded.
func Names(field *types.Var) []string {
	var names []string
	seen := map[types.Type]bool{}
	var visit func(*types.Var)
	visit = func(field *types.Var) {
		names = append(names, field.Name())
		t := index.Deref(field.Type())
		if !field.Embedded() || seen[t] {
			return
		}
		seen[t] = true
		for _, form := range []types.Type{t, types.NewPointer(t)} {
			for method := range types.NewMethodSet(form).Methods() {
				names = append(names, method.Obj().Name())
			}
		}
		if fields, ok := t.Underlying().(*types.Struct); ok {
			for inner := range fields.Fields() {
				visit(inner)
			}
		}
	}
	visit(field)
	return names
}

// overtaken returns a field whose value would be computed too late if the literal's elements for
// the group were gathered at the first of them, or -1.
func (s *Survey) overtaken(fields *types.Struct, literal *ast.CompositeLit, group []int) int {
	order := s.FieldsOf(fields, literal)
	of := func(i int) *effects.Set { return s.a.Of(effects.Scope{}, ValueOf(literal.Elts[i])) }
	first := slices.IndexFunc(order, func(field int) bool { return slices.Contains(group, field) })
	for i := first + 1; first >= 0 && i < len(order); i++ {
		for j := i + 1; j < len(order) && !slices.Contains(group, order[i]); j++ {
			if slices.Contains(group, order[j]) && s.a.Conflict(of(i), of(j), effects.SameElement) != nil {
				return order[i]
			}
		}
	}
	return -1
}

// FieldsOf returns the index of the field that each element of a struct literal sets.
func (s *Survey) FieldsOf(fields *types.Struct, literal *ast.CompositeLit) []int {
	order := make([]int, len(literal.Elts))
	for i, element := range literal.Elts {
		order[i] = i
		if pair, ok := element.(*ast.KeyValueExpr); ok {
			order[i] = slices.Index(slices.Collect(fields.Fields()), s.a.LiteralField(fields, pair.Key, i))
		}
	}
	return order
}

// ValueOf returns a literal's element without its key.
func ValueOf(element ast.Expr) ast.Expr {
	if pair, ok := element.(*ast.KeyValueExpr); ok {
		return pair.Value
	}
	return element
}

// HoldsLock reports whether a t must not be copied.
func HoldsLock(t types.Type) bool {
	return index.Holds(t, func(t types.Type) bool {
		named, ok := types.Unalias(t).(*types.Named)
		return ok && (slices.Contains([]string{"sync", "sync/atomic"}, index.PackageOf(named.Obj())) ||
			index.IsNamed(t, "strings", "Builder") || index.IsNamed(t, "container/list", "List"))
	})
}
