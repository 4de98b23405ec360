package rewrite

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/molt/molt/internal/edit"
	"github.com/molt/molt/internal/port/index"
	"github.com/molt/molt/internal/port/plan"
)

// function is a pure function with its names.
type function struct {
	*plan.Function
	name, system string
	// self is what it calls its component, and selfIsPointer whether that is a pointer.
	self          string
	selfIsPointer bool
	params        []parameter
	// prologue multiplies factors again.
	prologue string
	edits    []edit.Edit
	taken    map[string]bool
}

// parameter is one of a function's parameters after the component.
type parameter struct {
	*plan.Input
	name   string
	t      types.Type
	factor int // which of Input.Product's two
}

// apply returns the statement that runs another function on this one's component.
func (f *function) apply(name string, byPointer bool, args []string) string {
	self := f.self
	switch {
	case byPointer && !f.selfIsPointer:
		self = "&" + self
	case !byPointer && f.selfIsPointer:
		self = "*" + self
	}
	call := name + "(" + strings.Join(append([]string{self}, args...), ", ") + ")"
	if byPointer {
		return call
	}
	return self + " = " + call
}

func (f *function) fresh(name string) string {
	name = edit.Fresh(name, func(name string) bool { return f.taken[name] })
	f.taken[name] = true
	return name
}

// nameParameters names the component and the inputs, and makes the edits that put those names in the body.
func (w *writer) nameParameters(f *function) {
	own, uses := w.scan(f)
	f.taken[strings.TrimSuffix(w.bridge(f.Unit.Body.Pos()), ".")] = true
	if f.Ready == nil {
		f.self, f.selfIsPointer = f.fresh(w.selfName(f, own)), f.Component.ByPointer
	}
	for _, input := range f.Inputs {
		name := input.Name
		if len(input.Uses) > 0 {
			name = edit.Unexported(name)
		}
		// The system evaluates the globals with its own parameters, and the getters' results, in scope.
		if _, getter := input.Global.(*ast.CallExpr); getter || input.Global == nil {
			name = edit.Fresh(name, func(name string) bool { return f.taken[name] || w.mentionsInGlobals(f, name) })
		}
		name = f.fresh(name)
		for _, use := range slices.Concat(input.Uses, uses[input]) {
			f.edits = append(f.edits, edit.Of(use, name))
		}
		if input.Product != nil {
			w.nameFactors(f, input, name)
		} else {
			f.params = append(f.params, parameter{Input: input, name: name, t: input.Type})
		}
	}
	if f.Ready != nil {
		column, i := w.loopNames(f)
		f.self = column + "[" + i + "]"
	}
	for _, e := range own {
		f.edits = append(f.edits, edit.Of(e, f.self))
	}
}

func (w *writer) mentionsInGlobals(f *function, name string) bool {
	return slices.ContainsFunc(f.Inputs, func(input *plan.Input) bool { return input.Global != nil && edit.Identifiers(input.Global)[name] })
}

// loopNames returns the names of the column and the index in the function's system.
func (w *writer) loopNames(f *function) (column, i string) {
	taken := func(name string) bool {
		return f.taken[name] && name != f.self || name == f.name || w.mentionsInGlobals(f, name)
	}
	return edit.Fresh("column", taken), edit.Fresh("i", taken)
}

// scan returns the expressions that stand for the element, and the uses of each variable that is
// passed whole. It marks every other name in the body as taken.
func (w *writer) scan(f *function) (own []ast.Expr, uses map[*plan.Input][]ast.Expr) {
	f.taken, uses = map[string]bool{}, map[*plan.Input][]ast.Expr{}
	var visit func(ast.Node) bool
	visit = func(node ast.Node) bool {
		e, ok := node.(ast.Expr)
		if !ok {
			return true
		}
		if f.Unit.Scope.IsOwn(e) {
			own = append(own, e)
			return false
		}
		for _, input := range f.Inputs {
			if slices.Contains(input.Uses, e) {
				return false
			}
			if len(input.Uses) == 0 && w.Var(e) == input.Var {
				uses[input] = append(uses[input], e)
				return false
			}
		}
		switch e := e.(type) {
		case *ast.SelectorExpr:
			ast.Inspect(e.X, visit)
			return false
		case *ast.Ident:
			if v := w.Var(e); v == nil || w.Defs[e] == nil || len(w.Mentions(v)) == 0 || !f.Unit.Scope.IsOwn(w.Mentions(v)[0]) {
				f.taken[e.Name] = true
			}
		}
		return true
	}
	for _, root := range f.Unit.Syntax(plan.Pure) {
		ast.Inspect(root, visit)
	}
	for _, spec := range f.Constants {
		ast.Inspect(spec, visit)
	}
	return own, uses
}

func (w *writer) selfName(f *function, own []ast.Expr) string {
	for _, e := range own {
		if id, ok := e.(*ast.Ident); ok {
			return id.Name
		}
	}
	if f.Unit.Method != nil {
		return f.Unit.Method.Signature.Recv().Name()
	}
	return initial(w.typeName())
}

func factorsOf(p *plan.Product) []ast.Expr { return []ast.Expr{p.Expr.X, p.Expr.Y} }

var factorNames = []string{"Base", "Scale"}

// nameFactors makes parameters of a product's factors, so that the compiler sees it beside its sum.
func (w *writer) nameFactors(f *function, input *plan.Input, name string) {
	texts := make([]string, 2)
	for i, factor := range factorsOf(input.Product) {
		if _, literal := factor.(*ast.BasicLit); literal {
			texts[i] = w.buf.Node(factor)
			continue
		}
		if id, ok := factor.(*ast.Ident); ok {
			texts[i] = f.fresh(id.Name)
		} else {
			texts[i] = f.fresh(name + factorNames[i])
		}
		f.params = append(f.params, parameter{Input: input, name: texts[i], t: input.Type, factor: i})
	}
	f.prologue += "// Multiplied here, because Go may fuse a product with the sum that uses it.\n" + name + " := " + texts[0] + " * " + texts[1] + "\n"
}

// signature returns the parameters after the component; those that the system supplies only if all is set.
func (w *writer) signature(f *function, all bool) string {
	pos := w.TopLevel(f.Unit.Body).Pos()
	params := slices.DeleteFunc(slices.Clone(f.params), func(p parameter) bool { return !all && p.Global != nil })
	var text string
	for i, p := range params {
		if text += ", " + p.name; i+1 == len(params) || !types.Identical(p.t, params[i+1].t) {
			text += " " + w.buf.Type(pos, p.t)
		}
	}
	return text
}

// arguments returns what the site of u passes to f, with edits applied. Globals are left out unless all is set.
func (w *writer) arguments(f *function, u *plan.Unit, edits []edit.Edit, all bool) []string {
	var args []string
	for _, p := range f.params {
		switch arg := u.Argument(p.Var); {
		case p.Global != nil:
			if all {
				args = append(args, w.buf.Node(p.Global))
			}
		case p.Product != nil:
			args = append(args, w.factorArguments(p.Input)[p.factor])
		case arg == nil:
			args = append(args, p.Var.Name()+p.Path)
		case p.Path != "":
			if address, ok := ast.Unparen(arg).(*ast.UnaryExpr); ok && address.Op == token.AND {
				arg = address.X
			}
			args = append(args, w.buf.Node(arg, edits...)+p.Path)
		case w.NeedsRounding(u, p.Var):
			args = append(args, w.buf.Type(arg.Pos(), p.t)+"("+w.buf.Node(arg, edits...)+")")
		default:
			args = append(args, w.buf.Node(arg, edits...))
		}
	}
	return args
}

// factorArguments gives a product's factors names that the loop can pass, and drops the product if
// only pure functions used it.
func (w *writer) factorArguments(input *plan.Input) []string {
	definition := input.Product.Definition
	if args, ok := w.factors[definition]; ok {
		return args
	}
	taken := edit.Identifiers(w.TopLevel(definition))
	args := make([]string, 2)
	var lines []string
	for i, factor := range factorsOf(input.Product) {
		if _, literal := factor.(*ast.BasicLit); literal || w.isFixed(factor, input.Var) {
			args[i] = w.buf.Node(factor)
			continue
		}
		args[i] = edit.Fresh(input.Name+factorNames[i], func(name string) bool { return taken[name] })
		value := w.buf.Node(ast.Unparen(factor))
		if w.Types[factor].Value != nil {
			value = w.buf.Type(factor.Pos(), input.Type) + "(" + value + ")"
		}
		lines = append(lines, args[i]+" := "+value)
	}
	if w.outlivesPort(input.Var) {
		lines = append(lines, input.Name+" := "+args[0]+" * "+args[1])
	}
	w.replaceLines(definition, strings.Join(lines, "\n"))
	w.factors[definition] = args
	return args
}

// isFactored reports whether a pure function takes v's factors in place of v.
func (w *writer) isFactored(v *types.Var) bool {
	return slices.ContainsFunc(w.allFunctions(), func(f *plan.Function) bool {
		return slices.ContainsFunc(f.Inputs, func(input *plan.Input) bool { return input.Var == v && input.Product != nil })
	})
}

// isFixed reports whether e is a name that means the same value wherever v is used.
func (w *writer) isFixed(e ast.Expr, v *types.Var) bool {
	id, ok := e.(*ast.Ident)
	if !ok || w.Var(id) != nil && !w.Stable(w.Var(id)) {
		return false
	}
	return !slices.ContainsFunc(w.Mentions(v), func(use *ast.Ident) bool {
		_, found := v.Parent().Innermost(use.Pos()).LookupParent(id.Name, use.Pos())
		return found != w.Uses[id]
	})
}

// outlivesPort reports whether anything but the pure functions uses v.
func (w *writer) outlivesPort(v *types.Var) bool {
	return slices.ContainsFunc(w.Mentions(v), func(id *ast.Ident) bool {
		for _, cut := range w.plan.Cuts {
			if index.Within(cut.Pass.Body, id.Pos()) {
				return cut.Pass.Dynamic() || w.MentionedIn(v, cut.Loop.Syntax(plan.Head|plan.Tail)...)
			}
		}
		return true
	})
}

// replaceLines replaces a statement and keeps its comments. With no text, its line goes too.
func (w *writer) replaceLines(stmt ast.Stmt, text string) {
	text = w.buf.Lost(stmt.Pos(), stmt.End(), text) + text
	end := stmt.End()
	tokens := w.Fset.File(end)
	if next := tokens.PositionFor(end, false).Line + 1; text == "" && next <= tokens.LineCount() && strings.TrimSpace(w.buf.Text(end, tokens.LineStart(next))) == "" {
		end = tokens.LineStart(next)
	}
	w.replace(stmt.Pos(), end, text)
}
