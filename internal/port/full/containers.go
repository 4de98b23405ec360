package full

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/molt/molt/internal/port/index"
)

const listPackage = "container/list"

// container is a field or package variable whose objects become the matches of a query.
type container struct {
	holder  *types.Var
	kind    containerKind
	isArray bool
	// length is the number of zero values that it starts with, or nil.
	length ast.Expr
	// windows lists the places that see only its first elements.
	windows []ast.Expr
	// spare is a make that gives it zero values past its length, or nil.
	spare ast.Node
	// overwrites holds the left side of each assignment to the whole struct that holds it.
	overwrites []ast.Node

	// typeComments is what was said of its named type.
	typeComments string

	query, commands, tag, spawn, spawner *global
}

type containerKind uint8

const (
	pointers containerKind = iota // []*T
	values                        // []T or [N]T
	linked                        // container/list
)

// window is a container, or its first elements.
type window struct {
	*container
	mention ast.Expr
	bound   ast.Expr // nil for all of it
}

// holderOf returns the field or variable that e names, or nil.
func (p *porter) holderOf(e ast.Expr) *types.Var {
	if field := p.Field(e); field != nil {
		return field
	}
	return p.Var(e)
}

// containerOf returns the container that e names, or nil.
func (p *porter) containerOf(e ast.Expr) *container {
	holder := p.holderOf(e)
	if i := slices.IndexFunc(p.containers, func(c *container) bool { return c.holder == holder }); i >= 0 {
		return p.containers[i]
	}
	return nil
}

// unwrap takes the & from &c, and the bounds from c[:] and c[:n].
func unwrap(e ast.Expr) (whole, bound ast.Expr) {
	switch outer := ast.Unparen(e).(type) {
	case *ast.UnaryExpr:
		if outer.Op == token.AND {
			return ast.Unparen(outer.X), nil
		}
	case *ast.SliceExpr:
		if outer.Low == nil && outer.Max == nil {
			return ast.Unparen(outer.X), outer.High
		}
	}
	return ast.Unparen(e), nil
}

func (p *porter) windowOf(e ast.Expr) (window, bool) {
	whole, bound := unwrap(e)
	c := p.containerOf(whole)
	if c == nil {
		return window{}, false
	}
	if bound != nil && c.isArray && p.isLength(bound, c) {
		bound = nil
	}
	if bound != nil && p.hasCalls(bound) {
		p.refuse(bound.Pos(), "put the result of the call in a variable first", "the end of this part of %s comes from a call", c.holder.Name())
	}
	if bound != nil {
		c.windows = append(c.windows, bound)
	}
	return window{c, whole, bound}, true
}

// isLength reports whether e is the container's length.
func (p *porter) isLength(e ast.Expr, c *container) bool {
	if args := p.Builtin(e, "len"); args != nil {
		return p.containerOf(args[0]) == c
	}
	return c.isArray && p.Types[e].Value != nil && p.IsInt(c.length, p.Types[e].Value.ExactString())
}

// lengthText returns the number of elements in a window.
func (p *porter) lengthText(pos token.Pos, w window) string {
	if w.bound == nil {
		return p.queryAt(pos, w.container) + ".Count()"
	}
	if args := p.Builtin(w.bound, "max"); len(args) == 2 && p.IsInt(args[1], "0") {
		return p.asInt(args[0]) // a count below zero is none
	}
	return p.asInt(w.bound)
}

// addContainer notes the container that a pass tracks, and removes its declaration.
func (p *porter) addContainer(tracked ast.Expr) {
	whole, _ := unwrap(tracked)
	if p.containerOf(whole) != nil {
		return
	}
	c := &container{holder: p.holderOf(whole)}
	if c.holder == nil || !c.holder.IsField() && !index.IsGlobal(c.holder) || c.holder.Embedded() || p.Own(c.holder.Pkg()) == nil {
		p.refuse(tracked.Pos(), "loop over the field or package variable that holds them", "this pass gets its objects from a local variable or a call")
	}
	var written ast.Expr
	var declaration ast.Node
	switch parent := p.Parent(p.identOf(c.holder)).(type) {
	case *ast.Field:
		written, declaration = parent.Type, parent
	case *ast.ValueSpec:
		written, declaration = parent.Type, parent
	}
	switch t := c.holder.Type().Underlying().(type) {
	case *types.Slice:
		if types.Identical(t.Elem(), p.named) {
			c.kind = values
		}
	case *types.Array:
		if array, ok := written.(*ast.ArrayType); ok && types.Identical(t.Elem(), p.named) {
			c.kind, c.isArray, c.length = values, true, array.Len
		}
	}
	switch {
	case index.IsNamed(index.Deref(c.holder.Type()), listPackage, "List"):
		c.kind = linked
	case c.kind == pointers && !types.Identical(c.holder.Type().Underlying(), types.NewSlice(types.NewPointer(p.named))):
		p.refuse(c.holder.Pos(), "keep them in a []*"+p.name(), "%s is a %s, which a query cannot stand for", c.holder.Name(),
			types.TypeString(c.holder.Type(), (*types.Package).Name))
	}
	p.containers = append(p.containers, c)
	p.findOverwrites(c)
	p.dropSliceType(c)
	p.dropHolder(c, declaration)
}

// dropSliceType removes the Sparks of `type Sparks []*Spark`.
func (p *porter) dropSliceType(c *container) {
	named, ok := types.Unalias(c.holder.Type()).(*types.Named)
	if !ok || c.kind == linked {
		return
	}
	spec, _ := p.Parent(p.identOf(named.Obj())).(*ast.TypeSpec)
	if spec == nil || named.NumMethods() > 0 || spec.TypeParams != nil {
		p.refuse(c.holder.Pos(), "make it a plain slice, and its methods functions that loop over it", "%s is a %s, which has methods or type parameters, or is a library's", c.holder.Name(), named.Obj().Name())
	}
	p.checkUnseen(named.Obj().Name())
	c.typeComments = p.dropSpec(spec)
}

func (p *porter) dropHolder(c *container, declaration ast.Node) {
	p.gone[declaration] = true
	var names []*ast.Ident
	switch d := declaration.(type) {
	case *ast.Field:
		names = d.Names
	case *ast.ValueSpec:
		names = d.Names
		if initial := p.Initial(c.holder); initial != nil {
			p.startWith(c, initial)
		} else if len(d.Values) > 0 {
			p.refuse(d.Pos(), "start with an empty container, and append to it", "%s comes from a call", c.holder.Name())
		}
	}
	p.later(declaration, func() {
		if slices.ContainsFunc(names, func(name *ast.Ident) bool { return p.containerNamed(name) == nil }) {
			p.refuse(c.holder.Pos(), "declare it on a line of its own", "%s is declared together with another variable", c.holder.Name())
		}
	})
}

// containerNamed returns the container whose field an identifier declares or, as a key, names.
func (p *porter) containerNamed(id *ast.Ident) *container {
	if i := slices.IndexFunc(p.containers, func(c *container) bool { return c.holder == p.ObjectOf(id) }); i >= 0 {
		return p.containers[i]
	}
	return nil
}

// startWith accepts the value that a container is made with.
func (p *porter) startWith(c *container, value ast.Expr) {
	if c.kind == values && len(p.Builtin(value, "make")) == 3 {
		c.spare = value
	}
	if args := p.Builtin(value, "make"); c.kind == values && len(args) == 2 && p.Types[args[1]].Value != nil && !p.IsInt(args[1], "0") {
		c.length = args[1]
	} else if !p.isEmpty(value, c) {
		p.refuse(value.Pos(), "start with an empty container, and append to it", "%s starts with objects or with nil slots", c.holder.Name())
	}
}

// isEmpty reports whether e gives c nothing to hold, and does nothing else.
func (p *porter) isEmpty(e ast.Expr, c *container) bool {
	switch e := ast.Unparen(e).(type) {
	case *ast.CompositeLit:
		return len(e.Elts) == 0 && !index.Is[*types.Array](p.TypeOf(e))
	case *ast.SliceExpr:
		return p.containerOf(e.X) == c && (e.Low == nil || p.IsInt(e.Low, "0")) && e.High != nil && p.IsInt(e.High, "0") && !p.hasCalls(e)
	}
	args := p.Builtin(e, "make")
	return p.Types[e].IsNil() || p.calls(e, listPackage, "New") != nil ||
		len(args) >= 2 && p.IsInt(args[1], "0") && !p.hasCalls(args[len(args)-1])
}
