package finish

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/molt/molt/internal/edit"
	"github.com/molt/molt/internal/effects"
	"github.com/molt/molt/internal/port/loops"
	"github.com/molt/molt/internal/port/naming"
	"github.com/molt/molt/internal/syntax"
)

// A pendingLoop is code during which a container must not be disturbed. It is checked once all changes are known.
type pendingLoop struct {
	body    ast.Node
	loop    *loops.Loop // nil for the function of slices.DeleteFunc
	holders []*types.Var
	// frozen is set if the container may not change at all.
	frozen bool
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
	if !isDirect && !isSteady || l.Key != nil && !isDirect && p.Changes(l.Key, syntax.LoopBody(l.Stmt)) != nil {
		return false
	}
	p.loops = append(p.loops, pendingLoop{body: syntax.LoopBody(l.Stmt), loop: l, holders: p.containers[l.Container]})
	if isDirect && (r.Tok == token.ASSIGN || !isSteady || p.isMap(l.Container)) {
		if p.noteCopy(l); p.byValue && r.Tok == token.ASSIGN {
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
		buf.Replace(header.from, header.to, "for "+variables+"range "+buf.Node(l.Container)+".All() ")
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
	if l.StoreBack != nil {
		p.remove(l.StoreBack)
	}
	for slot := range syntax.All[*ast.IndexExpr](l.Body...) {
		if left, _ := syntax.Single(p.Parent(slot)); !l.IsSlot(slot) || p.isHandled(slot) || left == slot || p.FuncAround(slot) != p.FuncAround(l.Stmt) {
			continue
		}
		if name == "" {
			name = p.freshName(l)
		} else if _, found := p.PackageAt(slot.Pos()).Scope().Innermost(slot.Pos()).LookupParent(name, slot.Pos()); found != nil && syntax.Within(l.Stmt, found.Pos()) && found != l.Held && found != l.Copy {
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

// filter plans a loop that keeps some elements as a DespawnIf, if it is one.
func (p *Plan) filter(l *loops.Loop) {
	f := l.Filter()
	if f == nil || len(f.Ending) == 0 || l.Key != nil && p.needsIndex(l) || !p.canBeFunction(l, nil) || !p.declaresOnly(f) {
		return
	}
	goesOn := !l.EndsTurn(f.Keeps[0][len(f.Keeps[0])-1])
	if goesOn && p.byValue { // what the rest of the turn changes would be kept too
		return
	}
	last := f.Ending[len(f.Ending)-1]
	a := p.aliases[p.Var(l.Container)]
	_, returns := last.(*ast.ReturnStmt)
	if (returns || a != nil) && (a == nil || !a.transforms) || f.InPlace && p.readsContainer(l) {
		return
	}
	body := syntax.LoopBody(l.Stmt)
	if l.Copy != nil && !p.readsContainer(l) && !p.Outlives(l.Copy) && !slices.ContainsFunc(slices.Collect(syntax.All[*ast.IndexExpr](l.Body...)), func(e *ast.IndexExpr) bool { return l.IsSlot(e) }) {
		l.Held, l.Copy = l.Copy, nil // only the copies are ever seen again
	}
	p.filters = append(p.filters, f.Kept)
	p.thinning = append(p.thinning, span{f.Decl.Pos(), f.Decl.End()}, span{f.Ending[0].Pos(), last.End()})
	p.ops = append(p.ops, op{last, p.containers[l.Container], true})
	p.loops = append(p.loops, pendingLoop{body: body, loop: l, holders: p.containers[l.Container], frozen: true})
	p.remove(f.Decl)
	for _, stmt := range f.Ending {
		if p.handled = append(p.handled, stmt); stmt == last && returns {
			p.endFunction(stmt)
		} else {
			p.remove(stmt)
		}
	}
	for _, keep := range f.Keeps {
		p.thinning, p.handled = append(p.thinning, span{keep[0].Pos(), keep[len(keep)-1].End()}), append(p.handled, span{keep[0].Pos(), keep[len(keep)-1].End()})
	}
	header := span{l.Stmt.Pos(), body.Lbrace}
	element := p.nameElement(l)
	p.handled = append(p.handled, header)
	if goesOn {
		p.answerLater(l, f, element)
		return
	}
	if condition, keeps := p.soleCondition(l, f); condition != nil {
		p.replace(l.Stmt, func(buf *edit.Buffer) string {
			return p.despawnIf(buf, l.Container, cmp.Or(element, "_"), l.IsElement, condition, keeps)
		})
		return
	}
	p.answer(l, f.Keeps, false)
	p.edit(l.Stmt, func(buf *edit.Buffer) { p.wrapInDespawnIf(buf, l, body.Lbrace, element) })
}

// canBeFunction reports whether a loop's body means the same in a function of its own, but for one statement.
func (p *Plan) canBeFunction(l *loops.Loop, except ast.Stmt) bool {
	return p.Labelled(l.Stmt) == l.Stmt && !slices.ContainsFunc(slices.Collect(syntax.All[*ast.DeferStmt](l.Stmt)), func(s *ast.DeferStmt) bool { return s != except }) &&
		!slices.ContainsFunc(p.Jumps(syntax.LoopBody(l.Stmt)), func(jump ast.Stmt) bool { return !p.Continues(jump, l.Stmt) })
}

// wrapInDespawnIf makes a loop's body the condition of a DespawnIf.
func (p *Plan) wrapInDespawnIf(buf *edit.Buffer, l *loops.Loop, brace token.Pos, element string) {
	buf.Replace(l.Stmt.Pos(), brace, buf.Node(l.Container)+".DespawnIf(func("+cmp.Or(element, "_")+" *"+buf.Type(brace, p.t)+") bool ")
	buf.Insert(l.Stmt.End(), ")")
}

// answerLater plans a filter whose turn goes on after it has kept the element.
func (p *Plan) answerLater(l *loops.Loop, f *loops.Filter, element string) {
	body, keep := syntax.LoopBody(l.Stmt), span{f.Keeps[0][0].Pos(), f.Keeps[0][len(f.Keeps[0])-1].End()}
	kept := naming.Local(l.Stmt, p.namesIn(l.Stmt), "keep", "stays")
	p.edit(keep, func(buf *edit.Buffer) { buf.Replace(keep.from, keep.to, buf.Lost(keep.from, keep.to)+kept+" = true") })
	for _, jump := range p.Jumps(body) {
		p.replace(jump, func(*edit.Buffer) string { return "return !" + kept })
	}
	p.edit(l.Stmt, func(buf *edit.Buffer) {
		buf.Insert(buf.LineEnd(body.Lbrace+1), "\n"+kept+" := false;")
		buf.Insert(body.Rbrace, "return !"+kept+"\n")
		p.wrapInDespawnIf(buf, l, body.Lbrace, element)
	})
}

// declaresOnly reports whether a filter's variable has a declaration of its own.
func (p *Plan) declaresOnly(f *loops.Filter) bool {
	names := 0
	for id := range syntax.All[*ast.Ident](f.Decl) {
		if p.Defs[id] != nil {
			names++
		}
	}
	return names == 1 && p.Of(effects.Scope{Private: f.Decl}, f.Decl).Pure()
}

func (p *Plan) needsIndex(l *loops.Loop) bool {
	return slices.ContainsFunc(p.MentionsIn(syntax.LoopBody(l.Stmt), l.Key), func(id *ast.Ident) bool {
		return !l.IsSlot(p.Parent(id)) || p.FuncAround(id) != p.FuncAround(l.Stmt)
	})
}

// readsContainer reports whether a filter's body looks at the slice that it is overwriting.
func (p *Plan) readsContainer(l *loops.Loop) bool {
	scope := l.Scope()
	scope.Ignored = l.Upkeep()
	contents := p.Contents(l.Container)
	_, found := p.Of(scope, syntax.LoopBody(l.Stmt)).Find(func(a effects.Access) bool {
		a.Write = true
		return !a.Own && (a.Array != nil || p.byValue) && p.Meet(a, contents[0])
	})
	return found
}

// soleCondition returns the test of a filter that is `if test { keep }` or `if test { continue }; keep`.
func (p *Plan) soleCondition(l *loops.Loop, f *loops.Filter) (condition ast.Expr, keeps bool) {
	check, ok := l.Body[0].(*ast.IfStmt)
	switch {
	case !ok || check.Init != nil || check.Else != nil:
	case len(l.Body) == 1 && slices.Equal(check.Body.List, f.Keeps[0]):
		return check.Cond, true
	case len(check.Body.List) == 1 && p.Continues(check.Body.List[0], l.Stmt) && slices.Equal(l.Body[1:], f.Keeps[0]):
		return check.Cond, false
	}
	return nil, false
}

// answer makes each of the runs of statements, which end a turn, return the given verdict, and every other end of a
// turn return the opposite.
func (p *Plan) answer(l *loops.Loop, runs [][]ast.Stmt, verdict bool) {
	body := syntax.LoopBody(l.Stmt)
	last := body.List[len(body.List)-1]
	check, _ := last.(*ast.IfStmt)
	var answered []ast.Stmt
	for _, run := range runs {
		whole := span{run[0].Pos(), run[len(run)-1].End()}
		if check != nil && check.Init == nil && check.Else == nil && slices.Equal(check.Body.List, run) {
			p.replace(check, func(buf *edit.Buffer) string {
				if verdict {
					return "return " + buf.Node(check.Cond)
				}
				return "return " + edit.Negated(p.Info, check.Cond, buf.Node)
			})
			answered = append(answered, last)
			continue
		}
		if block, at := p.Block(run[len(run)-1]); at+1 < len(block) {
			whole.to, answered = block[at+1].End(), append(answered, block[at+1])
		}
		answered = append(answered, run[len(run)-1])
		p.edit(whole, func(buf *edit.Buffer) {
			buf.Replace(whole.from, whole.to, buf.Lost(whole.from, whole.to)+fmt.Sprint("return ", verdict))
		})
	}
	for _, jump := range p.Jumps(body) {
		if !slices.Contains(answered, jump) {
			p.replace(jump, func(*edit.Buffer) string { return fmt.Sprint("return ", !verdict) })
		}
	}
	if !slices.Contains(answered, last) && !slices.Contains(p.Jumps(body), last) {
		p.edit(body, func(buf *edit.Buffer) { buf.Insert(buf.LineEnd(last.End()), fmt.Sprint("\nreturn ", !verdict)) })
	}
}

func (p *Plan) deleteFunc(c ast.Expr, call *ast.CallExpr) func(*edit.Buffer) string {
	condition := ast.Unparen(call.Args[1])
	literal, isLiteral := condition.(*ast.FuncLit)
	if p.byValue && !isLiteral {
		return nil
	}
	p.handled, p.thinning = append(p.handled, call.Args[0]), append(p.thinning, call)
	p.loops = append(p.loops, pendingLoop{body: call, holders: p.containers[c], frozen: true})
	if !isLiteral {
		return func(buf *edit.Buffer) string { return buf.Node(c) + ".DespawnIf(" + buf.Node(condition) + ")" }
	}
	param := literal.Type.Params.List[0]
	var element *types.Var
	if len(param.Names) > 0 {
		element = p.Var(param.Names[0])
	}
	if p.byValue {
		p.handled = append(p.handled, param.Type)
		p.viewCopy(element, literal.Body)
		p.replace(param.Type, func(buf *edit.Buffer) string { return "*" + buf.Node(param.Type) })
	}
	return func(buf *edit.Buffer) string {
		if ret, ok := literal.Body.List[0].(*ast.ReturnStmt); ok && element != nil && len(ret.Results) == 1 {
			return p.despawnIf(buf, c, element.Name(), func(e ast.Node) bool { return p.Names(e, element) }, ret.Results[0], false)
		}
		return buf.Node(c) + ".DespawnIf(" + buf.Node(literal) + ")"
	}
}

// despawnIf returns the call for a condition. A pure one of a single component goes down that one's column.
func (p *Plan) despawnIf(buf *edit.Buffer, c ast.Expr, element string, isElement func(ast.Node) bool, condition ast.Expr, negate bool) string {
	text := buf.Node(condition)
	if negate {
		text = edit.Negated(p.Info, condition, buf.Node)
	}
	var fields []*types.Var
	isColumn := p.Of(effects.Scope{Private: condition}, condition).Pure()
	ast.Inspect(condition, func(node ast.Node) bool {
		if sel, ok := node.(*ast.SelectorExpr); ok && isElement(sel.X) && p.Var(sel) != nil && p.UseOf(sel) == syntax.Read {
			path := p.Selections[sel].Index()
			field := syntax.Fields(p.t)[path[0]]
			isColumn, fields = isColumn && p.Object.Holding(field).AsIs == (len(path) > 1) && !strings.Contains(text, "."+p.Object.Holding(field).Name+"."), append(fields, field)
			return false
		}
		isColumn = isColumn && (node == nil || !isElement(node))
		return true
	})
	container := buf.Node(c)
	if components := p.Object.HoldingAll(fields); isColumn && len(components) == 1 {
		if !p.isAlias(c) {
			container = "&" + container
		}
		return bridge(buf, c) + "DespawnWhere(" + container + ", func(" + element + " " + components[0].TypeAt(buf, c.Pos()) + ") bool { return " + text + " })"
	}
	return container + ".DespawnIf(func(" + element + " *" + buf.Type(c.Pos(), p.t) + ") bool { return " + text + " })"
}

// fill plans c = make([]T, n) when a loop that sets every slot follows. That loop then spawns.
func (p *Plan) fill(stmt ast.Stmt, c, value ast.Expr) bool {
	block, at := p.Block(stmt)
	return at >= 0 && p.fillAfter(block[at+1:], value, func(e ast.Expr) bool { return p.Same(e, c) })
}

// fillsLiteral is fill for x := &Owner{c: make([]T, n)}.
func (p *Plan) fillsLiteral(pair *ast.KeyValueExpr) bool {
	stmt := syntax.Around[ast.Stmt](p.Index, pair)
	owner, right := syntax.Single(stmt)
	block, at := p.Block(stmt)
	return owner != nil && at >= 0 && p.literalIn([]ast.Expr{right}) == p.Parent(pair) && p.fillAfter(block[at+1:], pair.Value, func(e ast.Expr) bool {
		sel, ok := ast.Unparen(e).(*ast.SelectorExpr)
		return ok && p.Same(sel.X, owner) && p.Var(sel) == p.Var(pair.Key)
	})
}

func (p *Plan) fillAfter(after []ast.Stmt, value ast.Expr, isContainer func(ast.Expr) bool) bool {
	made := p.Builtin(value, "make")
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

// checkLoops looks for a change that a loop over the slice would have seen otherwise than one over the list.
func (p *Plan) checkLoops() {
	for _, pending := range p.loops {
		if pending.loop != nil && p.isMap(pending.loop.Container) {
			continue
		}
		mayRun := p.MayRun(pending.body)
		for _, o := range p.ops {
			isOwn := syntax.Within(o.stmt, pending.body.Pos())
			isSame := slices.ContainsFunc(o.holders, func(holder *types.Var) bool { return slices.Contains(pending.holders, holder) })
			if isSame && !isOwn && (o.disturbs || pending.frozen) && mayRun(o.stmt) && (pending.frozen || !p.leaves(o.stmt, pending.loop.Stmt)) {
				p.explainDisturbance(o, pending)
			}
		}
		for _, call := range p.runs[p.t] {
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
