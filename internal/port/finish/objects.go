package finish

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/molt/molt/internal/edit"
	"github.com/molt/molt/internal/effects"
	"github.com/molt/molt/internal/port/report"
	"github.com/molt/molt/internal/port/represent"
	"github.com/molt/molt/internal/syntax"
)

// checkRepeats looks for an object that may stand in two places.
func (p *Plan) checkRepeats() {
	for _, holder := range p.Holders {
		if isArray(holder.Type()) && !p.byValue {
			for _, pos := range p.ArrayRepeats(holder) {
				p.blockRepeat(pos, "this may put one %s in an array twice")
			}
		} else if syntax.Is[*types.Map](holder.Type()) {
			if pos := p.MapRepeats(holder.Type(), p.keyed); pos.IsValid() {
				p.blockRepeat(pos, "this may give one %s two keys")
			}
		}
	}
	var at []token.Pos
	for array, container := range p.arrays() {
		if p.byValue {
			break
		}
		if types.IsInterface(elementOf(p.TypeOf(container))) {
			at = append(at, p.FlowOf(p.t).Repeats(array)...)
		} else {
			at = append(at, p.Repeats(array)...)
		}
	}
	slices.Sort(at)
	for _, pos := range slices.Compact(at) {
		switch {
		case p.isThinning(pos) || p.isBlockedAt(pos):
		case p.collectsOwn(p.StmtAt(pos)):
			p.block(pos, "collect only the old ones in this loop, and append the new ones after it", "this collects %s objects among new ones, or twice, and entities keep the order in which they were spawned", p.name())
		default:
			p.blockRepeat(pos, "this may put one %s in a slice twice")
		}
	}
}

// collectsOwn reports whether a statement appends the element of a loop over a container to a local.
func (p *Plan) collectsOwn(stmt ast.Stmt) bool {
	left, right := syntax.Single(stmt)
	call := p.Builtin(right, "append")
	return call != nil && syntax.IsLocal(p.Var(left)) && slices.ContainsFunc(p.loops, func(pending pendingLoop) bool {
		return pending.loop != nil && syntax.Within(pending.body, stmt.Pos()) && pending.loop.IsElement(call.Args[len(call.Args)-1])
	})
}

func (p *Plan) isThinning(pos token.Pos) bool {
	return slices.ContainsFunc(p.thinning, func(node ast.Node) bool { return syntax.Within(node, pos) })
}

// checkObjects looks for an object, or a pointer into one, that may outlast the world's next run.
func (p *Plan) checkObjects() {
	add := func(why *report.Blocker) {
		if why != nil {
			p.Blockers = append(p.Blockers, why)
		}
	}
	for _, field := range syntax.Fields(p.t) {
		isReference := field.Embedded() && !syntax.Is[*types.Struct](field.Type())
		if p.Object.Holding(field) != nil && !represent.Movable(field) && !isReference && !p.isInWorld(field) {
			p.block(field.Pos(), "keep it behind a pointer, or outside the "+p.name(), "%s.%s cannot be part of a component", p.name(), field.Name())
		}
		if c := p.Object.Holding(field); field.Embedded() && c != nil && !c.AsIs {
			p.checkPromoted(field)
		}
	}
	sites := p.runSites()
	add(p.Unembeddable(p.Object))
	add(p.Unviewable(p.Object, sites))
	if why := p.HeldByValue(p.t); p.byValue || why != nil && len(p.sequences[p.t]) == 0 {
		p.checkValues()
	} else {
		add(why)
	}
	for _, cause := range p.Stashed(p.t, p.isOwnPlumbing) {
		if !p.isBlockedAt(cause.Pos) {
			p.block(cause.Pos, "pass on the fields that are needed", "a %s %s, and may outlive its entity there", p.name(), cause.What)
		}
	}
	exempt := slices.Concat(p.containerValues(), p.emptied, p.loners)
	for _, kept := range p.filters {
		for _, id := range append(slices.Clip(p.Mentions(kept)), p.Definition(kept)) {
			exempt = append(exempt, id)
		}
	}
	isObject := func(v effects.Value) bool {
		return (effects.Carries(v.Type, p.t) || p.FlowOf(p.t).Has(v)) && !p.holds(v.Field)
	}
	for _, container := range p.overwritten {
		if p.slots { // the old entity stays as it is until the next run
			break
		}
		if pos := p.HeldAcross([]ast.Node{container}, func(v effects.Value) bool {
			return isObject(v) && !syntax.Is[*types.Pointer](syntax.Deref(v.Type)) || p.isInView(v.Field)
		}, exempt...); pos.IsValid() {
			p.block(container.Pos(), "remove the old object, and append the new one", "this replaces a %s that is still used at %s", p.name(), p.Position(pos))
		}
	}
	if pos := p.HeldAcross(sites, isObject, exempt...); pos.IsValid() {
		p.blockStaleView(pos)
	}
	if !p.keepsViews() {
		p.compareEntities()
	}
}

// checkPromoted looks for a method that the type would lose, once an embedded field lies one level deeper.
func (p *Plan) checkPromoted(field *types.Var) {
	fields := syntax.Fields(p.t)
	for method := range types.NewMethodSet(types.NewPointer(p.t)).Methods() {
		if name, path := method.Obj().Name(), method.Index(); len(path) > 1 && fields[path[0]] == field && slices.ContainsFunc(fields, func(other *types.Var) bool {
			found, _, _ := types.LookupFieldOrMethod(other.Type(), true, method.Obj().Pkg(), name)
			return other != field && other.Embedded() && found != nil
		}) {
			p.block(field.Pos(), "declare "+name+" on "+p.name()+" itself", "%s gets %s from %s, and would not once that is in a component", p.name(), name, field.Name())
		}
	}
}

// containerValues returns the expressions that will be lists, or pointers to lists, and so never go stale.
func (p *Plan) containerValues() (all []ast.Expr) {
	for container := range p.containers {
		all = append(all, container)
		if star, ok := container.(*ast.StarExpr); ok {
			all = append(all, star.X)
		}
	}
	return all
}

// runSites returns the code at which the type's rows may move.
func (p *Plan) runSites() (sites []ast.Node) {
	for _, call := range p.rowMoves() {
		sites = append(sites, call.Fun)
	}
	return sites
}

func (p *Plan) blockStaleView(pos token.Pos) {
	if !p.isBlockedAt(pos) {
		p.block(pos, "look it up again afterwards", "a %s is used after its systems have run, which moves the components that it points to", p.name())
	}
}

// isOwnPlumbing reports whether pos is in a call of a world, or declares a container.
func (p *Plan) isOwnPlumbing(pos token.Pos) bool {
	if slices.ContainsFunc(p.Holders, func(holder *types.Var) bool { return holder.Pos() == pos }) {
		return true
	}
	return slices.ContainsFunc(p.runs[p.t], func(call *ast.CallExpr) bool { return syntax.Within(call, pos) }) ||
		slices.ContainsFunc(p.pushes, func(call *ast.CallExpr) bool { return call.Lparen == pos }) ||
		slices.ContainsFunc(p.turns, func(stmt ast.Stmt) bool { return syntax.Within(stmt, pos) })
}

// compareEntities rewrites a == b, since each view is a new one.
func (p *Plan) compareEntities() {
	for _, test := range p.compared[p.t] {
		p.replace(test, func(buf *edit.Buffer) string {
			text := bridge(buf, test) + "Same(" + buf.Node(test.X) + ", " + buf.Node(test.Y) + ")"
			if test.Op == token.NEQ {
				return "!" + text
			}
			return text
		})
	}
}

// isInView reports whether a field is part of a component that the object points to.
func (p *Plan) isInView(field *types.Var) bool {
	return field != nil && slices.ContainsFunc(syntax.Fields(p.t), func(view *types.Var) bool {
		return represent.IsComponent(p.t, view) && syntax.HasField(view.Type(), field)
	})
}
