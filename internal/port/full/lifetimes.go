package full

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/molt/molt/internal/effects"
	"github.com/molt/molt/internal/port/index"
)

// This file proves that no pointer outlives its row, and no entity its object.

// stale is a use that may come after a hazard.
type stale struct {
	use   ast.Node
	cause ast.Node
}

// staleUse returns a use of v that may come after the hazard, with no new value of v in between.
func (p *porter) staleUse(v *variable, h hazard) *stale {
	var uses []*use
	for _, u := range p.uses {
		if u.variable == v {
			uses = append(uses, u)
		}
	}
	return p.staleAmong(uses, v.scope, v.loop, h)
}

func (p *porter) staleAmong(uses []*use, scope ast.Node, running *loop, h hazard) *stale {
	if len(uses) == 0 {
		return nil
	}
	var body ast.Node
	switch decl, isFunction := scope.(*ast.FuncDecl); {
	case isFunction:
		body = decl.Body
	case running != nil:
		body = running.body
	default:
		body = p.Enclosing(scope).Body
	}
	for _, cause := range p.inside(h, body, running) {
		if running == nil && !isFunction(scope) && cause.Pos() < scope.End() && p.Enclosing(cause) == p.Enclosing(scope) {
			continue // the declaration runs again before any use
		}
		later := p.flowOf(cause).after(cause, scope)
		for _, u := range uses {
			if p.Enclosing(u.expr) != p.Enclosing(cause) || p.collides(u, cause) || p.followsSpawn(u, cause) || slices.ContainsFunc(later, func(node ast.Node) bool { return index.Within(node, u.pos) }) {
				return &stale{u.expr, cause}
			}
		}
	}
	return nil
}

// followsSpawn reports whether a use lies in the second or a later object that one statement adds.
func (p *porter) followsSpawn(u *use, cause ast.Node) bool {
	return slices.ContainsFunc(p.changes, func(c change) bool {
		return c.node == cause && len(c.added) > 1 && index.Within(cause, u.pos) && u.pos >= c.added[1].Pos()
	})
}

func isFunction(node ast.Node) bool {
	_, ok := node.(*ast.FuncDecl)
	return ok
}

// collides reports whether a use shares a statement with a hazard, and may not be over before it.
func (p *porter) collides(u *use, cause ast.Node) bool {
	if !index.Within(cause, u.pos) {
		return p.shareStatement(u.expr, cause)
	}
	// An operand is evaluated first, and a function answers for the object that it is passed.
	_, isCall := cause.(*ast.CallExpr)
	return u.lends && isCall && p.isPointerOperand(u, cause)
}

// isPointerOperand reports whether the pointer that a use makes goes to this call, and not to one among its operands.
func (p *porter) isPointerOperand(u *use, call ast.Node) bool {
	inner, _ := around[*ast.CallExpr](p, p.Parent(u.expr))
	return inner == call
}

// shareStatement reports whether two nodes lie in one simple statement or condition.
func (p *porter) shareStatement(a, b ast.Node) bool {
	if p.Enclosing(a) == nil || p.Enclosing(a) != p.Enclosing(b) {
		return false
	}
	block, i := p.flowOf(a).find(a.Pos())
	return block != nil && index.Within(block.Nodes[i], b.Pos())
}

func (p *porter) checkLifetimes() {
	for _, v := range p.variables {
		p.checkVariable(v)
	}
	for _, u := range p.uses {
		if u.isEntity() && p.Enclosing(u.expr) != nil {
			p.checkLookup(u)
		}
		p.checkReturned(u)
		if u.spends && u.kind == variableObject {
			p.checkSpent(u)
		}
	}
	for _, c := range p.containers {
		p.checkReads(c)
		p.checkWindows(c)
	}
	for _, c := range p.changes {
		if c.kind == spawns {
			p.checkSpawn(c.added)
		}
	}
	for _, pass := range p.passes {
		p.checkBatch(pass)
	}
}

// checkBatch makes sure that each statement of a pass sees the objects that its batch began with.
func (p *porter) checkBatch(pass *pass) {
	changes := p.hazardOf(p.changesOf(func(c change) bool { return c.container == pass.container }))
	body := pass.stmt.Body.List
	for _, stmt := range body[:max(len(body)-1, 0)] {
		moved := pass.bound != nil && p.Conflict(p.Of(effects.Scope{}, pass.bound), p.Of(effects.Scope{}, stmt), effects.SameElement) != nil
		if moved || len(p.inside(changes, stmt, nil)) > 0 {
			p.refuse(stmt.Pos(), "do that after the pass", "this may change which objects of %s are in play, in the middle of a batch", pass.holder.Name())
		}
	}
}

// checkReturned refuses a function that returns an object, and may remove it on the way out.
func (p *porter) checkReturned(u *use) {
	fn := p.Enclosing(u.expr)
	if _, returned := p.Parent(u.expr).(*ast.ReturnStmt); !returned || u.needs != theEntity {
		return
	}
	p.Inspect(fn, func(node ast.Node) {
		if s, ok := node.(*ast.DeferStmt); ok && (p.removal.nodes[s] || p.mayRun(s.Call, p.removal)) {
			p.refuse(u.pos, "return a copy of the fields that you need", "%s may remove this %s before the caller gets it", p.Position(s.Pos()), p.name())
		}
	})
}

func (p *porter) checkVariable(v *variable) {
	if v.loop != nil && v.Var != nil && v.form != copied && p.Captured(v.Var) && !p.onlyPredicatesCapture(v.Var) {
		p.refuse(v.Pos(), "copy the fields that the function needs", "a function literal keeps %s, which may be used after its object has moved", v.Name())
	}
	if v.form != borrowed && v.form != handle {
		return
	}
	for _, u := range p.uses {
		if u.variable == v && v.loop != nil && p.Enclosing(u.expr) != p.Enclosing(v.loop.body) {
			p.refuse(u.pos, "copy the fields that the function needs", "a function literal uses %s, perhaps after its object has moved", v.label())
		}
	}
	if found := p.staleUse(v, p.removal); found != nil {
		p.refuse(found.use.Pos(), "copy the fields that you need before the removal", "%s is used after %s may have removed its object", v.label(), p.Position(found.cause.Pos()))
	}
	// A pointer into a slice of values goes on pointing to the old array when the slice grows.
	moves := p.hazardOf(p.changesOf(func(c change) bool { return c.container.kind == values }))
	if v.form == borrowed {
		moves = p.structural
	}
	if found := p.staleUse(v, moves); found != nil {
		p.refuse(found.use.Pos(), "make the change after the last use of "+v.label(), "%s is used after %s may have spawned or despawned, which moves rows", v.label(), p.Position(found.cause.Pos()))
	}
}

// checkSpent refuses a variable that is used once its object has gone into a container, as a copy.
func (p *porter) checkSpent(spent *use) {
	v := spent.variable
	later := p.flowOf(spent.expr).after(spent.expr, v.scope)
	for _, u := range p.uses {
		if u.variable == v && (u != spent && p.shareStatement(u.expr, spent.expr) || slices.ContainsFunc(later, func(node ast.Node) bool { return index.Within(node, u.pos) })) {
			p.refuse(u.pos, "finish the "+p.name()+" before you add it, and add it once", "%s is used after %s has handed it over", v.label(), p.Position(spent.pos))
		}
	}
	// Until then it is held by value, so a second pointer to it would not follow it into the container.
	for _, u := range p.uses {
		if u.variable == v && u.into != nil && u.into.Kind() == types.LocalVar && u.into.form == borrowed {
			p.refuse(u.pos, "use one variable for the new "+p.name(), "a second variable points to %s before it is added", v.label())
		}
	}
}

// checkWindows refuses c[:n] where n may reach past the length, to elements that were removed or never added.
func (p *porter) checkWindows(c *container) {
	if change := p.resizing(c); change != nil && len(c.windows) > 0 {
		p.refuse(c.windows[0].Pos(), "use the whole slice, or keep its length fixed", "this part of %s may reach past its length, which %s sets", c.holder.Name(), p.Position(change.Pos()))
	}
	if c.kind == linked && slices.ContainsFunc(p.changes, func(a change) bool { return a.container == c && a.kind == deferred }) {
		for _, change := range p.changes {
			if _, remakes := change.node.(*ast.AssignStmt); remakes && change.container == c && !p.runsOnce(change.node) {
				p.refuse(change.node.Pos(), "remove the elements one by one", "the list is replaced while removals from it may be waiting")
			}
		}
	}
}

// resizing returns code that may leave elements past the end of c, or nil if c is a pool.
func (p *porter) resizing(c *container) ast.Node {
	for _, change := range p.changes {
		stmt, _ := change.node.(*ast.AssignStmt)
		remakes := stmt != nil && len(p.Builtin(stmt.Rhs[0], "make")) == 2
		if change.container == c && !remakes && (change.kind == despawns || c.kind == values) {
			return change.node
		}
	}
	return c.spare
}
