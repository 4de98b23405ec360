package finish

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/molt/molt/internal/edit"
	"github.com/molt/molt/internal/load"
	"github.com/molt/molt/internal/port/loops"
	"github.com/molt/molt/internal/syntax"
)

// follow plans each mention of a holder, or of something that stands for one.
func (p *Plan) follow(obj types.Object, holder *types.Var) {
	var found []ast.Expr
	for _, id := range p.Mentions(obj) {
		e := p.Whole(id)
		if call := p.CallAt(id); call != nil {
			e = call
		}
		star, isFollowed := p.Parent(e).(*ast.StarExpr)
		if isFollowed = isFollowed && p.isPointer(e); isFollowed {
			e = star
		}
		if p.containers[e] == nil {
			if found = append(found, e); isFollowed {
				p.replace(p.WithParentheses(star), func(*edit.Buffer) string { return id.Name })
			}
		}
		if !slices.Contains(p.containers[e], holder) {
			p.containers[e] = append(p.containers[e], holder)
		}
	}
	if obj == holder {
		if p.declare(holder); isArray(holder.Type()) {
			p.declareArray(holder)
		}
	}
	// A filter takes in several mentions, and so does a slice that is made and then filled.
	slices.SortFunc(found, func(a, b ast.Expr) int { return int(a.Pos() - b.Pos()) })
	for _, e := range found {
		if l := p.loopOver(e); l != nil && !isArray(holder.Type()) {
			p.filter(l)
		}
	}
	for _, e := range found {
		if !p.isHandled(e) {
			p.use(e)
		}
	}
}

func (p *Plan) isHandled(node ast.Node) bool {
	return slices.ContainsFunc(p.handled, func(h ast.Node) bool { return syntax.Within(h, node.Pos()) })
}

func (p *Plan) isMap(e ast.Expr) bool { return syntax.Is[*types.Map](p.TypeOf(e)) }

// loopOver returns the loop whose header has e as its container, or nil.
func (p *Plan) loopOver(e ast.Expr) *loops.Loop {
	stmt := syntax.Around[ast.Stmt](p.Index, e)
	if loop, ok := p.Parent(stmt).(*ast.ForStmt); ok && loop.Init == stmt {
		stmt = loop
	}
	if l := loops.Read(p.Program, stmt); l != nil && l.Container == e {
		return l
	}
	return nil
}

// use plans one mention of a container.
func (p *Plan) use(e ast.Expr) {
	if isArray(p.containers[e][0].Type()) && p.useArray(e, p.loopOver(e)) {
		return
	}
	if l := p.loopOver(e); isLinked(p.TypeOf(e)) && p.useLinked(e) || !isLinked(p.TypeOf(e)) && l != nil && p.loop(l) {
		return
	}
	switch parent := p.Parent(e).(type) {
	case *ast.IndexExpr:
		if ast.Unparen(parent.X) == e && p.index(parent) {
			return
		}
	case *ast.AssignStmt:
		if p.assignment(parent, e) {
			return
		}
	case *ast.KeyValueExpr:
		if parent.Key == e {
			p.initialise(parent)
			return
		}
	case *ast.CallExpr:
		if p.argument(parent, e) {
			return
		}
	case *ast.UnaryExpr:
		if call := syntax.Around[*ast.CallExpr](p.Index, parent); call != nil && p.isWorldCall(call) {
			p.run(call)
			return
		}
		if call, ok := p.Parent(parent).(*ast.CallExpr); ok && parent.Op == token.AND && !p.isAlias(e) && p.passed(call, e) {
			return
		}
	case *ast.SelectorExpr:
		if p.called(parent, e) {
			return
		}
	case *ast.ReturnStmt:
		if p.returned(parent, e) {
			return
		}
	}
	test, isCompared := p.Parent(e).(*ast.BinaryExpr)
	switch stmt := syntax.Around[ast.Stmt](p.Index, e); {
	case p.makesLazily(stmt, e):
		p.remove(stmt)
	case isCompared && p.comparedWithNil(test, e), p.shifted(stmt, e), p.returnsChanged(e), p.read(e):
	default:
		p.explain(e)
	}
}

func (p *Plan) isWorldCall(call *ast.CallExpr) bool {
	return p.isRun(call) || p.CallOf(call, load.Bridge+".First") != nil
}

// run turns Begin into Run: no entity can stand in a list twice.
func (p *Plan) run(call *ast.CallExpr) {
	if !p.isRun(call) {
		call = syntax.Around[*ast.CallExpr](p.Index, call)
	}
	if len(call.Args) == 1 || slices.ContainsFunc(call.Args[1:], func(systems ast.Expr) bool { return len(p.typesRunIn(systems)) == 0 }) {
		p.block(call.Pos(), "give it a variable that is set to bridge.NewSystems", "it is not known whose systems this runs on %s", types.ExprString(p.containerOf(call)))
	}
	if p.slots && p.isWindow(call) {
		p.block(call.Pos(), "go over all of it in each loop", "this goes over only the first elements of %s, which holds several types", types.ExprString(p.containerOf(call)))
	}
	pass, _ := syntax.Single(p.Parent(call))
	isOwnAlone := len(call.Args) == 2 && !call.Ellipsis.IsValid() && slices.Contains(p.runs[p.t], call)
	if pass == nil || p.slots && !isOwnAlone { // another type may still need its turns
		return
	}
	for _, id := range p.Mentions(p.Var(pass)) {
		p.turns = append(p.turns, syntax.Around[ast.Stmt](p.Index, id))
		p.remove(p.turns[len(p.turns)-1])
	}
	p.replace(p.Parent(call), func(buf *edit.Buffer) string {
		return buf.Node(call, edit.Of(ast.Unparen(call.Fun).(*ast.SelectorExpr).Sel, "Run"))
	})
}

func (p *Plan) index(e *ast.IndexExpr) bool {
	stmt := syntax.Around[ast.Stmt](p.Index, e)
	left, right := syntax.Single(stmt)
	assignment, _ := p.Parent(e).(*ast.AssignStmt)
	address, _ := p.Parent(e).(*ast.UnaryExpr)
	method := func(name string, arguments ...ast.Expr) func(*edit.Buffer) string {
		return func(buf *edit.Buffer) string {
			texts := []string{buf.Node(e.Index)}
			if !p.isMap(e.X) {
				texts[0] = p.asInt(buf, e.Index)
			}
			for _, argument := range arguments {
				texts = append(texts, p.view(buf, argument))
			}
			return buf.Node(e.X) + "." + name + "(" + strings.Join(texts, ", ") + ")"
		}
	}
	if left != e {
		p.lookups = append(p.lookups, lookup{operand: e, container: ast.Unparen(e.X), index: e.Index})
	}
	switch {
	case left == e && p.isMap(e.X):
		if pos := p.Recovers(stmt); pos.IsValid() {
			p.block(stmt.Pos(), "recover around something smaller", "this panics if the map is nil, and the game may recover from that")
		}
		p.ops = append(p.ops, op{stmt: stmt, holders: p.containers[ast.Unparen(e.X)], inMap: true})
		p.replace(stmt, method("Set", right))
	case left == e && p.byValue && p.storeBackOf(p.Var(right)) == stmt:
		p.remove(stmt)
	case left == e && p.byValue && p.isNewValue(right):
		p.replace(stmt, method("Set", right))
	case left == e && !p.byValue && (p.slots && p.swapAround(stmt) == nil || p.Var(right) == nil && p.isNewObject(right)):
		p.overwritten = append(p.overwritten, e.X)
		p.ops = append(p.ops, op{stmt: stmt, holders: p.containers[ast.Unparen(e.X)], replaces: true})
		p.replace(stmt, method("Set", right))
	case assignment != nil && slices.ContainsFunc(assignment.Lhs, func(left ast.Expr) bool { return ast.Unparen(left) == e }), p.keyed && p.UseOf(e) != syntax.Read:
		return false
	case p.isMap(e.X) && syntax.Is[*types.Tuple](p.TypeOf(e)):
		p.replace(e, method("Lookup"))
	case address != nil && address.Op == token.AND:
		if !p.byValue {
			return false
		}
		p.replace(address, method("At"))
	default:
		p.replace(e, func(buf *edit.Buffer) string { return p.asBefore(e, method("At")(buf)) })
	}
	return true
}

// argument plans a container that a call is given.
func (p *Plan) argument(call *ast.CallExpr, e ast.Expr) bool {
	switch {
	case p.Builtin(call, "len") != nil:
		p.replace(call, func(buf *edit.Buffer) string { return buf.Node(e) + ".Len()" })
	case p.Builtin(call, "delete") != nil, p.Builtin(call, "clear") != nil && p.isMap(e):
		if _, isDeferred := p.Parent(call).(*ast.DeferStmt); isDeferred {
			p.block(call.Pos(), "delete in a deferred function", "this deletes later from the map that %s is now, which may have been replaced by then", types.ExprString(e))
		}
		p.ops = append(p.ops, op{stmt: call, holders: p.containers[e], inMap: true})
		p.replace(call, func(buf *edit.Buffer) string {
			if len(call.Args) == 1 {
				return buf.Node(e) + ".Clear()"
			}
			return buf.Node(e) + ".Despawn(" + buf.Node(call.Args[1]) + ")"
		})
	case p.isWorldCall(call) && p.isAlias(e):
		p.run(call)
	default:
		return p.passed(call, e)
	}
	return true
}
