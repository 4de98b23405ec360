package passes

import (
	"go/ast"
	"go/token"
	"go/types"
	"strconv"

	"github.com/molt/molt/internal/load"
	"github.com/molt/molt/internal/port/index"
)

// Kind is a kind of container.
type Kind uint8

// The kinds.
const (
	Pointers  Kind = iota // a slice or array of pointers or interfaces
	Values                // a slice or array of structs
	MapValues             // map[K]*T
	MapKeys               // map[*T]V
	List                  // container/list
	Batch                 // the objects of a container that an earlier port tracks
)

// Loop is a for statement over a container.
type Loop struct {
	Stmt  ast.Stmt
	Body  *ast.BlockStmt
	Label *ast.LabeledStmt
	Func  *index.Func
	Kind  Kind
	// Container is what the loop goes over, and Element the type of what that holds.
	Container ast.Expr
	Element   types.Type
	// Bound is n where the loop stops at i < n, and n is not the container's length.
	Bound ast.Expr
	// Key is the index, the map key or the list element, and Value a range's second variable. Either may be nil.
	Key, Value *types.Var
	Backward   bool
	// Rereads is set if the loop looks at the container anew on every turn.
	Rereads bool
	// Advance is the statement next = e.Next(), in a list loop that saves its place.
	// Saved is then the declaration of next.
	Advance, Saved ast.Stmt
	// Odd is set if the loop indexes a container in a way that does not visit each element from one end.
	Odd bool
}

// loopsOf returns the ways to see stmt as a loop over a container.
func loopsOf(ix *index.Index, stmt ast.Stmt) []Loop {
	base := Loop{Stmt: stmt, Body: loopBody(stmt), Func: ix.Enclosing(stmt)}
	base.Label, _ = ix.Parent(stmt).(*ast.LabeledStmt)
	switch s := stmt.(type) {
	case *ast.RangeStmt:
		return rangeLoops(ix, base, s)
	case *ast.ForStmt:
		init, ok := s.Init.(*ast.AssignStmt)
		if !ok || len(init.Lhs) != 1 || ix.Var(init.Lhs[0]) == nil {
			return nil
		}
		base.Key, base.Rereads = ix.Var(init.Lhs[0]), true
		base.Odd = init.Tok != token.DEFINE
		if list := listCall(ix, init.Rhs[0], "Front"); list != nil {
			return listLoop(ix, base, s, list)
		}
		return countingLoops(ix, base, s, init.Rhs[0])
	}
	return nil
}

func variable(ix *index.Index, e ast.Expr) *types.Var {
	if e == nil {
		return nil
	}
	if v := ix.Var(e); v != nil && v.Name() != "_" {
		return v
	}
	return nil
}

func rangeLoops(ix *index.Index, l Loop, s *ast.RangeStmt) []Loop {
	l.Container, l.Key, l.Value, l.Odd = s.X, variable(ix, s.Key), variable(ix, s.Value), s.Tok == token.ASSIGN
	t := ix.TypeOf(s.X)
	switch u := index.Deref(t).Underlying().(type) {
	case *types.Basic:
		if l.Key == nil || !index.HasInfo(t, types.IsInteger) {
			return nil
		}
		return indexedLoops(ix, l, s.X)
	case *types.Slice:
		return []Loop{l.over(s.X, u.Elem())}
	case *types.Array:
		return []Loop{l.over(s.X, u.Elem())}
	case *types.Map:
		if index.Pointee(u.Key()) != nil || types.IsInterface(u.Key()) {
			l.Kind, l.Element = MapKeys, u.Key()
		} else {
			l.Kind, l.Element = MapValues, u.Elem()
		}
		return []Loop{l}
	case *types.Signature:
		if call, ok := ast.Unparen(s.X).(*ast.CallExpr); ok && l.Value != nil {
			if callee := ix.Callee(call); index.PackageOf(callee) == load.Bridge && callee.Name() == "Objects" {
				l.Kind, l.Element, l.Container = Batch, l.Value.Type(), call.Fun.(*ast.SelectorExpr).X
				return []Loop{l}
			}
		}
	}
	return nil
}

func (l Loop) over(container ast.Expr, element types.Type) Loop {
	l.Container, l.Element, l.Kind = container, element, Pointers
	if index.Is[*types.Struct](element) {
		l.Kind = Values
	}
	return l
}

// countingLoops handles for i := 0; i < n; i++ and for i := len(x) - 1; i >= 0; i--.
func countingLoops(ix *index.Index, l Loop, s *ast.ForStmt, start ast.Expr) []Loop {
	cond, _ := s.Cond.(*ast.BinaryExpr)
	post, _ := s.Post.(*ast.IncDecStmt)
	regular := cond != nil && post != nil && ix.Var(cond.X) == l.Key && ix.Var(post.X) == l.Key
	if regular && post.Tok == token.INC && cond.Op == token.LSS && ix.IsInt(start, "0") {
		return indexedLoops(ix, l, cond.Y)
	}
	last, _ := ast.Unparen(start).(*ast.BinaryExpr)
	if regular && post.Tok == token.DEC && cond.Op == token.GEQ && ix.IsInt(cond.Y, "0") && last != nil && last.Op == token.SUB && ix.IsInt(last.Y, "1") {
		l.Backward = true
		return indexedLoops(ix, l, last.X)
	}
	l.Odd = true
	return indexedLoops(ix, l, nil)
}

// indexedLoops returns a loop for each slice or array that the body indexes with the loop's variable.
func indexedLoops(ix *index.Index, base Loop, bound ast.Expr) []Loop {
	var loops []Loop
	base.Odd = base.Odd || !types.Identical(base.Key.Type(), types.Typ[types.Int])
nodes:
	for node := range ast.Preorder(base.Body) {
		at, ok := node.(*ast.IndexExpr)
		if !ok || ix.Var(at.Index) != base.Key || !ix.Same(at.X, at.X) || declaredIn(ix, at.X, base.Stmt) {
			continue
		}
		t := index.Deref(ix.TypeOf(at.X))
		if !index.Is[*types.Slice](t) && !index.Is[*types.Array](t) {
			continue
		}
		for _, known := range loops {
			if ix.Same(known.Container, at.X) {
				continue nodes
			}
		}
		l := base.over(at.X, ix.TypeOf(at))
		if !isLength(ix, bound, at.X) {
			l.Bound = bound
			l.Odd = l.Odd || l.Backward
		}
		loops = append(loops, l)
	}
	return loops
}

func isLength(ix *index.Index, n, container ast.Expr) bool {
	if n == nil {
		return false
	}
	if array, ok := index.Deref(ix.TypeOf(container)).Underlying().(*types.Array); ok {
		return ix.IsInt(n, strconv.FormatInt(array.Len(), 10))
	}
	args := ix.Builtin(n, "len")
	return args != nil && ix.Same(args[0], container)
}

// declaredIn reports whether e uses a variable that is declared in scope.
func declaredIn(ix *index.Index, e ast.Expr, scope ast.Node) bool {
	for node := range ast.Preorder(e) {
		if id, ok := node.(*ast.Ident); ok && ix.Uses[id] != nil && index.Within(scope, ix.Uses[id].Pos()) {
			return true
		}
	}
	return false
}

// listCall returns the receiver if e calls the named method of container/list.
func listCall(ix *index.Index, e ast.Expr, method string) ast.Expr {
	if call, ok := ast.Unparen(e).(*ast.CallExpr); ok {
		sel, ok := call.Fun.(*ast.SelectorExpr)
		if callee := ix.Callee(call); ok && index.PackageOf(callee) == "container/list" && callee.Name() == method && len(ix.Selections[sel].Index()) == 1 {
			return sel.X
		}
	}
	return nil
}

// listLoop handles for e := l.Front(); e != nil; e = e.Next(), and e = next where the body starts
// with next = e.Next().
func listLoop(ix *index.Index, l Loop, s *ast.ForStmt, list ast.Expr) []Loop {
	l.Kind, l.Container, l.Rereads = List, list, false
	for node := range ast.Preorder(l.Body) {
		if assertion, ok := node.(*ast.TypeAssertExpr); ok && l.Element == nil && isListValue(ix, assertion, l.Key) {
			l.Element = ix.TypeOf(assertion.Type)
		}
	}
	if l.Element == nil {
		return nil
	}
	isNext := func(e ast.Expr) bool {
		return listCall(ix, e, "Next") != nil && ix.Var(listCall(ix, e, "Next")) == l.Key
	}
	cond, _ := s.Cond.(*ast.BinaryExpr)
	post, _ := s.Post.(*ast.AssignStmt)
	if cond == nil || cond.Op != token.NEQ || ix.Var(cond.X) != l.Key || !ix.Types[cond.Y].IsNil() || post == nil || len(post.Lhs) != 1 || ix.Var(post.Lhs[0]) != l.Key {
		l.Odd = true
	} else if !isNext(post.Rhs[0]) {
		next := ix.Var(post.Rhs[0])
		first, _ := l.Body.List[0].(*ast.AssignStmt)
		if next != nil && first != nil && ix.Var(first.Lhs[0]) == next && isNext(first.Rhs[0]) && len(ix.Mentions(next)) == 2 && ix.StartsZero(next) {
			l.Advance, l.Saved = first, soleDeclaration(ix, s, next)
		}
		l.Odd = l.Odd || l.Saved == nil
	}
	l.Odd = l.Odd || types.IsInterface(l.Element)
	return []Loop{l}
}

// isListValue reports whether assertion is e.Value.(T) for the list element e.
func isListValue(ix *index.Index, assertion *ast.TypeAssertExpr, element *types.Var) bool {
	sel, ok := ast.Unparen(assertion.X).(*ast.SelectorExpr)
	_, commaOk := ix.TypeOf(assertion).(*types.Tuple)
	return ok && assertion.Type != nil && !commaOk && sel.Sel.Name == "Value" && ix.Var(sel.X) == element
}

// soleDeclaration returns the statement beside the loop that declares v and nothing else, or nil.
func soleDeclaration(ix *index.Index, loop ast.Stmt, v *types.Var) ast.Stmt {
	siblings, _ := Siblings(ix, loop)
	for _, stmt := range siblings {
		if decl, ok := stmt.(*ast.DeclStmt); ok && index.Within(decl, v.Pos()) {
			if specs := decl.Decl.(*ast.GenDecl).Specs; len(specs) == 1 && len(specs[0].(*ast.ValueSpec).Names) == 1 {
				return stmt
			}
		}
	}
	return nil
}
