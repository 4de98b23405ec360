package full

import (
	"fmt"
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"github.com/molt/molt/internal/edit"
	"github.com/molt/molt/internal/effects"
	"github.com/molt/molt/internal/port/layout"
	"github.com/molt/molt/internal/port/report"
)

// addRest makes a component of the fields that no system uses.
func (p *porter) addRest(fields []string) {
	home := p.named.Obj().Pkg()
	rest := &component{pkg: home, name: p.choose(home, p.name()+"Data", p.named.Obj().Exported() || p.components[0].field.Exported())}
	p.result.Rest = &report.Component{Name: rest.name, Fields: fields}
	p.components = append(p.components, rest)
	if slices.ContainsFunc(p.survey.Of(p.named).Literals, func(literal *ast.CompositeLit) bool { return p.reordered(literal) != nil }) {
		p.components = append([]*component{rest}, p.components[:len(p.components)-1]...)
	}
}

// reordered returns an element of a literal that cannot be evaluated in the order of the components, or nil.
func (p *porter) reordered(literal *ast.CompositeLit) ast.Expr {
	order := p.survey.FieldsOf(p.fields(), literal)
	rank := func(i int) int { return slices.Index(p.components, p.componentOf(p.fields().Field(order[i]))) }
	of := func(i int) *effects.Set { return p.Of(effects.Scope{}, layout.ValueOf(literal.Elts[i])) }
	for j := range order {
		for i := range j {
			if rank(i) > rank(j) && p.Conflict(of(i), of(j), effects.SameElement) != nil {
				return literal.Elts[j]
			}
		}
	}
	return nil
}

// checkLiteral makes sure that a literal of the type can be written as one literal for each component.
func (p *porter) checkLiteral(literal *ast.CompositeLit) {
	if element := p.reordered(literal); element != nil {
		p.refuse(element.Pos(), "work the values out in statements before the literal", "the fields of this %s would be evaluated in another order", p.name())
	}
	for _, c := range p.components {
		if value := p.elementFor(literal, c); c.isView() && addressed(value) == nil {
			p.refuse(literal.Pos(), "give each "+p.name()+" a new "+c.name, "this %s has no %s of its own", p.name(), c.name)
		}
	}
	for _, field := range p.survey.FieldsOf(p.fields(), literal) {
		if p.fields().Field(field) == p.link {
			p.refuse(literal.Pos(), "leave the link to the bridge", "this literal sets the link")
		}
	}
}

// addressed returns the literal in &T{…}, or nil.
func addressed(e ast.Expr) *ast.CompositeLit {
	if address, ok := ast.Unparen(e).(*ast.UnaryExpr); ok && address.Op == token.AND {
		literal, _ := ast.Unparen(address.X).(*ast.CompositeLit)
		return literal
	}
	return nil
}

// elementFor returns the value that a literal gives to an embedded component, or nil.
func (p *porter) elementFor(literal *ast.CompositeLit, c *component) ast.Expr {
	for i, field := range p.survey.FieldsOf(p.fields(), literal) {
		if p.fields().Field(field) == c.field {
			return layout.ValueOf(literal.Elts[i])
		}
	}
	return nil
}

// literalText returns the part of a literal that belongs to a component.
func (p *porter) literalText(literal *ast.CompositeLit, c *component) string {
	if c.field != nil {
		switch value := p.elementFor(literal, c); {
		case value == nil:
			return p.typeAt(literal.Pos(), c) + "{}"
		case c.isView():
			return p.text(addressed(value))
		default:
			return p.text(value)
		}
	}
	first, chunks, last := edit.Chunks(p.buf, literal.Lbrace, literal.Rbrace, literal.Elts)
	separator := " "
	if len(literal.Elts) > 0 && p.Fset.Position(literal.Lbrace).Line != p.Fset.Position(literal.Elts[0].Pos()).Line || first != "" {
		separator = "\n"
	}
	var text string
	for i, n := range p.survey.FieldsOf(p.fields(), literal) {
		if field := p.fields().Field(n); p.componentOf(field) == c {
			text += chunks[i].Before + field.Name() + ": " + p.text(layout.ValueOf(literal.Elts[i])) + "," + chunks[i].After + separator
			if chunks[i].After != "" && separator == " " {
				text += "\n"
			}
		}
	}
	if text+first+last == "" {
		separator = ""
	}
	return p.typeAt(literal.Pos(), c) + "{" + first + separator + strings.TrimLeft(text, "\n") + last + "}"
}

// writeType turns the struct into the component of its remaining fields, or removes it.
func (p *porter) writeType() {
	spec := p.survey.Of(p.named).Spec
	var node ast.Node = spec
	doc := spec.Doc
	if decl := p.Parent(spec).(*ast.GenDecl); !decl.Lparen.IsValid() {
		node, doc = decl, decl.Doc
	}
	if rest := p.rest(); rest != nil {
		p.keepRest(spec, rest)
		comment := fmt.Sprintf("// %s is the part of %s that no system works on.\n", rest.name, article(p.name()))
		if doc != nil {
			p.buf.Insert(doc.Pos(), comment+"//\n")
		} else {
			p.buf.Insert(node.Pos(), comment)
		}
		return
	}
	start := node.Pos()
	if doc != nil {
		start = doc.Pos()
	}
	// What was said of the object now describes its first component.
	comments := strings.TrimSpace(strings.ReplaceAll(p.buf.Lost(start, node.End()), p.viewNote()+"\n", ""))
	p.erase(start, node.End(), "")
	if comments != "" {
		heir := p.TopLevel(p.identOf(p.components[0].typeName())).(*ast.GenDecl)
		if heir.Doc != nil {
			comments = "//\n" + comments
		}
		p.buf.Insert(heir.Pos(), comments+"\n")
	}
}

// viewNote is the comment that the hybrid port puts on a pointer into the ECS.
func (p *porter) viewNote() string { return "// lives in the ECS: do not copy " + article(p.name()) }

func (p *porter) keepRest(spec *ast.TypeSpec, rest *component) {
	p.buf.Replace(spec.Name.Pos(), spec.Name.End(), rest.name)
	for _, field := range spec.Type.(*ast.StructType).Fields.List {
		isLink := p.link != nil && len(field.Names) == 1 && p.Defs[field.Names[0]] == p.link
		isComponent := len(field.Names) == 0 && slices.ContainsFunc(p.components, func(c *component) bool {
			return c.field != nil && field.Pos() <= c.field.Pos() && c.field.Pos() < field.End()
		})
		if !isLink && !isComponent {
			continue
		}
		end := field.End()
		if field.Comment != nil && field.Comment.List[0].Text == p.viewNote() {
			end = field.Comment.End()
		}
		p.erase(field.Pos(), end, "")
	}
}
