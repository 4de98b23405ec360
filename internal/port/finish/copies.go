package finish

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/molt/molt/internal/edit"
	"github.com/molt/molt/internal/effects"
	"github.com/molt/molt/internal/port/loops"
	"github.com/molt/molt/internal/syntax"
)

// A copy of a struct becomes a view of the same entity. That is right if neither changes while the copy lives.

// noteCopy has a loop's copy of each struct become a view.
func (p *Plan) noteCopy(l *loops.Loop) {
	if l.Copy != nil {
		p.viewCopy(l.Copy, syntax.LoopBody(l.Stmt))
	} else if l.Held != nil && syntax.Is[*types.Struct](l.Held.Type()) { // the copy stood for the element
		p.viewed[l.Held] = true
		p.starMentions(l.Held)
	}
}

func (p *Plan) viewCopy(v *types.Var, during ast.Node) {
	if v != nil {
		p.viewed[v] = true
		p.checkUnchanged(v, during)
		p.starMentions(v)
	}
}

func (p *Plan) starMentions(v *types.Var) {
	for _, id := range p.Mentions(v) {
		if address, ok := p.Parent(id).(*ast.UnaryExpr); ok && address.Op == token.AND {
			p.replace(address, func(*edit.Buffer) string { return id.Name })
		} else if text := p.asBefore(id, id.Name); text != id.Name && !p.isHandled(id) {
			p.replace(id, func(*edit.Buffer) string { return text })
		}
	}
}

// checkUnchanged looks for a write, while a copy lives, to a field that is read from the copy, or to the copy.
func (p *Plan) checkUnchanged(v *types.Var, during ast.Node) {
	scope, code := effects.Scope{Private: during}, p.lifeOf(v, during)
	if store := p.storeBackOf(v); store != nil {
		block, at := p.Block(store)
		code = nodes(block[at+1:])
	}
	var read []*effects.Place
	for _, id := range p.Mentions(v) {
		scope.Elements = append(scope.Elements, id)
		place := p.TypePlace(p.t)
		if sel, ok := p.Parent(id).(*ast.SelectorExpr); ok && p.Var(sel) != nil {
			place = p.FieldPlace(p.t, syntax.Fields(p.t)[p.Selections[sel].Index()[0]])
		} else if p.isHandled(id) {
			continue
		}
		read = append(read, place)
	}
	all := p.Of(scope, code...)
	a, found := all.Find(func(a effects.Access) bool {
		isMove := a.Place.Parent == nil && (a.Appends || p.isThinning(a.Pos))
		return a.Write && (a.Own && p.Changes(v, nil) != nil || !a.Own && !isMove && slices.ContainsFunc(read, func(place *effects.Place) bool { return p.Overlap(a.Place, place) }))
	})
	pos := max(a.Pos, all.Unknown.Pos)
	if change := p.Changes(v, nil); change != nil && p.isCaptured(v) { // a closure's writes to it are not among the effects
		pos, found = change.Pos(), true
	}
	if found || all.Unknown.Found() {
		p.block(pos, "copy only the fields that you need, or use a pointer if both are to change", "%s is a copy of a %s, and this changes only one of the two", v.Name(), p.name())
	}
}

// isCaptured reports whether a closure uses a local. The body of a range over a function is one too.
func (p *Plan) isCaptured(v *types.Var) bool {
	return slices.ContainsFunc(p.Mentions(v), func(id *ast.Ident) bool {
		for around := p.LoopAround(id); around != nil && !syntax.Within(around, v.Pos()); around = p.LoopAround(around) {
			r, isRange := around.(*ast.RangeStmt)
			if syntax.LoopBody(around) == nil || isRange && syntax.Is[*types.Signature](p.TypeOf(r.X)) {
				return true
			}
		}
		return false
	})
}

// lifeOf returns the statements of a block from a variable's declaration to its last use, or else all of the code.
func (p *Plan) lifeOf(v *types.Var, code ast.Node) []ast.Node {
	block, isBlock := code.(*ast.BlockStmt)
	if !isBlock || !syntax.Within(block, v.Pos()) || syntax.Has[*ast.LabeledStmt](block) {
		return []ast.Node{code}
	}
	life := slices.DeleteFunc(nodes(block.List), func(stmt ast.Node) bool { return stmt.End() <= v.Pos() })
	if mentions := p.Mentions(v); len(mentions) > 0 && p.Changes(v, nil) == nil && !p.isCaptured(v) { // no pointer to it lasts longer
		life = slices.DeleteFunc(life, func(stmt ast.Node) bool { return stmt.Pos() > mentions[len(mentions)-1].Pos() })
	}
	return life
}

// checkCollected looks for a write that a filter of structs loses, since it has copied that struct already.
func (p *Plan) checkCollected(l *loops.Loop, f *loops.Filter) {
	scope, contents := l.Scope(), p.Contents(l.Container)[0]
	scope.Ignored = l.Upkeep()
	keepsCopy := l.Copy != nil && slices.ContainsFunc(f.Keeps, func(keep []ast.Stmt) bool { return len(p.MentionsIn(keep[0], l.Copy)) > 0 })
	a, found := p.Of(scope, syntax.LoopBody(l.Stmt)).Find(func(a effects.Access) bool { return a.Write && (keepsCopy || !a.Own) && p.Meet(a, contents) })
	if found && !p.isBlockedAt(a.Pos) {
		p.block(a.Pos, "do this in a loop before the filter; the change is then kept", "this may change a %s that the filter has copied already, and the change is then lost", p.name())
	}
}

// storeBackOf returns the statement that puts a copy of an element back in its slot, if nothing can tell the two
// apart until then. Otherwise it returns nil.
func (p *Plan) storeBackOf(v *types.Var) ast.Stmt {
	if !syntax.IsLocal(v) || p.Outlives(v) {
		return nil
	}
	var block []ast.Stmt
	var slot ast.IndexExpr
	switch first := p.Parent(p.Definition(v)).(type) {
	case *ast.RangeStmt:
		block, slot = first.Body.List, ast.IndexExpr{X: first.X, Index: first.Key}
	case *ast.AssignStmt:
		all, at := p.Block(first)
		if from, ok := p.Initial(v).(*ast.IndexExpr); ok && at >= 0 {
			block, slot = all[at+1:], *from
		}
	}
	at := slices.IndexFunc(block, func(stmt ast.Stmt) bool {
		left, right := syntax.Single(stmt)
		return p.Names(right, v) && p.Same(left, &slot)
	})
	if at < 0 || p.containers[ast.Unparen(slot.X)] == nil || p.isMap(slot.X) || !syntax.IsLocal(p.Var(slot.Index)) {
		return nil
	}
	around := p.Parent(block[at])
	if _, isRanged := p.Parent(p.Definition(v)).(*ast.RangeStmt); isRanged && slices.ContainsFunc(block[at+1:], func(stmt ast.Stmt) bool { return p.changesDuring(slot.X, stmt) }) {
		return nil // the next turn would copy from one slice to another
	}
	scope := effects.Scope{Private: around}
	for _, id := range p.Mentions(v) {
		scope.Elements = append(scope.Elements, id)
	}
	all := p.Of(scope, nodes(block[:at])...)
	_, isSeen := all.Find(func(a effects.Access) bool { return !a.Own && p.Overlap(a.Place, p.TypePlace(p.t)) })
	if isSeen || all.Unknown.Found() || p.Recovers(around).IsValid() ||
		slices.ContainsFunc(block[:at], func(stmt ast.Stmt) bool {
			return len(p.Jumps(stmt)) > 0 || p.Changes(p.Var(slot.Index), stmt) != nil || p.changesDuring(slot.X, stmt)
		}) {
		return nil
	}
	return block[at]
}

func nodes(stmts []ast.Stmt) (all []ast.Node) {
	for _, stmt := range stmts {
		all = append(all, stmt)
	}
	return all
}

// checkDelayed looks for a copy that is made for a call which runs later.
func (p *Plan) checkDelayed(e ast.Expr) {
	var copied []ast.Expr
	switch e := e.(type) {
	case *ast.CallExpr:
		if _, isDeferred := p.Parent(e).(*ast.DeferStmt); isDeferred {
			copied = p.Arguments(e)
		}
	case *ast.SelectorExpr:
		if p.Selections[e] != nil && p.Selections[e].Kind() == types.MethodVal && p.CallAt(e.Sel) == nil {
			copied = []ast.Expr{e.X}
		}
	}
	if slices.ContainsFunc(copied, p.isCopied) && !p.isBlockedAt(e.Pos()) {
		p.block(e.Pos(), "pass the fields that it needs", "this copies a %s for a later call, and the copy would share its components", p.name())
	}
}

// isCopied reports whether an argument is a struct, or a pointer whose struct a method with a value receiver is given.
func (p *Plan) isCopied(argument ast.Expr) bool {
	if sel, ok := p.Parent(argument).(*ast.SelectorExpr); ok && p.Selections[sel] != nil && syntax.Deref(p.TypeOf(argument)) == types.Type(p.t) {
		return p.Selections[sel].Obj().(*types.Func).Signature().Recv().Type() == types.Type(p.t) || p.TypeOf(argument) == types.Type(p.t)
	}
	return p.TypeOf(argument) == types.Type(p.t)
}
