package full

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/molt/molt/internal/port/index"
	"github.com/molt/molt/internal/port/layout"
)

// use is one thing that the game does with an object.
type use struct {
	*object
	// needs is what it takes of the object, unless it hands the object on to a variable.
	needs parts
	into  *variable
	// spends is set if the object, which must be new, goes into a container or is returned.
	spends bool
	// selector is the field or method that it selects, and call the call that it passes the object to.
	selector *ast.SelectorExpr
	call     *ast.CallExpr
	// lends is set if it makes a pointer into a component.
	lends bool
}

func (p *porter) addUse(e ast.Expr, u use) *use {
	u.object = p.objectOf(e)
	p.uses = append(p.uses, &u)
	return &u
}

// findObjectUses goes from the outside in, so each rule claims its operands before they are looked at.
func (p *porter) findObjectUses() {
	for _, c := range p.changes {
		for _, e := range c.added {
			p.addWhole(e, c.kind == replaces || c.container.kind != values)
		}
	}
	p.inspect(func(node ast.Node) {
		switch n := node.(type) {
		case *ast.FuncDecl:
			p.readSignature(n)
		case *ast.StructType:
			p.readStoredFields(n)
		case *ast.ValueSpec:
			p.readValueSpec(n)
		case *ast.AssignStmt:
			p.readAssignment(n)
		case *ast.RangeStmt:
			p.known[n.Value] = p.known[n.Value] || slices.ContainsFunc(p.loops, func(l *loop) bool { return l.stmt == n })
		case *ast.ReturnStmt:
			p.readReturn(n)
		case *ast.CallExpr:
			p.readArguments(n)
		case *ast.SelectorExpr:
			p.readSelector(n)
		case *ast.BinaryExpr:
			p.readComparison(n)
		case *ast.CompositeLit:
			p.readStoredElements(n)
		}
		if e, ok := node.(ast.Expr); ok && e == ast.Unparen(e) && !p.known[e] && !p.gone[e] {
			p.checkUnclaimed(e)
		}
	})
}

// checkUnclaimed refuses a mention of the type, or of an object, that no rule accounts for.
func (p *porter) checkUnclaimed(e ast.Expr) {
	if id, ok := e.(*ast.Ident); ok && p.Uses[id] == p.named.Obj() {
		p.refuse(e.Pos(), "keep each "+p.name()+" in its container, and point to one from plain fields only", "%s is part of another type, or of a conversion", p.name())
	}
	if tv := p.Types[e]; tv.IsValue() && !tv.IsNil() && p.isObject(tv.Type) {
		p.refuse(e.Pos(), "pass the fields that are needed instead", "%s goes into an interface, a collection or a function that cannot be followed", article(p.name()))
	}
}

// addWhole notes that all of an object's values are stored. A pointer must then be the only one to it.
func (p *porter) addWhole(e ast.Expr, byPointer bool) *use {
	if byPointer && (!p.isNew(e) || index.Pointee(p.TypeOf(e)) == nil || !p.isObject(p.TypeOf(e))) {
		if p.isObject(p.TypeOf(e)) && p.objectOf(e).key != nil && !p.objectOf(e).mayBeNil {
			p.refuse(e.Pos(), keepOrder, "an object moves to another place in its container, and entities keep their spawn order")
		}
		p.refuse(e.Pos(), "store only objects that were just made", "what is stored here is nil, or may be in a container already")
	}
	return p.addUse(e, use{needs: p.all(), spends: byPointer})
}

func (p *porter) readSelector(sel *ast.SelectorExpr) {
	selection := p.Selections[sel]
	if selection == nil || !p.isObject(selection.Recv()) {
		return
	}
	call, path := p.CallOf(sel), selection.Index()
	if method, ok := selection.Obj().(*types.Func); ok && (call == nil || p.runsLater(call) || selection.Kind() == types.MethodExpr) {
		p.refuse(sel.Pos(), "call it directly", "%s is called later, when its object may have moved", method.Name())
	} else if ok && len(path) == 1 {
		p.readMethodCall(call, sel, p.variableOf(method.Signature().Recv()))
		return
	}
	field := p.fields().Field(path[0])
	if field == p.link {
		p.refuse(sel.Pos(), byHand, "the game uses the link of %s", article(p.name()))
	}
	c := p.componentOf(field)
	u := p.addUse(sel.X, use{needs: c.bit, selector: sel, lends: p.lends(sel)})
	whole := len(path) == 1 && c.field != nil
	if p.escapes(sel, whole && c.isView()) {
		p.refuse(sel.Pos(), "keep a copy of the value, or a pointer to the "+p.name(), "a pointer into %s may be kept, and rows move", article(p.name()))
	}
	if u.kind == newObject {
		p.refuse(sel.Pos(), "put the new "+p.name()+" in a variable first", "a field is selected from a new %s", p.name())
	}
	if whole {
		p.replaceComponent(u, sel, c)
		return
	}
	p.later(sel.X, func() { p.replace(sel.X, p.operandOf(u.object, c)) })
}

// replaceComponent rewrites s.Motion itself.
func (p *porter) replaceComponent(u *use, sel *ast.SelectorExpr, c *component) {
	var node ast.Node = sel
	text := p.placeOf
	switch parent := p.Parent(sel).(type) {
	case *ast.SelectorExpr:
		text = p.operandOf
	case *ast.StarExpr:
		node = parent
	case *ast.UnaryExpr:
		node, text = parent, p.pointerOf
	default:
		if c.isView() {
			text = p.pointerOf
		}
	}
	p.later(node, func() { p.replace(node, text(u.object, c)) })
}

// escapes reports whether a selection from an object may leave a pointer into it behind.
func (p *porter) escapes(sel *ast.SelectorExpr, isPointer bool) bool {
	if method, ok := p.Uses[sel.Sel].(*types.Func); ok {
		recv := method.Origin().Signature().Recv()
		return !index.IsAbstract(method) && index.Pointee(recv.Type()) != nil && !p.leavesObject(sel) && p.Keeps(method, recv)
	}
	if isPointer {
		return p.PointerEscapes(sel)
	}
	return !p.leavesObject(sel) && p.AddressEscapes(sel)
}

// leavesObject reports whether a promoted field or method lies behind a pointer that is no component.
func (p *porter) leavesObject(sel *ast.SelectorExpr) bool {
	path := p.Selections[sel].Index()
	var t types.Type = p.named
	for i, n := range path[:len(path)-1] {
		field := index.Deref(t).Underlying().(*types.Struct).Field(n)
		if t = field.Type(); index.Pointee(t) != nil && (i > 0 || p.componentOf(field).field == nil) {
			return true
		}
	}
	return false
}

// lends reports whether a selection makes a pointer into the object, however briefly.
func (p *porter) lends(sel *ast.SelectorExpr) bool {
	if p.Field(sel) == nil || p.Field(sel).Embedded() {
		return true
	}
	e := p.innermostPart(sel)
	_, sliced := p.Parent(e).(*ast.SliceExpr)
	return p.isWritten(e) || sliced && index.Is[*types.Array](p.TypeOf(e))
}

// innermostPart returns the s.pos.x that s.pos is the start of.
func (p *porter) innermostPart(e ast.Expr) ast.Expr {
	for outer, ok := p.Parent(e).(ast.Expr); ok && ast.Unparen(p.Whole(outer)) == e; outer, ok = p.Parent(e).(ast.Expr) {
		e = outer
	}
	return e
}

func (p *porter) runsLater(call *ast.CallExpr) bool {
	switch p.Parent(call).(type) {
	case *ast.GoStmt, *ast.DeferStmt:
		return true
	}
	return false
}

// readMethodCall rewrites s.m(x). The method belongs to one component, and takes the others first.
func (p *porter) readMethodCall(call *ast.CallExpr, sel *ast.SelectorExpr, receiver *variable) {
	u := p.addUse(sel.X, use{into: receiver, selector: sel, call: call})
	if u.kind == newObject {
		p.refuse(sel.Pos(), "put the new "+p.name()+" in a variable first", "a method is called on a new %s", p.name())
	}
	p.later(call, func() {
		first, others := p.splitReceiver(receiver)
		if text := p.supply(u.object, others); text != "" {
			if len(call.Args) > 0 {
				text += ", "
			}
			p.buf.Insert(call.Lparen+1, text)
		}
		p.replace(sel.X, p.operandOf(u.object, first))
	})
}

func (p *porter) readArguments(call *ast.CallExpr) {
	for _, arg := range call.Args {
		param := p.parameterFor(call, ast.Unparen(arg))
		if param == nil {
			continue
		}
		if p.runsLater(call) {
			p.refuse(arg.Pos(), "call it directly", "%s is passed to a call that runs later, when it may have moved", article(p.name()))
		}
		p.hand(arg, p.variableOf(param)).call = call
	}
}

// hand gives an object to a variable.
func (p *porter) hand(e ast.Expr, to *variable) *use {
	if to.form == owned && !p.isNew(e) {
		p.refuse(e.Pos(), "pass only objects that were just made", "this %s may be in a container already, and is added to one", p.name())
	}
	u := p.addUse(e, use{into: to, spends: to.form == owned})
	p.later(e, func() { p.replace(e, p.supply(u.object, to)) })
	return u
}

// store replaces a pointer that is kept by its entity.
func (p *porter) store(e ast.Expr) {
	u := p.addUse(e, use{needs: theEntity})
	p.later(e, func() { p.replace(e, p.entityOf(u.object)) })
}

func (p *porter) readComparison(e *ast.BinaryExpr) {
	if !p.isObject(p.TypeOf(e.X)) && !p.isObject(p.TypeOf(e.Y)) {
		return
	}
	if index.Pointee(p.TypeOf(e.X)) == nil && index.Pointee(p.TypeOf(e.Y)) == nil || types.IsInterface(p.TypeOf(e.X)) || types.IsInterface(p.TypeOf(e.Y)) {
		p.refuse(e.Pos(), "compare the fields that matter", "%s is compared as a whole", article(p.name()))
	}
	operand := e.X
	switch {
	case p.Types[e.X].IsNil():
		operand = e.Y
	case !p.Types[e.Y].IsNil():
		p.store(e.X)
		p.store(e.Y)
		return
	}
	u := p.addUse(operand, use{})
	p.later(e, func() {
		switch {
		case !u.isEntity():
			p.replace(operand, p.pointerOf(u.object, p.among(u.variable.needs)[0]))
		case e.Op == token.EQL:
			p.replace(e, p.entityOf(u.object)+".IsZero()")
		default:
			p.replace(e, "!"+p.entityOf(u.object)+".IsZero()")
		}
	})
}

func (p *porter) readReturn(s *ast.ReturnStmt) {
	fn := p.Enclosing(s)
	if fn.Object == nil || len(s.Results) != 1 || fn.Signature.Results().Len() != 1 || !p.isObject(fn.Signature.Results().At(0).Type()) {
		return
	}
	result := s.Results[0]
	if !p.isConstructor(fn) {
		p.store(result)
		return
	}
	u := p.addWhole(result, index.Pointee(p.TypeOf(result)) != nil)
	p.later(result, func() { p.replace(result, p.valuesOf(u.object, p.all())) })
}

// readStoredElements rewrites the pointers that a struct literal puts in its fields.
func (p *porter) readStoredElements(literal *ast.CompositeLit) {
	fields, ok := index.Deref(p.TypeOf(literal)).Underlying().(*types.Struct)
	if !ok {
		return
	}
	for i, n := range p.survey.FieldsOf(fields, literal) {
		if p.isObject(fields.Field(n).Type()) && index.Pointee(fields.Field(n).Type()) != nil {
			p.store(layout.ValueOf(literal.Elts[i]))
		}
	}
}
