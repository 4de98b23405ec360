package finish

import (
	"go/ast"
	"slices"

	"github.com/molt/molt/internal/edit"
	"github.com/molt/molt/internal/effects"
	"github.com/molt/molt/internal/port/loops"
	"github.com/molt/molt/internal/syntax"
)

// fill plans c = make([]T, n) when a loop that sets every slot follows. That loop then spawns.
func (p *Plan) fill(stmt ast.Stmt, c, value ast.Expr) bool {
	block, at := p.Block(stmt)
	return at >= 0 && p.fillAfter(block[at:], value, func(e ast.Expr) bool { return p.Same(e, c) })
}

// fillsLiteral is fill for x := &Owner{c: make([]T, n)}.
func (p *Plan) fillsLiteral(pair *ast.KeyValueExpr) bool {
	stmt := syntax.Around[ast.Stmt](p.Index, pair)
	owner, right := syntax.Single(stmt)
	block, at := p.Block(stmt)
	return owner != nil && at >= 0 && p.literalIn([]ast.Expr{right}) == p.Parent(pair) && p.fillAfter(block[at:], pair.Value, func(e ast.Expr) bool {
		sel, ok := ast.Unparen(e).(*ast.SelectorExpr)
		return ok && p.Same(sel.X, owner) && p.Var(sel) == p.Var(pair.Key)
	})
}

// fillAfter is given the statements from the one that has the value on.
func (p *Plan) fillAfter(stmts []ast.Stmt, value ast.Expr, isContainer func(ast.Expr) bool) bool {
	made, after := p.Builtin(value, "make"), stmts[1:]
	if made == nil || len(made.Args) < 2 || len(after) == 0 || !p.Of(noScope, value).Pure() ||
		slices.ContainsFunc(slices.Collect(syntax.All[ast.Expr](value)), func(e ast.Expr) bool { return p.containers[e] != nil }) {
		return false
	}
	for len(after) > 1 && syntax.LoopBody(after[0]) == nil && p.isAside(after[0], made.Args[1]) {
		after = after[1:]
	}
	l := loops.Read(p.Program, after[0])
	if l == nil || l.Form != loops.Ranging && l.Form != loops.Counting || !isContainer(l.Container) || l.Limit != nil && !p.Same(l.Limit, made.Args[1]) ||
		len(p.Jumps(syntax.LoopBody(l.Stmt))) > 0 || l.Held != nil || l.Copy != nil || p.Changes(l.Key, syntax.LoopBody(l.Stmt)) != nil || p.changesCount(made.Args[1], l) {
		return false
	}
	if p.changesDuring(made.Args[1], stmts[0]) || p.hidesPartOf(stmts[0], made.Args[1]) { // the loop works the count out afterwards
		return false
	}
	at := slices.IndexFunc(l.Body, func(stmt ast.Stmt) bool {
		left, _ := syntax.Single(stmt)
		return l.IsSlot(left)
	})
	if at < 0 || p.looksAhead(l, at) {
		return false
	}
	slot, element := syntax.Single(l.Body[at])
	container := ast.Unparen(slot).(*ast.IndexExpr).X
	add := p.appended(container, &ast.CallExpr{Args: []ast.Expr{container, element}})
	if add == nil {
		return false
	}
	header := span{l.Stmt.Pos(), syntax.LoopBody(l.Stmt).Lbrace}
	p.handled = append(p.handled, value, header, slot)
	p.ops = append(p.ops, op{stmt: l.Body[at], holders: p.containers[l.Container]})
	p.replace(l.Body[at], add)
	if l.Limit == nil {
		var count string // it is read before the call of make goes
		p.edit(made.Args[1], func(buf *edit.Buffer) { count = p.asInt(buf, made.Args[1]) })
		p.edit(header, func(buf *edit.Buffer) {
			buf.Replace(header.from, header.to, "for "+l.Key.Name()+" := range "+count+" ")
		})
	}
	return true
}

// hidesPartOf reports whether a statement declares a name that an expression uses for something else.
func (p *Plan) hidesPartOf(stmt ast.Stmt, e ast.Expr) bool {
	used := edit.Identifiers(e)
	return slices.ContainsFunc(slices.Collect(syntax.All[*ast.Ident](stmt)), func(id *ast.Ident) bool { return p.Defs[id] != nil && used[id.Name] })
}

// isAside reports whether a statement only sets something to a constant, and that is no part of the count.
func (p *Plan) isAside(stmt ast.Stmt, count ast.Expr) bool {
	left, right := syntax.Single(stmt)
	return left != nil && p.Types[right].Value != nil && p.Types[count].Value != nil && p.Var(left) != nil && !syntax.Has[*ast.IndexExpr](left) && !syntax.Has[*ast.CallExpr](left)
}

func (p *Plan) changesCount(count ast.Expr, l *loops.Loop) bool {
	body := syntax.LoopBody(l.Stmt)
	for id := range syntax.All[*ast.Ident](count) {
		if v := p.Var(id); syntax.IsLocal(v) && p.Changes(v, body) != nil {
			return true
		}
	}
	_, _, found := p.Conflict(p.Of(noScope, count), p.Of(effects.Scope{Private: l.Stmt}, body), true)
	return found
}

// looksAhead reports whether a loop that fills a slice uses more of it than the slot that it has just set.
func (p *Plan) looksAhead(l *loops.Loop, at int) bool {
	scope := effects.Scope{Private: l.Stmt}
	for slot := range syntax.All[*ast.IndexExpr](l.Body[at:]...) {
		if left, right := syntax.Single(l.Body[at]); l.IsSlot(slot) && !syntax.Within(right, slot.Pos()) && (slot == left || p.UseOf(slot) != syntax.Assigned || p.byValue) {
			scope.Ignored = append(scope.Ignored, slot)
		}
	}
	holder := p.Var(l.Container)
	for _, id := range p.MentionsIn(syntax.LoopBody(l.Stmt), holder) {
		if !slices.ContainsFunc(scope.Ignored, func(slot ast.Node) bool { return syntax.Within(slot, id.Pos()) }) {
			return true
		}
	}
	_, found := p.Of(scope, syntax.LoopBody(l.Stmt)).Find(func(a effects.Access) bool { return !syntax.IsLocal(holder) && p.Covers(a.Place, holder) })
	return found
}
