package finish

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/molt/molt/internal/edit"
	"github.com/molt/molt/internal/port/loops"
	"github.com/molt/molt/internal/syntax"
)

// explain says why a use of a container has no counterpart in a list. Taking a quirk away changes the game, so
// that is the owner's decision.
func (p *Plan) explain(e ast.Expr) {
	name, stmt := types.ExprString(e), syntax.Around[ast.Stmt](p.Index, e)
	if p.isBlockedAt(e.Pos()) {
		return
	}
	if r := p.swapAround(stmt); r != nil {
		whole := span{r.Stmts[0].Pos(), r.Stmts[len(r.Stmts)-1].End()}
		p.handled, p.thinning = append(p.handled, whole), append(p.thinning, whole)
		why := p.block(whole.from, "remove it in order; the objects are then updated and drawn oldest first",
			"this moves the last element of %s into the gap, which changes the order in which they are updated and drawn", name)
		why.Edit = p.diff(func(buf *edit.Buffer) { buf.Replace(whole.from, whole.to, p.splice(buf, r)) })
		return
	}
	if swap, ok := stmt.(*ast.AssignStmt); ok && len(swap.Rhs) == 2 && p.Same(swap.Lhs[0], swap.Rhs[1]) && p.Same(swap.Lhs[1], swap.Rhs[0]) {
		p.handled, p.thinning = append(p.handled, swap), append(p.thinning, swap)
		p.block(swap.Pos(), "remove objects in order, or mark them in their places", "this swaps two elements of %s, which changes the order in which they are updated and drawn", name)
		return
	}
	left, right := syntax.Single(stmt)
	slot, _ := left.(*ast.IndexExpr)
	call, _ := p.Parent(e).(*ast.CallExpr)
	_, at := p.Block(stmt)
	switch {
	case p.UseOf(e) == syntax.Assigned && (at < 0 || left == nil):
		p.block(e.Pos(), "set it in a statement of its own", "%s is set together with other variables, or in the header of an if, a for or a switch", name)
	case isLinked(p.TypeOf(e)):
		p.block(e.Pos(), "keep the objects in a []*"+p.name(), "%s is a container/list, which can go if you only push new objects to its back, and remove each in its own turn", name)
	case call != nil && p.Callee(call) != nil && strings.Contains(strings.ToLower(p.Callee(call).FullName()), "sort"):
		p.block(e.Pos(), "sort a copy where the order is needed", "this sorts %s, and entities keep the order in which they were spawned", name)
	case call != nil && slices.Contains(p.plain, p.Callee(call)):
		p.block(e.Pos(), "write a second function for the container", "%s is given other slices too, and may change or keep this one", p.Callee(call).Name())
	case p.byValue && slot != nil && ast.Unparen(slot.X) == e:
		p.block(e.Pos(), "change the element through a pointer, or set it to a literal", "this copies a %s into %s, and the copy would share its components", p.name(), name)
	case p.byValue && left == e && p.Builtin(right, "append") != nil && p.Same(right.(*ast.CallExpr).Args[0], e):
		p.block(e.Pos(), "append a literal, or what a constructor returns", "this appends a copy of a %s that may still be in use, and the two would share their components", p.name())
	case left == e && p.isAlias(e) && !p.aliasOf(e).transforms && !p.aliasOf(e).isPointer:
		p.block(e.Pos(), "use another variable for the result", "this changes %s, which is a copy of the container %s", name, p.containers[e][0].Name())
	case slot != nil && ast.Unparen(slot.X) == e:
		p.block(e.Pos(), "remove the old object, and append the new one", "this replaces an element of %s in its place", name)
	case left == e && p.containers[right] != nil:
		p.block(e.Pos(), "fill "+name+" itself", "this moves the objects of %s to %s, and entities stay in their list", types.ExprString(right), name)
	case left == e && p.Var(right) != nil:
		p.block(e.Pos(), "filter with one loop that only skips elements or ends each turn by keeping one", "%s is set to %s, which may hold its objects in another order, or others'", name, types.ExprString(right))
	case left == e:
		p.notNew(right)
	default:
		p.block(e.Pos(), "only range over it, index it, append to it and filter it", "%s is copied, sliced or compared here, which a list of entities cannot be", name)
	}
}

func (p *Plan) swapAround(stmt ast.Stmt) *loops.Removal {
	block, at := p.Block(stmt)
	for _, first := range block[max(at-2, 0) : at+1] {
		if r := loops.RemovalAt(p.Index, first); r != nil && r.Swaps && syntax.Within(span{r.Stmts[0].Pos(), r.Stmts[len(r.Stmts)-1].End()}, stmt.Pos()) {
			return r
		}
	}
	return nil
}

func (p *Plan) splice(buf *edit.Buffer, r *loops.Removal) string {
	c, i := buf.Node(r.Container), buf.Node(r.Index)
	return c + " = append(" + c + "[:" + i + "], " + c + "[" + i + "+1:]...)"
}

func (p *Plan) explainDisturbance(o op, pending pendingLoop) {
	name := pending.holders[0].Name()
	stmt, _ := o.stmt.(ast.Stmt)
	r := loops.RemovalAt(p.Index, stmt)
	switch l := pending.loop; {
	case p.isBlockedAt(o.stmt.Pos()):
	case pending.frozen && l != nil && l.Form == loops.OverList:
		p.block(o.stmt.Pos(), "keep the objects in a []*"+p.name(), "this changes %s while the loop at %s goes over it, and that loop would not see the change", name, p.Position(l.Stmt.Pos()))
	case pending.frozen:
		p.block(o.stmt.Pos(), "collect those, and add them after the filter", "this changes %s while the filter at %s goes over it, and the filter then undoes that", name, p.Position(pending.body.Pos()))
	case r != nil && l.Names(r.Index, l.Key) && syntax.Within(l.Stmt, stmt.Pos()):
		why := p.block(stmt.Pos(), "step the index back after the removal, or leave the loop; every object then has exactly one turn",
			"this removes an element while the range goes on over the old slice: the next one loses its turn, and the last one gets two")
		if p.LoopAround(stmt) == l.Stmt && l.Copy == nil {
			why.Edit = p.diff(func(buf *edit.Buffer) { p.stepBack(buf, l, stmt) })
		}
	default:
		p.block(o.stmt.Pos(), "mark the object here, and remove it after the loop", "this moves the elements of %s while the loop at %s goes over it, so one may be skipped or visited twice", name, p.Position(l.Stmt.Pos()))
	}
}

// stepBack makes a range into a counting loop that goes on with the right element after a removal.
func (p *Plan) stepBack(buf *edit.Buffer, l *loops.Loop, removal ast.Stmt) {
	i, c, body := l.Key.Name(), buf.Node(l.Container), syntax.LoopBody(l.Stmt)
	header := "for " + i + " := 0; " + i + " < len(" + c + "); " + i + "++ {"
	if l.Held != nil && len(l.Opening) == 0 {
		header += "\n" + l.Held.Name() + " := " + c + "[" + i + "];"
	}
	buf.Replace(l.Stmt.Pos(), body.Lbrace+1, header)
	buf.Insert(buf.LineEnd(removal.End()), "\n"+i+"--")
}

// diff returns an edit to the hybrid port as a unified diff, or "" if that would not compile.
func (p *Plan) diff(change func(*edit.Buffer)) (text string) {
	buf := edit.NewBuffer(p.Program.Program)
	change(buf)
	files, err := buf.Files()
	if err == nil {
		_, err = edit.Compile(p.Program.Program, files)
	}
	if err != nil {
		return ""
	}
	for name, after := range files {
		label := p.Relative(name)
		text += udiff.Unified("a/"+label, "b/"+label, string(p.Source(name)), string(after))
	}
	return text
}
