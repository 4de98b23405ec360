package represent

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/molt/molt/internal/edit"
	"github.com/molt/molt/internal/load"
	"github.com/molt/molt/internal/port/report"
	"github.com/molt/molt/internal/syntax"
)

// A Change is an edit to make once those inside its node are made.
type Change struct {
	Node ast.Node
	Make func()
}

// Apply makes changes, the inner ones first.
func Apply(changes []Change) {
	slices.SortStableFunc(changes, func(a, b Change) int { return cmp.Or(int(a.Node.End()-b.Node.End()), int(b.Node.Pos()-a.Node.Pos())) })
	for _, change := range changes {
		change.Make()
	}
}

// Rewrite declares the objects' components, and returns the changes to their structs, literals and selectors.
func (s *Survey) Rewrite(buf *edit.Buffer, objects []*Object) (changes []Change) {
	s.temporaries, s.rewritten = map[ast.Node]map[string]bool{}, map[*types.Named]bool{}
	for _, o := range objects {
		s.rewriteStruct(buf, o)
		if o.Layout == report.Mirror {
			continue
		}
		s.rewritten[o.Type] = true
		for _, literal := range s.literals[o.Type] {
			if slices.ContainsFunc(o.Components, func(c *Component) bool { return s.becomesView(o, c) || !c.AsIs }) || IsUnkeyed(literal) || o.Spawned[literal] {
				changes = append(changes, Change{literal, func() { s.rewriteLiteral(buf, o, literal) }})
			}
		}
		for _, id := range s.Mentions(o.Type.Obj()) {
			if call := s.Builtin(s.Parent(s.Whole(id)), "new"); call != nil && o.Layout == report.Views {
				changes = append(changes, Change{call, func() { s.rewriteNew(buf, o, call) }})
			}
			if spec, ok := s.Parent(s.Whole(id)).(*ast.ValueSpec); ok && o.Layout == report.Views && s.StartsAsZero(s.Var(spec.Names[0])) {
				changes = append(changes, Change{spec, func() { buf.Replace(spec.Type.Pos(), spec.Type.End(), "= "+s.zero(buf, o, spec.Type)) }})
			}
		}
		for _, c := range o.Components {
			changes = append(changes, s.rewriteSelectors(buf, o, c)...)
		}
	}
	return changes
}

// Rewrites reports whether Rewrite has named the fields in a type's literals.
func (s *Survey) Rewrites(t *types.Named) bool { return s.rewritten[t] }

// IsUnkeyed reports whether a literal lists its values without names.
func IsUnkeyed(literal *ast.CompositeLit) bool {
	return len(literal.Elts) > 0 && !slices.ContainsFunc(literal.Elts, func(e ast.Expr) bool { _, ok := e.(*ast.KeyValueExpr); return ok })
}

// zero returns a literal whose components are zero, given a mention of its type.
func (s *Survey) zero(buf *edit.Buffer, o *Object, mention ast.Expr) string {
	var items []item
	for _, c := range o.Components {
		items = append(items, item{text: s.componentKey(buf, mention.Pos(), o, c) + "{}"})
	}
	return buf.Node(mention) + braces("", items, "", false)
}

func (s *Survey) rewriteNew(buf *edit.Buffer, o *Object, call *ast.CallExpr) {
	text := "&" + s.zero(buf, o, call.Args[0])
	if !s.isOperandOfList(call) {
		text = "(" + text + ")"
	}
	buf.Replace(call.Pos(), call.End(), text)
}

// isOperandOfList reports whether any expression can stand in e's place without parentheses.
func (s *Survey) isOperandOfList(e ast.Expr) bool {
	switch parent := s.Parent(e).(type) {
	case *ast.AssignStmt:
		_, at := s.Block(parent)
		return at >= 0
	case *ast.ReturnStmt, *ast.CallExpr, *ast.ValueSpec, *ast.KeyValueExpr, *ast.CompositeLit:
		return true
	}
	return false
}

func (s *Survey) rewriteSelectors(buf *edit.Buffer, o *Object, c *Component) (changes []Change) {
	for _, field := range c.Fields {
		for _, id := range s.Mentions(field) {
			sel, ok := s.Whole(id).(*ast.SelectorExpr)
			if !ok {
				continue
			}
			outer := s.Parent(sel)
			address, _ := outer.(*ast.UnaryExpr)
			_, isSelected := outer.(*ast.SelectorExpr)
			switch {
			case !c.AsIs && s.isAmbiguous(s.TypeOf(sel.X), field):
				changes = append(changes, Change{id, func() { buf.Replace(id.Pos(), id.End(), c.Name+"."+id.Name) }})
			case !c.AsIs || !s.becomesView(o, c) || isSelected:
			case address != nil && address.Op == token.AND:
				changes = append(changes, Change{address, func() { buf.Replace(address.Pos(), address.Pos()+1, "") }})
			default:
				changes = append(changes, Change{sel, func() { buf.Prefix(sel, "*") }})
			}
		}
	}
	return changes
}

// isAmbiguous reports whether a type has another member with a field's name, which may win once the field lies deeper.
func (s *Survey) isAmbiguous(t types.Type, field *types.Var) bool {
	seen := map[types.Type]bool{}
	var visit func(types.Type) bool
	visit = func(t types.Type) bool {
		if t = syntax.Deref(t); seen[t] {
			return false
		}
		seen[t] = true
		if found, _, _ := types.LookupFieldOrMethod(t, true, field.Pkg(), field.Name()); found != nil && syntax.Origin(found) != field {
			return true
		}
		return syntax.Struct(t) != nil && slices.ContainsFunc(syntax.Fields(t), func(inner *types.Var) bool { return inner.Embedded() && visit(inner.Type()) })
	}
	return visit(t)
}

const componentTag = "`ecs:\"component\"`"

// rewriteStruct shares the fields out between the components and the struct, each with its comments.
func (s *Survey) rewriteStruct(buf *edit.Buffer, o *Object) {
	isSplit := !slices.ContainsFunc(o.Components, func(c *Component) bool { return !c.AsIs })
	if isSplit && o.Layout == report.Copy && !o.Tagged {
		return
	}
	file := buf.Appendix(s.Own(o.Type.Obj().Pkg()), File, s.IsShared)
	spec := Spec(s.Index, o.Type)
	if o.Layout == report.Mirror {
		for _, c := range o.Components {
			var body string
			for _, field := range c.Fields {
				body += fieldText([]*types.Var{field}, file.Type(field.Type()), nil) + "\n"
			}
			c.declare(file, body)
		}
		return
	}
	first, chunks, rest := edit.Chunks(buf, spec.Fields.Opening, spec.Fields.Closing, spec.Fields.List)
	bodies, notes := map[*Component]string{}, map[*Component]string{}
	fields := syntax.Fields(o.Type)
	for i, declaration := range spec.Fields.List {
		declared := fields[:max(len(declaration.Names), 1)]
		fields = fields[len(declared):]
		chunk := chunks[i]
		for _, c := range o.HoldingAll(declared) {
			own := slices.DeleteFunc(slices.Clone(declared), func(field *types.Var) bool { return o.Holding(field) != c })
			switch {
			case c == nil && syntax.IsNamed(own[0].Type(), load.Bridge, "Link") && !o.Linked:
			case c == nil:
				bodies[c] += chunk.Before + fieldText(own, buf.Node(declaration.Type), declaration.Tag) + chunk.After + "\n"
			case c.AsIs:
				bodies[c] = strings.TrimLeft(chunk.Before, "\n") + s.asIsText(buf, o, c, declaration) + chunk.After + "\n"
			case c.declares:
				bodies[c] += chunk.Before + fieldText(own, buf.Node(declaration.Type, file.Requalify(s.Info, declaration.Type)...), declaration.Tag) + chunk.After + "\n"
			default: // the type is another object's too, so the comments stay here
				notes[c] += strings.TrimLeft(chunk.Before, "\n")
				if chunk.After != "" {
					notes[c] += strings.TrimSpace(chunk.After) + "\n"
				}
			}
			chunk = edit.Chunk{}
		}
	}
	text := first + "\n"
	for _, c := range o.Components {
		if c.AsIs {
			text += bodies[c]
			continue
		}
		c.declare(file, bodies[c])
		text += notes[c] + s.star(o, c) + c.Name + s.tag(o, nil) + "\n"
	}
	if o.Linked {
		text += "_ " + buf.Import(spec.Pos(), load.Bridge, "bridge") + "Link\n"
	}
	if bodies[nil] != "" {
		text += "\n" + strings.TrimLeft(bodies[nil], "\n")
	}
	buf.Replace(spec.Fields.Opening+1, spec.Fields.Closing, text+rest)
}

// IsShared reports whether every build has the file at pos, and it may be added to.
func (s *Survey) IsShared(pos token.Pos) bool { return s.Editable(pos) && s.InEveryBuild(pos) }

func (c *Component) declare(file *edit.Appendix, body string) {
	if !c.declares {
		return
	}
	if body = strings.Trim(body, "\n"); strings.Contains(body, "\n") || strings.Contains(body, "//") {
		body = "\n" + body + "\n"
	}
	file.Add("type " + c.Name + " struct{" + body + "}")
}

func fieldText(fields []*types.Var, typeText string, tag *ast.BasicLit) string {
	var names []string
	for _, field := range fields {
		if !field.Embedded() {
			names = append(names, field.Name())
		}
	}
	text := strings.Join(names, ", ") + " " + typeText
	if tag != nil {
		text += " " + tag.Value
	}
	return text
}

func (s *Survey) asIsText(buf *edit.Buffer, o *Object, c *Component, declaration *ast.Field) string {
	return fieldText(c.Fields, s.star(o, c)+buf.Node(declaration.Type), nil) + s.tag(o, declaration.Tag)
}

func (s *Survey) star(o *Object, c *Component) string {
	if s.becomesView(o, c) {
		return "*"
	}
	return ""
}

func (s *Survey) tag(o *Object, old *ast.BasicLit) string {
	switch {
	case old != nil && (!o.Tagged || strings.Contains(old.Value, "ecs:")):
		return " " + old.Value
	case old != nil:
		value, _ := strconv.Unquote(old.Value)
		return " `" + value + " " + componentTag[1:]
	case o.Tagged:
		return " " + componentTag
	}
	return ""
}
