package instrument

import (
	"fmt"
	"go/ast"
	"go/types"
	"regexp"
	"strings"

	"github.com/molt/molt/internal/load"
)

// readsEntities matches the functions of package ecs that lead to the components of many entities.
var readsEntities = regexp.MustCompile(`^(NewQuery\d?|NewSystem|Exclusive|EachChunk|Update\d|Each\d|DespawnIf)$`)

// watchQueries makes the matches of the queries in package variables part of the state, unless the
// game has stand-ins of its own. That is all of its entities if it has no other query or system.
func (in *instrumenter) watchQueries() {
	if in.StandIns {
		return
	}
	watched, readers := 0, 0
	for _, f := range in.files {
		for node := range ast.Preorder(f.File) {
			if call, ok := node.(*ast.CallExpr); ok && readsEntities.MatchString(f.imported(call.Fun, load.ECS)) {
				readers++
			}
		}
		for _, decl := range f.Decls {
			general, _ := decl.(*ast.GenDecl)
			for i := 0; general != nil && i < len(general.Specs); i++ {
				if spec, ok := general.Specs[i].(*ast.ValueSpec); ok && len(spec.Values) == 1 && f.watchQuery(spec.Names[0].Name, spec.Values[0]) {
					watched++
				}
			}
		}
	}
	in.StandIns = watched > 0 && watched == readers
}

// watchQuery reports whether value makes a query over named components of a named world, and watches it if so.
func (f *file) watchQuery(name string, value ast.Expr) bool {
	call, ok := value.(*ast.CallExpr)
	if !ok || name == "_" || !strings.HasPrefix(f.imported(call.Fun, load.ECS), "NewQuery") || len(call.Args) == 0 || lastName(call.Args[0]) == "" {
		return false
	}
	constructor, components := instantiation(call.Fun)
	for _, arg := range call.Args[1:] {
		term, ok := arg.(*ast.CallExpr)
		if !ok {
			return false
		}
		switch _, arguments := instantiation(term.Fun); f.imported(term.Fun, load.ECS) {
		case "Writes":
			components = append(components, arguments...)
		case "With", "Without", "Reads":
		default:
			return false
		}
	}
	ecs, world := types.ExprString(constructor.(*ast.SelectorExpr).X), types.ExprString(call.Args[0])
	var fields, lookups, values string
	for i, component := range components {
		if lastName(component) == "" {
			return false
		}
		fields += types.ExprString(component) + ";"
		lookups += fmt.Sprintf("_molt%d := %s.LookupOf[%s](%s);", i, ecs, types.ExprString(component), world)
		values += fmt.Sprintf("_molt%d.Get(_moltEntity),", i)
	}
	// A job that is still running owns the components.
	f.init = append(f.init, fmt.Sprintf(
		"%[1]s.Query(%[2]q, %[3]q, func(_moltYield func(%[4]s.Entity, struct{%[5]s})) { if !%[6]s.Locked() { %[7]s for _moltEntity := range %[8]s.EntitiesInOrder() { _moltYield(_moltEntity, struct{%[5]s}{%[9]s}) } } })",
		probe, f.label, strings.TrimSuffix(name, "Query"), ecs, fields, world, lookups, name, values))
	return true
}

// instantiation splits F[A, B] into F and its type arguments.
func instantiation(expr ast.Expr) (ast.Expr, []ast.Expr) {
	switch e := expr.(type) {
	case *ast.IndexExpr:
		return e.X, []ast.Expr{e.Index}
	case *ast.IndexListExpr:
		return e.X, e.Indices
	}
	return expr, nil
}
