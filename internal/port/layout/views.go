package layout

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/molt/molt/internal/effects"
	"github.com/molt/molt/internal/port/index"
	"github.com/molt/molt/internal/port/report"
)

// NoViews returns why the fields, and the methods that move with them, cannot live in the ECS's
// columns, where they change address. It returns nil if they can.
func (s *Survey) NoViews(named *types.Named, fields []int, methods []*index.Func) *report.Blocker {
	u := s.Of(named)
	if u.Copied != nil {
		return u.Copied
	}
	var why *report.Blocker
	name := named.Obj().Name()
	kept := func(pos token.Pos, field string) {
		s.set(&why, pos, "a pointer into "+name+"."+field+" may be kept", "keep a pointer to the "+name+" instead")
	}
	for _, sel := range u.Selectors {
		selection := s.a.Selections[sel]
		method, _ := selection.Obj().(*types.Func)
		moved := slices.Contains(fields, selection.Index()[0])
		if method == nil && moved && (s.a.AddressEscapes(sel) || s.lentWhileRowsMove(named, sel)) {
			kept(sel.Pos(), sel.Sel.Name)
		}
		if (moved && (method == nil || len(selection.Index()) > 1)) && s.concurrent.Root(s.a.Enclosing(sel), sel.Pos()).IsValid() {
			s.set(&why, sel.Pos(), "a goroutine may use "+name+"."+sel.Sel.Name, "hand the goroutine copies of what it needs")
		}
		// A method value holds on to its receiver, and so does a deferred call.
		if method != nil && (len(selection.Index()) > 1 && moved || slices.Contains(methods, s.a.FuncOf(method))) &&
			(s.a.PointerEscapes(ast.Unparen(sel.X)) || index.Pointee(method.Signature().Recv().Type()) != nil && s.mayMoveRows(named, method)) {
			kept(sel.Pos(), sel.Sel.Name)
		}
	}
	// An interface can call a promoted method where no selector shows it.
	boxed := s.a.IsBoxed(types.NewPointer(named))
	for m := range types.NewMethodSet(types.NewPointer(named)).Methods() {
		method := m.Obj().(*types.Func)
		recv := method.Origin().Signature().Recv()
		if boxed && len(m.Index()) > 1 && slices.Contains(fields, m.Index()[0]) && index.Pointee(recv.Type()) != nil && !throughPointer(named, m.Index()) &&
			(s.a.Keeps(method, recv) || s.mayMoveRows(named, method)) {
			kept(u.Spec.Pos(), named.Underlying().(*types.Struct).Field(m.Index()[0]).Name())
		}
	}
	if pos := s.a.Punned(); pos.IsValid() {
		s.set(&why, pos, "the game makes pointers with package unsafe", "do without unsafe")
	}
	return why
}

func throughPointer(t types.Type, path []int) bool {
	for _, i := range path[:len(path)-1] {
		if t = t.Underlying().(*types.Struct).Field(i).Type(); index.Pointee(t) != nil {
			return true
		}
	}
	return false
}

// lentWhileRowsMove reports whether a pointer into the field goes to a function that may run a pass.
func (s *Survey) lentWhileRowsMove(named *types.Named, place ast.Expr) bool {
	var call *ast.CallExpr
	switch parent := s.a.Parent(place).(type) {
	case *ast.UnaryExpr:
		if parent.Op == token.AND {
			call, _ = s.a.Parent(parent).(*ast.CallExpr)
		}
	case *ast.SelectorExpr:
		if !s.a.TakesAddress(parent) {
			return s.a.Whole(parent) != nil && s.lentWhileRowsMove(named, parent)
		}
		call = s.a.CallOf(parent)
	case *ast.IndexExpr:
		return s.a.Whole(parent) != nil && s.lentWhileRowsMove(named, parent)
	}
	return call != nil && s.a.Callee(call) != nil && s.mayMoveRows(named, s.a.Callee(call))
}

// mayMoveRows reports whether fn may run a pass over the type. A pass writes to its elements.
func (s *Survey) mayMoveRows(named *types.Named, fn *types.Func) bool {
	if s.a.FuncOf(fn) == nil {
		return false
	}
	summary, objects := s.a.Summary(s.a.FuncOf(fn)), s.a.Elements(named, nil)
	return summary.Unknown != nil || summary.Find(func(e effects.Effect) bool {
		return e.Mode != effects.Read && e.Base == effects.Heap && s.a.Overlap(e.Place, objects)
	}) != nil
}
