package plan

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/molt/molt/convert/source/internal/effects"
	"github.com/molt/molt/convert/source/internal/index"
)

// Ready is a statement in one of the forms that the split stage writes:
//
//	b.Motion = move(b.Motion, dt)
//	move(&b.Motion, dt)
//	b.setMotion(move(b.motion(), dt))
type Ready struct {
	Call      *ast.CallExpr // of the pure function, with the component first
	Component *types.Named
	ByPointer bool
	// Field is the embedded field. In the third form it is negative, and Get and Set are the methods.
	Field    int
	Get, Set *types.Func
}

func (r *Ready) syntax() []ast.Node {
	nodes := []ast.Node{r.Call.Fun}
	for _, arg := range r.Call.Args[1:] {
		nodes = append(nodes, arg)
	}
	return nodes
}

func (t *tree) matchReady(u *Unit, stmt ast.Stmt) *Ready {
	if !t.reuse {
		return nil
	}
	var ready *Ready
	switch s := stmt.(type) {
	case *ast.AssignStmt:
		if call := t.functionCall(s.Rhs[0]); call != nil && s.Tok == token.ASSIGN && len(s.Lhs) == 1 && t.Same(s.Lhs[0], call.Args[0]) {
			ready = t.embedded(u, call, call.Args[0])
		}
	case *ast.ExprStmt:
		if call := t.functionCall(s.X); call != nil {
			if address, ok := call.Args[0].(*ast.UnaryExpr); ok && address.Op == token.AND && !t.PointerEscapes(address) {
				ready = t.embedded(u, call, address.X)
			}
		} else {
			ready = t.mirrored(u, s.X)
		}
	}
	if ready == nil || ready.Component.Obj().Pkg() != t.pass.Type.Obj().Pkg() || ready.Component.TypeArgs().Len() > 0 || !index.Is[*types.Struct](ready.Component) {
		return nil
	}
	return ready
}

func (t *tree) functionCall(e ast.Expr) *ast.CallExpr {
	call, ok := e.(*ast.CallExpr)
	if !ok || len(call.Args) == 0 || call.Ellipsis.IsValid() || t.Callee(call) == nil || t.Callee(call).Signature().Recv() != nil {
		return nil
	}
	return call
}

func (t *tree) embedded(u *Unit, call *ast.CallExpr, e ast.Expr) *Ready {
	field := t.Field(e)
	sel, _ := e.(*ast.SelectorExpr)
	if field == nil || sel == nil || !field.Embedded() || !u.Scope.IsOwn(sel.X) || len(t.Selections[sel].Index()) > 1 {
		return nil
	}
	component, ok := field.Type().(*types.Named)
	if !ok {
		return nil
	}
	return &Ready{Call: call, Component: component, Field: t.Selections[sel].Index()[0], ByPointer: e != call.Args[0]}
}

func (t *tree) mirrored(u *Unit, e ast.Expr) *Ready {
	set, ok := e.(*ast.CallExpr)
	if !ok || len(set.Args) != 1 || t.functionCall(set.Args[0]) == nil {
		return nil
	}
	call := t.functionCall(set.Args[0])
	get, ok := call.Args[0].(*ast.CallExpr)
	component, named := t.TypeOf(call).(*types.Named)
	if !ok || !named || len(get.Args) > 0 || !types.Identical(t.TypeOf(get), component) || !t.isAccessor(u, get, effects.Read) || !t.isAccessor(u, set, effects.Write) {
		return nil
	}
	// Fields have indexes from zero; each mirrored component takes a negative one of its own.
	if !slices.Contains(t.mirrors, t.Callee(set)) {
		t.mirrors = append(t.mirrors, t.Callee(set))
	}
	return &Ready{Call: call, Component: component, Field: -1 - slices.Index(t.mirrors, t.Callee(set)), Get: t.Callee(get), Set: t.Callee(set)}
}

// isAccessor reports whether call runs a method that does nothing but read, or write, the element's fields.
func (t *tree) isAccessor(u *Unit, call *ast.CallExpr, mode effects.Mode) bool {
	sel, ok := call.Fun.(*ast.SelectorExpr)
	if !ok || !u.Scope.IsOwn(sel.X) || t.Callee(call) == nil || t.FuncOf(t.Callee(call)) == nil || len(t.Selections[sel].Index()) > 1 {
		return false
	}
	method := t.FuncOf(t.Callee(call))
	summary := t.Summary(method)
	return index.Pointee(method.Signature.Recv().Type()) != nil && (mode == effects.Read || method.Signature.Results().Len() == 0) && summary.Ordered == nil &&
		summary.Find(func(e effects.Effect) bool { return e.Mode != mode || e.Var != method.Signature.Recv() }) == nil
}
