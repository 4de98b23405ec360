package finish

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/molt/molt/internal/edit"
	"github.com/molt/molt/internal/effects"
	"github.com/molt/molt/internal/port/loops"
	"github.com/molt/molt/internal/syntax"
)

// A pendingLoop is code during which a container must not be disturbed. It is checked once all changes are known.
type pendingLoop struct {
	body    ast.Node
	loop    *loops.Loop // nil if body is the call of a filter, such as slices.DeleteFunc
	holders []*types.Var
	// frozen is set if the container may not change at all.
	frozen bool
}

func (pending pendingLoop) container() ast.Expr {
	if pending.loop == nil {
		return pending.body.(*ast.CallExpr).Args[0]
	}
	return pending.loop.Container
}

// filtersInPlace reports whether it may be a filter that overwrites its slice as it goes.
func (pending pendingLoop) filtersInPlace() bool {
	return pending.loop == nil || pending.loop.Filter() != nil && pending.loop.Filter().InPlace
}

// changesContainer reports whether a loop's body may add or remove elements.
func (p *Plan) changesContainer(l *loops.Loop) bool {
	body := syntax.LoopBody(l.Stmt)
	if v := p.Var(l.Container); syntax.IsLocal(v) && p.Changes(v, body) != nil {
		return true
	}
	return !l.LeavesContainer(p.Of(l.Scope(), body))
}

// loop plans a loop as a range over the list, if it can be one. Otherwise its indices stay as they are.
func (p *Plan) loop(l *loops.Loop) bool {
	r, isRange := l.Stmt.(*ast.RangeStmt)
	isDirect := isRange && ast.Unparen(r.X) == l.Container
	isSteady := (l.Form == loops.Ranging || l.Form == loops.Counting) && l.Limit == nil && l.Outer == nil && !p.changesContainer(l)
	if !isDirect && (!isSteady || l.Key != nil && (l.Key.Type() != types.Typ[types.Int] || p.Changes(l.Key, syntax.LoopBody(l.Stmt)) != nil)) {
		return false
	}
	p.loops = append(p.loops, pendingLoop{body: syntax.LoopBody(l.Stmt), loop: l, holders: p.containers[l.Container]})
	if isDirect && (r.Tok == token.ASSIGN || !isSteady || p.isMap(l.Container)) {
		if len(l.Opening) == 0 { // otherwise the copy is a local like any other
			p.noteCopy(l)
		}
		if p.byValue && r.Tok == token.ASSIGN {
			return false
		}
		p.replace(r.X, func(buf *edit.Buffer) string { return " " + buf.Node(l.Container) + ".All()" })
		return true
	}
	element := p.nameElement(l)
	key := "_"
	if l.Key != nil && slices.ContainsFunc(p.MentionsIn(syntax.LoopBody(l.Stmt), l.Key), func(id *ast.Ident) bool { return !p.isHandled(id) }) {
		key = l.Key.Name()
	}
	p.rangeOver(l, key, element)
	return true
}

// rangeOver plans the loop's header as a range over the list.
func (p *Plan) rangeOver(l *loops.Loop, key, element string) {
	header := span{l.Stmt.Pos(), syntax.LoopBody(l.Stmt).Lbrace}
	p.handled = append(p.handled, header)
	p.edit(header, func(buf *edit.Buffer) {
		variables := strings.TrimPrefix(strings.TrimSuffix(key+", "+element, ", ")+" := ", "_ := ")
		container := types.ExprString(l.Container) // a loop that counts to an array's length names it only in its body
		if syntax.Within(header, l.Container.Pos()) {
			container = buf.Node(l.Container)
		}
		buf.Replace(header.from, header.to, "for "+variables+"range "+container+".All() ")
	})
}

// A span is a stretch of source.
type span struct{ from, to token.Pos }

func (s span) Pos() token.Pos { return s.from }
func (s span) End() token.Pos { return s.to }

// nameElement returns the variable for a turn's view, or "" if it needs none, and has c[i] use it.
func (p *Plan) nameElement(l *loops.Loop) (name string) {
	p.noteCopy(l)
	for _, v := range []*types.Var{l.Held, l.Copy} {
		if v != nil {
			name = v.Name()
		}
	}
	for _, stmt := range l.Opening {
		p.remove(stmt)
	}
	if last := cmp.Or(l.StoreBack, l.Closing); last != nil {
		p.remove(last)
	}
	for slot := range syntax.All[*ast.IndexExpr](l.Body...) {
		if left, _ := syntax.Single(p.Parent(slot)); !l.IsSlot(slot) || p.isHandled(slot) || left == slot || p.FuncAround(slot) != p.FuncAround(l.Stmt) {
			continue
		}
		if name == "" {
			if name = p.takeName(l, slot); name != "" {
				continue
			}
			name = p.freshName(l)
		} else if _, found := p.PackageAt(slot.Pos()).Scope().Innermost(slot.Pos()).LookupParent(name, slot.Pos()); found != nil && syntax.Within(l.Stmt, found.Pos()) && found != l.Held && found != l.Copy && !p.isHandled(span{found.Pos(), found.Pos()}) {
			continue
		}
		var whole ast.Expr = slot
		text := p.asBefore(slot, name)
		if address, ok := p.Parent(slot).(*ast.UnaryExpr); ok && address.Op == token.AND {
			if whole, text = address, name; !p.byValue {
				continue
			}
		}
		p.handled = append(p.handled, slot)
		p.replace(whole, func(*edit.Buffer) string { return text })
	}
	return name
}

// takeName makes the variable of a statement such as b := c[i] the loop's own, and returns its name, or "".
func (p *Plan) takeName(l *loops.Loop, slot *ast.IndexExpr) string {
	stmt := syntax.Around[ast.Stmt](p.Index, slot)
	left, right := syntax.Single(stmt)
	v := p.Var(left)
	if v == nil || p.Definition(v) != left || !slices.Contains(l.Body, stmt) || !l.IsElement(right) || syntax.Is[*types.Struct](v.Type()) || p.Changes(v, nil) != nil {
		return ""
	}
	for id := range syntax.All[*ast.Ident](l.Stmt) {
		if id.Name == v.Name() && p.ObjectOf(id) != v {
			return ""
		}
	}
	p.remove(stmt)
	return v.Name()
}

// namesIn returns the variables that have been added to the function around a node.
func (p *Plan) namesIn(node ast.Node) map[string]bool {
	outermost := node
	for around := p.Parent(node); around != nil; around = p.Parent(around) {
		if syntax.LoopBody(around) != nil {
			outermost = around
		}
	}
	if p.added[outermost] == nil {
		p.added[outermost] = map[string]bool{}
	}
	return p.added[outermost]
}

// checkLoops looks for a change that a loop over the slice would have seen otherwise than one over the list.
func (p *Plan) checkLoops() {
	for _, pending := range p.loops {
		if pending.loop != nil && p.isMap(pending.loop.Container) {
			continue
		}
		mayRun := p.MayRun(pending.body)
		for _, o := range p.ops {
			isOwn := syntax.Within(o.stmt, pending.body.Pos())
			if overlap(o.holders, pending.holders) && !isOwn && (o.disturbs || pending.frozen) && mayRun(o.stmt) && (pending.frozen || !p.leaves(o.stmt, pending.loop.Stmt)) {
				p.explainDisturbance(o, pending)
			}
		}
		for _, call := range p.rowMoves() {
			if mayRun(call) && !p.isBlockedAt(call.Pos()) {
				p.block(call.Pos(), "run it before the loop or after it", "the systems of %s may run inside the loop at %s", p.name(), p.Position(pending.body.Pos()))
			}
		}
		if _, overwrites := p.Of(noScope, pending.body).Find(func(a effects.Access) bool {
			return a.Write && a.Place.Field != pending.holders[0] && a.Place.Type != pending.holders[0].Type() && p.Covers(a.Place, pending.holders[0])
		}); overwrites && pending.frozen {
			p.block(pending.body.Pos(), "restart after the loop", "the struct that holds %s may be overwritten while it is being filtered", pending.holders[0].Name())
		}
	}
}

// leaves reports whether a loop ends before its next turn, once a statement in it has run.
func (p *Plan) leaves(node ast.Node, loop ast.Stmt) bool {
	stmt, ok := node.(ast.Stmt)
	if !ok || !syntax.Within(loop, stmt.Pos()) || p.FuncAround(stmt) != p.FuncAround(loop) {
		return false
	}
	ends := func(jump ast.Stmt) bool {
		branch, isBranch := jump.(*ast.BranchStmt)
		return !isBranch || branch.Tok != token.GOTO && syntax.Within(p.Destination(branch), loop.Pos()) && (branch.Tok == token.BREAK || p.Destination(branch) != loop)
	}
	for ; stmt != nil && stmt != loop; stmt = syntax.Around[ast.Stmt](p.Index, stmt) {
		block, at := p.Block(stmt)
		for _, next := range block[at+1:] {
			jumps := p.Jumps(next)
			if slices.ContainsFunc(jumps, func(jump ast.Stmt) bool { return !ends(jump) }) {
				return false
			}
			if slices.Contains(jumps, next) {
				return true
			}
		}
		if syntax.LoopBody(stmt) != nil {
			return false
		}
	}
	return false
}
