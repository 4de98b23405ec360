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
		p.checkIdentity()
	}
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
	var at []token.Pos
	for array := range p.arrays() {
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
	return l != nil && (l.Form == loops.Ranging || l.Form == loops.Counting) && p.Same(l.Container, left) &&
		(l.Limit == nil || types.ExprString(l.Limit) == types.ExprString(made.Args[1]) && !p.changesCount(l.Limit, l)) &&
		!slices.ContainsFunc(p.Jumps(syntax.LoopBody(l.Stmt)), func(jump ast.Stmt) bool { _, leaves := jump.(*ast.ReturnStmt); return !leaves }) &&
		p.Changes(l.Key, syntax.LoopBody(l.Stmt)) == nil &&
		slices.ContainsFunc(l.Body, func(s ast.Stmt) bool { slot, _ := syntax.Single(s); return l.IsSlot(slot) })
}

// checkIdentity looks for a comparison of pointers that cannot be rewritten. Two views of one entity are not equal.
func (p *Plan) checkIdentity() {
	var at []token.Pos
	if pos := p.FlowOf(p.t).Compared; pos.IsValid() {
		at = append(at, pos)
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
		l := pending.loop
		if l == nil || l.Filter() == nil || !pending.frozen {
			continue
		}
		if l.Filter().InPlace && p.Recovers(l.Stmt).IsValid() {
			p.block(l.Stmt.Pos(), "collect into a new slice", "a panic in this filter may be recovered from, with the slice half overwritten")
		}
		if sel, ok := l.Container.(*ast.SelectorExpr); ok && p.changesDuring(sel.X, pending.body) && !p.isBlockedAt(l.Stmt.Pos()) {
			p.block(l.Stmt.Pos(), "switch after the filter", "%s may change during this filter, which then gives its result to another owner", types.ExprString(sel.X))
		}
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

// checkSlots looks for a pointer to a struct that lasts while its slice changes. It stays with the slot, or with the
// old array, and a view would stay with the entity.
func (p *Plan) checkSlots() {
	sites := sitesOf(slices.DeleteFunc(slices.Clone(p.ops), func(o op) bool {
		left, _ := syntax.Single(o.stmt)
		_, setsSlot := left.(*ast.IndexExpr)
		return setsSlot
	}))
	exempt := slices.Collect(maps.Keys(p.containers))
	for _, o := range p.ops {
		if _, right := syntax.Single(o.stmt); right != nil {
			exempt = append(exempt, right)
			for part := range syntax.All[*ast.SliceExpr](right) {
				exempt = append(exempt, part)
			}
		}
	}
	for _, decl := range p.Funcs {
		for e := range syntax.All[ast.Expr](decl) {
			if v := p.Var(e); syntax.IsLocal(v) && (slices.Contains(p.filters, v) || v.Type() == types.Type(p.t) && !p.isPointedTo(v) || p.isNewObject(e)) {
				exempt = append(exempt, e)
			}
			p.checkSpread(e)
			p.checkDelayed(e)
		}
	}
	isSlot := func(v effects.Value) bool {
		return v.Field == nil && v.Type != types.Type(p.t) && effects.Carries(v.Type, p.t)
	}
	if len(sites) > 0 {
		if pos := p.HeldAcross(sites, isSlot, exempt...); pos.IsValid() && !p.isBlockedAt(pos) {
			p.block(pos, "add and remove after this, or look it up again", "this uses a pointer into a slice of %s that has changed since, and may lead to another one or to an old copy", p.name())
		}
	}
	for _, v := range slices.SortedFunc(maps.Keys(p.viewed), func(a, b *types.Var) int { return int(a.Pos() - b.Pos()) }) {
		if p.Outlives(v) {
			p.block(v.Pos(), "take a pointer to the element in place of the copy", "%s is a copy of a %s, and a pointer to it is kept", v.Name(), p.name())
		}
	}
}

func (p *Plan) isPointedTo(v *types.Var) bool {
	return !p.viewed[v] && slices.ContainsFunc(p.Mentions(v), func(id *ast.Ident) bool {
		_, isAddress := p.Parent(id).(*ast.UnaryExpr)
		return isAddress
	})
}

// checkDelayed looks for a copy that is made for a call which runs later.
func (p *Plan) checkDelayed(e ast.Expr) {
	var copied []ast.Expr
	switch e := e.(type) {
	case *ast.CallExpr:
		if _, isDeferred := p.Parent(e).(*ast.DeferStmt); isDeferred {
			copied = p.Arguments(e)
		}
	case *ast.SelectorExpr:
		if p.Selections[e] != nil && p.Selections[e].Kind() == types.MethodVal && p.CallAt(e.Sel) == nil {
			copied = []ast.Expr{e.X}
		}
	}
	if slices.ContainsFunc(copied, func(value ast.Expr) bool { return p.TypeOf(value) == types.Type(p.t) }) && !p.isBlockedAt(e.Pos()) {
		p.block(e.Pos(), "pass the fields that it needs", "this copies a %s for a later call, and the copy would share its components", p.name())
	}
}

// checkSpread looks for structs that are copied from one slice that is no container to another.
func (p *Plan) checkSpread(e ast.Expr) {
	call := p.Builtin(e, "copy")
	if spread := p.Builtin(e, "append"); spread != nil && spread.Ellipsis.IsValid() {
		call = spread
	}
	if call == nil || call != e || elementOf(p.TypeOf(call.Args[1])) != p.t || p.isHandled(call.Args[0]) || p.isBlockedAt(e.Pos()) {
		return
	}
	if _, isMade := ast.Unparen(call.Args[1]).(*ast.CallExpr); !isMade {
		p.block(e.Pos(), "use a []*"+p.name(), "this copies %s structs, and the copies would share their components", p.name())
	}
}
