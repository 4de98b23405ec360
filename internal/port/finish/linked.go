package finish

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/molt/molt/internal/edit"
	"github.com/molt/molt/internal/port/loops"
	"github.com/molt/molt/internal/port/naming"
	"github.com/molt/molt/internal/syntax"
)

// A container/list becomes a list of entities too, if it is only pushed to at its back, counted, emptied, and gone
// over from its front by loops that remove at most their own element.

func isLinked(container types.Type) bool {
	return syntax.IsNamed(syntax.Deref(container), "container/list", "List")
}

func (p *Plan) listCall(node ast.Node, method string) *ast.CallExpr {
	return p.CallOf(node, "(*container/list.List)."+method)
}

// useLinked plans one mention of a container/list.
func (p *Plan) useLinked(e ast.Expr) bool {
	stmt := syntax.Around[ast.Stmt](p.Index, e)
	left, right := syntax.Single(stmt)
	call, _ := p.Parent(p.Parent(e)).(*ast.CallExpr)
	isStatement := call != nil && p.Parent(call) == stmt && syntax.Has[*ast.ExprStmt](stmt)
	text := func(buf *edit.Buffer) string { return buf.Node(e) + ".Reset()" }
	switch l := p.loopOver(e); {
	case l != nil:
		return l.Form == loops.OverList && p.loopLinked(l)
	case call != nil && p.listCall(call, "Len") != nil:
		return true
	case p.makesLazily(stmt, e):
		p.remove(stmt)
		return true
	case isStatement && p.listCall(call, "PushBack") != nil && p.isNewObject(call.Args[0]):
		p.pushes = append(p.pushes, call)
		text = p.appended(e, &ast.CallExpr{Args: []ast.Expr{e, call.Args[0]}})
	case isStatement && p.listCall(call, "Init") != nil, left == e && p.elements(right) != nil:
	default:
		return false
	}
	p.ops = append(p.ops, op{stmt: stmt, holders: p.containers[e], disturbs: true})
	p.replace(stmt, text)
	return true
}

// loopLinked plans a loop as a range, or as a DespawnIf if it removes.
func (p *Plan) loopLinked(l *loops.Loop) bool {
	body := syntax.LoopBody(l.Stmt)
	var removals []ast.Stmt
	var slots []ast.Expr
	for _, id := range p.MentionsIn(body, l.Key) {
		stmt := syntax.Around[ast.Stmt](p.Index, id)
		switch slot, _ := p.Parent(p.Parent(id)).(*ast.TypeAssertExpr); {
		case p.FuncAround(id) != p.FuncAround(l.Stmt):
			return false
		case slices.Contains(l.Opening, stmt) && (slot == nil || p.holdsObject(slot)), stmt == l.Closing:
		case slot != nil && l.IsSlot(slot) && p.holdsObject(slot):
			slots = append(slots, slot)
		case p.removesOwn(l, stmt):
			removals = append(removals, stmt)
		default:
			return false
		}
	}
	if len(removals) > 1 || len(removals) == 1 && !p.canDespawnIn(l, removals[0]) || l.Next != nil && !p.removeNext(l) {
		return false
	}
	element := p.nameElement(l)
	if element == "" && len(slots) > 0 {
		element = p.freshName(l)
	}
	for _, slot := range slots {
		p.replace(slot, func(*edit.Buffer) string { return element })
	}
	header := span{l.Stmt.Pos(), body.Lbrace}
	p.handled, p.loops = append(p.handled, header), append(p.loops, pendingLoop{body: body, loop: l, holders: p.containers[l.Container], frozen: true})
	if len(removals) == 1 {
		p.despawnLinked(l, removals[0], element)
		return true
	}
	p.rangeOver(l, "_", element)
	return true
}

// removeNext plans the end of the variable in which a loop notes its next place, if that serves nothing else.
func (p *Plan) removeNext(l *loops.Loop) bool {
	if syntax.Within(l.Stmt, l.Next.Pos()) {
		return true
	}
	spec, ok := p.Parent(p.Definition(l.Next)).(*ast.ValueSpec)
	if !ok || len(p.Mentions(l.Next)) > 2 || len(spec.Names) > 1 || len(spec.Values) > 0 || len(p.Parent(spec).(*ast.GenDecl).Specs) > 1 {
		return false
	}
	p.remove(syntax.Around[ast.Stmt](p.Index, spec))
	return true
}

func (p *Plan) holdsObject(slot *ast.TypeAssertExpr) bool {
	return types.Identical(p.TypeOf(slot), types.NewPointer(p.t))
}

func (p *Plan) removesOwn(l *loops.Loop, stmt ast.Stmt) bool {
	var call ast.Node
	switch s := stmt.(type) {
	case *ast.DeferStmt:
		call = s.Call
	case *ast.ExprStmt:
		call = s.X
	}
	remove := p.listCall(call, "Remove")
	return remove != nil && p.Same(p.Arguments(remove)[0], l.Container) && p.Names(remove.Args[0], l.Key)
}

// canDespawnIn reports whether a removal may as well happen when the loop ends.
func (p *Plan) canDespawnIn(l *loops.Loop, removal ast.Stmt) bool {
	if !l.EndsTurn(removal) || p.LoopAround(removal) != l.Stmt || !p.canBeFunction(l, removal) {
		return false
	}
	block, at := p.Block(l.Stmt)
	if _, isDeferred := removal.(*ast.DeferStmt); !isDeferred {
		mayRun := p.MayRun(syntax.LoopBody(l.Stmt))
		for container := range p.containers {
			if !syntax.Within(removal, container.Pos()) && container != l.Container && mayRun(container) {
				return false
			}
		}
		return l.Next != nil
	}
	_, isInFunction := p.Parent(p.Parent(l.Stmt)).(*ast.FuncDecl)
	return isInFunction && len(slices.Collect(syntax.All[*ast.DeferStmt](block...))) == 1 && !slices.ContainsFunc(block[at+1:], func(stmt ast.Stmt) bool {
		ret, ok := stmt.(*ast.ReturnStmt)
		return !ok || syntax.Has[*ast.CallExpr](ret)
	})
}

func (p *Plan) despawnLinked(l *loops.Loop, removal ast.Stmt, element string) {
	body := syntax.LoopBody(l.Stmt)
	p.handled, p.ops = append(p.handled, removal), append(p.ops, op{stmt: l.Stmt, holders: p.containers[l.Container], disturbs: true})
	p.answer(l, [][]ast.Stmt{{removal}}, true)
	p.edit(l.Stmt, func(buf *edit.Buffer) { p.wrapInDespawnIf(buf, l, body.Lbrace, element) })
}

func (p *Plan) freshName(l *loops.Loop) string {
	word := edit.Unexported(p.name())
	if named, ok := l.Element.(*types.Named); ok && types.IsInterface(named) {
		word = edit.Unexported(named.Obj().Name())
	}
	return naming.Local(l.Stmt, p.namesIn(l.Stmt), string([]rune(word)[:1]), word, "other", "the"+naming.Title(word))
}
