package vet

import (
	"go/ast"
	"go/token"
	"go/types"
	"iter"
	"reflect"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/passes/inspect"
	"golang.org/x/tools/go/ast/inspector"
	"golang.org/x/tools/go/cfg"

	"github.com/molt/molt/internal/load"
)

// reader is what every check requires. It summarises the game's functions, also for the packages that
// import them.
var reader = &analysis.Analyzer{
	Name:       "moltsource",
	Doc:        "summarise what each function writes",
	Requires:   []*analysis.Analyzer{inspect.Analyzer},
	FactTypes:  []analysis.Fact{new(summary), new(packageFacts)},
	ResultType: reflect.TypeFor[*source](),
	Run:        readSource,
}

// source is one package, indexed for the checks.
type source struct {
	info         *types.Info
	root         inspector.Cursor
	declarations map[*types.Func]*ast.FuncDecl
	definitions  map[*types.Var][]definition
	summaries    map[*types.Func]*summary
	mutable      map[string]bool            // package variables that change while the game runs
	views        map[string]map[string]bool // by object type and pointer type
}

// packageFacts holds full names, since a package may say these things about another's variables and types.
type packageFacts struct {
	Mutable []string
	Views   []view
}

func (*packageFacts) AFact() {}

// A definition gives a variable a value: an expression, or the next of a range loop's.
type definition struct {
	name  ast.Expr
	value ast.Expr
	loop  *ast.RangeStmt
}

// check returns an analyzer that runs on the game's own packages.
func check(name, doc string, run func(*analysis.Pass, *source)) *analysis.Analyzer {
	return &analysis.Analyzer{
		Name: name, Doc: doc, Requires: []*analysis.Analyzer{reader},
		Run: func(pass *analysis.Pass) (any, error) {
			if s := pass.ResultOf[reader].(*source); s != nil {
				run(pass, s)
			}
			return nil, nil
		},
	}
}

// isLibrary reports whether a package is one whose bodies the checks do not read.
func isLibrary(pass *analysis.Pass) bool {
	path := pass.Pkg.Path()
	standard := pass.Module == nil || pass.Module.Path == "" || pass.Module.Path == "std"
	dependency := !standard && pass.Module.Version != ""
	return standard || dependency || path == load.ECS || path == load.Bridge
}

func readSource(pass *analysis.Pass) (any, error) {
	if isLibrary(pass) {
		return (*source)(nil), nil
	}
	s := &source{
		info: pass.TypesInfo, root: pass.ResultOf[inspect.Analyzer].(*inspector.Inspector).Root(),
		declarations: map[*types.Func]*ast.FuncDecl{}, definitions: map[*types.Var][]definition{},
		summaries: map[*types.Func]*summary{}, mutable: map[string]bool{}, views: map[string]map[string]bool{},
	}
	s.index()
	pass.ExportPackageFact(&packageFacts{s.findMutable(), s.findViews()})
	for _, fact := range pass.AllPackageFacts() {
		s.learn(fact.Fact.(*packageFacts))
	}
	for _, fact := range pass.AllObjectFacts() {
		s.summaries[fact.Object.(*types.Func)] = fact.Fact.(*summary)
	}
	// In the order of the source, so that recursion is cut at the same place in every run.
	for declaration := range nodes[*ast.FuncDecl](s.root) {
		f := s.info.Defs[declaration.Name].(*types.Func)
		pass.ExportObjectFact(f, s.summaryOf(f))
	}
	return s, nil
}

func (s *source) learn(facts *packageFacts) {
	for _, name := range facts.Mutable {
		s.mutable[name] = true
	}
	for _, v := range facts.Views {
		if s.views[v.Object] == nil {
			s.views[v.Object] = map[string]bool{}
		}
		s.views[v.Object][v.Pointer] = true
	}
}

func (s *source) index() {
	for c := range s.root.Preorder() {
		switch n := c.Node().(type) {
		case *ast.FuncDecl:
			if n.Body != nil {
				s.declarations[s.info.Defs[n.Name].(*types.Func)] = n
			}
		case *ast.KeyValueExpr:
			if v := s.variable(n.Key); v != nil && v.IsField() {
				s.define(definition{name: n.Key, value: n.Value})
			}
		case *ast.RangeStmt:
			s.define(definition{name: n.Key, loop: n})
			s.define(definition{name: n.Value, loop: n})
		default:
			for target, value := range assignments(n) {
				s.define(definition{name: target, value: value})
			}
		}
	}
}

func (s *source) define(d definition) {
	if v := s.variableOrField(d.name); v != nil {
		s.definitions[v] = append(s.definitions[v], d)
	}
}

// variable returns the variable that an expression is, or nil.
func (s *source) variable(expr ast.Expr) *types.Var {
	ident, ok := ast.Unparen(expr).(*ast.Ident)
	if !ok {
		return nil
	}
	v, _ := s.info.ObjectOf(ident).(*types.Var)
	return v
}

func (s *source) variableOrField(expr ast.Expr) *types.Var {
	if selector, ok := ast.Unparen(expr).(*ast.SelectorExpr); ok {
		expr = selector.Sel
	}
	return s.variable(expr)
}

// definition returns the only definition of a variable, if that is also where it is declared.
func (s *source) definition(v *types.Var) (definition, bool) {
	all := s.definitions[v]
	if len(all) != 1 || all[0].name.Pos() != v.Pos() || (all[0].value == nil && all[0].loop == nil) {
		return definition{}, false
	}
	return all[0], true
}

// assignments yields the targets of a statement or declaration, each with its value. The targets of one call
// all have that call, and those of ++ and += have nil.
func assignments(n ast.Node) iter.Seq2[ast.Expr, ast.Expr] {
	var targets, values []ast.Expr
	switch n := n.(type) {
	case *ast.AssignStmt:
		targets = n.Lhs
		if n.Tok == token.DEFINE || n.Tok == token.ASSIGN {
			values = n.Rhs
		}
	case *ast.IncDecStmt:
		targets = []ast.Expr{n.X}
	case *ast.ValueSpec:
		if values = n.Values; len(values) > 0 {
			for _, name := range n.Names {
				targets = append(targets, name)
			}
		}
	}
	return func(yield func(target, value ast.Expr) bool) {
		for i, target := range targets {
			var value ast.Expr
			if len(values) > 0 {
				value = values[min(i, len(values)-1)]
			}
			if !yield(target, value) {
				return
			}
		}
	}
}

// nodes yields the nodes of one type beneath a cursor.
func nodes[N ast.Node](within inspector.Cursor) iter.Seq[N] {
	return func(yield func(N) bool) {
		var example N
		for c := range within.Preorder(example) {
			if !yield(c.Node().(N)) {
				return
			}
		}
	}
}

// bodies yields the body of each function and function literal, with the function's cursor.
func (s *source) bodies() iter.Seq2[*ast.BlockStmt, inspector.Cursor] {
	return func(yield func(*ast.BlockStmt, inspector.Cursor) bool) {
		for c := range s.root.Preorder((*ast.BlockStmt)(nil)) {
			switch c.Parent().Node().(type) {
			case *ast.FuncDecl, *ast.FuncLit:
				if !yield(c.Node().(*ast.BlockStmt), c.Parent()) {
					return
				}
			}
		}
	}
}

func (s *source) controlFlow(body *ast.BlockStmt) *cfg.CFG {
	return cfg.New(body, func(call *ast.CallExpr) bool { return !calls(s.info, call, "panic", "os.Exit") })
}

func fullName(object types.Object) string { return object.Pkg().Path() + "." + object.Name() }

// findMutable lists the package variables that are assigned outside init and main.
func (s *source) findMutable() (names []string) {
	for declaration := range nodes[*ast.FuncDecl](s.root) {
		if name := declaration.Name.Name; declaration.Recv == nil && (name == "init" || name == "main") {
			continue
		}
		for n := range ast.Preorder(declaration) {
			for target := range assignments(n) {
				if v := s.placeOf(target).variable; isGlobal(v) {
					names = append(names, fullName(v))
				}
			}
		}
	}
	return names
}
