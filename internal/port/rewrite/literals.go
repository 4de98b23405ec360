package rewrite

import (
	"cmp"
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"github.com/molt/molt/internal/edit"
	"github.com/molt/molt/internal/port/layout"
	"github.com/molt/molt/internal/port/plan"
	"github.com/molt/molt/internal/port/report"
)

// writeLiterals mends the code that makes objects of the type. Embedding keeps the rest compiling.
func (w *writer) writeLiterals() {
	if w.plan.Layout == report.Mirror {
		return
	}
	uses := w.Survey().Of(w.plan.Type)
	if w.plan.Layout == report.Views {
		for _, sel := range uses.Selectors {
			w.derefComponent(sel)
		}
		for _, call := range uses.News {
			w.writeNew(call)
		}
	}
	innermostFirst := func(a, b *ast.CompositeLit) int { return cmp.Compare(a.End(), b.End()) }
	for _, literal := range slices.SortedFunc(slices.Values(uses.Literals), innermostFirst) {
		w.writeLiteral(literal)
	}
}

// derefComponent keeps the meaning of b.Motion when a component that was embedded by value becomes a pointer.
func (w *writer) derefComponent(sel *ast.SelectorExpr) {
	path := w.Selections[sel].Index()
	if c := w.componentOf(path[0]); c == nil || c.Existing == nil || len(path) > 1 || w.Field(sel) == nil {
		return
	}
	switch parent := w.Parent(sel).(type) {
	case *ast.SelectorExpr:
	case *ast.UnaryExpr:
		w.buf.Replace(parent.Pos(), parent.Pos()+1, "")
	default:
		w.buf.Replace(sel.Pos(), sel.End(), "*"+w.buf.Node(sel))
	}
}

func (w *writer) writeNew(call *ast.CallExpr) {
	var parts []string
	for _, c := range w.plan.Components {
		parts = append(parts, w.componentElement(c, call.Pos())+"{}")
	}
	text := "&" + w.buf.Node(call.Args[0]) + "{" + strings.Join(parts, ", ") + "}"
	if w.needsParentheses(call) {
		text = "(" + text + ")"
	}
	w.buf.Replace(call.Pos(), call.End(), text)
}

// needsParentheses reports whether &T{…} would be parsed otherwise in place of e.
func (w *writer) needsParentheses(e ast.Expr) bool {
	switch parent := w.Parent(e).(type) {
	case *ast.AssignStmt:
		_, inBlock := w.Parent(parent).(*ast.BlockStmt)
		return !inBlock
	case *ast.CallExpr, *ast.ReturnStmt, *ast.KeyValueExpr, *ast.CompositeLit, *ast.ValueSpec:
		return false
	}
	return true
}

// componentElement returns the start of the literal's element for a component: Motion: &Motion.
func (w *writer) componentElement(c *plan.Component, pos token.Pos) string {
	name := w.components[c].name
	if w.plan.Layout == report.Views {
		return name + ": &" + w.qualified(pos, w.home(), name)
	}
	return name + ": " + w.qualified(pos, w.home(), name)
}

// writeLiteral gathers each component's elements at the first of them.
func (w *writer) writeLiteral(literal *ast.CompositeLit) {
	order := w.Survey().FieldsOf(w.fields(), literal)
	keyed := len(order) == 0 || layout.ValueOf(literal.Elts[0]) != literal.Elts[0]
	moves := slices.ContainsFunc(order, func(field int) bool { c := w.componentOf(field); return c != nil && c.Existing == nil })
	if w.plan.Layout != report.Views && !moves && (keyed || w.link == "") {
		return
	}
	first, chunks, rest := edit.Chunks(w.buf, literal.Lbrace, literal.Rbrace, literal.Elts)
	lines := w.Fset.PositionFor(literal.Lbrace, false).Line != w.Fset.PositionFor(literal.Rbrace, false).Line
	newline := " "
	if lines {
		newline = "\n"
	}
	element := func(i int) string {
		value := w.buf.Node(layout.ValueOf(literal.Elts[i]))
		if c := w.componentOf(order[i]); c != nil && c.Existing != nil && w.plan.Layout == report.Views {
			value = "&" + value
		}
		return chunks[i].Before + w.fields().Field(order[i]).Name() + ": " + value + "," + chunks[i].After + newline
	}
	var text string
	for _, c := range w.plan.Components {
		if w.plan.Layout == report.Views && !slices.ContainsFunc(order, func(field int) bool { return w.componentOf(field) == c }) {
			text += w.componentElement(c, literal.Pos()) + "{}," + newline
		}
	}
	for i, field := range order {
		c := w.componentOf(field)
		belongs := func(field int) bool { return w.componentOf(field) == c }
		switch {
		case c == nil || c.Existing != nil:
			text += element(i)
		case slices.IndexFunc(order, belongs) == i:
			var inner string
			for j := i; j < len(order); j++ {
				if belongs(order[j]) {
					inner += element(j)
				}
			}
			text += w.componentElement(c, literal.Pos()) + "{" + newline + strings.TrimLeft(inner, "\n") + "}," + newline
		}
	}
	text = first + newline + text + rest
	if lost := w.buf.Lost(literal.Lbrace, literal.Rbrace, text); lost != "" {
		text += "\n" + lost
	}
	w.buf.Replace(literal.Lbrace+1, literal.Rbrace, text)
}
