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

// filter plans a loop that keeps some elements, if it is one.
func (p *Plan) filter(l *loops.Loop) {
	switch f := l.Filter(); {
	case f == nil || p.isHandled(f.Decl) || p.mayCollectAgain(l, f):
	case p.canDespawnIf(l, f):
		p.filterByFunction(l, f)
	default:
		p.retain(l, f)
	}
}

// mayCollectAgain reports whether a goto leads back into a filter once it has begun.
func (p *Plan) mayCollectAgain(l *loops.Loop, f *loops.Filter) bool {
	for jump := range syntax.All[*ast.BranchStmt](p.Parent(f.Decl)) {
		if jump.Tok == token.GOTO && p.Destination(jump).Pos() < jump.Pos() && syntax.Within(span{f.Decl.End(), l.Stmt.End()}, p.Destination(jump).Pos()) {
			return true
		}
	}
	return false
}

func (p *Plan) canDespawnIf(l *loops.Loop, f *loops.Filter) bool {
	if len(f.Ending) == 0 || !p.hasPlainIndex(l) || !p.canBeFunction(l, nil) || !p.declaresOnly(f) || f.InPlace && p.readsContainer(l) {
		return false
	}
	if goesOnAfterKeeping(l, f) && p.byValue { // what the rest of the turn changes would be kept too
		return false
	}
	a := p.aliasOf(l.Container)
	_, returns := f.Ending[len(f.Ending)-1].(*ast.ReturnStmt)
	return a != nil && a.transforms || !returns && (a == nil || a.isPointer)
}

func goesOnAfterKeeping(l *loops.Loop, f *loops.Filter) bool {
	return !l.EndsTurn(f.Keeps[0][len(f.Keeps[0])-1])
}

func (p *Plan) filterByFunction(l *loops.Loop, f *loops.Filter) {
	last := f.Ending[len(f.Ending)-1]
	_, returns := last.(*ast.ReturnStmt)
	if label := p.Labelled(l.Stmt); label != l.Stmt {
		p.edit(label, func(buf *edit.Buffer) { buf.Replace(label.Pos(), l.Stmt.Pos(), buf.Lost(label.Pos(), l.Stmt.Pos())) })
	}
	body := syntax.LoopBody(l.Stmt)
	usesSlot := slices.ContainsFunc(slices.Collect(syntax.All[*ast.IndexExpr](l.Body...)), func(e *ast.IndexExpr) bool { return l.IsSlot(e) })
	if l.Copy != nil && !usesSlot && !p.readsContainer(l) && !p.Outlives(l.Copy) {
		l.Held, l.Copy = l.Copy, nil // only the copies are ever seen again
	}
	if p.checkNameable(l); p.byValue {
		p.checkCollected(l, f)
	}
	p.filters = append(p.filters, f.Kept)
	p.thinning = append(p.thinning, span{f.Decl.Pos(), f.Decl.End()}, span{f.Ending[0].Pos(), last.End()})
	p.ops = append(p.ops, op{stmt: last, holders: p.containers[l.Container], disturbs: true})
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
	if goesOnAfterKeeping(l, f) {
		p.answerLater(l, f, element)
		return
	}
	if condition, keeps := p.soleCondition(l, f); condition != nil && !p.needsIndex(l) {
		p.replace(l.Stmt, func(buf *edit.Buffer) string {
			return p.despawnIf(buf, l.Container, cmp.Or(element, "_"), l.IsElement, condition, keeps)
		})
		return
	}
	p.answer(l, f.Keeps, false)
	p.edit(l.Stmt, func(buf *edit.Buffer) { p.wrapInDespawnIf(buf, l, body.Lbrace, element) })
}

// checkNameable looks for a variable that hides the type from the function that a loop becomes.
func (p *Plan) checkNameable(l *loops.Loop) {
	if named, ok := syntax.Deref(l.Element).(*types.Named); ok && named.Obj().Pkg() == p.PackageAt(l.Stmt.Pos()) && naming.Shadowed(p.Index, l.Stmt.Pos(), named.Obj().Name()) {
		p.block(l.Stmt.Pos(), "rename the variable", "a variable hides the type %s here, which the filter has to name", named.Obj().Name())
	}
}

// canBeFunction reports whether a loop's body means the same in a function of its own, but for one statement.
func (p *Plan) canBeFunction(l *loops.Loop, except ast.Stmt) bool {
	needsLabel := p.Labelled(l.Stmt) != l.Stmt && (except != nil || !p.isOnlyContinued(l))
	defers := slices.ContainsFunc(slices.Collect(syntax.All[*ast.DeferStmt](l.Stmt)), func(s *ast.DeferStmt) bool { return s != except })
	leaves := slices.ContainsFunc(p.Jumps(syntax.LoopBody(l.Stmt)), func(jump ast.Stmt) bool { return !p.Continues(jump, l.Stmt) })
	return !needsLabel && !defers && !leaves
}

// isOnlyContinued reports whether a loop has one label, which nothing outside it names.
func (p *Plan) isOnlyContinued(l *loops.Loop) bool {
	labelled := p.Labelled(l.Stmt).(*ast.LabeledStmt)
	return labelled.Stmt == l.Stmt && len(p.MentionsIn(l.Stmt, p.Defs[labelled.Label])) == len(p.Mentions(p.Defs[labelled.Label]))
}

// wrapInDespawnIf makes a loop's body the condition of a DespawnIf.
func (p *Plan) wrapInDespawnIf(buf *edit.Buffer, l *loops.Loop, brace token.Pos, element string) {
	call := ".DespawnIf(func("
	if p.needsIndex(l) {
		call = ".DespawnIfAt(func(" + l.Key.Name() + " int, "
	}
	buf.Replace(l.Stmt.Pos(), brace, buf.Node(l.Container)+call+cmp.Or(element, "_")+" "+p.elementType(buf, l.Container)+") bool ")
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

// hasPlainIndex reports whether a loop's index, if it has one, can be a parameter of type int.
func (p *Plan) hasPlainIndex(l *loops.Loop) bool {
	return l.Key == nil || l.Key.Type() == types.Typ[types.Int] && p.Changes(l.Key, syntax.LoopBody(l.Stmt)) == nil && !p.Outlives(l.Key)
}

// needsIndex reports whether a filter still uses its index once its edits are made.
func (p *Plan) needsIndex(l *loops.Loop) bool {
	return l.Key != nil && l.Form != loops.OverList && slices.ContainsFunc(p.MentionsIn(syntax.LoopBody(l.Stmt), l.Key), func(id *ast.Ident) bool { return !p.isHandled(id) })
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
	turn := l.WithoutClosing(body.List)
	last := turn[len(turn)-1]
	check, _ := last.(*ast.IfStmt)
	var answered []ast.Stmt
	for _, run := range runs {
		whole := span{run[0].Pos(), run[len(run)-1].End()}
		if check != nil && check.Init == nil && check.Else == nil && slices.Equal(check.Body.List, run) {
			p.replace(check, func(buf *edit.Buffer) string { return "return " + p.asBool(buf, check.Cond, !verdict) })
			answered = append(answered, last)
			continue
		}
		if block, at := p.Block(run[len(run)-1]); at+1 < len(l.WithoutClosing(block)) {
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
	text := p.asBool(buf, condition, negate)
	var fields []*types.Var
	isColumn := !p.slots && p.Of(effects.Scope{Private: condition}, condition).Pure() && !p.readsHolder(p.containers[c], condition, p.handled...)
	ast.Inspect(condition, func(node ast.Node) bool {
		if sel, ok := node.(*ast.SelectorExpr); ok && !p.slots && isElement(sel.X) && p.Var(sel) != nil && p.UseOf(sel) == syntax.Read {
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
	return container + ".DespawnIf(func(" + element + " " + p.elementType(buf, c) + ") bool { return " + text + " })"
}

func (p *Plan) asBool(buf *edit.Buffer, condition ast.Expr, negate bool) string {
	text := buf.Node(condition)
	if negate {
		text = edit.Negated(p.Info, condition, buf.Node)
	}
	if _, isNamed := types.Unalias(p.TypeOf(condition)).(*types.Named); isNamed {
		return "bool(" + text + ")"
	}
	return text
}
