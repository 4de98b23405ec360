package instrument

import (
	"go/ast"
	"go/token"
	"regexp"
	"slices"
	"strings"

	"github.com/molt/molt/internal/load"
	"github.com/molt/molt/internal/port/report"
	"github.com/molt/molt/internal/verify/internal/patch"
)

// A System is a function that works on entities.
type System struct {
	Name string // such as main.moveSparks
	At   report.Position
	// Tracked says that its entities are objects that the bridge tracks.
	Tracked bool
}

// perEntity matches the functions of package ecs that make a system of a function of one entity.
var perEntity = regexp.MustCompile(`^(Update\d|Each\d|DespawnIf)$`)

// markSystems counts the entities that each system runs on.
func (in *instrumenter) markSystems() {
	defer in.markTracked()
	queries, counted := in.queryNames(), map[*ast.BlockStmt]bool{}
	for _, f := range in.files {
		for _, decl := range f.Decls {
			if function, ok := decl.(*ast.FuncDecl); ok {
				if _, isStandIn := directive(function.Doc, standIn); isStandIn {
					continue
				}
			}
			owner := System{Name: f.label + "." + declName(decl), At: in.position(decl.Pos())}
			for node := range ast.Preorder(decl) {
				switch n := node.(type) {
				case *ast.RangeStmt:
					in.markLoop(f, owner, n, func(name string) bool { return queries[query{name, nil}] || queries[query{name, decl}] })
				case *ast.CallExpr:
					in.markArgument(f, owner, n, counted)
				}
			}
		}
	}
}

// markTracked says so of each system, if the game has a bridge.World run them on its containers.
func (in *instrumenter) markTracked() {
	for _, f := range in.files {
		for node := range ast.Preorder(f.File) {
			if call, ok := node.(*ast.CallExpr); ok && f.imported(call.Fun, load.Bridge) == "NewSystems" {
				for i := range in.Systems {
					in.Systems[i].Tracked = true
				}
				return
			}
		}
	}
}

// namesWorld reports whether the file may make a world: by package ecs, or by one of the library's that keep their own.
func (f *file) namesWorld() bool {
	for node := range ast.Preorder(f.File) {
		if selector, ok := node.(*ast.SelectorExpr); ok {
			qualifier, _ := selector.X.(*ast.Ident)
			if qualifier == nil {
				continue
			}
			from := f.importPath(qualifier.Name)
			if from == load.ECS && strings.Contains(selector.Sel.Name, "World") || from == load.Bridge || strings.HasPrefix(from, load.Molt+"/convert") {
				return true
			}
		}
	}
	// What a dot imports cannot be told from the game's own names.
	return f.importPath(".") != ""
}

// markLoop counts in a loop over bridge.Column, or over a query.
func (in *instrumenter) markLoop(f *file, owner System, loop *ast.RangeStmt, isQuery func(name string) bool) {
	call, ok := loop.X.(*ast.CallExpr)
	if !ok {
		return
	}
	var method string
	if selector, ok := call.Fun.(*ast.SelectorExpr); ok && isQuery(lastName(selector.X)) {
		method = selector.Sel.Name
	}
	switch key := lastName(loop.Key); {
	case slices.Contains([]string{"All", "InOrder", "Entities", "EntitiesInOrder"}, method):
		in.count(f, loop.Body, owner, "1")
	case key == "" || key == "_":
	case method == "Chunks" || method == "FirstChunks":
		in.count(f, loop.Body, owner, key+".Len()")
	case f.imported(call.Fun, load.Bridge) == "Column":
		owner.Tracked = true
		in.count(f, loop.Body, owner, "len("+key+")")
	}
}

// markArgument counts in the function that a call such as ecs.Update2(move) makes a system of.
func (in *instrumenter) markArgument(f *file, owner System, call *ast.CallExpr, counted map[*ast.BlockStmt]bool) {
	maker := f.imported(call.Fun, load.ECS)
	overColumns := strings.HasPrefix(maker, "Columns")
	if len(call.Args) == 0 || maker != "EachChunk" && !overColumns && !perEntity.MatchString(maker) {
		return
	}
	function := call.Args[0]
	if name, ok := function.(*ast.BasicLit); ok && overColumns {
		function = call.Args[len(call.Args)-1]
		owner = System{Name: f.label + "." + strings.Trim(name.Value, "\"`"), At: in.position(call.Pos())}
	}
	literal, ok := function.(*ast.FuncLit)
	if !ok {
		named := in.callees(f, &ast.CallExpr{Fun: function})
		if len(named) != 1 {
			return
		}
		f, literal = named[0].file, &ast.FuncLit{Type: named[0].Type, Body: named[0].Body}
		owner = System{Name: f.label + "." + declName(named[0].FuncDecl), At: in.position(named[0].Pos())}
	}
	entities := "1"
	if parameters := literal.Type.Params.List; maker == "EachChunk" || overColumns {
		if len(parameters) == 0 || len(parameters[0].Names) == 0 || parameters[0].Names[0].Name == "_" {
			return
		}
		entities = parameters[0].Names[0].Name + ".Len()"
		if _, isColumn := parameters[0].Type.(*ast.ArrayType); isColumn {
			entities = "len(" + parameters[0].Names[0].Name + ")"
		} else if overColumns {
			return
		}
	}
	if !counted[literal.Body] {
		counted[literal.Body] = true
		in.count(f, literal.Body, owner, entities)
	}
}

func (in *instrumenter) count(f *file, body *ast.BlockStmt, system System, entities string) {
	number := slices.IndexFunc(in.Systems, func(s System) bool { return s.At == system.At })
	if number < 0 {
		number, in.Systems = len(in.Systems), append(in.Systems, system)
	}
	f.insert(body.Lbrace+1, "%s.Ran(%d, %s);", probe, number, entities)
}

// A query is a name that holds one, and the function that declares it, if it is a local or a parameter.
type query struct {
	name string
	in   ast.Decl
}

// queryNames finds the variables, fields and parameters that hold a query.
func (in *instrumenter) queryNames() map[query]bool {
	names := map[query]bool{}
	for _, f := range in.files {
		for _, decl := range f.Decls {
			f.addQueries(names, decl)
		}
	}
	return names
}

func (f *file) addQueries(names map[query]bool, decl ast.Decl) {
	_, inFunction := decl.(*ast.FuncDecl)
	add := func(name, typeOrValue ast.Expr, local bool) {
		switch e := typeOrValue.(type) {
		case *ast.StarExpr:
			typeOrValue = e.X
		case *ast.CallExpr:
			typeOrValue = e.Fun
		}
		found := query{name: lastName(name)}
		if local {
			found.in = decl
		}
		if strings.Contains(f.imported(typeOrValue, load.ECS), "Query") && found.name != "" {
			names[found] = true
		}
	}
	for node := range ast.Preorder(decl) {
		switch n := node.(type) {
		case *ast.Field:
			for _, name := range n.Names {
				add(name, n.Type, inFunction)
			}
		case *ast.ValueSpec:
			for i := range n.Values {
				add(n.Names[i], n.Values[i], inFunction)
			}
		case *ast.AssignStmt:
			for i := range n.Rhs {
				add(n.Lhs[i], n.Rhs[i], n.Tok == token.DEFINE)
			}
		}
	}
}

// lastName returns the x of x or of a.x.
func lastName(expr ast.Expr) string {
	switch e := expr.(type) {
	case *ast.Ident:
		return e.Name
	case *ast.SelectorExpr:
		return e.Sel.Name
	}
	return ""
}

func declName(decl ast.Decl) string {
	if function, ok := decl.(*ast.FuncDecl); ok {
		return patch.FuncName(function)
	}
	for node := range ast.Preorder(decl) {
		if name, ok := node.(*ast.Ident); ok {
			return name.Name
		}
	}
	return ""
}
