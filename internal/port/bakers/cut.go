package bakers

import (
	"cmp"
	"go/ast"
	"go/types"
	"slices"

	"github.com/molt/molt/internal/port/fusion"
	"github.com/molt/molt/internal/port/index"
	"github.com/molt/molt/internal/port/report"
)

// cut takes as many of Update's first statements as it can, and returns why it could take no more.
func (p *Plan) cut() (why *report.Blocker) {
	body := p.update.Body.List
	p.aliases = map[*types.Var]*alias{}
	s := &scanner{Plan: p}
	for _, stmt := range body {
		if why = s.scan(stmt); why != nil {
			break
		}
	}
	for n := len(s.done); n > 0; n-- {
		p.pure, p.rest = s.done[:n], body[n:]
		if len(p.rest) > 0 && len(p.pure[n-1].writes) == 0 || !slices.ContainsFunc(p.values(), p.writes) {
			continue
		}
		obstacle := cmp.Or(p.checkReturns(), p.handOver(), p.checkProducts())
		if obstacle == nil {
			return why
		}
		why = obstacle
	}
	p.pure, p.rest, p.handed = nil, body, nil
	return cmp.Or(why, p.blocker(p.update.Node.Pos(), "Update stores nothing in the component or its transform", "there is nothing for a system to do: leave it as it is"))
}

// values returns what the pure statements use, in order of first mention.
func (p *Plan) values() (all []*value) {
	for _, stmt := range p.pure {
		for _, m := range stmt.mentions {
			if !slices.Contains(all, m.value) {
				all = append(all, m.value)
			}
		}
	}
	return all
}

func (p *Plan) writes(v *value) bool {
	return slices.ContainsFunc(p.pure, func(s *statement) bool { return slices.Contains(s.writes, v) })
}

func (p *Plan) checkReturns() *report.Blocker {
	for _, stmt := range p.pure {
		if len(stmt.returns) > 0 && len(p.rest) > 0 {
			return p.blocker(stmt.returns[0].Pos(), "this return also skips statements that cannot be lifted", "put the condition around the statements instead")
		}
	}
	return nil
}

// handOver finds the variables that the rest needs from the pure statements.
func (p *Plan) handOver() *report.Blocker {
	p.handed = nil
	for _, stmt := range p.rest {
		for node := range ast.Preorder(stmt) {
			id, ok := node.(*ast.Ident)
			if !ok || p.Uses[id] == nil || !p.declaresInPure(p.Uses[id]) {
				continue
			}
			v, ok := p.Uses[id].(*types.Var)
			if !ok || p.aliases[v] == nil && p.fusion.Holds(v) && p.fusion.IsAdded(id) {
				return p.blocker(id.Pos(), id.Name+" cannot be handed from a system to the statements that stay", "declare it after the last statement that only computes, or round it with float64()")
			}
			if !slices.Contains(p.handed, v) {
				p.handed = append(p.handed, v)
			}
		}
	}
	return nil
}

func (p *Plan) declaresInPure(obj types.Object) bool {
	return slices.ContainsFunc(p.pure, func(s *statement) bool { return index.Within(s.Stmt, obj.Pos()) })
}

// checkProducts refuses to move a stored product that a later sum reads. Whether the compiler fuses
// the two depends on where they are stored, and a fused sum differs in the last bit.
func (p *Plan) checkProducts() *report.Blocker {
	for _, stmt := range p.pure {
		for node := range ast.Preorder(stmt.Stmt) {
			store, ok := node.(*ast.AssignStmt)
			for i := 0; ok && i < len(store.Lhs); i++ {
				if root := p.pathOf(store.Lhs[i]).root; (root == p.self || root == p.object) && p.fusion.Stores(store, i) && p.isAddedLater(store, store.Lhs[i]) {
					return p.blocker(store.Pos(), "this stores a product that is then added, and the processor may fuse the two", "round it first, as in float64(a * b)")
				}
			}
		}
	}
	return nil
}

func (p *Plan) isAddedLater(store ast.Stmt, target ast.Expr) bool {
	stored := p.pathOf(target)
	for node := range ast.Preorder(p.update.Body) {
		e, ok := node.(ast.Expr)
		if !ok || e.Pos() < store.End() {
			continue
		}
		if outer, ok := p.Parent(e).(*ast.SelectorExpr); ok && p.Field(outer) != nil {
			continue // only a whole chain is a read
		}
		read := p.pathOf(e)
		if read.root == nil || !read.meets(stored) {
			continue
		}
		if index.Pointee(p.TypeOf(e)) == nil && p.fusion.IsAdded(e) || index.Pointee(p.TypeOf(e)) != nil && !p.isOpaqueUse(e) {
			return true
		}
	}
	return false
}

// isOpaqueUse reports whether the pointer e goes only into a call that reads no float through it inline.
func (p *Plan) isOpaqueUse(e ast.Expr) bool {
	call, ok := p.Parent(e).(*ast.CallExpr)
	if sel, isSelector := p.Parent(e).(*ast.SelectorExpr); isSelector {
		call = p.CallOf(sel)
		ok = call != nil
	}
	if !ok || p.Callee(call) == nil {
		return false
	}
	if p.FuncOf(p.Callee(call)) == nil { // of the methods of gameobject, those that add floats are too large to inline
		return true
	}
	return p.fusion.Inlining(call) == fusion.Never
}
