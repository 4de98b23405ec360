package plan

import (
	"fmt"
	"go/ast"
	"slices"
	"strings"

	"github.com/molt/molt/internal/port/index"
)

// twin returns the function of an earlier loop that lifts the very same statements, or nil.
func (d *draft) twin(t *tree) *Function {
	for _, f := range d.functions {
		other := d.owner[f]
		local := slices.ContainsFunc(f.Inputs, func(input *Input) bool { return input.Global == nil })
		if f.Unit == other.loop && !local && other.pass.Func.Package == t.pass.Func.Package && other.fingerprint() == t.fingerprint() {
			return f
		}
	}
	return nil
}

// fingerprint spells out the loop's pure statements, with the element under one name.
func (t *tree) fingerprint() string {
	var text strings.Builder
	for _, n := range t.loop.all {
		if n.Phases&Pure == 0 || n.Kind == Alias {
			continue
		}
		fmt.Fprint(&text, "\n", n.Kind)
		for _, b := range n.branches {
			fmt.Fprint(&text, b.then)
		}
		if n.Callee != nil {
			fmt.Fprintf(&text, "%p", n.Callee.Method)
		}
		for _, root := range n.syntax {
			ast.Inspect(root, func(node ast.Node) bool {
				if e, ok := node.(ast.Expr); ok && t.pass.IsOwn(e) {
					text.WriteString(" element")
					return false
				}
				fmt.Fprintf(&text, " %T:%s", node, t.detail(node))
				return true
			})
		}
	}
	return text.String()
}

// detail returns what tells node from another of its type, its children aside.
func (t *tree) detail(node ast.Node) string {
	switch n := node.(type) {
	case *ast.Ident:
		if obj := t.ObjectOf(n); obj != nil && !index.Within(t.pass.Body, obj.Pos()) {
			return fmt.Sprintf("%p", obj)
		}
		return n.Name
	case *ast.BasicLit:
		return n.Value
	case *ast.BinaryExpr:
		return n.Op.String()
	case *ast.UnaryExpr:
		return n.Op.String()
	case *ast.AssignStmt:
		return fmt.Sprint(n.Tok, len(n.Lhs))
	case *ast.IncDecStmt:
		return n.Tok.String()
	case nil, *ast.SelectorExpr, *ast.ParenExpr, *ast.IndexExpr, *ast.BlockStmt, *ast.IfStmt, *ast.ExprStmt:
		return ""
	case *ast.CallExpr:
		return fmt.Sprint(n.Ellipsis.IsValid())
	}
	return fmt.Sprintf("%p", node) // anything else is like no other
}
