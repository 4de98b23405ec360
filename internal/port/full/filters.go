package full

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/molt/molt/internal/port/index"
	"github.com/molt/molt/internal/port/passes"
)

// This file turns a loop that keeps some elements into one that despawns the others.
//
//	kept := g.sparks[:0]
//	for _, s := range g.sparks {         for entity, s := range sparks.All() {
//		if s.life > 0 {                      if s.life <= 0 {
//			kept = append(kept, s)               sparkCommands.Despawn(entity)
//		}                                    }
//	}                                    }
//	g.sparks = kept                      sparkCommands.Apply()

// filter is the bookkeeping of such a loop.
type filter struct {
	// keeper is the new slice, or the count of elements that are moved to the front.
	keeper       *types.Var
	start, final ast.Stmt
	keep         []ast.Stmt
	// wipes are the statements that clear the slots left over.
	wipes []ast.Stmt
}

func (p *porter) readFilter(l *loop) {
	f := p.filterAround(l)
	if f == nil || !p.findKeep(l, f) {
		return
	}
	bookkeeping := slices.Concat(f.keep, f.wipes, []ast.Stmt{f.final})
	for _, id := range p.Mentions(f.keeper) {
		if !slices.ContainsFunc(bookkeeping, func(s ast.Stmt) bool { return index.Within(s, id.Pos()) }) {
			p.refuse(id.Pos(), "put only the loop's own element in it; append new objects to "+l.holder.Name()+", and look at that, after the loop", "%s has a use besides filtering %s", id.Name, l.holder.Name())
		}
	}
	for _, s := range append(f.wipes, f.start) {
		p.drop(s)
	}
	for _, s := range f.keep {
		p.gone[s] = true
	}
	p.gone[f.final], l.despawns = true, true
	l.self.needs |= theEntity
	p.despawn(f.final, l.container, func() string { return p.commandsAt(f.final.Pos(), l.container) + ".Apply()" })
	p.invert(l, f)
}

// filterAround finds the statements before and after a loop that make it a filter.
func (p *porter) filterAround(l *loop) *filter {
	anchor := p.labelled(l.stmt)
	for _, pass := range p.passes {
		if list := pass.stmt.Body.List; list[len(list)-1] == anchor {
			anchor = pass.stmt
		}
	}
	list, at := passes.Siblings(p.Index, anchor)
	if l.kind == linked || l.isArray || l.bound != nil || l.backward || len(list) == 0 {
		return nil
	}
	f := &filter{}
	rest := list[at+1:]
	for len(rest) > 0 && p.isWipe(rest[0], l.container) {
		f.wipes, rest = append(f.wipes, rest[0]), rest[1:]
	}
	if len(rest) == 0 {
		return nil
	}
	left, right := assignment(rest[0], token.ASSIGN)
	if whole, bound := unwrap(right); bound != nil && p.containerOf(whole) == l.container {
		right = bound
	}
	f.keeper, f.final = p.Var(right), rest[0]
	if f.start = p.declarationOf(f.keeper); left == nil || p.containerOf(left) != l.container || !slices.Contains(list[:at], f.start) {
		return nil
	}
	initial := p.Initial(f.keeper)
	if !p.StartsZero(f.keeper) && (initial == nil || !p.IsInt(initial, "0") && !p.isEmpty(initial, l.container)) ||
		slices.ContainsFunc(f.wipes, func(s ast.Stmt) bool { return !p.wipesFrom(s, f.keeper) }) {
		return nil
	}
	return f
}

// isWipe reports whether s is clear(c[n:]), or a loop that sets c's slots from n to nil.
func (p *porter) isWipe(s ast.Stmt, c *container) bool {
	switch s := s.(type) {
	case *ast.ExprStmt:
		if args := p.Builtin(s.X, "clear"); args != nil {
			slice, ok := args[0].(*ast.SliceExpr)
			return ok && p.containerOf(slice.X) == c
		}
	case *ast.ForStmt:
		key, _ := assignment(s.Init, token.DEFINE)
		step, _ := s.Post.(*ast.IncDecStmt)
		if key != nil && step != nil && step.Tok == token.INC && p.Same(step.X, key) && s.Cond != nil && !p.hasCalls(s.Cond) && len(s.Body.List) == 1 {
			left, right := assignment(s.Body.List[0], token.ASSIGN)
			element, ok := left.(*ast.IndexExpr)
			return ok && p.containerOf(element.X) == c && p.Same(element.Index, key) && p.Types[right].IsNil()
		}
	}
	return false
}

// wipesFrom reports whether a wipe starts after the elements that are kept.
func (p *porter) wipesFrom(s ast.Stmt, keeper *types.Var) bool {
	var from ast.Expr
	if loop, ok := s.(*ast.ForStmt); ok {
		_, from = assignment(loop.Init, token.DEFINE)
	} else {
		from = p.Builtin(s.(*ast.ExprStmt).X, "clear")[0].(*ast.SliceExpr).Low
	}
	if args := p.Builtin(from, "len"); args != nil {
		from = args[0]
	}
	return from != nil && p.Var(from) == keeper
}

// findKeep finds `kept = append(kept, s)`, or `c[n] = s; n++`.
func (p *porter) findKeep(l *loop, f *filter) bool {
	mentions := p.mentionsIn(f.keeper, l.body)
	if len(mentions) == 0 {
		return false
	}
	first := p.statementOf(mentions[0]).(ast.Stmt)
	list, at := passes.Siblings(p.Index, first)
	left, kept := assignment(first, token.ASSIGN)
	if left == nil || len(list) == 0 {
		return false
	}
	if args := p.Builtin(kept, "append"); len(args) == 2 && p.Var(left) == f.keeper && p.Var(args[0]) == f.keeper {
		f.keep, kept = list[at:at+1], args[1]
	} else if slot, ok := left.(*ast.IndexExpr); ok && p.containerOf(slot.X) == l.container && p.Var(slot.Index) == f.keeper && at+1 < len(list) {
		if step, ok := list[at+1].(*ast.IncDecStmt); ok && step.Tok == token.INC && p.Var(step.X) == f.keeper {
			f.keep = list[at : at+2]
		}
	}
	return f.keep != nil && p.isKept(l, f, kept)
}

// isKept reports whether e is the loop's element, as the body leaves it.
func (p *porter) isKept(l *loop, f *filter, e ast.Expr) bool {
	v := p.Var(e)
	if l.kind == pointers {
		return p.isCurrent(l, e) || v != nil && p.Stable(v) && (v == l.value || p.Initial(v) != nil && p.isCurrent(l, p.Initial(v)))
	}
	// What is kept is a copy, and from now on the row itself. Nothing may tell the two apart.
	if star, ok := e.(*ast.StarExpr); ok {
		v, e = p.Var(star.X), star.X
		if v != nil && p.Stable(v) && p.Initial(v) != nil {
			e = p.Initial(v)
		}
	}
	if l.value != nil && (v != l.value || len(p.mentionsIn(l.key, l.body)) > 0) || l.value == nil && !p.isCurrent(l, e) {
		return false
	}
	for node := range ast.Preorder(l.body) {
		if e, ok := node.(ast.Expr); ok && e.Pos() >= f.keep[len(f.keep)-1].End() && p.isObject(p.TypeOf(e)) && !p.inOtherBranch(e, f.keep[0]) {
			return false
		}
	}
	return true
}

// inOtherBranch reports whether node lies in the else of an if whose body holds keep.
func (p *porter) inOtherBranch(node, keep ast.Node) bool {
	for ; node != nil; node = p.Parent(node) {
		if s, ok := p.Parent(node).(*ast.IfStmt); ok && s.Else == node && index.Within(s.Body, keep.Pos()) {
			return true
		}
	}
	return false
}

// invert despawns on each path through the body that does not keep the element.
func (p *porter) invert(l *loop, f *filter) {
	despawn := func(at ast.Node) string {
		return p.commandsAt(at.Pos(), l.container) + ".Despawn(" + l.self.entity + ")"
	}
	var chain []*ast.IfStmt
	for node := p.Parent(f.keep[0]); node != l.body; node = p.Parent(node) {
		switch n := node.(type) {
		case *ast.BlockStmt:
		case *ast.IfStmt:
			chain = append(chain, n)
		default:
			p.refuse(f.keep[0].Pos(), "decide what to keep with if statements", "the element is kept inside a loop, a switch or a function")
		}
	}
	others := make([]ast.Stmt, len(chain))
	for i, s := range chain {
		if others[i] = s.Else; !index.Within(s.Body, f.keep[0].Pos()) {
			others[i] = s.Body
		}
		p.invertBranch(s, others[i], f, despawn)
	}
	continues, _ := p.jumps(l.stmt)
	for _, s := range continues {
		if s.Pos() < f.keep[0].Pos() && !slices.ContainsFunc(others, func(other ast.Stmt) bool { return other != nil && index.Within(other, s.Pos()) }) {
			p.later(s, func() { p.replace(s, despawn(s)+"\n"+p.text(s)) })
		}
	}
	for _, s := range f.keep {
		if len(chain) == 0 || !onlyKeeps(chain[0].Body, f) && !onlyKeeps(chain[0].Else, f) {
			p.drop(s)
		}
	}
}

func onlyKeeps(branch ast.Stmt, f *filter) bool {
	block, ok := branch.(*ast.BlockStmt)
	return ok && slices.Equal(block.List, f.keep)
}

// invertBranch despawns in the other branch of an if, which may be missing.
func (p *porter) invertBranch(s *ast.IfStmt, other ast.Stmt, f *filter, despawn func(ast.Node) string) {
	p.later(s, func() {
		text := despawn(s)
		if block, ok := other.(*ast.BlockStmt); ok {
			text += p.buf.Text(block.Lbrace+1, block.Rbrace)
		} else if other != nil {
			text += "\n" + p.text(other)
		}
		block := "{\n" + text + "\n}"
		if _, ok := other.(*ast.BlockStmt); ok {
			block = "{\n" + text + "}"
		}
		switch {
		case onlyKeeps(s.Body, f):
			p.replaceRange(s.Cond, s.Cond.Pos(), s.End(), p.negation(s.Cond)+" "+block)
		case onlyKeeps(s.Else, f):
			p.replaceRange(s.Cond, s.Body.Pos(), s.End(), block)
		case other == nil:
			p.buf.Replace(s.Body.Rbrace, s.End(), "} else "+block)
		default:
			p.buf.Replace(other.Pos(), other.End(), block)
		}
	})
}

// checkFilter makes sure that nothing can tell that the despawns wait for the end of the loop.
func (p *porter) checkFilter(l *loop) {
	_, exits := p.jumps(l.stmt)
	if len(exits) > 0 {
		p.refuse(exits[0].Pos(), "let the loop run to its end", "the loop that filters %s may stop early", l.holder.Name())
	}
	mentions := slices.DeleteFunc(p.mentionsOf(l.container), func(node ast.Node) bool {
		element, _ := p.Parent(node).(ast.Expr)
		return index.Within(l.body, node.Pos()) && (p.isGone(node) || p.isCurrent(l, element) && (l.kind == values || !p.isWritten(element)))
	})
	if found := p.inside(p.hazardOf(mentions), l.body, nil); len(found) > 0 {
		p.refuse(found[0].Pos(), "do that in a loop of its own", "%s is used while it is half filtered", l.holder.Name())
	}
}
