package finish

import (
	"cmp"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"

	"github.com/molt/molt/internal/edit"
	"github.com/molt/molt/internal/port/loops"
	"github.com/molt/molt/internal/syntax"
)

// assignment plans c = …, or a variable that is set to a container.
func (p *Plan) assignment(stmt *ast.AssignStmt, e ast.Expr) bool {
	if len(stmt.Lhs) > 1 {
		return p.emptiedTogether(stmt, e)
	}
	left, right := syntax.Single(stmt)
	if right == e && stmt.Tok == token.DEFINE && !p.isPointer(e) {
		return p.putAside(stmt, left, e) || p.named(left, e)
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

// shifted plans a removal that is written out, if a statement begins one:
//
//	copy(c[i:], c[i+1:])
//	c[len(c)-1] = nil         =>     c.Despawn(i, i+1)
//	c = c[:len(c)-1]
func (p *Plan) shifted(stmt ast.Stmt, c ast.Expr) bool {
	block, at := p.Block(stmt)
	first, ok := stmt.(*ast.ExprStmt)
	if !ok || at < 0 || p.Builtin(first.X, "copy") == nil || p.isAlias(c) && !p.aliasOf(c).isPointer && !p.aliasOf(c).transforms {
		return false
	}
	start := func(e ast.Expr) ast.Expr {
		if rest, ok := e.(*ast.SliceExpr); ok && rest.High == nil && p.Same(rest.X, c) {
			return rest.Low
		}
		return nil
	}
	isLast := func(e ast.Expr) bool { return e != nil && p.Offset(e, -1) != nil && p.IsLenOf(p.Offset(e, -1), c) }
	index, next := start(first.X.(*ast.CallExpr).Args[0]), start(first.X.(*ast.CallExpr).Args[1])
	if index == nil || next == nil || p.Offset(next, 1) == nil || !p.Same(p.Offset(next, 1), index) {
		return false
	}
	for _, last := range block[at+1:] {
		left, right := syntax.Single(last)
		if slot, ok := left.(*ast.IndexExpr); ok && p.Same(slot.X, c) && isLast(slot.Index) && (p.Types[right].IsNil() || isZeroLiteral(right)) {
			continue
		}
		if cut, ok := right.(*ast.SliceExpr); !ok || !p.Same(left, c) || !p.Same(cut.X, c) || cut.Low != nil || !isLast(cut.High) {
			return false
		}
		whole := span{stmt.Pos(), last.End()}
		p.handled, p.thinning = append(p.handled, whole), append(p.thinning, whole)
		p.ops = append(p.ops, op{stmt: last, holders: p.containers[c], disturbs: true})
		p.edit(whole, func(buf *edit.Buffer) {
			text := buf.Node(c) + ".Despawn(" + p.asInt(buf, index) + ", " + p.asInt(buf, index) + "+1)"
			buf.Replace(whole.from, whole.to, buf.Lost(whole.from, whole.to, text)+text)
		})
		return true
	}
	return false
}

func isZeroLiteral(e ast.Expr) bool {
	literal, ok := e.(*ast.CompositeLit)
	return ok && len(literal.Elts) == 0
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
