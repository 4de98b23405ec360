package full

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/molt/molt/internal/port/index"
)

// object is an expression whose type is the ported type, or a pointer to it.
type object struct {
	kind objectKind
	pos  token.Pos
	expr ast.Expr
	// isCopy is set if the expression is a value, and not a pointer.
	isCopy bool

	variable *variable         // for a variableObject
	literal  *ast.CompositeLit // for a newObject, unless it is a call
	call     *ast.CallExpr     // for a newObject that a constructor returns
	entity   func() string     // for an entityObject
	// mayBeNil is set for an entity that may be none, and key holds what evaluating it reads.
	mayBeNil bool
	key      ast.Expr
}

type objectKind uint8

const (
	variableObject objectKind = iota
	entityObject              // an element, a stored pointer, nil, or what a function finds
	newObject                 // in no container yet
)

// objectOf classifies an expression, and marks its outer layers as accounted for.
func (p *porter) objectOf(e ast.Expr) *object {
	e = ast.Unparen(e)
	p.known[e] = true
	o := &object{kind: entityObject, pos: e.Pos(), expr: e, isCopy: types.Identical(p.TypeOf(e), p.named), entity: func() string { return p.text(e) }}
	if l := p.loopAt(e); l != nil {
		o.kind, o.variable, p.gone[e] = variableObject, l.self, true
		return o
	}
	if v := p.Var(e); v != nil && !index.IsGlobal(v) {
		o.kind, o.variable = variableObject, p.variableOf(v)
		return o
	}
	switch n := e.(type) {
	case *ast.UnaryExpr:
		if n.Op == token.AND {
			return p.through(o, n.X)
		}
	case *ast.StarExpr:
		return p.through(o, n.X)
	case *ast.CompositeLit:
		p.checkLiteral(n)
		p.checkOutsideHead(n)
		o.kind, o.literal, p.gone[n.Type] = newObject, n, true
		return o
	case *ast.IndexExpr:
		if c := p.containerOf(n.X); c != nil {
			o.key, o.entity = n.Index, func() string { return p.queryAt(o.pos, c) + ".At(" + p.asInt(n.Index) + ")" }
			return o
		}
	case *ast.CallExpr:
		return p.resultOf(o, n)
	}
	switch o.mayBeNil, o.key = true, e; {
	case p.Types[e].IsNil():
		o.entity = func() string { return p.ecs(o.pos) + "Entity{}" }
	case p.holderOf(e) == nil || o.isCopy:
		p.refuse(o.pos, "keep each "+p.name()+" in its container only", "this %s comes from somewhere other than its container", p.name())
	}
	return o
}

// checkOutsideHead refuses `if s := (T{}); …`, whose components would need the parentheses each.
func (p *porter) checkOutsideHead(literal *ast.CompositeLit) {
	s, assigned := p.statementOf(literal).(*ast.AssignStmt)
	if call, _ := around[*ast.CallExpr](p, literal); assigned && !p.isListed(s) && (call == nil || call.Pos() < s.Pos()) {
		p.refuse(literal.Pos(), "make it a statement of its own", "this %s is made in the head of another statement", p.name())
	}
}

// through returns what &x or *x stands for.
func (p *porter) through(outer *object, x ast.Expr) *object {
	inner := *p.objectOf(x)
	inner.pos, inner.expr, inner.isCopy = outer.pos, outer.expr, outer.isCopy
	return &inner
}

func (p *porter) resultOf(o *object, call *ast.CallExpr) *object {
	callee := p.Callee(call)
	switch args := p.Builtin(call, "new"); {
	case args != nil && p.Types[args[0]].IsType() && !slices.ContainsFunc(p.components, (*component).isView):
		o.kind, p.gone[args[0]] = newObject, true
	case callee == nil || p.FuncOf(callee) == nil || p.Own(callee.Pkg()) == nil:
		p.refuse(o.pos, "make it with a literal, or with a function that is called by name", "this %s comes from a call that cannot be followed", p.name())
	case p.isConstructor(p.FuncOf(callee)):
		o.kind, o.call = newObject, call
	default:
		o.mayBeNil, o.key = true, call
	}
	return o
}

// loopAt returns the loop whose present element e is, or nil.
func (p *porter) loopAt(e ast.Expr) *loop {
	for _, l := range p.loops {
		if l.aliased && index.Within(l.body, e.Pos()) && p.isCurrent(l, e) {
			return l
		}
	}
	return nil
}

// isNew reports whether e is a pointer to an object that nothing else points to.
func (p *porter) isNew(e ast.Expr, seen ...*index.Func) bool {
	if v := p.Var(e); v != nil {
		return !index.IsGlobal(v) && p.Stable(v) && (p.startsNew(v, seen...) || p.takesOver(v))
	}
	if v := p.addressedVar(e); v != nil { // any use of it after this one is refused
		return !p.Captured(v) && (v.Kind() == types.ParamVar || p.declarationOf(v) != nil)
	}
	if call, ok := ast.Unparen(e).(*ast.CallExpr); ok && p.Callee(call) != nil {
		return p.FuncOf(p.Callee(call)) != nil && p.isConstructor(p.FuncOf(p.Callee(call)), seen...)
	}
	return addressed(e) != nil || p.Builtin(e, "new") != nil
}

// startsNew reports whether v is declared with a pointer to an object that no other variable holds.
func (p *porter) startsNew(v *types.Var, seen ...*index.Func) bool {
	initial := p.Initial(v)
	return initial != nil && p.Var(initial) == nil && p.addressedVar(initial) == nil && p.isNew(initial, seen...)
}

// addressedVar returns the v of &v, or nil.
func (p *porter) addressedVar(e ast.Expr) *types.Var {
	if address, ok := ast.Unparen(e).(*ast.UnaryExpr); ok && address.Op == token.AND {
		return p.Var(address.X)
	}
	return nil
}

// isConstructor reports whether a function returns a copy, or a pointer to a new object.
func (p *porter) isConstructor(fn *index.Func, seen ...*index.Func) bool {
	if slices.Contains(seen, fn) || fn.Signature.Results().Len() != 1 {
		return false
	}
	all := true
	p.Inspect(fn, func(node ast.Node) {
		if ret, ok := node.(*ast.ReturnStmt); ok {
			all = all && len(ret.Results) == 1 && p.isNew(ret.Results[0], append(slices.Clip(seen), fn)...)
		}
	})
	return all || index.Pointee(fn.Signature.Results().At(0).Type()) == nil
}

// takesOver reports whether v is a parameter whose object goes into a container.
func (p *porter) takesOver(v *types.Var, seen ...*types.Var) bool {
	if v.Kind() != types.ParamVar || slices.Contains(seen, v) {
		return false
	}
	return slices.ContainsFunc(p.Mentions(v), func(id *ast.Ident) bool {
		call, _ := p.Parent(id).(*ast.CallExpr)
		next := p.parameterFor(call, id)
		return p.isAdded(id) || next != nil && p.takesOver(next, append(slices.Clip(seen), v)...)
	})
}

// parameterFor returns the parameter of one of the game's functions that gets an argument, or nil.
func (p *porter) parameterFor(call *ast.CallExpr, arg ast.Expr) *types.Var {
	if call == nil || p.Callee(call) == nil || p.FuncOf(p.Callee(call)) == nil || p.Own(p.Callee(call).Pkg()) == nil {
		return nil
	}
	signature := p.Callee(call).Origin().Signature()
	i := slices.IndexFunc(call.Args, func(other ast.Expr) bool { return ast.Unparen(other) == arg })
	if sel, ok := call.Fun.(*ast.SelectorExpr); i < 0 || i >= signature.Params().Len() || !p.isObject(signature.Params().At(i).Type()) ||
		ok && p.Selections[sel] != nil && p.Selections[sel].Kind() == types.MethodExpr {
		return nil
	}
	return signature.Params().At(i)
}

// isEntity reports whether the object is known by its entity, and not by its components.
func (o *object) isEntity() bool {
	return o.kind == entityObject || o.kind == variableObject && o.variable.form == handle
}

// isLoose reports whether the object is held by value, outside any container.
func (o *object) isLoose() bool {
	return o.kind == newObject || o.kind == variableObject && (o.variable.form == owned || o.variable.form == copied)
}

func (o *object) isNilable() bool {
	return o.mayBeNil || o.kind == variableObject && o.variable.mayBeNil
}

func (p *porter) entityOf(o *object) string {
	if o.kind == variableObject {
		return o.variable.entity
	}
	return o.entity()
}

// operandOf returns what stands before the dot to reach a component's fields.
func (p *porter) operandOf(o *object, c *component) string {
	if o.isEntity() {
		return p.storeAt(o.pos, c) + ".Edit(" + p.entityOf(o) + ")"
	}
	return p.nameOf(o.variable, c.bit)
}

func (p *porter) pointerOf(o *object, c *component) string {
	switch {
	case o.kind == newObject:
		return "&" + p.valueOf(o, c)
	case o.isLoose():
		return "&" + p.operandOf(o, c)
	}
	return p.operandOf(o, c)
}

// placeOf returns a component as something that can be assigned to.
func (p *porter) placeOf(o *object, c *component) string {
	if o.isLoose() {
		return p.operandOf(o, c)
	}
	return "*" + p.operandOf(o, c)
}

func (p *porter) valueOf(o *object, c *component) string {
	switch {
	case o.literal != nil:
		return p.literalText(o.literal, c)
	case o.call != nil:
		return p.text(o.call)
	case o.kind == newObject:
		return p.typeAt(o.pos, c) + "{}"
	case o.isEntity():
		return p.storeAt(o.pos, c) + ".Get(" + p.entityOf(o) + ")"
	}
	return p.placeOf(o, c)
}

func (p *porter) valuesOf(o *object, set parts) string {
	if o.call != nil {
		return p.text(o.call)
	}
	return p.join(set, func(c *component) string { return p.valueOf(o, c) })
}

func (p *porter) join(set parts, text func(*component) string) string {
	var texts []string
	for _, c := range p.among(set) {
		texts = append(texts, text(c))
	}
	return strings.Join(texts, ", ")
}

// supply returns the list of expressions that gives a variable what it needs of an object.
func (p *porter) supply(o *object, to *variable) string {
	var text string
	switch to.form {
	case handle:
		return p.entityOf(o)
	case borrowed:
		text = p.join(to.needs, func(c *component) string { return p.pointerOf(o, c) })
	default:
		text = p.valuesOf(o, to.needs)
	}
	if to.needs&theEntity != 0 {
		text = strings.TrimPrefix(text+", "+p.entityOf(o), ", ")
	}
	return text
}

// isObject reports whether t is the type, or a pointer to it.
func (p *porter) isObject(t types.Type) bool { return types.Identical(index.Deref(t), p.named) }
