package steps

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/molt/molt/internal/syntax"
)

// An Input is a value from outside the element that is the same in every turn. It is worked out once, ahead of the loop.
type Input struct {
	// Expr is where it is used: a variable, or a chain of fields from one.
	Expr  ast.Expr
	Frame *Frame
	Type  types.Type
	// Risky is set if working it out may panic, so that must not happen for an empty container.
	Risky bool
}

// Argument returns what the caller of a frame gives for a parameter, or nil if v is none.
func (f *Frame) Argument(v *types.Var) ast.Expr {
	if f.Decl == nil {
		return nil
	}
	if at := slices.Index(syntax.Parameters(f.Loop.Func(f.Decl)), v); at >= 0 {
		return f.Loop.Arguments(f.Call.CallExpr)[at]
	}
	return nil
}

// input notes the longest chain of fields from a variable that can safely be read ahead. A package variable
// that cannot is left where it is.
func (s *scanner) input(id *ast.Ident, isGlobal bool) {
	f, obj := s.node.Frame, s.Uses[id]
	here := s.PackageAt(f.Loop.Stmt.Pos())
	isVisible := func(obj types.Object) bool { return obj.Pkg() == here || obj.Exported() }
	if isGlobal && (!isVisible(obj) || !s.MayImport(here, obj.Pkg())) {
		return
	}
	if !syntax.Within(s.node, id.Pos()) && s.Whole(id) == id && s.hiding(obj) != nil { // a call in the step's place could not pass it
		s.refuse(s.hiding(obj).Pos(), "give it a name of its own", "this hides an earlier %s, which a step needs", id.Name)
	}
	var e ast.Expr
	for next := s.Whole(id); ; {
		if s.UseOf(next) == syntax.Read && s.Nameable(s.TypeOf(next), s.PackageAt(id.Pos())) {
			e = next
		}
		sel, ok := s.Parent(next).(*ast.SelectorExpr)
		if !ok || s.Var(sel) == nil || !isVisible(s.Var(sel)) || e == next && isSmall(s.TypeOf(e)) || s.BehindPointer(sel) && !s.isSurelyThere(f, sel) {
			break
		}
		next = sel
	}
	switch {
	case e == nil && isGlobal:
	case e == nil:
		s.refuse(id.Pos(), "pass its value in a parameter of a type that the package can name", "%s cannot be passed to a system", id.Name)
	default:
		in := &Input{Expr: e, Frame: f, Type: types.Default(s.TypeOf(e))}
		s.Inputs = append(s.Inputs, in)
		s.invariant(in, f, id)
	}
}

func isSmall(t types.Type) bool { return syntax.IsPlain(t) && Words(t) <= 4 }

// Words returns the size of a type in 64-bit words.
func Words(t types.Type) int64 { return (types.SizesFor("gc", "amd64").Sizeof(t) + 7) / 8 }

// isSurelyThere reports whether the pointer that a selector follows cannot be nil: the loop's header has
// followed it already, or it is an address.
func (s *scanner) isSurelyThere(f *Frame, sel *ast.SelectorExpr) bool {
	if len(s.Selections[sel].Index()) > 1 && slices.ContainsFunc(s.embeddedOnTheWay(sel), syntax.Is[*types.Pointer]) {
		return false
	}
	if f.Decl != nil && s.node.isConditional() && len(s.Callers(s.Func(f.Decl))) > 1 {
		return false // another caller may give nil
	}
	pointer := ast.Unparen(sel.X)
	for f.Argument(s.Var(identOf(pointer))) != nil {
		pointer, f = ast.Unparen(f.Argument(s.Var(pointer))), f.Call.Frame
	}
	if address, ok := pointer.(*ast.UnaryExpr); ok && address.Op == token.AND {
		return true
	}
	for owner := range syntax.All[*ast.SelectorExpr](f.Loop.Top().Container) {
		if s.Same(owner.X, pointer) {
			return true
		}
	}
	return false
}

func (s *scanner) embeddedOnTheWay(sel *ast.SelectorExpr) (embedded []types.Type) {
	t, path := s.TypeOf(sel.X), s.Selections[sel].Index()
	for _, i := range path[:len(path)-1] {
		t = syntax.Struct(t).Field(i).Type()
		embedded = append(embedded, t)
	}
	return embedded
}

// isConditional reports whether some part of a node may not run when the node does.
func (n *Node) isConditional() bool {
	for node := range syntax.All[ast.Node](n.Stmts...) {
		switch node := node.(type) {
		case *ast.IfStmt, *ast.SwitchStmt, *ast.TypeSwitchStmt, *ast.ForStmt, *ast.RangeStmt:
			return true
		case *ast.BinaryExpr:
			if node.Op == token.LAND || node.Op == token.LOR {
				return true
			}
		}
	}
	return false
}

// invariant checks that a variable has one value throughout the loop, and follows a parameter to its argument.
func (s *scanner) invariant(in *Input, f *Frame, id *ast.Ident) {
	v, top := s.Var(id), f.Loop.Top().Stmt
	argument := f.Argument(v)
	switch {
	case syntax.IsGlobal(v):
	case f.Decl != nil && (argument == nil || s.Changes(v, nil) != nil), f.Decl == nil && (syntax.Within(top, v.Pos()) || s.changesWhole(v, top)):
		s.refuse(in.Expr.Pos(), "keep it in a field of "+s.t.Obj().Name()+", or work it out before the loop", "%s is not the same in every turn", id.Name)
	case argument != nil:
		s.argument(in, f.Call.Frame, argument)
	}
}

// changesWhole reports whether a loop changes a variable other than by its fields, which the effects show.
func (s *scanner) changesWhole(v *types.Var, loop ast.Node) bool {
	return slices.ContainsFunc(s.MentionsIn(loop, v), func(id *ast.Ident) bool {
		_, isPart := s.Parent(id).(*ast.SelectorExpr)
		return s.UseOf(id) == syntax.Assigned && !isPart
	})
}

func (s *scanner) argument(in *Input, f *Frame, argument ast.Expr) {
	e := s.Of(f.scope, argument)
	s.reads = append(s.reads, e)
	if !e.Pure() || syntax.Has[*ast.FuncLit](argument) || !syntax.IsPlain(s.TypeOf(argument)) && (syntax.Has[*ast.CompositeLit](argument) || syntax.Has[*ast.CallExpr](argument)) {
		s.refuse(argument.Pos(), "work it out before the loop", "%s may not be the same in every turn", types.ExprString(argument))
		return
	}
	in.Risky = in.Risky || e.MayPanic
	for node := range syntax.All[ast.Expr](argument) {
		switch n := node.(type) {
		case *ast.StarExpr:
			in.Risky = true
		case *ast.CallExpr:
			if fun := s.Types[n.Fun]; !fun.IsType() && !fun.IsBuiltin() {
				in.Risky = in.Risky || s.Callee(n) == nil || slices.ContainsFunc(s.Arguments(n), func(e ast.Expr) bool { return !syntax.IsPlain(s.TypeOf(e)) })
			}
		case *ast.SelectorExpr:
			isOwnField := syntax.HasField(s.t, s.Var(n)) || s.Selections[n] != nil && syntax.Deref(s.Selections[n].Recv()) == types.Type(s.t)
			if isOwnField && s.Var(n) != nil && s.UseOf(n) == syntax.Addressed && !syntax.IsPlain(s.TypeOf(argument)) {
				s.refuse(n.Pos(), "pass its value", "this points into a %s, whose components may move before the systems run", s.t.Obj().Name())
			}
			in.Risky = in.Risky || s.Selections[n] != nil && s.Var(n) != nil && s.BehindPointer(n) && !s.isSurelyThere(f, n)
		case *ast.Ident:
			s.outerName(in, f, n)
		}
	}
}

// outerName checks a name in an argument, which will be written at the loop.
func (s *scanner) outerName(in *Input, f *Frame, id *ast.Ident) {
	obj := s.Uses[id]
	_, isPackage := obj.(*types.PkgName)
	isElsewhere := s.Filename(id.Pos()) != s.Filename(f.Loop.Stmt.Pos())
	switch {
	case obj == nil || obj.Parent() == nil && (obj.Exported() || obj.Pkg() == s.PackageAt(f.Loop.Stmt.Pos())):
	case f.IsElement(id):
		s.refuse(in.Expr.Pos(), "use the element's fields there", "%s is not the same in every turn", types.ExprString(in.Expr))
	case syntax.IsLocal(s.Var(id)):
		s.invariant(in, f, id)
	case s.Whole(id) != id && syntax.IsGlobal(obj): // after its package's name
	case f.Decl == nil && !syntax.Within(f.Loop.Top().Stmt, obj.Pos()):
	default:
		scope := s.PackageAt(f.Loop.Stmt.Pos()).Scope().Innermost(f.Loop.Top().Stmt.Pos())
		if _, found := scope.LookupParent(id.Name, f.Loop.Top().Stmt.Pos()); found != obj || isPackage && isElsewhere {
			s.refuse(id.Pos(), "work it out before the loop, and pass it on", "%s cannot be named at the loop", id.Name)
		}
	}
}
