package plan

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/molt/molt/internal/effects"
	"github.com/molt/molt/internal/port/index"
)

// methodOf returns the method that call runs on the element, if its statements can be shared out.
func (t *tree) methodOf(u *Unit, call *ast.CallExpr) *index.Func {
	sel, ok := call.Fun.(*ast.SelectorExpr)
	callee := t.Callee(call)
	if !ok || callee == nil || !u.Scope.IsOwn(sel.X) {
		return nil
	}
	obj, path, _ := types.LookupFieldOrMethod(types.NewPointer(t.pass.Type), false, callee.Pkg(), callee.Name())
	object, ok := obj.(*types.Func)
	if !ok || len(path) > 1 {
		return nil
	}
	method := t.FuncOf(object)
	if method == nil || t.InTest(method.Node.Pos()) || slices.ContainsFunc(t.units, func(u *Unit) bool { return u.Method == method }) {
		return nil
	}
	sig := method.Signature
	if index.Pointee(sig.Recv().Type()) == nil || !t.Stable(sig.Recv()) || sig.Variadic() || sig.Params().Len() != len(call.Args) || t.declaredElsewhere(object) != nil {
		return nil
	}
	plain := t.writesReceiver(method) && !t.HasGoto(method)
	t.Inspect(method, func(node ast.Node) {
		_, deferred := node.(*ast.DeferStmt)
		plain = plain && !deferred
	})
	for i, arg := range call.Args {
		plain = plain && (IsNamed(sig.Params().At(i)) || t.isRepeatable(u, arg))
	}
	if !plain {
		return nil
	}
	return method
}

// IsNamed reports whether a parameter or result has a name to use it by.
func IsNamed(v *types.Var) bool { return v.Name() != "" && v.Name() != "_" }

// expand returns a Call node for a statement that starts by calling a method of the element, or nil.
func (t *tree) expand(u *Unit, stmt ast.Stmt) *Node {
	call, before := t.firstCall(u, stmt)
	if call == nil {
		return nil
	}
	method := t.methodOf(u, call)
	// Within a method, a call that can go into the pure function as it stands needs no opening up.
	if u.Method != nil && !t.mirror && !t.reuse && t.isHelper(method) && t.isSelfContained(u, stmt) {
		return nil
	}
	bare := t.isBareCall(stmt, call)
	rest := u.Scope
	rest.Skip = func(node ast.Node) bool { return node == call || u.Scope.Skip(node) }
	if !bare {
		t.add(&Node{Kind: hidden, Stmt: stmt, Unit: u, effects: t.Of(rest, before), tailOnly: true})
	}
	n := &Node{Kind: Call, Stmt: stmt, Unit: u, Call: call, repeatable: true}
	n.Callee = &Unit{Method: method, Body: method.Body, Site: n, AlwaysNil: t.alwaysNil(method), arguments: map[*types.Var]ast.Expr{}}
	n.Callee.Scope = effects.Scope{
		Body: method.Body, Element: u.Scope.Element, Via: u.Scope.Via,
		IsOwn: func(e ast.Expr) bool { return t.Var(e) == method.Signature.Recv() },
		Skip:  func(node ast.Node) bool { stmt, _ := node.(ast.Stmt); return t.isDeadCheck(stmt) },
	}
	if u.Scope.Via != nil && t.otherCaller(method, []*Node{n}).IsValid() {
		n.Callee.Scope.Via = nil // what it becomes has to be right for a receiver from any slice
	}
	t.addArguments(n)
	if check, ok := stmt.(*ast.IfStmt); ok && bare { // it never runs, but the tail keeps it, and so what it names
		n.needsInTail = []*Node{t.add(&Node{Kind: hidden, Stmt: stmt, Unit: u, repeatable: true, effects: &effects.Set{}, syntax: []ast.Node{check.Body}})}
	}
	t.add(n)
	if types.IsInterface(t.Receiver(call.Fun)) {
		t.branches = append(t.branches, branch{guard: n})
		t.add(&Node{Kind: hidden, Stmt: stmt, Unit: u, effects: t.Of(rest, call), tailOnly: true})
		t.branches = t.branches[:len(t.branches)-1]
	}
	t.branches = append(t.branches, branch{guard: n, then: true})
	t.addVariables(n.Callee)
	t.fill(n.Callee)
	t.branches = t.branches[:len(t.branches)-1]
	if !bare {
		t.addWhole(&Node{Kind: hidden, Stmt: stmt, Unit: u, effects: t.Of(rest, stmt), syntax: []ast.Node{stmt}, tailOnly: true, needs: []*Node{n}})
	}
	return n
}

// isSelfContained reports whether stmt changes nothing but the element, and depends on no order.
func (t *tree) isSelfContained(u *Unit, stmt ast.Stmt) bool {
	set := t.Of(u.Scope, stmt)
	return set.Ordered == nil && set.Find(func(e effects.Effect) bool {
		return e.Mode != effects.Read && e.Base != effects.Own && !e.New && (e.Base != effects.Variable || !t.isLocal(e.Var))
	}) == nil
}

// addArguments adds a node for the receiver and for each argument. The head and the tail pass them all.
func (t *tree) addArguments(site *Node) {
	u, params := site.Unit, site.Callee.Method.Signature.Params()
	receiver := t.add(&Node{Kind: hidden, Stmt: site.Stmt, Unit: u, repeatable: true, effects: &effects.Set{}, syntax: []ast.Node{site.Call.Fun.(*ast.SelectorExpr).X}})
	site.needsInOrder = append(site.needsInOrder, receiver)
	for i, arg := range site.Call.Args {
		n := &Node{Kind: hidden, Stmt: site.Stmt, Unit: u, repeatable: t.isRepeatable(u, arg), syntax: []ast.Node{arg}}
		if n.tailOnly = !n.repeatable; n.tailOnly {
			n.needsInOrder = append(n.needsInOrder, site)
		}
		t.declared[params.At(i)], site.Callee.arguments[params.At(i)] = t.add(n), arg
		site.needsInOrder = append(site.needsInOrder, n)
	}
}

// addVariables adds a node for each parameter that the method changes, and for each named result.
// The statements that use such a variable then stay together.
func (t *tree) addVariables(u *Unit) {
	for param := range u.Method.Signature.Params().Variables() {
		if !t.Stable(param) {
			t.declared[param] = t.add(&Node{Kind: hidden, Stmt: u.Body, Unit: u, needs: []*Node{t.declared[param]}})
		}
	}
	for result := range u.Method.Signature.Results().Variables() {
		if IsNamed(result) {
			t.declared[result] = t.add(&Node{Kind: hidden, Stmt: u.Body, Unit: u, tailOnly: true})
		}
	}
}

// firstCall returns the one call of the element's method that stmt always makes before it branches,
// and the part of stmt that may be evaluated before that call.
func (t *tree) firstCall(u *Unit, stmt ast.Stmt) (*ast.CallExpr, ast.Node) {
	var first ast.Node = stmt
	switch s := stmt.(type) {
	case *ast.ExprStmt, *ast.AssignStmt:
	case *ast.IfStmt:
		if first = s.Init; s.Init == nil {
			first = leftmost(s.Cond)
		}
	default:
		return nil, nil
	}
	var found []*ast.CallExpr
	ast.Inspect(first, func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.BinaryExpr:
			return n.Op != token.LAND && n.Op != token.LOR
		case *ast.CallExpr:
			if t.methodOf(u, n) != nil {
				found = append(found, n)
			}
		}
		_, literal := node.(*ast.FuncLit)
		return !literal
	})
	if len(found) != 1 {
		return nil, nil
	}
	return found[0], first
}

func leftmost(cond ast.Expr) ast.Expr {
	if both, ok := ast.Unparen(cond).(*ast.BinaryExpr); ok && (both.Op == token.LAND || both.Op == token.LOR) {
		return leftmost(both.X)
	}
	return cond
}

func (t *tree) writesReceiver(method *index.Func) bool {
	return t.Summary(method).Find(func(e effects.Effect) bool {
		return e.Var == method.Signature.Recv() && e.Mode != effects.Read
	}) != nil
}

// isBareCall reports whether stmt does nothing but make the call.
func (t *tree) isBareCall(stmt ast.Stmt, call *ast.CallExpr) bool {
	switch s := stmt.(type) {
	case *ast.ExprStmt:
		return s.X == call
	case *ast.AssignStmt:
		blank, _ := s.Lhs[0].(*ast.Ident)
		return len(s.Lhs) == 1 && s.Rhs[0] == call && blank != nil && blank.Name == "_"
	case *ast.IfStmt:
		init, ok := s.Init.(*ast.AssignStmt)
		return ok && init.Tok == token.DEFINE && init.Rhs[0] == call && t.checksNil(s)
	}
	return false
}
