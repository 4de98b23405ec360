package plan

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/molt/molt/internal/port/index"
	"github.com/molt/molt/internal/port/report"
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
	if !ok || !named || len(get.Args) > 0 || !types.Identical(t.TypeOf(get), component) || !t.onlyCopy(t.accessor(u, get), t.accessor(u, set)) {
		return nil
	}
	// Fields have indexes from zero; each mirrored component takes a negative one of its own.
	if !slices.Contains(t.mirrors, t.Callee(set)) {
		t.mirrors = append(t.mirrors, t.Callee(set))
	}
	return &Ready{Call: call, Component: component, Field: -1 - slices.Index(t.mirrors, t.Callee(set)), Get: t.Callee(get), Set: t.Callee(set)}
}

// accessor returns the element's own method that call runs, or nil.
func (t *tree) accessor(u *Unit, call *ast.CallExpr) *index.Func {
	sel, ok := call.Fun.(*ast.SelectorExpr)
	if !ok || !u.Scope.IsOwn(sel.X) || t.Callee(call) == nil || len(t.Selections[sel].Index()) > 1 || index.Pointee(t.Callee(call).Signature().Recv().Type()) == nil {
		return nil
	}
	return t.FuncOf(t.Callee(call))
}

// onlyCopy reports whether the accessors are as the port writes them: they copy fields to fields of the
// same name. A pass calls each once for every element, whatever the loop did, and no others are sure to bear that.
func (t *tree) onlyCopy(get, set *index.Func) bool {
	if get == nil || set == nil || len(get.Body.List) != 1 || set.Signature.Results().Len() > 0 {
		return false
	}
	fieldOf := func(e ast.Expr, v *types.Var) string {
		if sel, ok := e.(*ast.SelectorExpr); ok && t.Field(sel) != nil && t.Var(sel.X) == v {
			return sel.Sel.Name
		}
		return ""
	}
	ret, ok := get.Body.List[0].(*ast.ReturnStmt)
	if !ok || len(ret.Results) != 1 {
		return false
	}
	literal, ok := ret.Results[0].(*ast.CompositeLit)
	if !ok {
		return false
	}
	var copied []string
	for _, element := range literal.Elts {
		pair, ok := element.(*ast.KeyValueExpr)
		if !ok || types.ExprString(pair.Key) != fieldOf(pair.Value, get.Signature.Recv()) {
			return false
		}
		copied = append(copied, types.ExprString(pair.Key))
	}
	return !slices.ContainsFunc(set.Body.List, func(stmt ast.Stmt) bool {
		s, ok := stmt.(*ast.AssignStmt)
		if !ok || s.Tok != token.ASSIGN || len(s.Lhs) != 1 {
			return true
		}
		name := fieldOf(s.Lhs[0], set.Signature.Recv())
		return !slices.Contains(copied, name) || name != fieldOf(s.Rhs[0], set.Signature.Params().At(0))
	})
}

// checkSharedComponent returns why a component that the game has already cannot serve in a container
// of interfaces, or nil. A system runs on every row of its component's type, whichever type's it is.
func (t *tree) checkSharedComponent() *report.Blocker {
	for _, n := range t.in(Pure) {
		for _, other := range t.BoxedIn(t.pass.Element) {
			if n.Ready != nil && !types.Identical(index.Deref(other), t.pass.Type) && offers(other, n.Ready.Component) {
				return t.blocker(n.Stmt.Pos(), "another type in the container has "+n.Ready.Component.Obj().Name()+" too", "give each type a component of its own")
			}
		}
	}
	return nil
}

// offers reports whether a t embeds the component, or has a method that returns it.
func offers(t, component types.Type) bool {
	for m := range types.NewMethodSet(t).Methods() {
		if results := m.Obj().(*types.Func).Signature().Results(); results.Len() == 1 && types.Identical(results.At(0).Type(), component) {
			return true
		}
	}
	fields, ok := index.Deref(t).Underlying().(*types.Struct)
	return ok && slices.ContainsFunc(slices.Collect(fields.Fields()), func(field *types.Var) bool {
		return field.Embedded() && types.Identical(index.Deref(field.Type()), component)
	})
}
