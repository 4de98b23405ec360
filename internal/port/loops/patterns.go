package loops

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/molt/molt/internal/syntax"
)

// A Filter is a loop that collects some of a slice's elements, in order:
//
//	kept := c[:0]                  n := 0
//	for _, x := range c {          for _, x := range c {
//		kept = append(kept, x)         c[n] = x
//	}                                  n++
//	c = kept                       }
//	                               c = c[:n]
type Filter struct {
	Kept *types.Var
	Decl ast.Stmt
	// Keeps holds each run of statements that keeps the element. At most one runs in a turn.
	Keeps [][]ast.Stmt
	// InPlace is set if it collects them in the slice's own array.
	InPlace bool
	// Ending holds the statements after the loop that put the result in the slice's place, or return it. It
	// is empty if the result goes elsewhere too.
	Ending []ast.Stmt
}

// Filter returns the filter that a loop is, or nil.
func (l *Loop) Filter() *Filter {
	if l.Form != Ranging && l.Form != Counting || l.Limit != nil {
		return nil
	}
	block, at := l.Block(l.Labelled(l.Stmt))
	for _, stmt := range slices.Backward(block[:max(at, 0)]) {
		for id := range syntax.All[*ast.Ident](stmt) {
			kept, ok := l.Defs[id].(*types.Var)
			if !ok || syntax.Around[*ast.BlockStmt](l.Index, id) != syntax.Around[*ast.BlockStmt](l.Index, stmt) || !isDeclaration(stmt) {
				continue
			}
			if f := (&Filter{Kept: kept, Decl: stmt}); l.startsEmpty(f) && l.readKeeps(f) {
				l.readEnding(f, block[at+1:])
				return f
			}
		}
	}
	return nil
}

func isDeclaration(stmt ast.Stmt) bool {
	switch stmt.(type) {
	case *ast.AssignStmt, *ast.DeclStmt:
		return true
	}
	return false
}

func (l *Loop) startsEmpty(f *Filter) bool {
	initial := l.Initial(f.Kept)
	if spec, ok := l.Parent(l.Definition(f.Kept)).(*ast.ValueSpec); ok && len(spec.Values) == 0 {
		f.InPlace = syntax.Is[*types.Basic](f.Kept.Type())
		return true
	}
	switch e := initial.(type) {
	case *ast.SliceExpr:
		f.InPlace = true
		return l.Same(e.X, l.Container) && (e.Low == nil || l.IsInt(e.Low, 0)) && e.High != nil && l.IsInt(e.High, 0)
	case *ast.CompositeLit:
		return len(e.Elts) == 0
	case *ast.CallExpr:
		return l.Builtin(e, "make") != nil && len(e.Args) > 1 && l.IsInt(e.Args[1], 0)
	case nil:
		return false
	}
	f.InPlace = true
	return l.IsInt(initial, 0)
}

func (l *Loop) readKeeps(f *Filter) bool {
	isKept := func(e ast.Expr) bool {
		return l.IsElement(e) && types.Identical(l.TypeOf(e), l.Element) || l.Names(e, l.Copy)
	}
	counted := 0
	for stmt := range syntax.All[*ast.AssignStmt](l.Stmt) {
		left, right := syntax.Single(stmt)
		block, at := l.Block(l.withSlotTest(stmt, f))
		slot, _ := left.(*ast.IndexExpr)
		switch call := l.Builtin(right, "append"); {
		case at < 0:
		case l.Names(left, f.Kept) && call != nil && len(call.Args) == 2 && !call.Ellipsis.IsValid() && l.Names(call.Args[0], f.Kept) && isKept(call.Args[1]):
			f.Keeps, counted = append(f.Keeps, block[at:at+1]), counted+2
		case slot != nil && l.Same(slot.X, l.Container) && l.Names(slot.Index, f.Kept) && isKept(right) && at+1 < len(block) && l.Steps(block[at+1], f.Kept, 1):
			f.Keeps, counted = append(f.Keeps, block[at:at+2]), counted+len(l.MentionsIn(block[at], f.Kept))+len(l.MentionsIn(block[at+1], f.Kept))
		}
	}
	before := slices.IndexFunc(l.Mentions(f.Kept), func(id *ast.Ident) bool { return id.Pos() >= l.Stmt.End() })
	if before < 0 {
		before = len(l.Mentions(f.Kept))
	}
	if len(f.Keeps) == 0 || counted != before {
		return false
	}
	for _, keep := range f.Keeps {
		if l.LoopAround(keep[0]) != l.Stmt || len(f.Keeps) > 1 && !l.EndsTurn(keep[len(keep)-1]) {
			return false
		}
	}
	return true
}

// withSlotTest returns the `if n != i` that only spares c[n] = x when the pointer is there already, or else the store.
func (l *Loop) withSlotTest(store *ast.AssignStmt, f *Filter) ast.Stmt {
	check, ok := l.Parent(l.Parent(store)).(*ast.IfStmt)
	_, isStore := store.Lhs[0].(*ast.IndexExpr)
	if !ok || !isStore || check.Init != nil || check.Else != nil || len(check.Body.List) != 1 || !isReference(l.Element) {
		return store
	}
	test, ok := ast.Unparen(check.Cond).(*ast.BinaryExpr)
	if !ok || test.Op != token.NEQ || (!l.Names(test.X, f.Kept) || !l.Names(test.Y, l.Key)) && (!l.Names(test.X, l.Key) || !l.Names(test.Y, f.Kept)) {
		return store
	}
	return check
}

// EndsTurn reports whether nothing of the turn runs after a statement.
func (l *Loop) EndsTurn(stmt ast.Stmt) bool {
	block, at := l.Block(stmt)
	if at >= 0 && at+1 < len(l.WithoutClosing(block)) {
		return l.Continues(block[at+1], l.Stmt)
	}
	switch parent := l.Parent(stmt).(type) {
	case *ast.CaseClause:
		return l.EndsTurn(l.Parent(l.Parent(parent)).(ast.Stmt))
	case *ast.IfStmt:
		return l.EndsTurn(parent)
	case *ast.BlockStmt:
		return parent == syntax.LoopBody(l.Stmt) || l.EndsTurn(parent)
	}
	return false
}

func (l *Loop) readEnding(f *Filter, after []ast.Stmt) {
	isResult := func(e ast.Expr) bool {
		if cut, ok := ast.Unparen(e).(*ast.SliceExpr); ok {
			return cut.Low == nil && l.Same(cut.X, l.Container) && l.Names(cut.High, f.Kept)
		}
		return l.Names(e, f.Kept)
	}
	for i, stmt := range after {
		left, right := syntax.Single(stmt)
		ret, _ := stmt.(*ast.ReturnStmt)
		if left != nil && l.Same(left, l.Container) && isResult(right) || ret != nil && len(ret.Results) == 1 && isResult(ret.Results[0]) {
			if mentions := l.Mentions(f.Kept); mentions[len(mentions)-1].Pos() < stmt.End() {
				f.Ending = after[:i+1]
			}
			return
		}
		if !l.clearsRest(stmt, f) {
			return
		}
	}
}

// clearsRest reports whether stmt sets the slots to nil that a filter has left over.
func (l *Loop) clearsRest(stmt ast.Stmt, f *Filter) bool {
	isCount := func(e ast.Expr) bool {
		length := l.Builtin(e, "len")
		return l.Names(e, f.Kept) || length != nil && l.Names(length.Args[0], f.Kept)
	}
	switch s := stmt.(type) {
	case *ast.ExprStmt:
		if call := l.Builtin(s.X, "clear"); call != nil {
			rest, ok := ast.Unparen(call.Args[0]).(*ast.SliceExpr)
			return ok && l.Same(rest.X, l.Container) && isCount(rest.Low)
		}
	case *ast.ForStmt:
		index, first := syntax.Single(s.Init)
		if index == nil || !isCount(first) || len(s.Body.List) != 1 || !l.Steps(s.Post, l.Var(index), 1) {
			return false
		}
		left, right := syntax.Single(s.Body.List[0])
		slot, ok := left.(*ast.IndexExpr)
		return ok && l.Same(slot.X, l.Container) && l.Same(slot.Index, index) && l.Types[right].IsNil()
	}
	return false
}

// A Removal takes one element out of a slice.
type Removal struct {
	Stmts            []ast.Stmt
	Container, Index ast.Expr
	// Swaps is set if the last element takes its place.
	Swaps bool
}

// RemovalAt returns the removal that begins at a statement, or nil:
//
//	c = append(c[:i], c[i+1:]...)      c[i] = c[len(c)-1]
//	c = slices.Delete(c, i, i+1)       c = c[:len(c)-1]
func RemovalAt(ix *syntax.Index, stmt ast.Stmt) *Removal {
	left, right := syntax.Single(stmt)
	block, at := ix.Block(stmt)
	if left == nil || at < 0 {
		return nil
	}
	if index := Spliced(ix, left, right); index != nil {
		return &Removal{Stmts: block[at : at+1], Container: left, Index: index}
	}
	return swapRemoval(ix, block, at)
}

// Spliced returns the index of the one element that a value leaves out of a container, in place, or nil.
func Spliced(ix *syntax.Index, left, right ast.Expr) ast.Expr {
	follows := func(next, index ast.Expr) bool {
		return next != nil && ix.Offset(next, 1) != nil && ix.Same(ix.Offset(next, 1), index)
	}
	if call := ix.CallOf(right, "slices.Delete"); call != nil && ix.Same(left, call.Args[0]) && follows(call.Args[2], call.Args[1]) {
		return call.Args[1]
	}
	if call := ix.Builtin(right, "append"); call != nil && call.Ellipsis.IsValid() {
		head, _ := ast.Unparen(call.Args[0]).(*ast.SliceExpr)
		tail, _ := ast.Unparen(call.Args[1]).(*ast.SliceExpr)
		if head != nil && tail != nil && ix.Same(left, head.X) && ix.Same(left, tail.X) && (head.Low == nil || ix.IsInt(head.Low, 0)) &&
			head.High != nil && tail.High == nil && follows(tail.Low, head.High) {
			return head.High
		}
	}
	return nil
}

func swapRemoval(ix *syntax.Index, block []ast.Stmt, at int) *Removal {
	left, right := syntax.Single(block[at])
	slot, ok := left.(*ast.IndexExpr)
	if !ok {
		return nil
	}
	isLast := func(e ast.Expr) bool {
		if v := ix.Var(e); syntax.IsLocal(v) && at > 0 && syntax.Within(block[at-1], v.Pos()) && ix.Initial(v) != nil {
			e = ix.Initial(v)
		}
		return e != nil && ix.Offset(e, -1) != nil && ix.IsLenOf(ix.Offset(e, -1), slot.X)
	}
	isLastSlot := func(e ast.Expr) bool {
		last, ok := e.(*ast.IndexExpr)
		return ok && ix.Same(last.X, slot.X) && isLast(last.Index)
	}
	end := at + 1
	if end < len(block) {
		if cleared, value := syntax.Single(block[end]); isLastSlot(cleared) && ix.Types[value].IsNil() {
			end++
		}
	}
	if !isLastSlot(right) || end == len(block) {
		return nil
	}
	target, value := syntax.Single(block[end])
	if cut, ok := value.(*ast.SliceExpr); !ok || !ix.Same(target, slot.X) || !ix.Same(cut.X, slot.X) || cut.Low != nil || !isLast(cut.High) {
		return nil
	}
	return &Removal{Stmts: block[at : end+1], Container: slot.X, Index: slot.Index, Swaps: true}
}

func (l *Loop) removesOwn(r *Removal) bool {
	return l.Same(r.Container, l.Container) && l.Names(r.Index, l.Key) && l.Limit == nil
}

// StepsBack returns the statements of a removal of the loop's own element after which the loop goes on with the
// right one, or nil.
func (l *Loop) StepsBack(r *Removal) []ast.Stmt {
	if r == nil || !l.removesOwn(r) {
		return nil
	}
	last := r.Stmts[len(r.Stmts)-1]
	block, at := l.Block(last)
	switch {
	case l.Form == Backward && l.EndsTurn(last):
		return r.Stmts
	case l.Form == Counting && at+1 < len(block) && l.Steps(block[at+1], l.Key, -1) && l.EndsTurn(block[at+1]):
		return append(slices.Clip(r.Stmts), block[at+1])
	}
	return nil
}
