package plan

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/molt/molt/internal/effects"
	"github.com/molt/molt/internal/port/index"
	"github.com/molt/molt/internal/port/layout"
)

// checkPurity records why n cannot go into a function of a component, or else which fields and
// methods it would take along.
func (t *tree) checkPurity(n *Node) {
	pos, name := n.Stmt.Pos(), t.pass.Type.Obj().Name()
	if cause := n.effects.Ordered; cause != nil {
		t.reject(n, pos, "it "+cause.What+t.elsewhere(cause.Pos, n.Stmt)+", which has to keep its order", "store the result in a field first, or do this in a loop of its own")
	}
	if e := n.effects.Find(func(e effects.Effect) bool {
		return e.Mode != effects.Read && e.Base != effects.Own && !e.New && (!e.Owned || !t.pointers)
	}); e != nil {
		t.reject(n, pos, "it writes "+t.Describe(e.Place)+t.elsewhere(e.Pos, n.Stmt)+", which is not a field of this "+name, "keep that value in a field of "+name+", or write it in a loop of its own")
	}
	if n.effects.Find(func(e effects.Effect) bool { return e.Base == effects.Own && e.Path == "" }) != nil {
		t.reject(n, pos, "it uses the whole "+name+" as a value", "use only the fields that it needs, and give its methods pointer receivers")
	}
	if n.tailOnly {
		t.reject(n, pos, "it maintains the container, or its result is needed in container order", "store the result in a field, and act on it in a statement of its own")
	}
	if !n.repeatable && slices.ContainsFunc(n.branches, onlyForNil) {
		t.reject(n, pos, "it runs only for a nil element", "remove it")
	}
	syntax := n.syntax
	switch {
	case n.Kind == Alias, n.NilTest != nil && n.NilTest.Rest == nil:
		return
	case n.Ready != nil:
		n.fields, syntax = []int{n.Ready.Field}, n.Ready.syntax()
	}
	for _, root := range syntax {
		if stmt, ok := root.(ast.Stmt); !ok || !t.isAlias(n.Unit, stmt) {
			ast.Inspect(root, func(node ast.Node) bool { return node != nil && t.checkSyntax(n, node) })
		}
	}
}

func (t *tree) reject(n *Node, pos token.Pos, reason, remedy string) {
	if n.impure == nil {
		n.impure = t.blocker(pos, reason, remedy)
	}
}

// checkSyntax looks at one piece of n, and reports whether to look beneath it.
func (t *tree) checkSyntax(n *Node, node ast.Node) bool {
	own := n.Unit.Scope.IsOwn
	if e, ok := node.(ast.Expr); ok && own(e) {
		if n.NilTest == nil || e.Pos() != n.Stmt.(*ast.IfStmt).Cond.Pos() {
			t.reject(n, e.Pos(), "it passes or compares the "+t.pass.Type.Obj().Name()+" itself", "pass the fields that are needed")
		}
		return false
	}
	switch node := node.(type) {
	case *ast.SelectorExpr:
		if own(node.X) {
			t.checkSelector(n, node)
			return false
		}
	case *ast.FuncLit:
		t.reject(n, node.Pos(), "it makes a function literal", "call a named function")
	case *ast.DeferStmt, *ast.LabeledStmt:
		t.reject(n, node.Pos(), "it defers a call or declares a label", "move it into a function")
	case *ast.BranchStmt:
		if node.Label != nil {
			t.reject(n, node.Pos(), "it jumps to a label", "move the inner loop into a function")
		}
	case *ast.ReturnStmt:
		if len(node.Results) > 0 && !n.Unit.AlwaysNil {
			t.reject(n, node.Pos(), "it returns a value from inside a loop or switch", "store the result in a field")
		}
	case *ast.Ident:
		t.checkName(n, node)
	}
	return true
}

func (t *tree) checkSelector(n *Node, sel *ast.SelectorExpr) {
	name := t.pass.Type.Obj().Name()
	selection := t.Selections[sel]
	method, _ := selection.Obj().(*types.Func)
	switch {
	case types.IsInterface(selection.Recv()):
		t.reject(n, sel.Pos(), "it calls "+sel.Sel.Name+" through an interface", "move that call into "+name+"'s own update method")
	case method != nil && len(selection.Index()) == 1:
		if helper := t.FuncOf(method); t.mirror || t.reuse || t.CallOf(sel) == nil || !t.isHelper(helper) {
			t.reject(n, sel.Pos(), "it calls "+sel.Sel.Name+", which needs the whole "+name, "make "+sel.Sel.Name+" a function of the fields that it uses")
		} else {
			t.addHelper(n, helper)
		}
	case method != nil && t.PointerEscapes(ast.Unparen(sel.X)), method == nil && t.AddressEscapes(sel):
		t.reject(n, sel.Pos(), "it takes the address of "+name+"."+sel.Sel.Name, "work on the field directly")
	default:
		t.addField(n, sel)
	}
}

func (t *tree) addField(n *Node, sel *ast.SelectorExpr) {
	path := t.Selections[sel].Index()
	field := t.pass.Type.Underlying().(*types.Struct).Field(path[0])
	switch {
	case layout.HoldsLock(field.Type()):
		t.reject(n, sel.Pos(), field.Name()+" must not be copied", "hold it through a pointer")
	case !field.Exported() && field.Pkg() != t.pass.Type.Obj().Pkg():
		t.reject(n, sel.Pos(), field.Name()+" belongs to another package", "declare the struct's fields in its own package")
	case t.mirror && !isNameable(field.Type(), t.pass.Type.Obj().Pkg()):
		t.reject(n, sel.Pos(), "the type of "+field.Name()+" cannot be written in a component", "declare the struct's fields in its own package")
	case t.isPartlyConcurrent(sel):
		t.reject(n, sel.Pos(), "a goroutine may write a part of "+field.Name()+", which a function would store back whole", "keep that part in a field of its own")
	case t.reuse && len(path) == 1:
		t.reject(n, sel.Pos(), field.Name()+" is not in a component", "move it into the component, and its use into the pure function")
	case !slices.Contains(n.fields, path[0]):
		n.fields = append(n.fields, path[0])
	}
}

// isPartlyConcurrent reports whether sel leads into a struct or an array, another part of which a
// goroutine may be writing.
func (t *tree) isPartlyConcurrent(sel *ast.SelectorExpr) bool {
	i := t.Selections[sel].Index()[0]
	field := t.pass.Type.Underlying().(*types.Struct).Field(i).Type()
	return (index.Is[*types.Struct](field) || index.Is[*types.Array](field)) && !t.isConcurrent(sel) && t.isWrittenConcurrently(i)
}

func (t *tree) isConcurrent(e ast.Expr) bool {
	return t.concurrent.Root(t.Enclosing(e), e.Pos()).IsValid()
}

// isWrittenConcurrently reports whether a goroutine may write to the element's field i.
func (t *tree) isWrittenConcurrently(i int) bool {
	return slices.ContainsFunc(t.survey.Of(t.pass.Type).Selectors, func(other *ast.SelectorExpr) bool {
		if t.Field(other) == nil || t.Selections[other].Index()[0] != i || !t.isConcurrent(other) {
			return false
		}
		stores, _ := t.storeAt(other)
		return stores
	})
}

// isHelper reports whether a method uses its receiver only to reach fields and other such methods, so
// that it can move to the component as it is.
func (p *Planner) isHelper(method *index.Func) bool {
	if method == nil || p.InTest(method.Node.Pos()) {
		return false
	}
	if known, ok := p.helper[method]; ok {
		return known
	}
	p.helper[method] = false // the answer for a recursive call
	recv := method.Signature.Recv()
	ok := index.Pointee(recv.Type()) != nil && !p.Keeps(method.Object, recv) && p.declaredElsewhere(method.Object) == nil &&
		// Reaching the component fails on a nil receiver, so the method has to as well.
		p.always(method.Body.List, func(e ast.Expr) bool { sel, ok := e.(*ast.SelectorExpr); return ok && p.Var(sel.X) == recv })
	for _, id := range p.Mentions(recv) {
		sel, _ := p.Parent(id).(*ast.SelectorExpr)
		if ok = ok && sel != nil; !ok {
			break
		}
		if other, isMethod := p.Uses[sel.Sel].(*types.Func); isMethod && len(p.Selections[sel].Index()) == 1 {
			ok = p.isHelper(p.FuncOf(other))
		}
	}
	p.helper[method] = ok
	return ok
}

func (t *tree) addHelper(n *Node, helper *index.Func) {
	if slices.Contains(n.helpers, helper) {
		return
	}
	n.helpers = append(n.helpers, helper)
	for _, id := range t.Mentions(helper.Signature.Recv()) {
		sel := t.Parent(id).(*ast.SelectorExpr)
		if other, ok := t.Uses[sel.Sel].(*types.Func); ok && len(t.Selections[sel].Index()) == 1 {
			t.addHelper(n, t.FuncOf(other))
		} else {
			t.addField(n, sel)
		}
	}
}

// checkName rejects names that mean nothing outside the loop's function.
func (t *tree) checkName(n *Node, id *ast.Ident) {
	obj := t.Uses[id]
	if obj == t.pass.Type.Obj() {
		t.reject(n, id.Pos(), "it makes or names another "+id.Name, "move that into a function")
	}
	if obj == nil || obj.Pkg() == nil || obj.Parent() == nil || obj.Parent() == obj.Pkg().Scope() {
		return
	}
	switch obj := obj.(type) {
	case *types.Var:
		if obj == t.pass.Key || obj == t.pass.Value {
			t.reject(n, id.Pos(), "it uses "+id.Name+", and a system does not visit the elements in container order", "store what it needs in a field")
		} else if t.AddressEscapes(id) && !index.Within(n.Stmt, obj.Pos()) {
			t.reject(n, id.Pos(), "it takes the address of "+id.Name+", of which a function would get a copy", "take the address once, before the loop")
		} else if !isNameable(obj.Type(), t.packageOf(n.Unit)) {
			t.reject(n, id.Pos(), "the type of "+id.Name+" cannot be written in a signature here", "declare that type at package level, and export it")
		}
	case *types.TypeName:
		t.reject(n, id.Pos(), id.Name+" is declared inside a function", "declare it at package level")
	case *types.Const:
		if t.declared[obj] == nil && t.ConstantSpec(obj) == nil {
			t.reject(n, id.Pos(), id.Name+" is declared inside a function", "declare it at package level")
		}
	}
}

// ConstantSpec returns the declaration of a function's constant if it can be repeated elsewhere.
func (p *Planner) ConstantSpec(c *types.Const) *ast.ValueSpec {
	function := p.TopLevel(p.Mentions(c)[0])
	for node := range ast.Preorder(function) {
		if id, ok := node.(*ast.Ident); ok && id.Name == c.Name() && p.Defs[id] != nil && id.Pos() > c.Pos() && c.Parent().Contains(id.Pos()) {
			return nil // the two might come to stand in one block
		}
	}
	for node := range ast.Preorder(function) {
		spec, ok := node.(*ast.ValueSpec)
		if !ok || !index.Within(spec, c.Pos()) || len(spec.Names) != 1 || len(spec.Values) != 1 {
			continue
		}
		for inner := range ast.Preorder(spec) {
			if id, ok := inner.(*ast.Ident); ok && p.Uses[id] != nil && (id.Name == "iota" || index.Within(function, p.Uses[id].Pos())) {
				return nil
			}
		}
		return spec
	}
	return nil
}

func (t *tree) packageOf(u *Unit) *types.Package {
	if u.Method != nil {
		return u.Method.Package.Types
	}
	return t.pass.Func.Package.Types
}
