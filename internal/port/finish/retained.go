package finish

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/molt/molt/internal/edit"
	"github.com/molt/molt/internal/port/loops"
	"github.com/molt/molt/internal/syntax"
)

// A filter that cannot be a function of one element stays as it is, and the list then keeps what it has collected:
//
//	g.moths = append(kept, born...)     =>     g.moths.Retain(append(kept, born...)...)
//
// That is right if it collects the elements in order, each at most once, and new objects only after them.

// retain plans a filter in that way, if it can be.
func (p *Plan) retain(l *loops.Loop, f *loops.Filter) {
	block, at := p.Block(p.Labelled(l.Stmt))
	mentions := p.Mentions(f.Kept)
	end := slices.IndexFunc(block, func(stmt ast.Stmt) bool { return syntax.Within(stmt, mentions[len(mentions)-1].Pos()) })
	if p.byValue || !syntax.Is[*types.Slice](f.Kept.Type()) || end <= at || syntax.Has[*ast.LabeledStmt](block[end]) {
		return
	}
	ending, between := block[end], block[at+1:end]
	result := p.resultOf(ending, l)
	if result == nil || !p.isExtended(result, f.Kept) {
		return
	}
	if len(f.Ending) > 0 { // the rest only clears the slots that are left over
		between = nil
	}
	if slices.ContainsFunc(between, func(stmt ast.Stmt) bool { return !p.onlyExtends(stmt, f.Kept) }) || f.InPlace && !p.isUnseenInPlace(l, f, block[:end]) {
		return
	}
	for _, stmt := range f.Ending[:max(len(f.Ending)-1, 0)] {
		p.remove(stmt)
	}
	if start := p.Initial(f.Kept); start != nil {
		if p.emptied = append(p.emptied, start); f.InPlace {
			p.handled = append(p.handled, start)
			p.replace(start, func(buf *edit.Buffer) string {
				return "make(" + buf.Type(start.Pos(), f.Kept.Type()) + ", 0, " + buf.Node(start.(*ast.SliceExpr).X) + ".Len())"
			})
		}
	}
	for _, keep := range f.Keeps {
		p.thinning = append(p.thinning, keep[0])
	}
	for _, code := range slices.Concat([]ast.Stmt{syntax.LoopBody(l.Stmt)}, between) {
		p.loops = append(p.loops, pendingLoop{body: code, loop: l, holders: p.containers[l.Container], frozen: true})
	}
	p.loops = append(p.loops, pendingLoop{body: result, loop: l, holders: p.containers[l.Container], frozen: true})
	p.retainAt(ending, l.Container, result, func(buf *edit.Buffer) string { return buf.Node(result) })
}

func (p *Plan) retainAt(ending ast.Stmt, container, result ast.Expr, text func(*edit.Buffer) string) {
	left, _ := syntax.Single(ending)
	p.ops = append(p.ops, op{stmt: ending, holders: p.containers[container], disturbs: true})
	if left == nil {
		p.returns = append(p.returns, ending)
	} else {
		p.handled = append(p.handled, left)
	}
	p.replace(ending, func(buf *edit.Buffer) string {
		if left != nil {
			return buf.Node(left) + ".Retain(" + text(buf) + "...)"
		}
		return p.returning(ending, p.Var(container).Name()+".Retain("+text(buf)+"...)")
	})
}

// resultOf returns the slice that a statement puts in the place of a loop's container, or nil.
func (p *Plan) resultOf(ending ast.Stmt, l *loops.Loop) ast.Expr {
	a := p.aliasOf(l.Container)
	if ret, ok := ending.(*ast.ReturnStmt); ok && a != nil && a.transforms && p.FuncAround(ret) == syntax.Around[*ast.FuncDecl](p.Index, ret) {
		return ret.Results[0]
	}
	if left, right := syntax.Single(ending); left != nil && p.Same(left, l.Container) && (a == nil || a.isPointer || a.transforms) {
		return right
	}
	return nil
}

// isExtended reports whether e is a variable, or that with more appended.
func (p *Plan) isExtended(e ast.Expr, v *types.Var) bool {
	if call := p.Builtin(e, "append"); call != nil {
		return len(p.MentionsIn(call, v)) == 1 && p.isExtended(call.Args[0], v)
	}
	return p.Names(e, v)
}

// onlyExtends reports whether a statement does nothing to a slice but count it, read it and append to it.
func (p *Plan) onlyExtends(stmt ast.Stmt, v *types.Var) bool {
	return !slices.ContainsFunc(p.MentionsIn(stmt, v), func(id *ast.Ident) bool {
		left, right := syntax.Single(syntax.Around[ast.Stmt](p.Index, id))
		slot, _ := p.Parent(id).(*ast.IndexExpr)
		_, isRanged := p.Parent(id).(*ast.RangeStmt)
		isRead := isRanged || p.Builtin(p.Parent(id), "len") != nil || slot != nil && p.UseOf(slot) == syntax.Read
		return p.FuncAround(id) != p.FuncAround(stmt) || !isRead && (!p.Names(left, v) || !p.isExtended(right, v))
	})
}

// isUnseenInPlace reports whether nothing sees a filter overwrite its container. The statements lead up to its ending.
func (p *Plan) isUnseenInPlace(l *loops.Loop, f *loops.Filter, before []ast.Stmt) bool {
	from := slices.Index(before, p.Labelled(l.Stmt))
	return !p.readsContainer(l) && !slices.ContainsFunc(before[from:], func(stmt ast.Stmt) bool {
		return len(p.Jumps(stmt)) > 0 || stmt != before[from] && !slices.Contains(f.Ending, stmt) && p.readsHolder(p.containers[l.Container], stmt)
	})
}

// filterIn returns the filter that is all of a function's body, over its first parameter, or nil.
func (p *Plan) filterIn(decl *ast.FuncDecl) *loops.Filter {
	if decl == nil || decl.Recv != nil || len(decl.Body.List) < 3 || decl.Type.Params.NumFields() == 0 {
		return nil
	}
	body, param := decl.Body.List, syntax.Parameters(p.Func(decl))[0]
	l := loops.Read(p.Program, body[1])
	if l == nil || !p.Names(l.Container, param) || p.Changes(param, nil) != nil || len(p.Jumps(body[1])) > 0 {
		return nil
	}
	f := l.Filter()
	if f == nil || !slices.Equal(f.Ending, body[2:]) || !syntax.Has[*ast.ReturnStmt](body[len(body)-1]) {
		return nil
	}
	for _, id := range p.MentionsIn(syntax.LoopBody(l.Stmt), param) {
		readsElement := l.IsSlot(p.Parent(id)) && p.UseOf(p.Parent(id).(ast.Expr)) == syntax.Read
		keepsElement := !l.IsSlot(p.Parent(id)) && slices.ContainsFunc(f.Keeps, func(keep []ast.Stmt) bool { return syntax.Within(keep[0], id.Pos()) })
		if !readsElement && !keepsElement {
			return nil
		}
	}
	return f
}

// retainFrom plans c = f(c, …) for a function that is only a filter, such as a generic one, and reports whether it is.
func (p *Plan) retainFrom(stmt ast.Stmt, c ast.Expr, call *ast.CallExpr) bool {
	if p.byValue || len(call.Args) == 0 || !p.Same(call.Args[0], c) {
		return false
	}
	decl := p.Decl(p.Callee(call))
	f := p.filterIn(decl)
	if f == nil {
		return false
	}
	// Its lines are exempt from the search for repeats, and that holds for all of its callers.
	if slices.ContainsFunc(p.Mentions(p.Func(decl)), func(id *ast.Ident) bool { return !p.addsNothing(p.CallAt(id), p.TypeOf(call)) }) {
		return false
	}
	p.handled, p.thinning = append(p.handled, call.Args[0]), append(p.thinning, f.Decl, span{f.Ending[0].Pos(), decl.End()})
	for _, keep := range f.Keeps {
		p.thinning = append(p.thinning, keep[0])
	}
	p.loops = append(p.loops, pendingLoop{body: call, holders: p.containers[c], frozen: true})
	p.retainAt(stmt, c, call, func(buf *edit.Buffer) string {
		views := p.asSlice(buf, call.Args[0])
		if f.InPlace {
			views = buf.Import(call.Pos(), "slices", "slices") + "Clone(" + views + ")"
		}
		return buf.Node(call, edit.Of(call.Args[0], views))
	})
	return true
}

// addsNothing reports whether a filter's call puts no object in a second container: its result takes the place of
// the container that it is given, is only read, or is not of the container's type.
func (p *Plan) addsNothing(call *ast.CallExpr, container types.Type) bool {
	if call == nil {
		return false
	}
	left, _ := syntax.Single(p.Parent(call))
	isContainer := left != nil && (p.holds(p.Var(left)) || p.isAlias(left))
	return isContainer && len(call.Args) > 0 && p.Same(left, call.Args[0]) || !types.Identical(elementOf(p.TypeOf(call)), elementOf(container)) || p.IsOnlyLookedAt(call)
}
