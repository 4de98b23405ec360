package write

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/molt/molt/internal/edit"
	"github.com/molt/molt/internal/port/naming"
	"github.com/molt/molt/internal/port/steps"
	"github.com/molt/molt/internal/syntax"
)

// A claim is the steps with the same statements, which will be one function, and the types that have them.
type claim struct {
	code  string
	types []*types.Named
}

// A verb is a name that steps would like to have in a package.
type verb struct {
	pkg  *types.Package
	name string
}

func (w *Writer) noteClaims() {
	w.claims, w.claimed = map[verb][]*claim{}, map[*steps.Step]*claim{}
	for _, pass := range w.Passes {
		for _, s := range pass.Steps {
			c := w.claimOf(s)
			if w.claimed[s] = c; !slices.Contains(c.types, s.Frame.Type) {
				c.types = append(c.types, s.Frame.Type)
			}
		}
	}
}

func (w *Writer) claimOf(s *steps.Step) *claim {
	var code strings.Builder
	for node := range syntax.All[ast.Expr](s.Stmts()...) {
		if sel, ok := node.(*ast.SelectorExpr); ok && s.Frame.IsElement(sel.X) {
			code.WriteString(w.TypeOf(sel).String())
		}
	}
	for _, stmt := range s.Stmts() {
		var elements []edit.Edit
		ast.Inspect(stmt, func(node ast.Node) bool {
			isElement := node != nil && s.Frame.IsElement(node)
			if isElement {
				elements = append(elements, edit.Of(node, "_"))
			}
			return !isElement
		})
		code.WriteString(tokens(w.Buf.Node(stmt, elements...)))
	}
	v := w.verbOf(s)
	if at := slices.IndexFunc(w.claims[v], func(c *claim) bool { return c.code == code.String() }); at >= 0 {
		return w.claims[v][at]
	}
	w.claims[v] = append(w.claims[v], &claim{code: code.String()})
	return w.claims[v][len(w.claims[v])-1]
}

// verbOf takes the game's own word for a step if it has one, and otherwise goes by what the step does.
func (w *Writer) verbOf(s *steps.Step) verb {
	v := verb{pkg: w.PackageAt(s.Nodes[0].Pos())}
	if own := s.Frame.Decl; s.IsWholeFunction() && !naming.IsVague(own.Name.Name) {
		v.name = edit.Unexported(own.Name.Name)
	} else if fn := w.soleCallee(s); fn != nil && w.Own(fn.Pkg()) != nil && naming.IsPhrase(fn.Name()) {
		v.name = edit.Unexported(fn.Name())
	}
	if v.name == "" || v.pkg.Scope().Lookup(v.name) != nil {
		v.name = naming.Verb(w.deedOf(s))
	}
	return v
}

// soleCallee returns the function that a step only calls, or only assigns the result of.
func (w *Writer) soleCallee(s *steps.Step) *types.Func {
	_, value := syntax.Single(s.Stmts()[0])
	if stmt, ok := s.Stmts()[0].(*ast.ExprStmt); ok {
		value = stmt.X
	}
	if call, ok := value.(*ast.CallExpr); ok && len(s.Stmts()) == 1 && len(s.Helpers) == 0 {
		return w.Callee(call)
	}
	return nil
}

func (w *Writer) deedOf(s *steps.Step) naming.Deed {
	deed := naming.Deed{Field: s.Subject(), Conditional: s.IsConditional(), Resets: s.IsReset()}
	for _, field := range s.Fields {
		if !slices.Contains(s.Writes, field) {
			deed.Reads = append(deed.Reads, naming.Family(field))
		}
	}
	for node := range syntax.All[ast.Node](s.Stmts()...) {
		switch n := node.(type) {
		case *ast.IncDecStmt:
			deed.Rises, deed.Falls = deed.Rises || n.Tok == token.INC, deed.Falls || n.Tok == token.DEC
		case *ast.AssignStmt:
			deed.Rises, deed.Falls = deed.Rises || n.Tok == token.ADD_ASSIGN, deed.Falls || n.Tok == token.SUB_ASSIGN
			deed.Scales, deed.Negates = deed.Scales || n.Tok == token.MUL_ASSIGN, deed.Negates || w.negates(n)
		}
	}
	return deed
}

// negates reports whether an assignment turns its own target round, as vx = -vx and vx *= -0.9 do.
func (w *Writer) negates(assignment *ast.AssignStmt) bool {
	var hasSign, hasTarget bool
	for e := range syntax.All[ast.Expr](assignment.Rhs[0]) {
		sign, ok := e.(*ast.UnaryExpr)
		hasSign, hasTarget = hasSign || ok && sign.Op == token.SUB, hasTarget || w.Same(e, assignment.Lhs[0])
	}
	return hasSign && (assignment.Tok == token.MUL_ASSIGN || assignment.Tok == token.ASSIGN && hasTarget)
}

// namesFor returns names for a step's function, best first. The bare verb goes to the step that most types have, so
// two types that move in different ways get moveBullet and moveMonster.
func (w *Writer) namesFor(s *steps.Step) []string {
	v, own := w.verbOf(s), w.claimed[s]
	field := cmp.Or(naming.Family(s.Subject()), naming.Title(s.Subject().Name()))
	object, stem := naming.Common(own.types), strings.TrimSuffix(v.name, field)
	var names []string
	if !slices.ContainsFunc(w.claims[v], func(rival *claim) bool {
		return len(rival.types) >= len(own.types) && !slices.Equal(rival.types, own.types)
	}) {
		names = append(names, v.name)
	}
	if object != "" && stem == v.name {
		names = append(names, v.name+object)
	}
	return append(names, stem+object+field, "update"+object+field, v.name+object+"Again")
}

// scheduleNames returns names for a type's systems at a site, best first. The plainest is for its main loop.
func (w *Writer) scheduleNames(r *Run, t *types.Named, heaviest int) []string {
	object, holder := edit.Unexported(t.Obj().Name()), edit.Unexported(r.Holder.Name())
	var names []string
	if r.weight(t) == heaviest {
		names = append(names, object+"Systems")
	}
	if own := r.steps(t); len(own) > 0 && (r.Late || strings.EqualFold(holder, object+"s") || len(r.Types) > 1 || len(names) == 0) {
		names = append(names, object+naming.Title(w.verbOf(own[0]).name)+"Systems")
	}
	return append(names, holder+"Systems", object+"Schedule")
}

// steps returns those that a run has for a type.
func (r *Run) steps(t *types.Named) []*steps.Step {
	if r.Pass == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(r.Pass.Steps), func(s *steps.Step) bool { return s.Frame.Type != t || s.Late != r.Late })
}

// weight counts a run's steps for a type, and its movement twice.
func (r *Run) weight(t *types.Named) (weight int) {
	for _, s := range r.steps(t) {
		if weight++; naming.Places(s.Subject()) {
			weight++
		}
	}
	return weight
}
