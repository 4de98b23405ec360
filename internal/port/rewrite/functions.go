package rewrite

import (
	"fmt"
	"go/ast"
	"strings"

	"github.com/molt/molt/internal/edit"
	"github.com/molt/molt/internal/port/plan"
	"github.com/molt/molt/internal/port/report"
)

func (w *writer) pureView(f *function) view {
	v := view{writer: w, phase: plan.Pure, function: f, exit: "return", edits: f.edits}
	if !f.selfIsPointer {
		v.exit += " " + f.self
	}
	return v
}

func (w *writer) componentType(f *function) string {
	return w.qualified(w.TopLevel(f.Unit.Body).Pos(), w.home(), w.components[f.Component].name)
}

// declarations returns the pure function, unless the game has it already, and its system, if it has
// one. Doc is the function's comment, or "" for the usual one.
func (w *writer) declarations(f *function, doc, body string) string {
	var decls []string
	if f.Ready == nil {
		if doc == "" {
			doc = fmt.Sprintf("// %s works out %s's next %s.\n", f.name, a(w.typeName()), w.components[f.Component].name)
		}
		head := f.prologue
		for _, spec := range f.Constants {
			head = "const " + w.buf.Node(spec) + "\n" + head
		}
		component := w.componentType(f)
		if f.selfIsPointer {
			decls = append(decls, fmt.Sprintf("%sfunc %s(%s *%s%s) {\n%s%s}", doc, f.name, f.self, component, w.signature(f, true), head, body))
		} else {
			decls = append(decls, fmt.Sprintf("%sfunc %s(%s %s%s) %[4]s {\n%[6]s%[7]s}", doc, f.name, f.self, component, w.signature(f, true), head, returning(f, body)))
		}
	}
	if f.system != "" {
		decls = append(decls, w.system(f, body))
	}
	return strings.Join(decls, "\n\n")
}

// returning ends a body with the return of the component.
func returning(f *function, body string) string {
	start := strings.LastIndex(strings.TrimSuffix(body, "\n"), "\n") + 1
	if call, ok := strings.CutPrefix(body[start:], f.self+" = "); ok {
		return body[:start] + "return " + call
	}
	return body + "return " + f.self + "\n"
}

// system returns the function that runs f over columns. It calls f directly, so that the compiler can inline it.
func (w *writer) system(f *function, body string) string {
	column, i := w.loopNames(f)
	rows := edit.Fresh("rows", func(name string) bool { return f.taken[name] || w.mentionsInGlobals(f, name) })
	var before string
	if f.Ready == nil {
		var args []string
		for _, p := range f.params {
			switch global := p.Global.(type) {
			case nil:
				args = append(args, p.name)
			case *ast.CallExpr:
				args, before = append(args, p.name), before+p.name+" := "+w.buf.Node(global)+"\n"
			default:
				args = append(args, w.buf.Node(global))
			}
		}
		body = (&function{self: column + "[" + i + "]"}).apply(f.name, f.Component.ByPointer, args) + "\n"
	} else {
		before = f.prologue
		for _, spec := range f.Constants {
			before += "const " + w.buf.Node(spec) + "\n"
		}
	}
	bridge := w.bridge(w.TopLevel(f.Unit.Body).Pos())
	return fmt.Sprintf(`// %[1]s is the system that runs %[2]s on each %[3]s of a batch.
func %[1]s(%[4]s %[5]sRows%[6]s) {
%[7]sfor %[8]s := range %[5]sColumn[%[9]s](%[4]s) {
for %[10]s := range %[8]s {
%[11]s}
}
}`, f.system, f.name, w.typeName(), rows, bridge, w.signature(f, false), before, column, w.componentType(f), i, body)
}

// applyToObject returns the statements that run f on the object called self, outside any system.
func (w *writer) applyToObject(f *function, self string, args []string) string {
	c, byPointer := w.components[f.Component], f.Component.ByPointer
	if w.plan.Layout != report.Mirror {
		return (&function{self: self + "." + c.name, selfIsPointer: w.plan.Layout == report.Views}).apply(f.name, byPointer, args)
	}
	get := self + "." + c.get + "()"
	if !byPointer {
		return self + "." + c.set + "(" + f.name + "(" + strings.Join(append([]string{get}, args...), ", ") + "))"
	}
	taken := edit.Identifiers(w.TopLevel(f.Unit.Body))
	local := edit.Fresh(edit.Unexported(f.Component.Role), func(name string) bool { return taken[name] })
	return local + " := " + get + "\n" + (&function{self: local}).apply(f.name, true, args) + "\n" + self + "." + c.set + "(" + local + ")"
}

// inPlace returns the arguments for a call from the unit's own body.
func (w *writer) inPlace(f *function) []string {
	return w.arguments(f, &plan.Unit{}, nil, true)
}

// writeRun replaces a run of statements with a call of their pure function.
func (w *writer) writeRun(run *plan.Function) {
	f := w.functions[run]
	start, end := run.Nodes[0].Stmt.Pos(), w.buf.LineEnd(run.Nodes[len(run.Nodes)-1].Stmt.End())
	body := w.pureView(f).list(start-1, end, run.Nodes)
	own, _ := w.scan(&function{Function: run})
	call := w.applyToObject(f, w.buf.Node(own[0]), w.inPlace(f))
	if _, afterElse := w.Parent(run.Nodes[0].Stmt).(*ast.IfStmt); afterElse {
		call = "{\n" + call + "\n}"
	}
	w.replace(start, end, w.buf.Lost(start, end, body)+call)
	w.declare(run.Unit.Body, w.declarations(f, "", body))
}
