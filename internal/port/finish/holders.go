package finish

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/molt/molt/internal/port/loops"
	"github.com/molt/molt/internal/port/represent"
	"github.com/molt/molt/internal/syntax"
)

// HasComponents reports whether the type holds any in its fields. If not, no other blocker can be known.
func (p *Plan) HasComponents() bool {
	return slices.ContainsFunc(syntax.Fields(p.t), func(field *types.Var) bool { return represent.IsComponent(p.t, field) })
}

// findHolders reports whether the type has containers that can become lists.
func (p *Plan) findHolders() bool {
	p.Object = represent.Complete(p.t, p.isInWorld)
	if !p.HasComponents() {
		why := p.Unembeddable(p.Object)
		if why == nil {
			why = p.Blocker(p.t.Obj().Pos(), "port it again from the source as it was before", "%s does not hold its components in fields with the tag ecs:\"component\"", p.name())
		}
		p.Blockers = append(p.Blockers, why)
		return false
	}
	for _, call := range p.runs[p.t] {
		if !p.addHolder(p.containerOf(call), call) {
			return false
		}
	}
	if len(p.Holders) == 0 {
		p.block(p.t.Obj().Pos(), "keep the objects in a []*"+p.name(), "no world runs a slice or a map of %s objects", p.name())
		return false
	}
	if p.slots && !p.canBeSlots() {
		p.block(p.Holders[0].Pos(), "keep the objects in slices of pointers, and loop over all of each", "%s objects are in slots that may be empty or hold other types, and also in a map, a list or a pool", p.name())
		return false
	}
	p.checkKeepers()
	return true
}

// canBeSlots reports whether the containers are slices of pointers, which the frame goes over whole.
func (p *Plan) canBeSlots() bool {
	return len(p.Holders) > 0 && !p.byValue && !slices.ContainsFunc(p.runs[p.t], p.isWindow) &&
		!slices.ContainsFunc(p.Holders, func(holder *types.Var) bool { return loops.ElementsOf(holder.Type()) == nil })
}

func (p *Plan) addHolder(container ast.Expr, call *ast.CallExpr) bool {
	v, t := p.Var(container), p.TypeOf(container)
	holders := []*types.Var{v}
	if array := p.ArrayOf(container); syntax.IsLocal(v) && array != nil && len(array.Holders) > 0 {
		holders = array.Holders
	} else if syntax.IsLocal(v) && v.Kind() != types.LocalVar {
		holders = p.passedAs(v)
	}
	if syntax.IsLocal(v) && syntax.Is[*types.Slice](syntax.Deref(t)) {
		t = syntax.Deref(t)
	}
	element := elementOf(t)
	named, _ := types.Unalias(t).(*types.Named)
	if array, ok := t.(*types.Array); ok && v != nil && !syntax.IsLocal(v) {
		element = types.Unalias(array.Elem())
	}
	isMixed := element != nil && types.IsInterface(element) && !syntax.Is[*types.Map](t)
	p.slots = p.slots || isMixed || isArray(t) && element != nil && syntax.Is[*types.Pointer](element)
	if isLinked(p.TypeOf(container)) && !syntax.IsLocal(p.Var(container)) {
		element, named = types.NewPointer(p.t), nil
	}
	m, isMap := t.Underlying().(*types.Map)
	isKeyed := isMap && types.Identical(m.Key(), types.NewPointer(p.t)) && (syntax.IsPlain(m.Elem()) || types.IsInterface(m.Elem()) && p.isRunAlone(container))
	if isKeyed {
		element = m.Key()
	}
	name, declared := types.ExprString(container), container.Pos()
	if len(holders) > 0 && holders[0] != nil {
		declared = holders[0].Pos()
	}
	holdsObjects := element != nil && (syntax.Deref(element) == p.t || isMixed)
	isGeneric := named != nil && named.TypeArgs().Len() > 0
	switch {
	case syntax.FromMolt(syntax.Deref(t)):
		p.block(container.Pos(), "take its types to the full stage in one run", "%s has gone to the full stage without %s", name, p.name())
	case !holdsObjects || isGeneric || len(holders) == 0 || slices.Contains(holders, nil):
		p.block(declared, "keep the objects in a []*"+p.name()+" or a map of them", "%s is a %s, which has no list of entities to take its place", name, syntax.Short(p.TypeOf(container)))
	case slices.ContainsFunc(holders, (*types.Var).Embedded):
		p.block(declared, "give the field a name", "%s is embedded", name)
	case len(p.Holders) > 0 && p.keyed != isKeyed:
		p.block(container.Pos(), "use one kind of container", "a %s is both the key of a map and an element", p.name())
	case slices.ContainsFunc(holders, p.MayBeCloned):
		p.block(container.Pos(), "keep the objects outside the component", "%s is part of a component, whose clones would share its entities", name)
	case len(p.Holders) > 0 && p.byValue != (element == p.t):
		p.block(container.Pos(), "use one kind of slice", "a %s is held both by value and by pointer", p.name())
	case slices.ContainsFunc(p.runs[p.t], func(other *ast.CallExpr) bool {
		return p.Var(p.containerOf(other)) == p.Var(container) && p.isWindow(other) != p.isWindow(call)
	}):
		p.block(container.Pos(), "go over the same part of it in each loop", "one loop goes over all of %s, and another over its first elements", name)
	case p.Var(container) == holders[0] && ast.Unparen(call.Args[0]) == container:
		p.block(container.Pos(), "let its struct have a world", "the struct that holds %s is inspected, compared or copied, and so has no world", name)
	default:
		p.byValue, p.keyed = element == p.t, isKeyed
		for _, holder := range holders {
			if !p.holds(holder) {
				p.Holders = append(p.Holders, holder)
			}
		}
		return true
	}
	return false
}

// isRunAlone reports whether no world looks for objects of another type in a container.
func (p *Plan) isRunAlone(container ast.Expr) bool {
	return !slices.ContainsFunc(p.runIn[p.Var(container)], func(t *types.Named) bool { return t != p.t })
}

// passedAs returns the variables that callers give for a parameter.
func (p *Plan) passedAs(param *types.Var) (holders []*types.Var) {
	fn := p.Func(syntax.Around[*ast.FuncDecl](p.Index, p.Definition(param)))
	for _, id := range p.Mentions(fn) {
		if call, at := p.CallAt(id), slices.Index(syntax.Parameters(fn), param); call != nil && at >= 0 && !p.InTest(id.Pos()) {
			holders = append(holders, p.Var(withoutAddress(p.Arguments(call)[at])))
		}
	}
	return holders
}

func withoutAddress(e ast.Expr) ast.Expr {
	if address, ok := ast.Unparen(e).(*ast.UnaryExpr); ok && address.Op == token.AND {
		e = address.X
	}
	return ast.Unparen(e)
}

// elementOf returns the type of the elements of a slice or a map, or nil.
func elementOf(container types.Type) types.Type {
	switch t := container.Underlying().(type) {
	case *types.Slice:
		return types.Unalias(t.Elem())
	case *types.Map:
		return types.Unalias(t.Elem())
	}
	return nil
}
