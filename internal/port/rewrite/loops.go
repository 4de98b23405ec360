package rewrite

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/molt/molt/internal/edit"
	"github.com/molt/molt/internal/port/index"
	"github.com/molt/molt/internal/port/passes"
	"github.com/molt/molt/internal/port/plan"
)

// writeCut replaces a loop with its head, its system and its tail.
func (w *writer) writeCut(cut *plan.Cut) {
	pass, f := cut.Pass, w.functions[cut.Function]
	var decls string
	if f.Unit == cut.Loop {
		decls = w.declarations(f, "", w.pureView(f).block(pass.Body, cut.Loop.Nodes))
	}
	batch := w.batchName(pass)
	name := w.qualified(pass.Stmt.Pos(), w.packageOf(f.Unit.Body), f.system)
	system := name + "(" + strings.Join(append([]string{batch}, w.arguments(f, cut.Top, nil, false)...), ", ") + ")\n"
	if pass.Kind == passes.Batch {
		w.join(cut, system)
		w.declare(pass.Stmt, decls)
		return
	}
	head, tail := w.loop(cut, plan.Head, batch), w.loop(cut, plan.Tail, batch)
	var text string
	if plan.KeepsHeader(pass) {
		text = head + w.tracking(pass, batch, system) + tail
	} else {
		text = w.tracking(pass, batch, head+system+tail)
	}
	if pass.CountsByHand() {
		text = w.withIndex(pass, text)
	}
	if pass.Saved != nil {
		w.replaceLines(pass.Saved, "")
	}
	text = w.keepUsed(pass, text) + text
	start, end := startOf(pass), pass.Stmt.End()
	w.replace(start.Pos(), end, w.buf.Lost(start.Pos(), end, text, decls)+strings.TrimSpace(text))
	w.declare(pass.Stmt, decls)
}

// withIndex declares the index of a loop that steps back, in a block of its own if the name is
// needed around it or a goto may jump over it.
func (w *writer) withIndex(pass *passes.Pass, loop string) string {
	name := pass.Key.Name()
	loop = name + " := -1 // the element's place in " + types.ExprString(pass.Container) + ", which removals change\n" + loop
	siblings, i := passes.Siblings(w.Index, startOf(pass))
	_, outer := pass.Key.Parent().Parent().LookupParent(name, token.NoPos)
	if outer != nil || w.HasGoto(pass.Func) || slices.ContainsFunc(siblings, func(s ast.Stmt) bool { return s != siblings[i] && edit.Identifiers(s)[name] }) {
		return "{\n" + loop + "}"
	}
	return loop
}

func startOf(pass *passes.Pass) ast.Stmt {
	if pass.Label != nil {
		return pass.Label
	}
	return pass.Stmt
}

func (w *writer) batchName(pass *passes.Pass) string {
	if pass.Kind == passes.Batch {
		return w.buf.Node(pass.Container)
	}
	taken := edit.Identifiers(pass.Stmt)
	return edit.Fresh("batch", func(name string) bool { return taken[name] })
}

// join adds a type to a container of interfaces that an earlier port tracks.
func (w *writer) join(cut *plan.Cut, system string) {
	start, set := startOf(cut.Pass).Pos(), cut.Pass.Set()
	w.replace(start, start, system)
	sharing := slices.DeleteFunc(slices.Clone(w.plan.Cuts), func(other *plan.Cut) bool { return other.Pass.Set() != set })
	if cut != sharing[0] {
		return
	}
	w.buf.Insert(set.Args[len(set.Args)-1].End(), ", "+w.qualified(set.Pos(), w.home(), w.binding))
	if _, chained := w.Parent(set).(*ast.SelectorExpr); !chained && slices.ContainsFunc(sharing, func(cut *plan.Cut) bool { return cut.SkipsNil }) {
		w.buf.Insert(set.End(), ".SkipNil()")
	}
}

// loop returns the head or the tail as a loop, or "" if it is empty.
func (w *writer) loop(cut *plan.Cut, phase plan.Phase, batch string) string {
	pass := cut.Pass
	if !cut.Loop.Has(phase) {
		return ""
	}
	body, syntax := "{\n"+view{writer: w, phase: phase}.block(pass.Body, cut.Loop.Nodes)+"}", cut.Loop.Syntax(phase)
	if pass.Dynamic() { // other types still need all of it
		body, syntax = w.buf.Node(pass.Body), []ast.Node{pass.Body}
	}
	variable := func(v *types.Var) string {
		if v == nil || !w.MentionedIn(v, syntax...) {
			return "_"
		}
		return v.Name()
	}
	variables := strings.TrimSuffix(variable(pass.Key)+", "+variable(pass.Value), ", _") + " := "
	if variables == "_ := " || pass.CountsByHand() {
		variables = ""
	}
	if pass.CountsByHand() {
		body = "{\n" + pass.Key.Name() + "++" + body[1:]
	}
	header := "for " + variables + "range " + batch + ".Objects() "
	if plan.KeepsHeader(pass) {
		header = w.buf.Text(pass.Stmt.Pos(), pass.Body.Lbrace)
		if ranged, ok := pass.Stmt.(*ast.RangeStmt); ok {
			header = "for " + variables + "range " + w.buf.Node(ranged.X) + " "
		}
	}
	if pass.Label != nil {
		header = pass.Label.Label.Name + ":\n" + header
	}
	return header + body + "\n"
}

// tracking returns the loop that brings the pass's set up to date, around body.
func (w *writer) tracking(pass *passes.Pass, batch, body string) string {
	source, container, guard := w.source(pass)
	text := fmt.Sprintf("for %s := range %s%s(%s, %s) {\n%s}\n", batch, w.bridge(pass.Stmt.Pos()), source, w.set(pass, source), container, body)
	if guard != "" {
		text = "if " + guard + " {\n" + text + "}\n"
	}
	return text
}

// source returns the bridge's function for the container, its argument, and a condition without
// which the argument must not be evaluated.
func (w *writer) source(pass *passes.Pass) (function, argument, guard string) {
	t, argument := w.TypeOf(pass.Container), types.ExprString(pass.Container)
	if !index.Within(pass.Body, pass.Container.Pos()) { // one in the body is a plain path, and may lie inside an edit
		argument = w.buf.Node(pass.Container)
	}
	switch pass.Kind {
	case passes.MapKeys:
		return "TrackKeys", argument, ""
	case passes.MapValues:
		return "TrackMap", argument, ""
	case passes.List:
		if index.Pointee(t) == nil {
			argument = "&" + argument
		}
		return "TrackList", argument, ""
	}
	whole := argument
	switch pass.Container.(type) {
	case *ast.StarExpr:
		argument = "(" + argument + ")"
	case *ast.UnaryExpr: // range &array
		argument = strings.TrimPrefix(argument, "&")
	}
	function = map[passes.Kind]string{passes.Values: "TrackValues", passes.Pointers: "TrackWindow"}[pass.Kind]
	local := w.Var(pass.Container) != nil && !index.IsGlobal(w.Var(pass.Container))
	switch isLink := len(w.plan.Links) > 0; {
	case pass.Bound != nil && !isLink:
		bound, guard := w.bound(pass)
		return function, argument + "[:" + bound + "]", guard
	case !index.Is[*types.Slice](t):
		return function, argument + "[:]", ""
	case pass.Kind == passes.Values:
	case pass.Backward && !isLink:
		return "TrackBackward", address(whole), ""
	case w.Types[pass.Container].Addressable() && !local:
		return "Track", address(whole), ""
	}
	return function, whole, ""
}

func address(e string) string {
	if pointer, ok := strings.CutPrefix(e, "*"); ok {
		return pointer
	}
	return "&" + e
}

// bound returns the end of the window. A loop to a bound of zero or less never looks at the
// container, so that case needs care.
func (w *writer) bound(pass *passes.Pass) (bound, guard string) {
	bound = w.buf.Node(pass.Bound)
	_, builtin := pass.Func.Package.Types.Scope().Innermost(pass.Stmt.Pos()).LookupParent("max", pass.Stmt.Pos())
	switch {
	case w.Types[pass.Bound].Value != nil:
		return bound, ""
	case builtin != types.Universe.Lookup("max") || w.pointersFollowed(pass.Container) > min(w.pointersFollowed(pass.Bound), 1) || rootOf(pass.Container) != rootOf(pass.Bound):
		return bound, bound + " > 0"
	}
	return "max(" + bound + ", 0)", ""
}

// pointersFollowed counts the steps of e that can panic.
func (w *writer) pointersFollowed(e ast.Expr) (n int) {
	for node := range ast.Preorder(e) {
		switch node := node.(type) {
		case *ast.SelectorExpr:
			if s := w.Selections[node]; s != nil && s.Indirect() {
				n += len(s.Index())
			}
		case *ast.IndexExpr, *ast.StarExpr:
			n += 2
		}
	}
	return n
}

// rootOf returns the text of what e selects a field from, or "".
func rootOf(e ast.Expr) string {
	if sel, ok := ast.Unparen(e).(*ast.SelectorExpr); ok {
		return types.ExprString(sel.X)
	}
	return ""
}
