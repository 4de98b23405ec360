package write

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/molt/molt/internal/edit"
	"github.com/molt/molt/internal/port/naming"
	"github.com/molt/molt/internal/port/steps"
	"github.com/molt/molt/internal/syntax"
)

// step declares a step's pure function.
func (w *Writer) step(s *steps.Step) *function {
	stmts := run(s.Stmts())
	if known := w.functions[stmts[0]]; known != nil {
		fn := *known
		fn.inputs = distinct(w.Index, s.Inputs)
		return &fn
	}
	pkg, o := w.PackageAt(stmts.Pos()), w.Objects[s.Frame.Type]
	t := &translation{Writer: w, object: o, file: w.file(pkg), isElement: s.Frame.IsElement, inputs: map[ast.Expr]string{}}
	code := nodesOf(stmts)
	for _, definition := range s.Definitions {
		code = append(code, definition.Stmts[0])
	}
	taken := takenIn(func(e ast.Node) bool {
		return t.isElement(e) || slices.ContainsFunc(s.Inputs, func(in *steps.Input) bool { return in.Expr == e })
	}, code...)
	fn := &function{pkg: pkg, inputs: distinct(w.Index, s.Inputs)}
	inputs := t.nameInputs(s.Inputs, taken)
	t.params = paramsFor(o, s.Fields, s.Writes, taken)
	written := slices.DeleteFunc(slices.Clone(t.params), func(p param) bool { return !p.written })
	fn.returns = len(written) <= 2 && !slices.ContainsFunc(written, func(p param) bool { return w.isLarge(p.Component) })
	var names, results []string
	for i, p := range t.params {
		if t.params[i].isPointer = p.written && !fn.returns || w.isLarge(p.Component); p.written && fn.returns {
			names, results = append(names, p.name), append(results, p.TypeText(t.file.Type, t.file.Import))
		}
	}
	fn.params = t.params
	exit := strings.TrimSpace("return " + strings.Join(names, ", "))
	var exits []edit.Edit
	for _, stmt := range stmts {
		for _, jump := range w.Jumps(stmt) {
			exits = append(exits, edit.Of(jump, exit))
		}
	}
	start, end := w.Buf.Lines(stmts)
	body := t.definitions(s) + strings.TrimRight(w.Buf.Text(start, end, append(t.edits(stmts), exits...)...), "; \t\n") + "\n"
	if last := stmts[len(stmts)-1]; fn.returns && !slices.Contains(w.Jumps(last), last) {
		body += exit + "\n"
	}
	resultList := strings.Join(results, ", ")
	if len(results) > 1 {
		resultList = "(" + resultList + ")"
	}
	var doc *ast.CommentGroup
	var oldName string
	if s.IsWholeFunction() {
		doc, oldName = s.Frame.Decl.Doc, s.Frame.Decl.Name.Name
	}
	w.declare(fn, "("+strings.Join(append(t.signature(), inputs...), ", ")+") "+resultList+" {\n"+body+"}", doc, oldName, w.namesFor(s), false, func(name string) bool {
		return !naming.Shadowed(w.Index, stmts.End(), name) && !taken[name]
	})
	w.functions[stmts[0]] = fn
	return fn
}

// distinct returns one of each input.
func distinct(ix *syntax.Index, inputs []*steps.Input) (found []*steps.Input) {
	for _, in := range inputs {
		if !slices.ContainsFunc(found, func(other *steps.Input) bool { return other.Frame == in.Frame && ix.Same(other.Expr, in.Expr) }) {
			found = append(found, in)
		}
	}
	return found
}

// pathNames returns names for an input, best first: wind for g.wind, playerX for g.player.X.
func pathNames(e ast.Expr) []string {
	sel, ok := e.(*ast.SelectorExpr)
	if !ok {
		return []string{edit.Unexported(e.(*ast.Ident).Name)}
	}
	names := []string{edit.Unexported(sel.Sel.Name), pathNames(ast.Unparen(sel.X))[0] + edit.Exported(sel.Sel.Name)}
	if len(sel.Sel.Name) == 1 {
		return names[1:]
	}
	return names
}

// nameInputs returns the declaration of a parameter for each distinct input.
func (t *translation) nameInputs(inputs []*steps.Input, taken map[string]bool) (params []string) {
	for _, first := range distinct(t.Index, inputs) {
		name := naming.First(func(name string) bool { return taken[name] }, taken, pathNames(first.Expr)...)
		for _, in := range inputs {
			if t.Same(in.Expr, first.Expr) {
				t.inputs[in.Expr] = name
			}
		}
		params = append(params, name+" "+t.file.Type(first.Type))
	}
	return params
}

// definitions returns the declarations that a step repeats, with only the variables that it needs.
func (t *translation) definitions(s *steps.Step) (text string) {
	definitions := slices.Clone(s.Definitions)
	slices.SortFunc(definitions, func(a, b *steps.Node) int { return int(b.Pos() - a.Pos()) })
	users := nodesOf(run(s.Stmts()))
	for _, definition := range definitions {
		stmt := definition.Stmts[0]
		isUsed := func(obj types.Object) bool {
			return slices.ContainsFunc(users, func(user ast.Node) bool { return len(t.MentionsIn(user, obj)) > 0 })
		}
		if line, values := t.narrowed(stmt, isUsed, t.text); line != "" {
			text, users = line+"\n"+text, append(users, values...)
		}
	}
	for _, spec := range s.Constants {
		text = "const " + t.text(spec) + "\n" + text
	}
	return text
}

// narrowed returns a declaration without the variables that are not used, or "", and the code that is left in it.
func (w *Writer) narrowed(stmt ast.Stmt, isUsed func(types.Object) bool, text func(ast.Node, ...edit.Edit) string) (string, []ast.Node) {
	assignment, ok := stmt.(*ast.AssignStmt)
	if ok && len(assignment.Lhs) == len(assignment.Rhs) {
		var names, values []string
		var kept []ast.Node
		for i, left := range assignment.Lhs {
			if obj := w.Defs[left.(*ast.Ident)]; obj != nil && isUsed(obj) {
				names, values, kept = append(names, obj.Name()), append(values, text(assignment.Rhs[i])), append(kept, assignment.Rhs[i])
			}
		}
		if len(names) == 0 {
			return "", nil
		}
		return strings.Join(names, ", ") + " := " + strings.Join(values, ", "), kept
	}
	var blanks []edit.Edit
	var anyUsed bool
	for id := range syntax.All[*ast.Ident](stmt) {
		if obj := w.Defs[id]; obj != nil && isUsed(obj) {
			anyUsed = true
		} else if obj != nil {
			blanks = append(blanks, edit.Of(id, "_"))
		}
	}
	if !anyUsed {
		return "", nil
	}
	return text(stmt, blanks...), []ast.Node{stmt}
}

// call returns the statement that runs a function, given the text for each component and input.
func (fn *function) call(name string, component func(p param, wantPointer bool) string, inputs []string) string {
	var results, arguments []string
	for _, p := range fn.params {
		if arguments = append(arguments, component(p, p.isPointer)); p.written && fn.returns {
			results = append(results, component(p, false))
		}
	}
	text := name + "(" + strings.Join(append(arguments, inputs...), ", ") + ")"
	if len(results) == 0 {
		return text
	}
	return strings.Join(results, ", ") + " = " + text
}
