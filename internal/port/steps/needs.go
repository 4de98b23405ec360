package steps

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/molt/molt/internal/effects"
	"github.com/molt/molt/internal/port/report"
	"github.com/molt/molt/internal/syntax"
)

// Needs is what code has to be given in order to stand in a function of its own.
type Needs struct {
	// Fields are the element's, in the order in which they are first used.
	Fields []*types.Var
	// Definitions are repeated before it.
	Definitions []*Node
	// Constants are those of the function around the loop, which are declared again.
	Constants []*ast.ValueSpec
	Inputs    []*Input
	// Helpers are the functions that it gives the element to, which become functions of components.
	Helpers []*Helper
	// reads holds the effects of the definitions, and of working out the inputs.
	reads []*effects.Effects
}

// A Helper is a function of an element that only computes.
type Helper struct {
	Decl    *ast.FuncDecl
	Element *types.Var
	Type    *types.Named
	Needs
	Writes []*types.Var
	// Forwards is set if it may call its function of components: it cannot cope with a nil element.
	Forwards bool
}

// add takes in the needs of other code.
func (n *Needs) add(other Needs) {
	n.Fields, n.Definitions = union(n.Fields, other.Fields), union(n.Definitions, other.Definitions)
	n.Constants = union(n.Constants, other.Constants)
	n.Inputs, n.Helpers, n.reads = union(n.Inputs, other.Inputs), union(n.Helpers, other.Helpers), union(n.reads, other.reads)
}

func union[T comparable](to, from []T) []T {
	for _, v := range from {
		if !slices.Contains(to, v) {
			to = append(slices.Clip(to), v)
		}
	}
	return to
}

// A scanner finds the needs of some code.
type scanner struct {
	*Planner
	Needs
	isElement func(ast.Node) bool
	t         *types.Named
	// node is nil for a helper, which has all that it uses.
	node *Node
	code ast.Node
	why  *report.Blocker
}

func (s *scanner) refuse(pos token.Pos, remedy, reason string, args ...any) {
	if s.why == nil {
		s.why = s.Blocker(pos, remedy, reason, args...)
	}
}

func (s *scanner) scan(root ast.Node) {
	ast.Inspect(root, func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.BinaryExpr:
			if s.node != nil && n == s.node.NilTest() {
				return false
			}
		case *ast.FuncLit, *ast.DeferStmt, *ast.LabeledStmt:
			s.refuse(n.Pos(), "write it with plain statements", "this has a closure, a defer or a label in it")
			return false
		case *ast.SelectorExpr:
			if s.isElement(n.X) {
				s.member(n)
				return false
			}
			if _, isPackage := s.Uses[identOf(n.X)].(*types.PkgName); isPackage {
				s.name(n.Sel)
				return false
			}
		case *ast.CallExpr:
			if at := slices.IndexFunc(n.Args, func(e ast.Expr) bool { return s.isElement(e) }); at >= 0 && len(s.Arguments(n)) == len(n.Args) {
				s.helper(n, at)
				for _, other := range slices.Concat(n.Args[:at], n.Args[at+1:]) {
					s.scan(other)
				}
				return false
			}
		}
		if e, ok := node.(ast.Expr); ok && s.isElement(e) {
			s.refuse(e.Pos(), "use its fields", "this uses the %s itself, not its fields", s.t.Obj().Name())
			return false
		}
		if id, ok := node.(*ast.Ident); ok {
			s.name(id)
		}
		return true
	})
}

func identOf(e ast.Expr) *ast.Ident {
	id, _ := ast.Unparen(e).(*ast.Ident)
	return id
}

func (s *scanner) member(sel *ast.SelectorExpr) {
	if s.objectMember(sel) {
		return
	}
	path := s.Selections[sel].Index()
	if s.Selections[sel].Kind() == types.MethodVal && s.CallAt(sel.Sel) == nil {
		s.refuse(sel.Pos(), "call it", "this takes %s as a value", sel.Sel.Name)
		return
	}
	if s.Selections[sel].Kind() == types.MethodVal && len(path) == 1 {
		s.helper(s.CallAt(sel.Sel), 0)
		return
	}
	field := syntax.Struct(s.t).Field(path[0])
	switch {
	case !s.Movable(field):
		s.refuse(sel.Pos(), "hold what it changes in a plain field of "+s.t.Obj().Name(), "this goes through %s, which cannot be part of a component", field.Name())
	case s.Exposed(field).IsValid() && s.takesAddress(sel):
		s.refuse(sel.Pos(), "work on its value", "this takes the address of %s, and such an address is kept at %s", field.Name(), s.Position(s.Exposed(field)))
	}
	s.Fields = union(s.Fields, []*types.Var{field})
}

func (s *scanner) takesAddress(sel *ast.SelectorExpr) bool {
	if method, ok := s.Uses[sel.Sel].(*types.Func); ok {
		return syntax.Is[*types.Pointer](method.Signature().Recv().Type())
	}
	return s.UseOf(sel) == syntax.Addressed
}

func (s *scanner) helper(call *ast.CallExpr, at int) {
	fn := s.Callee(call)
	if len(call.Args) == 1 && syntax.Is[*types.Tuple](s.TypeOf(call.Args[0])) {
		s.refuse(call.Pos(), "put the results in variables first", "this passes several results straight to %s", types.ExprString(call.Fun))
	}
	h, why := s.helperFor(fn, at, s.t)
	if h == nil {
		if s.why == nil {
			s.why = why
		}
		s.refuse(call.Pos(), "give it the fields that it needs", "this gives the %s itself to %s", s.t.Obj().Name(), types.ExprString(call.Fun))
		return
	}
	s.Fields, s.Helpers = union(s.Fields, h.Fields), union(union(s.Helpers, h.Helpers), []*Helper{h})
}

func (p *Planner) helperFor(fn *types.Func, at int, t *types.Named) (*Helper, *report.Blocker) {
	decl := p.Decl(fn)
	if h, known := p.helpers[decl]; known || decl == nil {
		if h != nil && h.Element != syntax.Parameters(fn)[at] {
			return nil, nil
		}
		return h, nil
	}
	p.helpers[decl] = nil // also for a call of itself
	if fn.Signature().Variadic() || syntax.IsGeneric(fn) || !p.Editable(decl.Pos()) || !p.InEveryBuild(decl.Pos()) {
		return nil, nil
	}
	h := &Helper{Decl: decl, Element: syntax.Parameters(fn)[at], Type: t}
	if syntax.Deref(h.Element.Type()) != t || p.Changes(h.Element, nil) != nil {
		return nil, nil
	}
	s := &scanner{Planner: p, t: t, code: decl, isElement: func(e ast.Node) bool { return p.Names(e, h.Element) }}
	if s.scan(decl.Body); s.why != nil {
		return nil, s.why
	}
	scope := effects.Scope{Private: decl}
	for _, id := range p.Mentions(h.Element) {
		scope.Elements = append(scope.Elements, id)
	}
	all := p.Of(scope, decl.Body)
	// It may be given a copy of a component, which a write through another parameter would miss.
	if _, found := all.Find(func(a effects.Access) bool { return a.Write && !a.Own && p.Overlap(a.Place, p.TypePlace(t)) }); found {
		return nil, nil
	}
	h.Needs, h.Writes = s.Needs, written(all)
	h.Forwards, p.helpers[decl] = p.SurelyFollows(decl.Body.List, s.isElement), h
	return h, nil
}

// written returns the element's fields that code writes.
func written(e *effects.Effects) (fields []*types.Var) {
	for _, a := range e.Accesses {
		if a.Own && a.Write && a.Place.At(1) != nil {
			fields = union(fields, []*types.Var{a.Place.At(1).Field})
		}
	}
	return fields
}

func (s *scanner) name(id *ast.Ident) {
	obj := s.Uses[id]
	if obj == nil || s.node == nil || obj.Parent() == nil || obj.Parent() == types.Universe || syntax.Within(s.code, obj.Pos()) {
		return
	}
	v, isVariable := obj.(*types.Var)
	_, isPackage := obj.(*types.PkgName)
	switch {
	case isPackage:
	case syntax.IsGlobal(obj):
		// A variable that changes is an input, so that a system says all that it depends on.
		if isVariable && s.Own(v.Pkg()) != nil && s.isAssigned(v) {
			s.input(id, true)
		}
	case syntax.Within(s.node.Frame.Body(), obj.Pos()):
		s.definition(id)
	case isVariable:
		s.input(id, false)
	case s.constant(obj) != nil:
		s.Constants = union(s.Constants, []*ast.ValueSpec{s.constant(obj)})
	default:
		s.refuse(id.Pos(), "declare it at the top level", "%s is declared inside a function", id.Name)
	}
}

// constant returns the declaration of a local constant, if it means the same in any function of the package.
func (s *scanner) constant(obj types.Object) *ast.ValueSpec {
	spec, ok := s.Parent(s.Definition(obj)).(*ast.ValueSpec)
	if !ok || len(spec.Values) == 0 {
		return nil
	}
	for id := range syntax.All[*ast.Ident](s.node.Frame.Body()) {
		if s.Defs[id] != nil && id.Name == obj.Name() {
			return nil
		}
	}
	for id := range syntax.All[*ast.Ident](spec) {
		_, isPackage := s.Uses[id].(*types.PkgName)
		if used := s.Uses[id]; used != nil && !isPackage && (id.Name == "iota" || used.Pkg() != nil && !syntax.IsGlobal(used)) {
			return nil
		}
	}
	return spec
}

func (s *scanner) isAssigned(v *types.Var) bool {
	return slices.ContainsFunc(s.Mentions(v), func(id *ast.Ident) bool { return s.UseOf(id) == syntax.Assigned })
}

// hiding returns a variable that hides another in the node's block. A step's function has both in one scope.
func (s *scanner) hiding(obj types.Object) types.Object {
	block := s.PackageAt(obj.Pos()).Scope().Innermost(s.node.Pos() - 1)
	if _, found := block.LookupParent(obj.Name(), token.NoPos); found != obj {
		return found
	}
	return nil
}

func (s *scanner) definition(id *ast.Ident) {
	nodes := s.trees[s.node.Frame.Loop].nodes
	at := slices.IndexFunc(nodes, func(n *Node) bool {
		return n.Frame == s.node.Frame && n.Kind == Definition && syntax.Within(n.Stmts[0], s.Uses[id].Pos())
	})
	if at < 0 {
		s.refuse(id.Pos(), "give this step a variable of its own", "this shares %s with a statement that keeps its order", id.Name)
		return
	}
	definition := nodes[at]
	for _, between := range nodes[at:slices.Index(nodes, s.node)] {
		if _, changed, found := s.Conflict(definition.effects, between.effects, true); found {
			s.refuse(id.Pos(), "work it out again here", "%s was worked out before %s, which %s", id.Name, s.Position(changed.Pos), changed)
		}
	}
	if twin := s.hiding(s.Uses[id]); twin != nil {
		s.refuse(twin.Pos(), "give it a name of its own", "this hides an earlier %s, which the same step needs", id.Name)
	}
	if !slices.Contains(s.Definitions, definition) {
		code := s.code
		s.code = definition.Stmts[0]
		s.scan(s.code)
		s.code, s.Definitions, s.reads = code, append(s.Definitions, definition), append(s.reads, definition.effects)
	}
}
