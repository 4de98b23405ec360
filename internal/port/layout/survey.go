// Package layout decides how far a struct's shape may change without the game noticing: whether it
// may embed its components, hold a link, or point into the ECS.
package layout

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/molt/molt/internal/effects"
	"github.com/molt/molt/internal/load"
	"github.com/molt/molt/internal/port/index"
	"github.com/molt/molt/internal/port/report"
)

// Survey records how the game uses each of its struct types.
type Survey struct {
	a           *effects.Analysis
	uses        map[*types.TypeName]*Uses
	reflected   map[look]bool
	concurrent  index.Reached
	callsByName token.Pos
}

// Uses is how the game uses one struct type.
type Uses struct {
	// Fixed is why the struct has to stay as it is, Copied why it cannot hold a link or views, and
	// Duplicated a place that copies an existing one. Each may be nil.
	Fixed, Copied, Duplicated *report.Blocker
	Literals                  []*ast.CompositeLit
	News                      []*ast.CallExpr // new(T)
	Selectors                 []*ast.SelectorExpr
	Embedders                 []*ast.Field
	Spec                      *ast.TypeSpec
}

// NewSurvey looks through all of the game's files, its tests included. Concurrent is the code that
// other goroutines run.
func NewSurvey(a *effects.Analysis, concurrent index.Reached) *Survey {
	s := &Survey{a: a, concurrent: concurrent, uses: map[*types.TypeName]*Uses{}, reflected: map[look]bool{}}
	for _, pkg := range a.Packages {
		for _, file := range pkg.Syntax {
			for node := range ast.Preorder(file) {
				s.note(node)
				s.noteOutsider(pkg.PkgPath, node)
			}
		}
	}
	return s
}

// Of returns the uses of a struct type of the game.
func (s *Survey) Of(named *types.Named) *Uses {
	u := s.uses[named.Obj()]
	if u == nil {
		u = &Uses{}
		s.uses[named.Obj()] = u
	}
	return u
}

// lookup returns the uses of t if it is one of the game's struct types, and nil otherwise.
func (s *Survey) lookup(t types.Type) (*Uses, string) {
	if named, ok := types.Unalias(t).(*types.Named); ok && index.Is[*types.Struct](named) && s.a.Own(named.Obj().Pkg()) != nil {
		return s.Of(named), named.Obj().Name()
	}
	return nil, ""
}

func (s *Survey) set(slot **report.Blocker, pos token.Pos, reason, remedy string) {
	if *slot == nil {
		*slot = &report.Blocker{Position: s.a.Position(pos), Reason: reason, Remedy: remedy}
	}
}

func (s *Survey) fix(t types.Type, pos token.Pos, why string) {
	if u, name := s.lookup(t); u != nil {
		s.set(&u.Fixed, pos, name+" "+why, "use another type there; until then each pass copies values in and out")
	}
}

func (s *Survey) copied(t types.Type, pos token.Pos, why string) {
	if u, name := s.lookup(t); u != nil {
		s.set(&u.Copied, pos, name+" "+why, "handle each "+name+" only through a pointer from &"+name+"{…}")
	}
}

func (s *Survey) note(node ast.Node) {
	switch n := node.(type) {
	case *ast.TypeSpec:
		s.noteDeclaration(n)
	case *ast.RangeStmt:
		if n.Value != nil {
			s.duplicate(s.a.TypeOf(n.Value), n.Pos())
		}
	case *ast.CallExpr:
		s.noteCall(n)
	case *ast.CompositeLit:
		if u, _ := s.lookup(index.Deref(s.a.TypeOf(n))); u != nil {
			u.Literals = append(u.Literals, n)
			s.noteBlank(n)
		}
	case *ast.SelectorExpr:
		if selection := s.a.Selections[n]; selection != nil {
			if u, _ := s.lookup(index.Deref(selection.Recv())); u != nil {
				u.Selectors = append(u.Selectors, n)
			}
		}
	case *ast.Ident:
		for arg := range s.a.Instances[n].TypeArgs.Types() {
			if index.PackageOf(s.a.Uses[n]) != load.Bridge {
				s.duplicate(arg, n.Pos())
			}
		}
	}
	e, ok := node.(ast.Expr)
	switch tv := s.a.Types[e]; {
	case !ok || e != ast.Unparen(e):
	case tv.IsType():
		s.noteType(e, tv.Type)
	case tv.IsValue():
		s.noteValue(e, tv.Type)
	}
}

// noteOutsider fixes a struct that is made in a package which could not import its components.
func (s *Survey) noteOutsider(path string, node ast.Node) {
	e, _ := node.(ast.Expr)
	call, _ := node.(*ast.CallExpr)
	if _, literal := node.(*ast.CompositeLit); !literal && (call == nil || s.a.Builtin(call, "new") == nil) {
		return
	}
	if named, ok := types.Unalias(index.Deref(s.a.TypeOf(e))).(*types.Named); ok && !load.CanImport(path, index.PackageOf(named.Obj())) {
		s.fix(named, e.Pos(), "is made in a package that cannot import its own")
	}
}

// noteBlank fixes a struct whose literal sets a blank field, which no literal with keys can.
func (s *Survey) noteBlank(literal *ast.CompositeLit) {
	t := index.Deref(s.a.TypeOf(literal))
	for i, element := range literal.Elts {
		if ValueOf(element) == element && t.Underlying().(*types.Struct).Field(i).Name() == "_" {
			s.fix(t, element.Pos(), "has a blank field that a literal sets")
		}
	}
}

func (s *Survey) noteDeclaration(spec *ast.TypeSpec) {
	name := s.a.Defs[spec.Name]
	if name == nil || spec.Assign.IsValid() {
		return
	}
	u, _ := s.lookup(name.Type())
	if u == nil {
		return
	}
	u.Spec = spec
	fields, ok := spec.Type.(*ast.StructType)
	if !ok {
		s.fix(name.Type(), spec.Pos(), "is declared in terms of another type")
		return
	}
	for _, field := range fields.Fields.List {
		if field.Tag != nil {
			s.fix(name.Type(), field.Pos(), "has struct tags, so something reads its fields by reflection")
		}
	}
	for _, unseen := range s.a.Unseen {
		if pos := unseen.Mentions[spec.Name.Name]; pos.IsValid() {
			s.fix(name.Type(), pos, "is used in a file that this build leaves out")
		}
	}
}

func (s *Survey) noteType(e ast.Expr, t types.Type) {
	u, _ := s.lookup(t)
	if u == nil {
		return
	}
	parent := s.a.Parent(e)
	_, pointer := parent.(*ast.StarExpr)
	if pointer {
		parent = s.a.Parent(parent)
	}
	switch p := parent.(type) {
	case *ast.Field:
		if _, inStruct := s.a.Parent(s.a.Parent(p)).(*ast.StructType); inStruct && len(p.Names) == 0 {
			s.fix(t, e.Pos(), "is embedded in another struct")
			u.Embedders = append(u.Embedders, p)
		} else if decl, ok := s.a.Parent(s.a.Parent(p)).(*ast.FuncDecl); ok && decl.Recv == s.a.Parent(p) && !pointer {
			s.duplicate(t, e.Pos())
		}
	case *ast.TypeSpec:
		if !pointer {
			s.fix(t, e.Pos(), "gives its shape to another type")
		}
	case *ast.CompositeLit, *ast.SelectorExpr:
		return
	case *ast.CallExpr:
		if !pointer && s.a.Builtin(p, "new") != nil {
			u.News = append(u.News, p)
			return
		}
	}
	if !pointer {
		s.copied(t, e.Pos(), "is stored or passed by value")
	}
}

func (s *Survey) noteValue(e ast.Expr, t types.Type) {
	if !index.Is[*types.Struct](t) && !index.Is[*types.Array](t) {
		return
	}
	_, literal := e.(*ast.CompositeLit)
	_, result := e.(*ast.CallExpr)
	overwritten := false
	switch parent := s.a.Parent(e).(type) {
	case *ast.SelectorExpr, *ast.RangeStmt:
		return
	case *ast.IndexExpr:
		if ast.Unparen(parent.X) == e {
			return
		}
	case *ast.UnaryExpr:
		if parent.Op == token.AND {
			return
		}
	case *ast.AssignStmt:
		for i, left := range parent.Lhs {
			id, _ := left.(*ast.Ident)
			if literal && s.a.Defs[id] != nil && parent.Rhs[min(i, len(parent.Rhs)-1)] == e {
				return
			}
			overwritten = overwritten || ast.Unparen(left) == e
		}
	}
	s.copied(t, e.Pos(), "is copied, compared or assigned as a whole")
	if !literal && !result && !overwritten {
		s.duplicate(t, e.Pos())
	}
}

// duplicate notes that a t is copied, and with it each struct that it holds.
func (s *Survey) duplicate(t types.Type, pos token.Pos) {
	index.Holds(t, func(part types.Type) bool {
		if u, name := s.lookup(part); u != nil {
			s.set(&u.Duplicated, pos, name+" is copied", "")
			s.copied(part, pos, "is copied")
		}
		return false
	})
}
