package full

import (
	"go/ast"
	"go/token"

	"github.com/molt/molt/internal/effects"
	"github.com/molt/molt/internal/port/index"
)

// The compiler makes a statement's calls first, and reads its variables after them. The port turns
// some of those reads into calls, which take their turn. This file refuses where that would show.

const ownStatement = "make the call in a statement of its own"

// checkLookup refuses a statement that looks an entity up, and then may change what it has found.
func (p *porter) checkLookup(u *use) {
	block, i := p.flowOf(u.expr).find(u.pos)
	if block == nil {
		return
	}
	for _, h := range []hazard{p.structural, p.removal} {
		for _, cause := range p.inside(h, block.Nodes[i], nil) {
			if !index.Within(u.expr, cause.Pos()) && p.collides(u, cause) && !p.precedes(u, cause) {
				p.refuse(u.pos, ownStatement, "this statement finds %s, and may also spawn or despawn", article(p.name()))
			}
		}
	}
	copies := u.into != nil && u.into.form == copied || u.needs == p.all() && u.selector == nil && !u.lends
	key := &effects.Set{}
	if u.kind != variableObject && u.key != nil && !p.hasCalls(u.key) {
		key = p.Of(effects.Scope{}, u.key)
	}
	for node := range ast.Preorder(block.Nodes[i]) {
		call, ok := node.(*ast.CallExpr)
		switch {
		case !ok || call.Pos() <= u.pos || p.precedes(u, call):
		case p.Conflict(key, p.Of(effects.Scope{}, call), effects.SameElement) != nil:
			p.refuse(u.pos, ownStatement, "a call in this statement may change which %s it means", p.name())
		case copies && !index.Within(u.expr, call.Pos()) && p.writesElements(call):
			p.refuse(u.pos, ownStatement, "a call in this statement may change the %s that it copies", p.name())
		}
	}
}

// precedes reports whether a use is in the left operand of an && or || whose right operand holds node.
func (p *porter) precedes(u *use, node ast.Node) bool {
	for outer := p.Parent(u.expr); outer != nil; outer = p.Parent(outer) {
		if e, ok := outer.(*ast.BinaryExpr); ok && (e.Op == token.LAND || e.Op == token.LOR) && index.Within(e.X, u.pos) && index.Within(e.Y, node.Pos()) {
			return true
		}
	}
	return false
}

// checkReads refuses a statement that reads a container and may change it too, in an order that Go leaves open.
func (p *porter) checkReads(c *container) {
	changes := p.hazardOf(p.changesOf(func(other change) bool { return other.container == c }))
	for _, mention := range p.mentionsOf(c) {
		if p.Enclosing(mention) == nil || p.restarts[mention] {
			continue
		}
		if block, i := p.flowOf(mention).find(mention.Pos()); block != nil {
			for _, cause := range p.inside(changes, block.Nodes[i], nil) {
				if call, ok := cause.(*ast.CallExpr); ok && !index.Within(call, mention.Pos()) && p.Enclosing(call) == p.Enclosing(mention) {
					p.refuse(cause.Pos(), ownStatement, "this statement uses %s, and a call in it may change %[1]s", c.holder.Name())
				}
			}
		}
	}
}

// checkSpawn refuses an addition of several objects, if making one may change what an earlier one reads.
func (p *porter) checkSpawn(added []ast.Expr) {
	for i, e := range added {
		if p.hasCalls(e) && p.Conflict(p.lateReads(added[:i]), p.Of(effects.Scope{}, e), effects.SameElement) != nil {
			p.refuse(e.Pos(), "append one object at a time", "making this %s may change a value that stands before it", p.name())
		}
	}
}

// lateReads returns what the expressions read outside their calls, and a call could change.
func (p *porter) lateReads(list []ast.Expr) *effects.Set {
	reads := &effects.Set{}
	for _, root := range list {
		ast.Inspect(root, func(node ast.Node) bool {
			e, ok := node.(ast.Expr)
			if !ok {
				return false
			}
			if p.hasCalls(e) {
				call, ok := e.(*ast.CallExpr)
				return !ok || p.Types[call.Fun].IsType() || p.Types[call.Fun].IsBuiltin()
			}
			reads.Merge(p.Of(effects.Scope{}, e), func(read effects.Effect) bool {
				return read.Base != effects.Variable || index.IsGlobal(read.Var) || p.Exposed(read.Var) || p.Captured(read.Var)
			})
			return false
		})
	}
	return reads
}
