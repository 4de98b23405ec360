package finish

import (
	"cmp"
	"go/ast"
	"go/constant"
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
	if stmt := syntax.Around[ast.Stmt](p.Index, e); p.makesLazily(stmt, e) {
		p.remove(stmt)
	} else if !p.returnsChanged(e) && !p.read(e) {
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
		p.ops = append(p.ops, op{stmt: stmt, holders: p.containers[ast.Unparen(e.X)]})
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
	case p.Builtin(call, "delete") != nil:
		if _, isDeferred := p.Parent(call).(*ast.DeferStmt); isDeferred {
			p.block(call.Pos(), "delete in a deferred function", "this deletes later from the map that %s is now, which may have been replaced by then", types.ExprString(e))
		}
		p.ops = append(p.ops, op{stmt: call, holders: p.containers[e]})
		p.replace(call, func(buf *edit.Buffer) string { return buf.Node(e) + ".Despawn(" + buf.Node(call.Args[1]) + ")" })
	case p.isWorldCall(call) && p.isAlias(e):
		p.run(call)
	default:
		return p.passed(call, e)
	}
	return true
}

// assignment plans c = …, or a variable that is set to a container.
func (p *Plan) assignment(stmt *ast.AssignStmt, e ast.Expr) bool {
	left, right := syntax.Single(stmt)
	if right == e && stmt.Tok == token.DEFINE && !p.isPointer(e) {
		return p.named(left, e)
	}
	if _, at := p.Block(stmt); left != e || at < 0 {
		return false
	}
	if p.transformed(stmt, e) {
		return true
	}
	if a := p.aliasOf(e); a != nil && !a.transforms && !syntax.Has[*ast.StarExpr](e) {
		return false
	}
	if call, ok := right.(*ast.CallExpr); ok && p.retainFrom(stmt, e, call) {
		return true
	}
	text, disturbs := p.change(stmt, e, right)
	if text == nil {
		return false
	}
	p.ops = append(p.ops, op{stmt: stmt, holders: p.containers[e], disturbs: disturbs})
	p.replace(stmt, text)
	return true
}

// change returns the statement that takes the place of c = value, or nil.
func (p *Plan) change(stmt ast.Stmt, c, value ast.Expr) (text func(*edit.Buffer) string, disturbs bool) {
	method := func(name string, arguments func(*edit.Buffer) string) func(*edit.Buffer) string {
		return func(buf *edit.Buffer) string { return buf.Node(c) + "." + name + "(" + arguments(buf) + ")" }
	}
	if index := cmp.Or(loops.Spliced(p.Index, c, value), p.splicedBy(c, value)); index != nil {
		p.handled, p.thinning = append(p.handled, value), append(p.thinning, stmt)
		return method("Despawn", func(buf *edit.Buffer) string { return p.asInt(buf, index) + ", " + p.asInt(buf, index) + "+1" }), true
	}
	if call := p.CallOf(value, "slices.Delete"); call != nil && p.Same(call.Args[0], c) && p.Of(noScope, call.Args[1], call.Args[2]).Pure() {
		p.handled, p.thinning = append(p.handled, call.Args[0]), append(p.thinning, stmt)
		return method("Despawn", func(buf *edit.Buffer) string { return buf.Node(call.Args[1]) + ", " + buf.Node(call.Args[2]) }), true
	}
	if call := p.CallOf(value, "slices.DeleteFunc"); call != nil && p.Same(call.Args[0], c) {
		return p.deleteFunc(c, call), true
	}
	if call := p.Builtin(value, "append"); call != nil && p.Same(call.Args[0], c) {
		p.handled = append(p.handled, call.Args[0])
		return p.appended(c, call), false
	}
	if cut, ok := value.(*ast.SliceExpr); ok && p.Same(cut.X, c) {
		return p.cut(stmt, c, cut), true
	}
	if p.fill(stmt, c, value) {
		return method("Reset", noElements), false
	}
	if elements := p.elements(value); elements != nil {
		return method("Reset", elements), false
	}
	return nil, false
}

// splicedBy returns the index in a call such as remove(c, i), of a function that only takes that element out, or nil.
func (p *Plan) splicedBy(c, value ast.Expr) ast.Expr {
	call, ok := value.(*ast.CallExpr)
	if !ok || len(call.Args) != 2 || !p.Same(call.Args[0], c) || !p.Same(call.Args[1], call.Args[1]) || p.Decl(p.Callee(call)) == nil {
		return nil
	}
	decl := p.Decl(p.Callee(call))
	params := syntax.Parameters(p.Func(decl))
	ret, ok := decl.Body.List[0].(*ast.ReturnStmt)
	if !ok || len(params) != 2 || len(ret.Results) != 1 || p.Definition(params[0]) == nil || !p.Names(loops.Spliced(p.Index, p.Definition(params[0]), ret.Results[0]), params[1]) {
		return nil
	}
	p.thinning = append(p.thinning, ret)
	return call.Args[1]
}

func (p *Plan) appended(c ast.Expr, call *ast.CallExpr) func(*edit.Buffer) string {
	added := call.Args[1:]
	if call.Ellipsis.IsValid() {
		if p.byValue && !p.IsHandedOver(added[0]) {
			return nil
		}
		return func(buf *edit.Buffer) string { return buf.Node(c) + ".Add(" + p.spread(buf, added[0]) + ")" }
	}
	if p.byValue && slices.ContainsFunc(added, func(e ast.Expr) bool { return !p.isNewValue(e) }) || !p.slots && slices.ContainsFunc(added, func(e ast.Expr) bool { return p.Types[e].IsNil() }) {
		return nil
	}
	if literal := p.literalIn(added); literal != nil && !p.slots && !p.ReadsTooEarly(p.Object, literal, true) {
		p.Object.Spawned[literal] = true
		return func(buf *edit.Buffer) string {
			return buf.Node(c) + ".Spawn" + buf.Text(literal.Lbrace, literal.Rbrace+1)
		}
	}
	return func(buf *edit.Buffer) string { return buf.Node(c) + ".Add(" + p.views(buf, added) + ")" }
}

// literalIn returns the literal that is all of the expressions, or nil.
func (p *Plan) literalIn(added []ast.Expr) *ast.CompositeLit {
	if len(added) != 1 {
		return nil
	}
	literal, _ := withoutAddress(added[0]).(*ast.CompositeLit)
	return literal
}

// cut plans c = c[n:], c = c[:0] and c = c[:n], where n cannot be past the end.
func (p *Plan) cut(stmt ast.Stmt, c ast.Expr, cut *ast.SliceExpr) func(*edit.Buffer) string {
	isFromStart := cut.Low == nil || p.IsInt(cut.Low, 0)
	if cut.High != nil && (!isFromStart || !p.isWithinLength(stmt, c, cut.High)) || cut.High == nil && cut.Low == nil {
		return nil
	}
	if block, at := p.Block(stmt); at > 0 && isSwap(p.Index, block[max(at-2, 0):at], stmt) {
		return nil
	}
	p.handled, p.thinning = append(p.handled, cut.X), append(p.thinning, stmt)
	return func(buf *edit.Buffer) string {
		switch container := buf.Node(c); {
		case cut.High == nil:
			return container + ".Despawn(0, " + p.asInt(buf, cut.Low) + ")"
		case p.IsInt(cut.High, 0):
			return container + ".Reset()"
		default:
			return container + ".Despawn(" + p.asInt(buf, cut.High) + ", " + container + ".Len())"
		}
	}
}

func (p *Plan) asInt(buf *edit.Buffer, e ast.Expr) string {
	if types.Identical(types.Default(p.TypeOf(e)), types.Typ[types.Int]) {
		return buf.Node(e)
	}
	return "int(" + buf.Node(e) + ")"
}

func isSwap(ix *syntax.Index, before []ast.Stmt, stmt ast.Stmt) bool {
	return slices.ContainsFunc(before, func(first ast.Stmt) bool {
		r := loops.RemovalAt(ix, first)
		return r != nil && slices.Contains(r.Stmts, stmt)
	})
}

// isWithinLength reports whether n is 0, len(c) less a count, or has just been tested against len(c).
func (p *Plan) isWithinLength(stmt ast.Stmt, c, n ast.Expr) bool {
	if difference, ok := ast.Unparen(n).(*ast.BinaryExpr); ok && difference.Op == token.SUB && p.IsLenOf(difference.X, c) && p.isCount(difference.Y) || p.IsInt(n, 0) {
		return true
	}
	check, _ := p.Parent(p.Parent(stmt)).(*ast.IfStmt)
	if check == nil || check.Body.List[0] != stmt {
		return false
	}
	test, ok := ast.Unparen(check.Cond).(*ast.BinaryExpr)
	return ok && (test.Op == token.GTR || test.Op == token.GEQ) && p.IsLenOf(test.X, c) && p.Same(test.Y, n)
}

func (p *Plan) isCount(e ast.Expr) bool {
	value := p.Types[e].Value
	return value != nil && constant.Sign(value) >= 0 || p.Builtin(e, "len") != nil
}
