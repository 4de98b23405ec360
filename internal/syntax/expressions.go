package syntax

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"iter"
	"slices"
)

// Within reports whether pos lies in node.
func Within(node ast.Node, pos token.Pos) bool { return node.Pos() <= pos && pos < node.End() }

// Unparen is ast.Unparen for any node, or none.
func Unparen(node ast.Node) ast.Node {
	if e, ok := node.(ast.Expr); ok {
		return ast.Unparen(e)
	}
	return node
}

// All yields the nodes of type N in the trees.
func All[N ast.Node, R ast.Node](roots ...R) iter.Seq[N] {
	return func(yield func(N) bool) {
		for _, root := range roots {
			for node := range ast.Preorder(root) {
				if n, ok := node.(N); ok && !yield(n) {
					return
				}
			}
		}
	}
}

// Has reports whether a tree holds a node of type N.
func Has[N ast.Node](root ast.Node) bool {
	for range All[N](root) {
		return true
	}
	return false
}

// Same reports whether two expressions are the same variables, fields, constants and indices.
func (ix *Index) Same(a, b ast.Expr) bool {
	a, b = ast.Unparen(a), ast.Unparen(b)
	if x, y := ix.Types[a].Value, ix.Types[b].Value; x != nil && y != nil {
		return x.Kind() == y.Kind() && constant.Compare(x, token.EQL, y)
	}
	switch x := a.(type) {
	case *ast.Ident:
		y, ok := b.(*ast.Ident)
		return ok && ix.ObjectOf(x) != nil && ix.ObjectOf(x) == ix.ObjectOf(y)
	case *ast.SelectorExpr:
		y, ok := b.(*ast.SelectorExpr)
		return ok && ix.Same(x.Sel, y.Sel) && ix.Same(x.X, y.X)
	case *ast.IndexExpr:
		y, ok := b.(*ast.IndexExpr)
		return ok && ix.Same(x.X, y.X) && ix.Same(x.Index, y.Index)
	case *ast.StarExpr:
		y, ok := b.(*ast.StarExpr)
		return ok && ix.Same(x.X, y.X)
	}
	return false
}

// IsInt reports whether e is the constant n.
func (ix *Index) IsInt(e ast.Expr, n int64) bool {
	value := ix.Types[e].Value
	return value != nil && value.Kind() != constant.Bool && value.Kind() != constant.String && constant.Compare(value, token.EQL, constant.MakeInt64(n))
}

// Offset returns x if e is x+n, or x-1 for an n of -1. Otherwise it returns nil.
func (ix *Index) Offset(e ast.Expr, n int64) ast.Expr {
	if sum, ok := ast.Unparen(e).(*ast.BinaryExpr); ok && (sum.Op == token.ADD && ix.IsInt(sum.Y, n) || sum.Op == token.SUB && ix.IsInt(sum.Y, -n)) {
		return sum.X
	}
	return nil
}

// IsLenOf reports whether e is len(container).
func (ix *Index) IsLenOf(e, container ast.Expr) bool {
	call := ix.Builtin(e, "len")
	return call != nil && ix.Same(call.Args[0], container)
}

// Single returns the two sides of an assignment of one value by = or :=, or nils.
func Single(stmt ast.Node) (left, right ast.Expr) {
	if a, ok := stmt.(*ast.AssignStmt); ok && len(a.Lhs) == 1 && len(a.Rhs) == 1 && (a.Tok == token.ASSIGN || a.Tok == token.DEFINE) {
		return ast.Unparen(a.Lhs[0]), ast.Unparen(a.Rhs[0])
	}
	return nil, nil
}

// Steps reports whether stmt is v++ for a by of 1, or v-- for -1, in any spelling.
func (ix *Index) Steps(stmt ast.Stmt, v *types.Var, by int64) bool {
	switch s := stmt.(type) {
	case *ast.IncDecStmt:
		return ix.Names(s.X, v) && (s.Tok == token.INC) == (by > 0)
	case *ast.AssignStmt:
		if len(s.Lhs) != 1 || !ix.Names(s.Lhs[0], v) {
			return false
		}
		return s.Tok == token.ADD_ASSIGN && ix.IsInt(s.Rhs[0], by) || s.Tok == token.SUB_ASSIGN && ix.IsInt(s.Rhs[0], -by) ||
			s.Tok == token.ASSIGN && ix.Names(ix.Offset(s.Rhs[0], by), v)
	}
	return false
}

// Block returns the statements among which stmt stands, and its place there, or nil and -1.
func (ix *Index) Block(stmt ast.Stmt) ([]ast.Stmt, int) {
	var list []ast.Stmt
	switch parent := ix.parents[stmt].(type) {
	case *ast.BlockStmt:
		list = parent.List
	case *ast.CaseClause:
		list = parent.Body
	case *ast.CommClause:
		list = parent.Body
	}
	return list, slices.Index(list, stmt)
}

// Labelled returns a statement with its labels.
func (ix *Index) Labelled(stmt ast.Stmt) ast.Stmt {
	if labelled, ok := ix.parents[stmt].(*ast.LabeledStmt); ok {
		return ix.Labelled(labelled)
	}
	return stmt
}

// LoopBody returns the body of a loop, or nil for any other node.
func LoopBody(node ast.Node) *ast.BlockStmt {
	switch n := node.(type) {
	case *ast.ForStmt:
		return n.Body
	case *ast.RangeStmt:
		return n.Body
	}
	return nil
}

// Jumps returns the statements in a tree that send control out of it. Panics do not count.
func (ix *Index) Jumps(root ast.Node) (jumps []ast.Stmt) {
	ast.Inspect(root, func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.FuncLit:
			return false
		case *ast.ReturnStmt:
			jumps = append(jumps, n)
		case *ast.BranchStmt:
			if target := ix.Destination(n); target == nil || !Within(root, target.Pos()) || n.Tok == token.GOTO {
				jumps = append(jumps, n)
			}
		}
		return true
	})
	return jumps
}

// Destination returns the statement that a break, continue, fallthrough or goto refers to.
func (ix *Index) Destination(branch *ast.BranchStmt) ast.Stmt {
	if branch.Label != nil {
		return ix.parents[ix.Definition(ix.Uses[branch.Label])].(*ast.LabeledStmt).Stmt
	}
	for node := ix.parents[branch]; node != nil; node = ix.parents[node] {
		switch node.(type) {
		case *ast.ForStmt, *ast.RangeStmt:
			return node.(ast.Stmt)
		case *ast.SwitchStmt, *ast.TypeSwitchStmt, *ast.SelectStmt:
			if branch.Tok != token.CONTINUE {
				return node.(ast.Stmt)
			}
		}
	}
	return nil
}

// Continues reports whether stmt is a continue of the loop.
func (ix *Index) Continues(stmt, loop ast.Stmt) bool {
	branch, ok := stmt.(*ast.BranchStmt)
	return ok && branch.Tok == token.CONTINUE && ix.Destination(branch) == loop
}

// A Use is what the code around an expression does to the memory that it names.
type Use int

// The uses, each stronger than the last.
const (
	Read      Use = iota
	Addressed     // its address is taken, or that of a part, also by a method call or by slicing
	Assigned      // it or a part
)

// UseOf returns the use of a variable, field or element.
func (ix *Index) UseOf(e ast.Expr) Use {
	is := func(other ast.Expr) bool { return other != nil && ast.Unparen(other) == e }
	switch parent := ix.Parent(e).(type) {
	case *ast.AssignStmt:
		if slices.ContainsFunc(parent.Lhs, is) {
			return Assigned
		}
	case *ast.IncDecStmt:
		return Assigned
	case *ast.RangeStmt:
		if is(parent.Key) || is(parent.Value) {
			return Assigned
		}
	case *ast.UnaryExpr:
		if parent.Op == token.AND {
			return Addressed
		}
	case *ast.SliceExpr:
		if is(parent.X) && mayBeArray(ix.TypeOf(e)) {
			return Addressed
		}
	case *ast.IndexExpr:
		if is(parent.X) && mayBeArray(ix.TypeOf(e)) {
			return ix.UseOf(parent)
		}
	case *ast.SelectorExpr:
		return ix.useThrough(parent, e)
	}
	return Read
}

func (ix *Index) useThrough(sel *ast.SelectorExpr, e ast.Expr) Use {
	selection := ix.Selections[sel]
	switch {
	case sel.Sel == e:
		return ix.UseOf(sel)
	case selection == nil && ix.TypeOf(e).Underlying() == types.Typ[types.Invalid]: // of a C type
		return ix.UseOf(sel)
	case selection == nil || ix.BehindPointer(sel):
		return Read
	case selection.Kind() == types.FieldVal:
		return ix.UseOf(sel)
	case Is[*types.Pointer](selection.Obj().(*types.Func).Signature().Recv().Type()):
		return Addressed
	}
	return Read
}

// BehindPointer reports whether a selection follows a pointer to reach its field, or its method's receiver.
func (ix *Index) BehindPointer(sel *ast.SelectorExpr) bool {
	t, path := ix.TypeOf(sel.X), ix.Selections[sel].Index()
	for _, i := range path[:len(path)-1] {
		if Is[*types.Pointer](t) {
			return true
		}
		t = Struct(t).Field(i).Type()
	}
	return Is[*types.Pointer](t) || types.IsInterface(t)
}

func mayBeArray(t types.Type) bool {
	_, isParameter := types.Unalias(t).(*types.TypeParam)
	return isParameter || Is[*types.Array](t) || t.Underlying() == types.Typ[types.Invalid]
}

// Changes returns a mention inside node, or anywhere if that is nil, that may change v, or nil.
func (ix *Index) Changes(v *types.Var, node ast.Node) *ast.Ident {
	for _, id := range ix.Mentions(v) {
		if (node == nil || Within(node, id.Pos())) && ix.UseOf(id) != Read {
			return id
		}
	}
	return nil
}

// Initial returns the value that a local variable is declared with, or nil.
func (ix *Index) Initial(v *types.Var) ast.Expr {
	id := ix.Definition(v)
	switch decl := ix.parents[id].(type) {
	case *ast.AssignStmt:
		if len(decl.Lhs) == len(decl.Rhs) {
			return ast.Unparen(decl.Rhs[slices.Index(decl.Lhs, ast.Expr(id))])
		}
	case *ast.ValueSpec:
		if len(decl.Names) == len(decl.Values) {
			return ast.Unparen(decl.Values[slices.Index(decl.Names, id)])
		}
	}
	return nil
}

// Arguments returns a call's receiver, if it has one, and its arguments.
func (ix *Index) Arguments(call *ast.CallExpr) []ast.Expr {
	if sel, ok := ast.Unparen(call.Fun).(*ast.SelectorExpr); ok && ix.Selections[sel] != nil && ix.Selections[sel].Kind() == types.MethodVal {
		return append([]ast.Expr{sel.X}, call.Args...)
	}
	return call.Args
}

// CallAt returns the call in which a mention of a function is the one called, or nil.
func (ix *Index) CallAt(id *ast.Ident) *ast.CallExpr {
	var fun ast.Expr = id
	if sel, ok := ix.Parent(id).(*ast.SelectorExpr); ok && sel.Sel == id {
		fun = sel
	}
	if call, ok := ix.Parent(fun).(*ast.CallExpr); ok && ast.Unparen(call.Fun) == fun {
		return call
	}
	return nil
}

// Whole returns the selector that ends in a mention, or else the mention.
func (ix *Index) Whole(id *ast.Ident) ast.Expr {
	if sel, ok := ix.Parent(id).(*ast.SelectorExpr); ok && sel.Sel == id {
		return sel
	}
	return id
}

// SurelyFollows reports whether statements cannot get past their first ones without selecting a field of
// something that matches, and so would panic if that were nil.
func (ix *Index) SurelyFollows(stmts []ast.Stmt, matches func(ast.Node) bool) (found bool) {
	var visit func(ast.Node) bool
	visit = func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.BlockStmt, *ast.FuncLit, *ast.ForStmt:
			return false
		case *ast.IfStmt:
			ast.Inspect(n.Cond, visit)
			return false
		case *ast.BinaryExpr:
			if n.Op == token.LAND || n.Op == token.LOR {
				ast.Inspect(n.X, visit)
				return false
			}
		case *ast.SelectorExpr:
			found = found || matches(n.X) && ix.Var(n) != nil
		}
		return true
	}
	for _, stmt := range stmts {
		if ast.Inspect(stmt, visit); found || len(ix.Jumps(stmt)) > 0 {
			break
		}
	}
	return found
}
