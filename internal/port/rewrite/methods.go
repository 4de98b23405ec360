package rewrite

import (
	"fmt"
	"go/ast"
	"slices"
	"strings"

	"github.com/molt/molt/internal/edit"
	"github.com/molt/molt/internal/port/plan"
)

// writeMethod shares out a method's body. The method itself keeps what is left in container order,
// or goes if nothing is; if it has other callers, it calls the parts in turn.
func (w *writer) writeMethod(planned *plan.Method) {
	m, u := w.methods[planned.Unit.Method.Object], planned.Unit
	decl := u.Method.Decl()
	own, start, doc := decl.Name.Name, decl.Pos(), ""
	if decl.Doc != nil {
		// A comment's End is short by each carriage return in it.
		start, doc = decl.Doc.Pos(), strings.TrimSpace(w.buf.Text(decl.Doc.Pos(), decl.Pos()))+"\n"
	}
	var f *function
	runs := "the system"
	if m.Function != nil {
		f = w.functions[m.Function]
		runs = f.name
	}
	var decls []string
	kept := m.Phases &^ plan.Pure
	switch {
	case m.Shared:
		decls = append(decls, doc+w.wrapper(m, f))
	case kept&plan.Tail != 0 && !slices.ContainsFunc(u.Nodes, func(n *plan.Node) bool { return n.Phases&plan.Tail != 0 }):
		decls = append(decls, w.part(m, plan.Tail, own, withNote(doc, own, "has nothing left to do: "+runs+" does it all.")))
	case kept&plan.Tail != 0:
		decls = append(decls, w.part(m, plan.Tail, own, withNote(doc, own, "does only what is left after "+runs+", in container order.")))
	case kept != 0:
		decls = append(decls, w.part(m, plan.Head, own, withNote(doc, own, "does only what has to come before "+runs+", in container order.")))
	}
	if m.head != own {
		decls = append(decls, w.part(m, plan.Head, m.head, "// "+m.head+" is the part of "+own+" that comes before "+runs+", in container order.\n"))
	}
	if m.tail != own {
		decls = append(decls, w.part(m, plan.Tail, m.tail, "// "+m.tail+" is the part of "+own+" that comes after "+runs+", in container order.\n"))
	}
	renamed := ""
	if f != nil {
		if len(decls) == 0 && f.Ready == nil && doc != "" {
			renamed = strings.Replace(doc, "// "+own+" ", "// "+f.name+" ", 1)
		}
		decls = append(decls, w.declarations(f, renamed, w.pureView(f).block(u.Body, u.Nodes)))
	}
	text := strings.Join(decls, "\n\n")
	accounted := []string{text}
	if renamed != "" {
		accounted = append(accounted, doc)
	}
	if lost := w.buf.Lost(start, decl.End(), accounted...); lost != "" {
		text = lost + "\n" + text
	}
	w.replace(start, decl.End(), text)
}

// withNote says in a method's doc comment, ahead of any directives, which part it still does.
func withNote(doc, name, part string) string {
	if doc == "" {
		return "// " + name + " " + part + "\n"
	}
	lines := strings.SplitAfter(doc, "\n")
	at := slices.IndexFunc(lines, func(line string) bool { return line == "" || strings.HasPrefix(line, "//go:") })
	return strings.Join(slices.Insert(lines, at, "//\n// It "+part+"\n"), "")
}

// part returns a method that holds the head's or the tail's statements.
func (w *writer) part(m *method, phase plan.Phase, name, doc string) string {
	u, decl := m.Unit, m.Unit.Method.Decl()
	v := view{writer: w, phase: phase}
	end := decl.Body.Lbrace
	if phase == plan.Head && name != decl.Name.Name {
		v.exit, end = "return", decl.Type.Params.End()
	}
	body := v.block(u.Body, u.Nodes)
	if last := u.Nodes[len(u.Nodes)-1]; u.AlwaysNil && v.exit == "" && (last.Kind != plan.Exit || last.Phases&phase == 0) {
		body += "return nil\n"
	}
	if body != "" {
		body = "\n" + body
	}
	return doc + w.buf.Text(decl.Pos(), end, edit.Of(decl.Name, name)) + " {" + body + "}"
}

// wrapper returns the method as its other callers need it: doing everything.
func (w *writer) wrapper(m *method, f *function) string {
	u, decl := m.Unit, m.Unit.Method.Decl()
	self := u.Method.Signature.Recv().Name()
	names, edits := w.parameterNames(decl)
	call := func(method string) string { return self + "." + method + "(" + strings.Join(names, ", ") + ")\n" }
	var body string
	if m.Phases&plan.Head != 0 {
		body += call(m.head)
	}
	if f != nil {
		step := w.applyToObject(f, self, w.inPlace(f)) + "\n"
		if f.Ready != nil {
			step = w.buf.Node(w.statementOf(f.Ready.Call)) + "\n"
		}
		if m.TakesNil {
			step = "if " + self + " != nil {\n" + step + "}\n"
		}
		body += step
	}
	switch hasTail := m.Phases&plan.Tail != 0; {
	case hasTail && u.Method.Signature.Results().Len() > 0:
		body += "return " + call(m.tail)
	case hasTail:
		body += call(m.tail)
	case u.AlwaysNil:
		body += "return nil\n"
	}
	return w.buf.Text(decl.Pos(), decl.Body.Lbrace, edits...) + "{\n" + body + "}"
}

func (w *writer) statementOf(node ast.Node) ast.Stmt {
	for {
		if stmt, ok := node.(ast.Stmt); ok {
			return stmt
		}
		node = w.Parent(node)
	}
}

// parameterNames returns a name for each parameter, and the edits that give one to those without.
func (w *writer) parameterNames(decl *ast.FuncDecl) (names []string, edits []edit.Edit) {
	taken := edit.Identifiers(decl)
	fresh := func() string {
		return edit.Fresh(fmt.Sprint("arg", len(names)+1), func(name string) bool { return taken[name] })
	}
	for _, field := range decl.Type.Params.List {
		if len(field.Names) == 0 {
			edits = append(edits, edit.Of(field.Type, fresh()+" "+w.buf.Node(field.Type)))
			names = append(names, fresh())
		}
		for _, id := range field.Names {
			name := id.Name
			if name == "_" {
				name = fresh()
				edits = append(edits, edit.Of(id, name))
			}
			names = append(names, name)
		}
	}
	return names, edits
}
