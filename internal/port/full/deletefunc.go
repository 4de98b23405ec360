package full

import (
	"fmt"
	"go/ast"
	"strings"
)

// readDeleteFunc accepts c = slices.DeleteFunc(c, func(s *T) bool { return … }).
func (p *porter) readDeleteFunc(s ast.Stmt, c *container, value ast.Expr) bool {
	call := p.calls(value, "slices", "DeleteFunc")
	if call == nil || len(call.Args) != 2 || p.containerOf(call.Args[0]) != c {
		return false
	}
	predicate, _ := call.Args[1].(*ast.FuncLit)
	if predicate == nil || !p.returnsLast(predicate) {
		p.refuse(call.Args[1].Pos(), "pass a function literal that ends in its only return", "this test of what to delete cannot become the body of a loop")
	}
	l := &loop{window: window{container: c, mention: ast.Unparen(call.Args[0])}, stmt: s, body: predicate.Body, predicate: predicate, despawns: true}
	if names := predicate.Type.Params.List[0].Names; len(names) > 0 {
		l.value = p.usedVar(names[0])
	}
	if c.kind == values && l.value != nil && !p.Stable(l.value) {
		p.refuse(predicate.Pos(), "leave the copy alone", "this test changes its copy of the element")
	}
	p.addLoop(l)
	l.self.needs |= theEntity
	p.gone[predicate.Type], p.gone[call.Fun] = true, true
	p.changes = append(p.changes, change{node: s, container: c, kind: despawns})
	return true
}

// returnsLast reports whether a function's last statement is its only return, and it defers nothing.
func (p *porter) returnsLast(fn *ast.FuncLit) bool {
	list, count := fn.Body.List, 0
	for node := range ast.Preorder(fn.Body) {
		switch node.(type) {
		case *ast.ReturnStmt, *ast.DeferStmt:
			count++
		}
	}
	last, _ := list[len(list)-1].(*ast.ReturnStmt)
	return count == 1 && last != nil && len(last.Results) == 1 && len(fn.Type.Results.List[0].Names) == 0
}

func (p *porter) writeDeleteFunc(l *loop, header, prelude string) {
	last := l.body.List[len(l.body.List)-1].(*ast.ReturnStmt)
	commands := p.commandsAt(l.stmt.Pos(), l.container)
	before := strings.TrimSpace(prelude + "\n" + strings.TrimSpace(p.buf.Text(l.body.Lbrace+1, last.Pos())))
	if before != "" {
		before += "\n"
	}
	p.replace(l.stmt, fmt.Sprintf("%s {\n%sif %s {\n%s.Despawn(%s)\n}\n}\n%[4]s.Apply()", header, before, p.text(last.Results[0]), commands, l.self.entity))
}
