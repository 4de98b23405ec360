package finish

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/molt/molt/internal/load"
	"github.com/molt/molt/internal/port/represent"
	"github.com/molt/molt/internal/syntax"
)

// findHolders reports whether the type has containers that can become lists.
func (p *Plan) findHolders() bool {
	if !slices.ContainsFunc(syntax.Fields(p.t), func(field *types.Var) bool { return represent.IsComponent(p.t, field) }) {
		why := p.Unembeddable(represent.Complete(p.t, func(*types.Var) bool { return false }))
		if why == nil {
			why = p.Blocker(p.t.Obj().Pos(), "port it again from the source as it was before", "%s does not hold its components in fields with the tag ecs:\"component\"", p.name())
		}
		p.Blockers = append(p.Blockers, why)
		return false
	}
	p.Object = represent.Complete(p.t, func(field *types.Var) bool { return syntax.IsNamed(field.Type(), load.Bridge, "Link") })
	for _, call := range p.runs[p.t] {
		if !p.addHolder(p.containerOf(call), call) {
			return false
		}
	}
	if len(p.Holders) == 0 {
		p.block(p.t.Obj().Pos(), "give "+p.name()+" a slice of its own", "a %s is kept in a container of interfaces", p.name())
		return false
	}
	for _, v := range p.variables[p.t] {
		if !slices.Contains(p.Holders, v) {
			p.block(v.Pos(), "keep the fields that you need, or an id to look it up by", "%s keeps a %s beside its container, and that may outlive the entity", v.Name(), p.name())
		}
	}
	return true
}

func (p *Plan) addHolder(container ast.Expr, call *ast.CallExpr) bool {
	holders := []*types.Var{p.Var(container)}
	if array := p.ArrayOf(container); syntax.IsLocal(holders[0]) && array != nil && len(array.Holders) > 0 {
		holders = array.Holders
	} else if v := holders[0]; syntax.IsLocal(v) && v.Kind() != types.LocalVar {
		holders = p.passedAs(v)
	}
	element := elementOf(p.TypeOf(container))
	named, _ := types.Unalias(p.TypeOf(container)).(*types.Named)
	if array, ok := p.TypeOf(container).(*types.Array); ok && p.Var(container) != nil && p.Var(container).IsField() && array.Elem() == types.Type(p.t) {
		element = p.t
	}
	if isLinked(p.TypeOf(container)) && !syntax.IsLocal(p.Var(container)) {
		element, named = types.NewPointer(p.t), nil
	}
	name, declared := types.ExprString(container), container.Pos()
	if len(holders) > 0 && holders[0] != nil {
		declared = holders[0].Pos()
	}
	switch {
	case element != nil && types.IsInterface(element):
		p.block(container.Pos(), "give "+p.name()+" a slice of its own", "%s holds interfaces, whose order among other types would be lost", name)
	case element == nil || syntax.Deref(element) != p.t || named != nil && (named.NumMethods() > 0 || named.TypeArgs().Len() > 0) || len(holders) == 0 || holders[0] == nil:
		p.block(declared, "keep the objects in a []*"+p.name()+" or a map of them", "%s is a %s, which has no list of entities to take its place", name, syntax.Short(p.TypeOf(container)))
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
		p.byValue = element == p.t
		for _, holder := range holders {
			if !slices.Contains(p.Holders, holder) {
				p.Holders = append(p.Holders, holder)
			}
		}
		return true
	}
	return false
}

// passedAs returns the variables that callers give for a parameter.
func (p *Plan) passedAs(param *types.Var) (holders []*types.Var) {
	fn := p.Func(syntax.Around[*ast.FuncDecl](p.Index, p.Definition(param)))
	for _, id := range p.Mentions(fn) {
		if call, at := p.CallAt(id), slices.Index(syntax.Parameters(fn), param); call != nil && at >= 0 && !p.InTest(id.Pos()) {
			holders = append(holders, p.Var(p.Arguments(call)[at]))
		}
	}
	return holders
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
