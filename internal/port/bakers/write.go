package bakers

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/molt/molt/internal/edit"
	"github.com/molt/molt/internal/load"
	"github.com/molt/molt/internal/port/passes"
	"github.com/molt/molt/internal/port/report"
	"github.com/molt/molt/internal/port/rewrite"
)

// writer holds the names in what is written for one type.
type writer struct {
	*Plan
	out rewrite.Editor
	pos token.Pos

	component, baker, function, finish, system, variable string
	m, o, delta, state                                   string // parameters
	fields                                               map[*value]string
	locals                                               map[*types.Var]string
}

// Write makes the edits, and adds the names that it chose to the report.
func (p *Plan) Write(r *rewrite.Rewriter, into *report.Type) error {
	var w *writer
	err := r.Edit(p.named, func(out rewrite.Editor) {
		w = &writer{Plan: p, out: out, pos: p.update.Node.Pos()}
		w.chooseNames()
		w.write()
	})
	if err == nil {
		w.describe(into)
	}
	return err
}

func (w *writer) chooseNames() {
	name := w.named.Obj().Name()
	noun := edit.Exported(name)
	w.component = w.out.Name(name+"State", token.IsExported(name))
	w.baker, w.function, w.finish = w.out.Name("bake"+noun, false), w.out.Name("update"+noun, false), w.out.Name("finish"+noun, false)
	w.system, w.variable = w.out.Name("update"+w.out.Plural(), false), w.out.Name(name+"System", false)

	used := edit.Identifiers(w.update.Node)
	parameter := func(v *types.Var, name string) string {
		if v != nil && v.Name() != "" && v.Name() != "_" {
			return v.Name()
		}
		name = edit.Fresh(name, func(name string) bool { return used[name] })
		used[name] = true
		return name
	}
	w.m, w.o, w.delta, w.state = parameter(w.self, "c"), parameter(w.object, "o"), parameter(w.dt, "dt"), parameter(nil, "state")

	given := map[string]bool{}
	field := func(name string) string {
		name = edit.Fresh(edit.Exported(name), func(name string) bool { return given[name] })
		given[name] = true
		return name
	}
	w.fields, w.locals = map[*value]string{}, map[*types.Var]string{}
	for _, v := range w.values() {
		w.fields[v] = field(w.nameOf(v))
	}
	for _, v := range w.handed {
		if w.aliases[v] == nil {
			w.locals[v] = field(v.Name())
		}
	}
}

// nameOf gives Speed for m.Speed, and TargetX for m.target.Transform.Position.X.
func (w *writer) nameOf(v *value) string {
	var names []string
	if !w.isOwn(v.path) && v.path.root != w.self && v.path.root != w.object {
		names = append(names, v.path.root.Name())
	}
	for _, field := range v.path.fields {
		names = append(names, field.Name())
	}
	if last := names[len(names)-1]; w.isOwn(v.path) || len(names) == 1 {
		return last
	}
	return names[0] + edit.Exported(names[len(names)-1])
}

func (w *writer) write() {
	decl := w.update.Decl()
	object := "*" + w.out.Import(w.pos, passes.GameObject, "gameobject") + "Object"
	self := w.m + " *" + w.named.Obj().Name()
	// The cut falls after the comment, if any, on the last pure statement's line.
	start, middle, end := decl.Body.Lbrace+1, w.out.LineEnd(w.pure[len(w.pure)-1].End()), decl.Body.Rbrace
	if len(w.rest) == 0 {
		middle = end
	}
	declarations := []string{
		w.componentType(),
		fmt.Sprintf("// %s is the baker: it copies out what %s needs.\nfunc %[1]s(%[3]s, %[4]s %[5]s) %[6]s {\nreturn %[6]s{\n%[7]s}\n}",
			w.baker, w.function, self, w.o, object, w.component, w.bakedFields()),
		fmt.Sprintf("// %s is the part of an update that only computes.\nfunc %[1]s(%s %s, %s float64) %[3]s {%[5]s\n%[6]sreturn %[2]s\n}",
			w.function, w.state, w.component, w.delta, strings.TrimRight(w.out.Text(start, middle, w.pureEdits()...), " \t\n"), w.handedStores()),
		fmt.Sprintf("// %s stores the result, and does the rest of an update.\nfunc %[1]s(%s, %s %s, %s %s, %s float64) {\n%s}",
			w.finish, self, w.o, object, w.state, w.component, w.delta, w.stores()+strings.TrimLeft(w.out.Text(middle, end), "; \t")),
		w.systemText(),
	}
	lost := w.out.Lost(decl.Pos(), start)
	w.out.Replace(decl.Pos(), decl.End(), fmt.Sprintf(
		"func (%s) Update(%s %s, %s float64) {\n%s// A tree runs %s in place of this. Make changes in %s or %s.\n%[8]s(%[9]s, %[2]s, %[7]s(%[10]s(%[9]s, %[2]s), %[4]s), %[4]s)\n}",
		self, w.o, object, w.delta, lost, w.variable, w.function, w.finish, w.m, w.baker))
	w.out.Declare(decl, strings.Join(declarations, "\n\n"))
}

func (w *writer) componentType() string {
	var fields strings.Builder
	for _, v := range w.values() {
		fmt.Fprintf(&fields, "%s %s\n", w.fields[v], w.out.Type(w.pos, v.typ))
	}
	for _, v := range w.handed {
		if name, ok := w.locals[v]; ok {
			fmt.Fprintf(&fields, "%s %s // for %s\n", name, w.out.Type(w.pos, v.Type()), w.finish)
		}
	}
	return fmt.Sprintf("// %s is the ECS component that each %s is baked to.\ntype %[1]s struct {\n%[3]s}", w.component, w.named.Obj().Name(), &fields)
}

func (w *writer) bakedFields() (text string) {
	for _, v := range w.values() {
		text += w.fields[v] + ": " + types.ExprString(v.expr) + ",\n"
	}
	return text
}

func (w *writer) pureEdits() (edits []edit.Edit) {
	for _, stmt := range w.pure {
		for _, m := range stmt.mentions {
			edits = append(edits, edit.Of(m.expr, w.state+"."+w.fields[m.value]))
		}
		for _, r := range stmt.returns {
			edits = append(edits, edit.Of(r, "return "+w.state))
		}
	}
	return edits
}

func (w *writer) handedStores() (text string) {
	for _, v := range w.handed {
		if name, ok := w.locals[v]; ok {
			text += w.state + "." + name + " = " + v.Name() + "\n"
		}
	}
	return text
}

// stores writes the results back, and declares again the variables that the rest uses.
func (w *writer) stores() string {
	var lines []string
	for _, v := range w.values() {
		if w.writes(v) {
			lines = append(lines, types.ExprString(v.expr)+" = "+w.state+"."+w.fields[v])
		}
	}
	for _, v := range w.handed {
		if a := w.aliases[v]; a != nil {
			lines = append(lines, v.Name()+" := "+types.ExprString(a.stmt.(*ast.AssignStmt).Rhs[0]))
		} else {
			lines = append(lines, v.Name()+" := "+w.state+"."+w.locals[v])
		}
	}
	return strings.Join(lines, "\n") + "\n"
}

func (w *writer) systemText() string {
	return fmt.Sprintf(`// %[1]s is the system.
func %[1]s(column []%[3]s, dt float64) {
	for i := range column {
		column[i] = %[4]s(column[i], dt)
	}
}

var %[5]s = %[2]sBakedSystem(%[6]s, %[7]s, %[1]s, %[8]s)

// %[9]s has a tree update all its %[10]s with one system.
func (*%[11]s) %[9]s() %[12]sSystem { return %[5]s }`,
		w.system, w.out.Import(w.pos, load.Bridge, "bridge"), w.component, w.function, w.variable, w.out.World(w.pos), w.baker, w.finish,
		systemMethod, w.out.Plural(), w.named.Obj().Name(), w.out.Import(w.pos, passes.GameObject, "gameobject"))
}

func (w *writer) describe(into *report.Type) {
	component := report.Component{Name: w.component}
	system := report.System{Name: w.system, Function: w.function, Component: w.component, Inputs: []string{w.delta}}
	for _, v := range w.values() {
		component.Fields = append(component.Fields, w.fields[v])
		if w.writes(v) {
			system.Writes = append(system.Writes, w.fields[v])
		}
	}
	system.Reads = slices.Clone(component.Fields)
	into.Components, into.Systems = []report.Component{component}, []report.System{system}
	into.Functions = []string{w.baker, w.function, w.finish}
}
