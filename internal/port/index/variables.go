package index

import (
	"go/ast"
	"go/token"
	"go/types"
)

type variables struct {
	initial  map[*types.Var]ast.Expr
	origin   map[*types.Var]ast.Expr
	changed  map[*types.Var]bool
	exposed  map[*types.Var]bool
	captured map[*types.Var]bool
	zero     map[*types.Var]bool
}

func newVariables() variables {
	return variables{
		initial: map[*types.Var]ast.Expr{}, origin: map[*types.Var]ast.Expr{}, changed: map[*types.Var]bool{},
		exposed: map[*types.Var]bool{}, captured: map[*types.Var]bool{}, zero: map[*types.Var]bool{},
	}
}

// Var returns the variable that e names, or nil. A field is not a variable here.
func (ix *Index) Var(e ast.Expr) *types.Var {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		if v, ok := ix.ObjectOf(e).(*types.Var); ok && !v.IsField() {
			return v
		}
	case *ast.SelectorExpr:
		if ix.Selections[e] == nil {
			return ix.Var(e.Sel)
		}
	}
	return nil
}

// Field returns the field that e selects, or nil.
func (ix *Index) Field(e ast.Expr) *types.Var {
	if sel, ok := ast.Unparen(e).(*ast.SelectorExpr); ok {
		if s := ix.Selections[sel]; s != nil && s.Kind() == types.FieldVal {
			return s.Obj().(*types.Var).Origin()
		}
	}
	return nil
}

// Stable reports whether no part of v changes after its declaration.
func (ix *Index) Stable(v *types.Var) bool { return !ix.changed[v] }

// Initial returns the expression that v is declared with, or nil.
func (ix *Index) Initial(v *types.Var) ast.Expr { return ix.initial[v] }

// StartsZero reports whether v is a named result, or is declared without a value.
func (ix *Index) StartsZero(v *types.Var) bool { return ix.zero[v] || v.Kind() == types.ResultVar }

// Origin returns the call with several results that v is declared with, or nil.
func (ix *Index) Origin(v *types.Var) ast.Expr { return ix.origin[v] }

// Exposed reports whether a pointer to the variable or field may exist.
func (ix *Index) Exposed(v *types.Var) bool { return ix.exposed[v.Origin()] }

// Captured reports whether a function literal uses the local variable.
func (ix *Index) Captured(v *types.Var) bool { return ix.captured[v] }

func (ix *Index) noteVariables(node ast.Node) {
	switch n := node.(type) {
	case *ast.AssignStmt:
		for i, left := range n.Lhs {
			ix.noteAssignment(left, n.Rhs, i, len(n.Lhs))
		}
	case *ast.ValueSpec:
		for i, name := range n.Names {
			ix.noteAssignment(name, n.Values, i, len(n.Names))
		}
	case *ast.IncDecStmt:
		ix.noteChange(n.X)
	case *ast.RangeStmt:
		if n.Tok == token.ASSIGN {
			ix.noteChange(n.Key)
			ix.noteChange(n.Value)
		}
	case *ast.UnaryExpr:
		if n.Op == token.AND {
			ix.noteAddress(n.X)
		}
	case *ast.SliceExpr:
		if mayBeArray(ix.TypeOf(n.X)) {
			ix.noteAddress(n.X)
		}
	case *ast.SelectorExpr:
		if ix.TakesAddress(n) {
			ix.noteAddress(n.X)
		}
		if s := ix.Selections[n]; s != nil {
			ix.notePromotion(s)
		}
	case *ast.Ident:
		if v, ok := ix.Uses[n].(*types.Var); ok && !v.IsField() && !IsGlobal(v) {
			if fn := ix.Enclosing(n); fn != nil && !Within(fn.Node, v.Pos()) {
				ix.captured[v] = true
			}
		}
	}
}

// noteAssignment notes that left is the i'th of count operands that get the values of right.
func (ix *Index) noteAssignment(left ast.Expr, right []ast.Expr, i, count int) {
	switch id, _ := left.(*ast.Ident); {
	case ix.Defs[id] == nil:
		ix.noteChange(left)
	case len(right) == 0:
		ix.zero[ix.Var(id)] = true
	case len(right) == count:
		ix.initial[ix.Var(id)] = right[i]
	default:
		ix.origin[ix.Var(id)] = right[0]
	}
}

// TakesAddress reports whether sel picks a pointer method of a value, and so takes its address.
func (ix *Index) TakesAddress(sel *ast.SelectorExpr) bool {
	s := ix.Selections[sel]
	if s == nil || s.Kind() != types.MethodVal || Pointee(ix.TypeOf(sel.X)) != nil {
		return false
	}
	recv := s.Obj().(*types.Func).Signature().Recv()
	return recv != nil && Pointee(recv.Type()) != nil
}

// notePromotion notes the embedded field whose address a promoted pointer method gets.
func (ix *Index) notePromotion(s *types.Selection) {
	method, ok := s.Obj().(*types.Func)
	if !ok || len(s.Index()) < 2 || Pointee(method.Signature().Recv().Type()) == nil {
		return
	}
	var field *types.Var
	for t, path := s.Recv(), s.Index(); len(path) > 1; t, path = field.Type(), path[1:] {
		field = Deref(t).Underlying().(*types.Struct).Field(path[0])
	}
	ix.exposed[field.Origin()] = true
}

func (ix *Index) noteAddress(e ast.Expr) {
	ix.noteChange(e)
	if v := ix.Var(e); v != nil {
		ix.exposed[v] = true
	} else if field := ix.Field(e); field != nil {
		ix.exposed[field] = true
	}
}

func (ix *Index) noteChange(e ast.Expr) {
	for e != nil {
		if v := ix.Var(e); v != nil {
			ix.changed[v] = true
			return
		}
		e = ix.Whole(e)
	}
}

// Whole returns the struct or array value that e is a part of, or nil if e is reached through a
// pointer or is no part of anything.
func (ix *Index) Whole(e ast.Expr) ast.Expr {
	switch e := ast.Unparen(e).(type) {
	case *ast.SelectorExpr:
		if ix.Field(e) != nil && !ix.Selections[e].Indirect() {
			return e.X
		}
	case *ast.IndexExpr:
		if Is[*types.Array](ix.TypeOf(e.X)) {
			return e.X
		}
	}
	return nil
}

// Same reports whether a and b are the same chain of variables, fields, constants and indexes.
func (ix *Index) Same(a, b ast.Expr) bool {
	a, b = ast.Unparen(a), ast.Unparen(b)
	if v := ix.Var(a); v != nil {
		return v == ix.Var(b)
	}
	if x, y := ix.Types[a].Value, ix.Types[b].Value; x != nil {
		return y != nil && x.ExactString() == y.ExactString()
	}
	switch x := a.(type) {
	case *ast.SelectorExpr:
		y, ok := b.(*ast.SelectorExpr)
		return ok && ix.Field(x) != nil && ix.Field(x) == ix.Field(y) && ix.Same(x.X, y.X)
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
func (ix *Index) IsInt(e ast.Expr, n string) bool {
	value := ix.Types[e].Value
	return value != nil && value.ExactString() == n
}

// Builtin returns the arguments if e calls the named builtin, and nil otherwise.
func (ix *Index) Builtin(e ast.Expr, name string) []ast.Expr {
	if call, ok := ast.Unparen(e).(*ast.CallExpr); ok {
		if id, ok := ast.Unparen(call.Fun).(*ast.Ident); ok && ix.Uses[id] == types.Universe.Lookup(name) {
			return append([]ast.Expr{}, call.Args...)
		}
	}
	return nil
}

// MentionedIn reports whether any of the nodes uses obj.
func (ix *Index) MentionedIn(obj types.Object, nodes ...ast.Node) bool {
	for _, root := range nodes {
		for node := range ast.Preorder(root) {
			if id, ok := node.(*ast.Ident); ok && ix.Uses[id] == obj {
				return true
			}
		}
	}
	return false
}
