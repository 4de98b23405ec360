package full

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/molt/molt/internal/effects"
	"github.com/molt/molt/internal/port/fusion"
	"github.com/molt/molt/internal/port/index"
)

// This file decides how each loop goes over its entities. A loop over a query is the fastest, but
// allows no structural change; a loop over indices allows any.

func (p *porter) chooseLoopForms() {
	// A loop that counts to a changing length stays as it is, and finds each entity anew.
	p.loops = slices.DeleteFunc(p.loops, func(l *loop) bool {
		return l.counts && !l.despawns && len(p.ownChanges(l)) > 0
	})
	for _, l := range p.loops {
		p.checkChanges(l)
		p.bindSelf(l)
		switch {
		case l.backward || p.usesKey(l) || p.carriesProduct(l) || len(p.inside(p.likely, l.body, l)) > 0:
		case l.bound != nil:
			if p.fitsChunks(l) {
				l.form = byChunk
			}
		case p.dependsOnOrder(l):
			l.form = inOrder
		default:
			l.form = unordered
		}
		p.later(l.stmt, func() { p.writeLoop(l) })
	}
}

// fitsChunks reports whether a loop over the first elements of a pool can become two nested ones.
func (p *porter) fitsChunks(l *loop) bool {
	_, exits := p.jumps(l.stmt)
	return len(exits) == 0 && p.labelled(l.stmt) == l.stmt && p.resizing(l.container) == nil &&
		(!l.counts || p.Conflict(p.Of(effects.Scope{}, l.bound), p.Of(effects.Scope{}, l.body), effects.SameElement) == nil)
}

// ownChanges returns what may change the loop's container while it runs.
func (p *porter) ownChanges(l *loop) []ast.Node {
	return p.inside(p.hazardOf(p.changesOf(func(c change) bool { return c.container == l.container })), l.body, l)
}

// checkChanges refuses a loop that would see other objects once the container is a query.
func (p *porter) checkChanges(l *loop) {
	if l.despawns {
		p.checkFilter(l)
	}
	found := p.ownChanges(l)
	if len(found) == 0 {
		return
	}
	shifting := p.hazardOf(p.changesOf(func(c change) bool { return c.container == l.container && c.kind != spawns }))
	for _, node := range p.inside(shifting, l.body, l) {
		i := slices.IndexFunc(p.changes, func(c change) bool { return c.node == node })
		atKey := i >= 0 && l.key != nil && p.Var(p.changes[i].index) == l.key && p.changes[i].index != nil
		if !p.endsLoop(node, l) && (!atKey || len(found) > 1 || !l.backward && p.changes[i].kind != replaces || p.loopAround(node) != l.stmt) {
			p.refuse(node.Pos(), "mark the object here, and remove it after the loop", "%s changes while the loop at %s goes on over its old elements", l.holder.Name(), p.Position(l.stmt.Pos()))
		}
	}
	_, ranges := l.stmt.(*ast.RangeStmt)
	if l.kind == linked && !ranges || l.kind == values && l.value != nil {
		p.refuse(found[0].Pos(), "add the new objects after the loop", "%s grows while the loop at %s goes over it", l.holder.Name(), p.Position(l.stmt.Pos()))
	}
}

// loopAround returns the innermost for statement that holds node.
func (p *porter) loopAround(node ast.Node) ast.Node {
	for node = p.Parent(node); node != nil; node = p.Parent(node) {
		switch node.(type) {
		case *ast.ForStmt, *ast.RangeStmt, *ast.FuncLit:
			return node
		}
	}
	return nil
}

// endsLoop reports whether the loop is sure to have no other turn after node.
func (p *porter) endsLoop(node ast.Node, l *loop) bool {
	return l.predicate == nil && p.Enclosing(node) == p.Enclosing(l.stmt) && !p.flowOf(node).repeats(node, l.stmt)
}

// bindSelf finds the variable that names the element of each turn.
func (p *porter) bindSelf(l *loop) {
	self := l.self
	p.variables = append(p.variables, self)
	// After a change, c[i] may be another object than it was at the start of the turn.
	l.aliased = l.kind == linked || l.key != nil && len(p.ownChanges(l)) == 0
	if l.value != nil {
		self.Var = l.value
		if index.Pointee(l.value.Type()) == nil && !l.despawns && !p.onlyReads(l) {
			self.form, l.aliased = copied, false
		}
		if s, ok := l.stmt.(*ast.RangeStmt); ok && self.form == copied && index.Is[*types.Array](p.TypeOf(s.X)) && p.writesElements(l.body) {
			p.refuse(l.stmt.Pos(), "range over the indices", "this loop goes over a copy of the array while it changes the array")
		}
		if index.Pointee(l.value.Type()) != nil && !p.Stable(l.value) {
			p.refuse(l.stmt.Pos(), "use a second variable", "the loop's variable is given another %s", p.name())
		}
		return
	}
	first := slices.IndexFunc(l.body.List, func(s ast.Stmt) bool { return !p.gone[s] })
	if first < 0 || !l.aliased {
		return
	}
	left, right := assignment(l.body.List[first], token.DEFINE)
	if alias := p.usedVar(left); alias != nil && p.isCurrent(l, right) && index.Pointee(alias.Type()) != nil && p.Stable(alias) && alias.Name() != l.key.Name() {
		self.Var = alias
		p.drop(l.body.List[first])
	}
}

// onlyReads reports whether a loop over copies cannot tell them from the elements.
func (p *porter) onlyReads(l *loop) bool {
	return p.Stable(l.value) && !p.Captured(l.value) && !p.writesElements(l.body) && len(p.inside(p.likely, l.body, l)) == 0
}

func (p *porter) writesElements(node ast.Node) bool {
	set := p.Of(effects.Scope{Body: node}, node)
	return set.Unknown != nil || set.Find(func(e effects.Effect) bool {
		return e.Mode != effects.Read && p.Overlap(e.Place, p.Elements(p.named, nil))
	}) != nil
}

// usesKey reports whether the body needs the index for more than finding its element.
func (p *porter) usesKey(l *loop) bool {
	return slices.ContainsFunc(p.mentionsIn(l.key, l.body), func(id *ast.Ident) bool {
		element, _ := p.Parent(id).(ast.Expr)
		if l.kind == linked {
			if element, _ = p.Parent(element).(ast.Expr); !p.isGone(id) && !p.isCurrent(l, element) {
				p.refuse(id.Pos(), "use the element only for its value, and to remove it", "an element of the list is kept or followed")
			}
		}
		return !p.isGone(id) && (!l.aliased || !p.isCurrent(l, element))
	})
}

// carriesProduct reports whether a product from before the loop may be fused into a sum inside it.
// The body of a loop over a query is a function, across whose edge that may stop.
func (p *porter) carriesProduct(l *loop) bool {
	predictor := fusion.New(p.Index)
	for node := range ast.Preorder(l.body) {
		if id, ok := node.(*ast.Ident); ok {
			if v := p.Var(id); v != nil && !index.Within(l.stmt, v.Pos()) && predictor.Holds(v) && predictor.IsAdded(id) {
				return true
			}
		}
	}
	return false
}
