package rewrite

import (
	"fmt"
	"go/ast"
	"go/token"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/molt/molt/internal/edit"
	"github.com/molt/molt/internal/load"
	"github.com/molt/molt/internal/port/plan"
	"github.com/molt/molt/internal/port/report"
)

// writeType moves the struct's fields into its components, and declares them and the binding below it.
func (w *writer) writeType() {
	spec := w.Survey().Of(w.plan.Type).Spec
	bodies := map[*plan.Component]string{}
	if w.plan.Layout != report.Mirror {
		bodies = w.writeFields(spec.Type.(*ast.StructType).Fields)
	}
	var decls []string
	for _, c := range w.plan.Components {
		name := w.components[c].name
		switch {
		case c.Existing != nil:
		case w.plan.Layout == report.Mirror:
			decls = append(decls, w.mirror(c, spec.Pos()))
		default:
			decls = append(decls, fmt.Sprintf("// %s is the part of %s that %s.\ntype %s struct {\n%s}", name, a(w.typeName()), w.users(c), name, bodies[c]))
		}
		for _, helper := range c.Helpers {
			recv := ast.Unparen(helper.Decl().Recv.List[0].Type)
			w.buf.Replace(recv.Pos(), recv.End(), "*"+name)
		}
	}
	if w.binding != "" {
		decls = append(decls, w.bindingDeclaration(spec.Pos()))
	}
	w.declare(spec, strings.Join(decls, "\n\n"))
}

func a(noun string) string {
	if strings.ContainsRune("aeio", unicode.ToLower([]rune(noun)[0])) {
		return "an " + noun
	}
	return "a " + noun
}

// users says which functions work on the component.
func (w *writer) users(c *plan.Component) string {
	var systems, functions []string
	for _, f := range w.allFunctions() {
		if f.Component == c {
			systems, functions = append(systems, w.functions[f].system), append(functions, w.functions[f].name)
		}
	}
	if systems = slices.DeleteFunc(systems, func(name string) bool { return name == "" }); len(systems) > 0 {
		functions = systems
	}
	if len(functions) == 1 {
		return functions[0] + " works on"
	}
	return strings.Join(functions, " and ") + " work on"
}

func (w *writer) componentOf(field int) *plan.Component {
	for _, c := range w.plan.Components {
		if slices.Contains(c.Fields, field) {
			return c
		}
	}
	return nil
}

// writeFields rewrites the struct's field list, and returns the list of each new component.
func (w *writer) writeFields(list *ast.FieldList) map[*plan.Component]string {
	first, chunks, rest := edit.Chunks(w.buf, list.Opening, list.Closing, list.List)
	bodies := map[*plan.Component]string{} // nil for the struct itself
	star, note := "", ""
	if w.plan.Layout == report.Views {
		star, note = "*", " // lives in the ECS: do not copy "+a(w.typeName())
	}
	next := 0
	for i, field := range list.List {
		var order []*plan.Component
		names := map[*plan.Component][]string{}
		for j := range max(len(field.Names), 1) {
			c := w.componentOf(next)
			if next++; !slices.Contains(order, c) {
				order = append(order, c)
			}
			if j < len(field.Names) {
				names[c] = append(names[c], field.Names[j].Name)
			}
		}
		chunk := chunks[i]
		for _, c := range order {
			text := strings.Join(names[c], ", ") + " " + w.buf.Node(field.Type)
			if c != nil && c.Existing != nil {
				if c, text = nil, star+strings.TrimSpace(text); chunk.After == "" {
					chunk.After = note
				}
			}
			if bodies[c] == "" {
				chunk.Before = strings.TrimLeft(chunk.Before, "\n")
			}
			bodies[c] += chunk.Before + text + chunk.After + "\n"
			chunk = edit.Chunk{}
		}
	}
	for _, c := range slices.Backward(w.plan.Components) {
		if c.Existing == nil {
			bodies[nil] = star + w.components[c].name + note + "\n" + bodies[nil]
		}
	}
	if w.link != "" {
		bodies[nil] += w.link + " " + w.bridge(list.Opening) + "Link\n"
	}
	bodies[nil] = first + "\n" + bodies[nil] + rest
	bodies[nil] += w.buf.Lost(list.Opening, list.Closing, slices.Collect(maps.Values(bodies))...)
	w.buf.Replace(list.Opening+1, list.Closing, strings.TrimRight(bodies[nil], "\n")+"\n")
	return bodies
}

func (w *writer) bridge(pos token.Pos) string { return w.buf.Import(pos, load.Bridge, "bridge") }

// receiver returns the name that the type's methods give it.
func (w *writer) receiver() string {
	for m := range w.plan.Type.Methods() {
		if recv := m.Signature().Recv(); plan.IsNamed(recv) {
			return recv.Name()
		}
	}
	return initial(w.typeName())
}

func initial(name string) string {
	if first := []rune(name)[0]; unicode.IsLetter(first) {
		return strings.ToLower(string(first))
	}
	return "v"
}

// mirror declares a component beside the struct, and the methods that copy it out and back.
func (w *writer) mirror(c *plan.Component, pos token.Pos) string {
	names, self := w.components[c], w.receiver()
	param := edit.Fresh(edit.Unexported(c.Role), func(name string) bool { return name == self })
	var fields, gets, sets string
	for _, i := range c.Fields {
		field := w.fields().Field(i)
		if !field.Embedded() {
			fields += field.Name() + " "
		}
		fields += w.buf.Type(pos, field.Type()) + "\n"
		gets += fmt.Sprintf("%s: %s.%[1]s, ", field.Name(), self)
		if w.isWritten(c, field.Name()) {
			sets += fmt.Sprintf("%s.%s = %s.%[2]s\n", self, field.Name(), param)
		}
	}
	if len(c.Fields) > 3 {
		gets = "\n" + strings.ReplaceAll(gets, ", ", ",\n")
	}
	return fmt.Sprintf(`// %[1]s is a copy of the part of %[2]s that %[3]s.
type %[1]s struct {
%[4]s}

// %[7]s returns the %[6]s's %[1]s.
func (%[5]s *%[6]s) %[7]s() %[1]s {
return %[1]s{%[8]s}
}

// %[9]s stores the fields that a step changes.
func (%[5]s *%[6]s) %[9]s(%[10]s %[1]s) {
%[11]s}`, names.name, a(w.typeName()), w.users(c), fields, self, w.typeName(), names.get, gets, names.set, param, sets)
}

func (w *writer) isWritten(c *plan.Component, field string) bool {
	return slices.ContainsFunc(w.allFunctions(), func(f *plan.Function) bool { return f.Component == c && slices.Contains(f.Writes, field) })
}

func (w *writer) bindingDeclaration(pos token.Pos) string {
	bridge, self, name := w.bridge(pos), w.receiver(), w.typeName()
	if self+"." == bridge {
		self = "v"
	}
	var parts string
	if w.link != "" {
		parts = fmt.Sprintf("%[1]sLinked(func(%[2]s *%[3]s) *%[1]sLink { return &%[2]s.%[4]s }),\n", bridge, self, name, w.link)
	}
	for _, c := range w.plan.Components {
		names := w.components[c]
		switch w.plan.Layout {
		case report.Views:
			parts += fmt.Sprintf("%[1]sView(func(%[2]s *%[3]s) **%[4]s { return &%[2]s.%[4]s }),\n", bridge, self, name, names.name)
		case report.Copy:
			parts += fmt.Sprintf("%[1]sCopy(func(%[2]s *%[3]s) *%[4]s { return &%[2]s.%[4]s }),\n", bridge, self, name, names.name)
		case report.Mirror:
			parts += fmt.Sprintf("%[1]sMirror((*%[2]s).%[3]s, (*%[2]s).%[4]s),\n", bridge, name, names.get, names.set)
		}
	}
	return fmt.Sprintf("// %s tells the bridge where %s keeps its components.\nvar %[1]s = %[3]sBind(\n%[4]s)", w.binding, a(name), bridge, parts)
}
