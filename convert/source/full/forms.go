package full

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/molt/molt/convert/source/effects"
	"github.com/molt/molt/convert/source/fusion"
	"github.com/molt/molt/convert/source/index"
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
		if l.bound == nil && !l.backward && !p.usesKey(l) && !p.carriesProduct(l) && len(p.inside(p.likely, l.body, l)) == 0 {
			l.form = inOrder
			if !p.dependsOnOrder(l) {
				l.form = unordered
			}
		}
		p.later(l.stmt, func() { p.writeLoop(l) })
	}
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
		if self.form == copied && l.isArray && p.writesElements(l) {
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
	return p.Stable(l.value) && !p.Captured(l.value) && !p.writesElements(l) && len(p.inside(p.likely, l.body, l)) == 0
}

func (p *porter) writesElements(l *loop) bool {
	set := p.Of(effects.Scope{Body: l.body}, l.body)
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

// dependsOnOrder reports whether a turn of the loop may do more than change its own element.
func (p *porter) dependsOnOrder(l *loop) bool {
	if _, exits := p.jumps(l.stmt); len(exits) > 0 {
		return true
	}
	scope := effects.Scope{
		Body: l.body, Element: p.named, InLoop: true,
		IsOwn: func(e ast.Expr) bool {
			return l.self.Var != nil && p.Var(e) == l.self.Var || l.aliased && p.isCurrent(l, e)
		},
		Skip: func(node ast.Node) bool { return p.gone[node] },
	}
	set := p.Of(scope, l.body)
	inObjects := func(e effects.Effect) bool {
		return e.Base == effects.Own || e.Base == effects.Heap && slices.ContainsFunc(p.components, func(c *component) bool {
			return c.isView() && types.Identical(e.Type, p.Elements(c.typeName().Type(), nil).Type)
		})
	}
	writes := func(match func(effects.Effect) bool) bool {
		return set.Find(func(e effects.Effect) bool { return e.Mode != effects.Read && match(e) }) != nil
	}
	outside := func(e effects.Effect) bool {
		return !inObjects(e) && (e.Base != effects.Variable || !index.Within(l.body, e.Var.Pos()))
	}
	return set.Ordered != nil || writes(outside) || writes(inObjects) && p.reachesOthers(l)
}

// reachesOthers reports whether the body may get at an object other than its element.
func (p *porter) reachesOthers(l *loop) bool {
	var sources []ast.Node
	p.inspect(func(node ast.Node) {
		e, ok := node.(ast.Expr)
		if !ok || p.holderOf(e) == nil {
			return
		}
		switch v := p.holderOf(e); {
		case p.containerOf(e) != nil:
			if element, _ := p.Parent(e).(ast.Expr); !l.aliased || !p.isCurrent(l, element) {
				sources = append(sources, e)
			}
		case p.isObject(v.Type()) && v != l.self.Var:
			if v.IsField() || index.IsGlobal(v) || p.Captured(v) || index.Within(l.body, e.Pos()) && !index.Within(l.body, v.Pos()) {
				sources = append(sources, e)
			}
		}
	})
	return len(p.inside(p.hazardOf(sources), l.body, nil)) > 0
}
