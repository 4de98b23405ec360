package finish

import (
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"

	"github.com/molt/molt/internal/effects"
	"github.com/molt/molt/internal/port/loops"
	"github.com/molt/molt/internal/syntax"
)

// checkViews looks for the ways in which a view of an entity does not act as the pointer or the slot did.
func (p *Plan) checkViews() {
	if !p.slots {
		p.checkGaps()
	}
	if !p.keepsViews() {
		p.checkIdentity()
	}
	p.checkOperands()
	p.checkOverwrites()
	p.checkFilters()
	p.checkSystems()
	if p.byValue {
		p.checkSlots()
	}
}

// shareHolders notes that the code in a function which is given several containers acts on each of them.
func (p *Plan) shareHolders() {
	widen := func(node ast.Node, holders []*types.Var) []*types.Var {
		for _, obj := range p.aliasOrder {
			if a := p.aliases[obj]; a.during != nil && syntax.Within(a.during, node.Pos()) && len(holders) > 0 && slices.Contains(a.holders, holders[0]) {
				holders = slices.Concat(holders, a.holders)
			}
		}
		return holders
	}
	for i, o := range p.ops {
		p.ops[i].holders = widen(o.stmt, o.holders)
	}
	for i, pending := range p.loops {
		p.loops[i].holders = widen(pending.body, pending.holders)
	}
}

// checkGaps looks for an element that is nil, or a struct that has no components.
func (p *Plan) checkGaps() {
	arrays := p.arrays()
	for _, e := range p.sequences[p.t] { // a struct needs its components in any slice
		if p.byValue && p.ArrayOf(e) != nil {
			arrays[p.ArrayOf(e)] = e
		}
	}
	var at []token.Pos
	for array := range arrays {
		at = append(at, p.Gaps(array)...)
	}
	slices.Sort(at)
	for _, pos := range slices.Compact(at) {
		if !p.isThinning(pos) && !p.isHandled(span{pos, pos}) && !p.isBlockedAt(pos) && !p.isFilled(p.StmtAt(pos)) &&
			!slices.ContainsFunc(p.filled, func(made ast.Node) bool { return syntax.Within(made, pos) }) {
			p.block(pos, "append each object as it is made, and no nil", "this may leave an empty slot among the %s objects, and a list of entities has none", p.name())
		}
	}
}

// isFilled reports whether a statement makes a slice, every slot of which is set by the next one that uses it.
func (p *Plan) isFilled(stmt ast.Stmt) bool {
	if stmt == nil {
		return false
	}
	left, right := syntax.Single(stmt)
	for spec := range syntax.All[*ast.ValueSpec](stmt) {
		if _, isDeclaration := stmt.(*ast.DeclStmt); isDeclaration && len(spec.Values) == 1 {
			left, right = spec.Names[0], spec.Values[0]
		}
	}
	made := p.Builtin(right, "make")
	block, at := p.Block(stmt)
	if made == nil || at < 0 || !syntax.IsLocal(p.Var(left)) {
		return false
	}
	next := slices.IndexFunc(block[at+1:], func(s ast.Stmt) bool { return len(p.MentionsIn(s, p.Var(left))) > 0 })
	if next < 0 {
		return false
	}
	l := loops.Read(p.Program, block[at+1+next])
	if l == nil || l.Form != loops.Ranging && l.Form != loops.Counting || !p.Same(l.Container, left) {
		return false
	}
	body := syntax.LoopBody(l.Stmt)
	reachesTheEnd := l.Limit == nil || types.ExprString(l.Limit) == types.ExprString(made.Args[1]) && !p.changesCount(l.Limit, l)
	maySkip := p.Changes(l.Key, body) != nil || slices.ContainsFunc(p.Jumps(body), func(jump ast.Stmt) bool { _, returns := jump.(*ast.ReturnStmt); return !returns })
	setsSlot := slices.ContainsFunc(l.Body, func(s ast.Stmt) bool { slot, _ := syntax.Single(s); return l.IsSlot(slot) })
	return reachesTheEnd && !maySkip && setsSlot
}

// checkIdentity looks for a comparison of pointers that cannot be rewritten. Two views of one entity are not equal.
func (p *Plan) checkIdentity() {
	var at []token.Pos
	for _, pos := range []token.Pos{p.FlowOf(p.t).Compared, p.KeyedBy(p.t)} {
		if pos.IsValid() {
			at = append(at, pos)
		}
	}
	for _, c := range p.comparisons() {
		if syntax.Holds(c.of, syntax.Identical(types.NewPointer(p.t))) {
			at = append(at, c.pos)
		}
	}
	slices.Sort(at)
	for _, pos := range at {
		if !p.isBlockedAt(pos) {
			p.block(pos, "mark the object in a field, or compare with == in a loop", "this compares pointers to %s objects, and each view of an entity is a new one", p.name())
		}
	}
}

type comparison struct {
	pos token.Pos
	of  types.Type
}

// comparisons returns those that the game makes by a switch, of whole arrays and structs, and in generic code.
func (g *Game) comparisons() []comparison {
	if g.hiddenComparisons != nil {
		return g.hiddenComparisons
	}
	found := []comparison{}
	for _, pkg := range g.Packages {
		for node := range syntax.All[ast.Node](pkg.Syntax...) {
			switch n := node.(type) {
			case *ast.SwitchStmt:
				if n.Tag != nil {
					found = append(found, comparison{n.Pos(), g.TypeOf(n.Tag)})
				}
			case *ast.BinaryExpr:
				if t := g.TypeOf(n.X); syntax.Is[*types.Array](t) || syntax.Is[*types.Struct](t) {
					found = append(found, comparison{n.Pos(), t})
				}
			case *ast.Ident:
				found = append(found, g.comparedArguments(n)...)
			}
		}
	}
	g.hiddenComparisons = found
	return found
}

func (g *Game) comparedArguments(id *ast.Ident) (found []comparison) {
	instance, isInstance := g.Instances[id]
	if !isInstance {
		return nil
	}
	generic, ok := g.Uses[id].Type().(interface{ TypeParams() *types.TypeParamList })
	for i := 0; ok && i < generic.TypeParams().Len(); i++ {
		if types.Comparable(generic.TypeParams().At(i)) {
			found = append(found, comparison{id.Pos(), instance.TypeArgs.At(i)})
		}
	}
	return found
}

// checkOverwrites looks for a slice that is read or replaced while an edit has it half done, or has left it behind.
func (p *Plan) checkOverwrites() {
	for _, pending := range p.loops {
		if call, ok := pending.body.(*ast.CallExpr); ok && pending.loop == nil && p.readsHolder(pending.holders, call, call.Args[0]) {
			p.block(call.Pos(), "work out what the condition needs before the call", "this condition looks at %s while %s moves its elements", pending.holders[0].Name(), types.ExprString(call.Fun))
		}
		if len(p.overwritten) == 0 {
			continue
		}
		mayRun := p.MayRun(pending.body)
		if at := slices.IndexFunc(p.overwritten, mayRun); at >= 0 && slices.ContainsFunc(p.ops, func(o op) bool { return !o.replaces && mayRun(o.stmt) }) {
			p.block(p.overwritten[at].Pos(), "append after the loop", "the loop at %s sees this only until an append moves the slice", p.Position(pending.body.Pos()))
		}
	}
}

// checkFilters looks for a filter that may end half done, or leave its result with another owner.
func (p *Plan) checkFilters() {
	for _, pending := range p.loops {
		l, filter := pending.loop, pending.body
		if !pending.frozen || l != nil && l.Filter() == nil {
			continue
		}
		if l != nil {
			filter = l.Stmt
		}
		if pending.filtersInPlace() && p.Recovers(filter).IsValid() {
			p.block(filter.Pos(), "collect into a new slice, in a loop", "a panic in this filter may be recovered from, with the slice half overwritten")
		}
		p.checkOwnerStays(pending.container(), pending.body, filter.Pos())
	}
}

// checkOwnerStays looks for code that works out a container's next value, and switches to another owner meanwhile.
func (p *Plan) checkOwnerStays(container ast.Expr, code ast.Node, at token.Pos) {
	if sel, ok := ast.Unparen(container).(*ast.SelectorExpr); ok && p.changesDuring(sel.X, code) && !p.isBlockedAt(at) {
		p.block(at, "switch afterwards", "%s may change while this runs, which then gives its result to another owner", types.ExprString(sel.X))
	}
}

// changesDuring reports whether an expression for a struct may name another one once some code has run.
func (p *Plan) changesDuring(e ast.Expr, code ast.Node) bool {
	for id := range syntax.All[*ast.Ident](e) {
		if v := p.Var(id); syntax.IsLocal(v) && !syntax.Is[*types.Struct](v.Type()) && p.Changes(v, code) != nil {
			return true
		}
	}
	_, _, found := p.Conflict(p.Of(noScope, e), p.Of(effects.Scope{Private: code}, code), true)
	return found
}

// checkSystems looks for a system that uses a container. It may touch only the components that it is given.
func (p *Plan) checkSystems() {
	for _, e := range slices.SortedFunc(maps.Keys(p.containers), func(a, b ast.Expr) int { return int(a.Pos() - b.Pos()) }) {
		if p.depthInSystems(e) >= 0 && !p.isBlockedAt(e.Pos()) {
			p.block(e.Pos(), "copy what it needs into a slice of plain values before the loop", "a system looks at %s here, and can reach only its own entities", types.ExprString(e))
		}
	}
}

// readsHolder reports whether code may look at one of some containers.
func (p *Plan) readsHolder(holders []*types.Var, code ast.Node, ignored ...ast.Node) bool {
	for e := range syntax.All[ast.Expr](code) {
		if slices.ContainsFunc(p.containers[e], func(holder *types.Var) bool { return slices.Contains(holders, holder) }) && !p.isHandled(e) && !slices.Contains(ignored, ast.Node(e)) {
			return true
		}
	}
	_, found := p.Of(effects.Scope{Private: code, Ignored: ignored}, code).Find(func(a effects.Access) bool {
		return slices.ContainsFunc(holders, func(holder *types.Var) bool { return !syntax.IsLocal(holder) && p.Covers(a.Place, holder) })
	})
	return found
}
