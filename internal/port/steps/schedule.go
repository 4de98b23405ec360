package steps

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/molt/molt/internal/effects"
	"github.com/molt/molt/internal/port/loops"
	"github.com/molt/molt/internal/port/report"
	"github.com/molt/molt/internal/syntax"
)

// A Pass is a loop, with what is lifted from it.
type Pass struct {
	Loop *loops.Loop
	Root *Frame
	// Steps are in the order in which they run.
	Steps []*Step
	// Blockers are why nothing can be lifted from the loop.
	Blockers []*report.Blocker
	// ByTurns is set if the rest of the loop uses the systems' results, and an object may stand in the container twice.
	ByTurns bool

	nodes []*Node
	// candidates are the leaves that could be lifted, but for dependences.
	candidates map[*Node]bool
	repeats    bool
	// isSteady is set if the container is the same after the loop.
	isSteady bool
}

// Options say what to plan.
type Options struct {
	// Ported reports whether a type is being ported.
	Ported func(*types.Named) bool
	// Movable reports whether a field can be part of a component.
	Movable func(*types.Var) bool
	// InPlace plans functions that are called where their statements stood, and no systems.
	InPlace bool
	// Refuse returns why a type's systems cannot run at a loop, or nil. They are declared in package home.
	Refuse func(l *loops.Loop, t *types.Named, home *types.Package, fields []*types.Var) *report.Blocker
}

// A Planner plans the loops of a game together, since they may share functions.
type Planner struct {
	*effects.Program
	Options
	Passes  []*Pass
	trees   map[*loops.Loop]*Pass
	helpers map[*ast.FuncDecl]*Helper
	used    map[*ast.FuncDecl]*Helper
	moved   map[ast.Stmt][]*Node
	// pinned holds the statements that stay, in whichever loop.
	pinned map[ast.Stmt]*report.Blocker
	// Fates says what becomes of each function that statements are lifted from.
	Fates map[*ast.FuncDecl]Fate
}

// Plan plans the loops.
func Plan(p *effects.Program, all []*loops.Loop, opts Options) *Planner {
	planner := &Planner{Program: p, Options: opts, trees: map[*loops.Loop]*Pass{}, helpers: map[*ast.FuncDecl]*Helper{}, pinned: map[ast.Stmt]*report.Blocker{}}
	for _, l := range all {
		planner.add(l)
	}
	for again := true; again; again = planner.settleFunctions() {
		for _, pass := range planner.Passes {
			planner.distribute(pass)
		}
	}
	// Loops that share a function have to cut it into the same steps.
	starts := map[ast.Stmt]bool{}
	for known := -1; known < len(starts); {
		known = len(starts)
		for _, pass := range planner.Passes {
			pass.Steps = planner.group(pass, starts)
		}
	}
	planner.noteMoved()
	return planner
}

// PassOf returns the plan for a loop, or nil.
func (p *Planner) PassOf(l *loops.Loop) *Pass { return p.trees[l] }

// add plans a loop in whichever way lifts more.
func (p *Planner) add(l *loops.Loop) {
	defer p.Blame(l.Stmt.Pos())
	best := p.read(&builder{Program: p.Program, loop: l, ported: p.Ported})
	isStuck := func(n *Node) bool {
		return best.candidates[n] && !n.Lifted && len(n.Stmts) > 1 && len(p.Jumps(n.Stmts[0])) > 0
	}
	if p.distribute(best); slices.ContainsFunc(best.nodes, isStuck) {
		other := p.read(&builder{Program: p.Program, loop: l, ported: p.Ported, keepsGuards: true})
		if p.distribute(other); len(liftedIn(other.Root.Nodes)) > len(liftedIn(best.Root.Nodes)) {
			best = other
		}
	}
	p.trees[l], p.Passes = best, append(p.Passes, best)
}

func (p *Planner) read(b *builder) *Pass {
	l := b.loop
	pass := &Pass{Loop: l, Root: b.root(), candidates: map[*Node]bool{}}
	pass.nodes, p.trees[l] = b.nodes, pass
	if !slices.ContainsFunc(pass.nodes, func(n *Node) bool { return writesOwn(n.effects) }) {
		return pass
	}
	if !p.InPlace {
		pass.Blockers = p.checkLoop(l, b.upkeep)
		if b.hidden != nil && !slices.ContainsFunc(pass.nodes, func(n *Node) bool { return n.Kind == Call }) {
			pass.Blockers = append(pass.Blockers, p.Blocker(b.hidden.Pos(), "keep those objects in a container of their own",
				"this call may also go to a library, to another build, or through a struct that embeds the interface"))
		}
		if l.Hook == nil { // a tree's repeats are seen as it runs
			pass.repeats, pass.isSteady = l.HasRepeats().IsValid(), l.LeavesContainer(p.Of(l.Scope(), syntax.LoopBody(l.Stmt)))
		}
	}
	for _, n := range pass.nodes {
		if n.Kind == Leaf && writesOwn(n.effects) && n.Frame.Type != nil && p.Ported(n.Frame.Type) && (n.parent == nil || n.parent.Stmts[0] != n.Stmts[0]) && n.Stmts[0] != l.StoreBack && !n.isElse {
			n.Why = p.checkLeaf(b, n)
			pass.candidates[n] = n.Why == nil
		}
	}
	return pass
}

func (p *Planner) checkLoop(l *loops.Loop, upkeep []ast.Node) []*report.Blocker {
	scope := l.Scope()
	scope.Ignored = upkeep
	all := p.Of(scope, syntax.LoopBody(l.Stmt))
	why := l.VisitsEachOnce(all)
	if all.Unknown.Found() {
		why = append(why, p.Blocker(all.Unknown.Pos, "move that into a second loop", "the loop %s, which may read or change any object", all.Unknown.What))
	}
	return why
}

// checkLeaf returns why a leaf cannot be a function of components, or nil. It fills in the needs.
func (p *Planner) checkLeaf(b *builder, n *Node) *report.Blocker {
	const apart = "put that in a statement of its own, after the ones that only compute"
	f, e := n.Frame, n.effects
	for _, cause := range []effects.Cause{e.Ordered, e.Unknown} {
		if cause.Found() {
			return p.Blocker(n.Pos(), apart, "this %s%s, so its order matters", cause.What, p.at(cause.Pos, n))
		}
	}
	if i := slices.IndexFunc(n.Stmts, b.isUpkeep); i >= 0 {
		return p.Blocker(n.Stmts[i].Pos(), apart, "this also adds or removes elements")
	}
	if a, found := e.Find(func(a effects.Access) bool { return a.Write && !a.Own }); found {
		return p.Blocker(n.Pos(), apart, "this also %s%s", a, p.at(a.Pos, n))
	}
	for _, stmt := range n.Stmts {
		switch {
		case b.changesOuterLocal(f, stmt):
			return p.Blocker(stmt.Pos(), apart, "this also changes a variable that lasts longer than a turn")
		case len(p.Jumps(stmt)) > 0 && (!b.onlyEndsTurn(f, stmt) || n.End() != f.Body().List[len(f.Body().List)-1].End()):
			return p.Blocker(p.Jumps(stmt)[0].Pos(), "change the fields in one statement, and test them in another", "this may skip statements that keep their order")
		}
		for _, v := range b.declared(stmt) {
			if uses := p.Mentions(v); len(uses) > 0 && uses[len(uses)-1].Pos() > n.End() {
				return p.Blocker(stmt.Pos(), "keep it in a field, or work it out again there", "this shares %s with a statement that keeps its order", v.Name())
			}
		}
	}
	if pos := p.Recovers(n.Stmts[0]); pos.IsValid() {
		return p.Blocker(p.inGame(pos, n), "recover around something smaller than the update", "a panic in the update may be recovered from, and would leave other objects half done")
	}
	return p.findNeeds(n)
}

func (p *Planner) findNeeds(n *Node) *report.Blocker {
	s := &scanner{Planner: p, isElement: n.Frame.IsElement, t: n.Frame.Type, node: n, code: span{n.Pos(), n.End()}}
	for _, stmt := range n.Stmts {
		s.scan(stmt)
	}
	if n.Needs = s.Needs; s.why != nil {
		return s.why
	}
	for _, helper := range n.Helpers {
		if p.PackageAt(helper.Decl.Pos()) != p.PackageAt(n.Pos()) && !helper.Decl.Name.IsExported() {
			return p.Blocker(n.Pos(), "move this into a method of "+n.Frame.Type.Obj().Name(), "this calls into another package")
		}
	}
	for _, reads := range append([]*effects.Effects{n.effects}, n.reads...) {
		if x, y, found := p.Conflict(reads, n.effects, false); found {
			if x.Own {
				x = y
			}
			return p.Blocker(x.Pos, "read the others in a loop of its own first, and keep what this needs in a field", "this %s of other objects, which earlier turns have changed", x)
		}
	}
	if p.InPlace && !n.isThere() {
		return p.Blocker(n.Pos(), "test for nil first", "this copes with a nil %s, which a call on its components would not", n.Frame.Type.Obj().Name())
	}
	if p.InPlace {
		return nil
	}
	all := n.Needs
	for _, guard := range n.Under {
		if guard.onlyTestsNil() {
			continue
		}
		s := &scanner{Planner: p, isElement: guard.Frame.IsElement, t: n.Frame.Type, node: guard, code: guard.Cond}
		if s.scan(guard.Cond); s.why == nil && (len(s.Definitions)+len(s.Constants) > 0 || guard.Frame.Type == nil || !p.canStandIn(guard, n)) {
			s.refuse(guard.Pos(), "test only the object's own fields there", "a system could not repeat this test")
		}
		if guard.Needs = s.Needs; s.why != nil {
			return s.why
		}
		all.add(s.Needs)
	}
	if countGroups(all.Fields) > MaxComponents {
		return p.Blocker(n.Pos(), "cut it into smaller steps", "this uses more than %d components", MaxComponents)
	}
	if slices.ContainsFunc(all.Inputs, func(in *Input) bool { return in.Risky }) && (len(n.Under) > 0 || types.IsInterface(n.Frame.Loop.Element) || n.Frame.Loop.Outer != nil || n.Frame.Loop.Limit != nil || n.Frame.Loop.Hook != nil) {
		return p.Blocker(n.Pos(), "work out the call's arguments before the loop", "working out an argument for this may panic, and not every turn does so")
	}
	return p.Refuse(n.Frame.Loop, n.Frame.Type, p.PackageAt(n.Pos()), all.Fields)
}

// canStandIn reports whether a guard's condition means the same in the package of a leaf.
func (p *Planner) canStandIn(guard, n *Node) bool {
	if p.PackageAt(guard.Pos()) == p.PackageAt(n.Pos()) {
		return true
	}
	for id := range syntax.All[*ast.Ident](guard.Cond) {
		if obj := p.Uses[id]; obj != nil && obj.Pkg() == p.PackageAt(guard.Pos()) && !guard.Frame.IsElement(id) {
			return false
		}
	}
	return true
}

// NilTest returns the test by which a guard or a branch first skips nil elements, or nil. Those have no entities.
func (n *Node) NilTest() *ast.BinaryExpr {
	joins, skips := token.LAND, token.NEQ
	if n.Kind == Guard {
		joins, skips = token.LOR, token.EQL
	}
	test, _ := n.Cond.(*ast.BinaryExpr)
	for test != nil && test.Op == joins {
		test, _ = test.X.(*ast.BinaryExpr)
	}
	if test == nil || test.Op != skips || !n.Frame.IsElement(comparedWithNil(n.Frame.Loop.Index, test)) {
		return nil
	}
	return test
}

func (n *Node) onlyTestsNil() bool { return n.NilTest() != nil && n.NilTest() == n.Cond }

// distribute lifts every candidate, and then takes back those that depend on what stays, until none does.
func (p *Planner) distribute(pass *Pass) {
	for n, isCandidate := range pass.candidates {
		if isCandidate {
			n.Why = p.pinned[n.Stmts[0]]
			n.Lifted, n.Late = n.Why == nil && len(pass.Blockers) == 0, false
		}
	}
	if p.InPlace {
		return
	}
	for changed := true; changed; {
		changed = false
		for i, n := range pass.nodes {
			if n.Lifted {
				n.Why = p.dependence(pass, i)
				n.Lifted, changed = n.Why == nil, changed || n.Why != nil
			}
		}
	}
	if pass.isSteady && !pass.repeats && len(pass.Blockers) == 0 {
		p.postpone(pass)
	}
	pass.ByTurns = pass.repeats && slices.ContainsFunc(pass.nodes, func(n *Node) bool {
		return n.Lifted && slices.ContainsFunc(pass.nodes, func(other *Node) bool {
			return p.runs(other) && slices.ContainsFunc(n.allEffects(), func(e *effects.Effects) bool {
				_, _, found := p.Conflict(e, other.effects, true)
				return found
			})
		})
	})
}

// postpone does the same for systems that run after the loop, with the candidates that are left.
func (p *Planner) postpone(pass *Pass) {
	for n, isCandidate := range pass.candidates {
		// A flag reads better beside what else happens when it is set.
		onlySetsFlags := len(transformed(n.effects)) == 0 && !slices.ContainsFunc(written(n.effects), func(field *types.Var) bool { return !IsFlag(field) })
		if isCandidate && !n.Lifted && !onlySetsFlags && p.pinned[n.Stmts[0]] == nil && !slices.ContainsFunc(n.Inputs, func(in *Input) bool { return in.Risky }) {
			n.Lifted, n.Late = true, true
		}
	}
	for changed := true; changed; {
		changed = false
		for i, n := range slices.Backward(pass.nodes) {
			if n.Late && (p.dependence(pass, i) != nil || !p.canWait(pass, i)) {
				n.Lifted, n.Late, changed = false, false, true
			}
		}
	}
	for _, n := range pass.nodes {
		if n.Late {
			n.Why = nil
		}
	}
}

// canWait reports whether the guards and definitions of the leaf at i give the same once the loop is over.
func (p *Planner) canWait(pass *Pass, i int) bool {
	n := pass.nodes[i]
	for _, repeated := range slices.Concat(n.Under, n.Definitions) {
		for _, other := range pass.nodes[slices.Index(pass.nodes, repeated)+1:] {
			runsAfter := other.Late && other.Pos() > n.Pos() && other.Frame == n.Frame
			if _, _, found := p.Conflict(repeated.effects, other.effects, true); found && other != n && !runsAfter {
				return false
			}
		}
	}
	return true
}

// allEffects returns those of a leaf, and of all that is repeated for it.
func (n *Node) allEffects() []*effects.Effects {
	all := append([]*effects.Effects{n.effects}, n.reads...)
	for _, guard := range n.Under {
		all = append(append(all, guard.effects), guard.reads...)
	}
	return all
}

// runs reports whether a node's own effects are still in the loop.
func (p *Planner) runs(n *Node) bool {
	if n.Kind == Leaf && n.parent != nil && n.parent.Kind == Call && n.parent.Stmts[0] == n.Stmts[0] { // what follows the call
		return n.parent.Stays()
	}
	return n.Stays()
}

// dependence returns why the leaf at i cannot overtake what stays, or nil.
func (p *Planner) dependence(pass *Pass, i int) *report.Blocker {
	n := pass.nodes[i]
	for at, other := range pass.nodes {
		isEarlier := at < i && shareTurns(other, n)
		switch {
		case other == n:
		case other.Lifted:
			if why := p.betweenSystems(n, other, at < i); why != nil {
				return why
			}
		case !p.runs(other):
		case isEarlier && other.mayskip(p.Index, n):
			return p.Blocker(n.Pos(), "move this above line "+p.line(other), "the statement at line %s keeps its order, and may skip this one", p.line(other))
		case other.effects.Exits.Found() && slices.ContainsFunc(n.allEffects(), func(e *effects.Effects) bool { return e.MayPanic }):
			return p.Blocker(other.effects.Exits.Pos, "end the game after the loop", "the loop %s, and a later object's update may panic", other.effects.Exits.What)
		default:
			if why := p.againstRest(n, other, shareTurns(other, n) && ((at < i) != n.Late || at < i && other.defers())); why != nil {
				return why
			}
		}
	}
	return nil
}

// defers reports whether a node leaves something to run after the later statements of its function.
func (n *Node) defers() bool {
	return n.Frame.Decl != nil && slices.ContainsFunc(n.Stmts, func(stmt ast.Stmt) bool { return syntax.Has[*ast.DeferStmt](stmt) })
}

// againstRest checks a leaf against a node that stays. Passes is set if they would change places within a turn.
func (p *Planner) againstRest(n, other *Node, passes bool) *report.Blocker {
	for _, e := range n.allEffects() {
		if x, y, found := p.Conflict(e, other.effects, false); found {
			return p.Blocker(y.Pos, "move the statement at line "+p.line(other)+" into a second loop, after this one",
				"a turn %s, and another turn %s at %s", y, x, p.Position(x.Pos))
		}
		if _, y, found := p.Conflict(e, other.effects, true); found && passes {
			return p.Blocker(n.Pos(), "move this above line "+p.line(other)+", or that line into a loop before this one",
				"this has to follow line %s, which keeps its order and %s", p.line(other), y)
		}
	}
	return nil
}

// betweenSystems checks a leaf against another that is lifted. Each system finishes before the next begins.
func (p *Planner) betweenSystems(n, other *Node, otherIsEarlier bool) *report.Blocker {
	for _, e := range n.allEffects() {
		if x, _, found := p.Conflict(e, other.effects, false); found {
			return p.Blocker(x.Pos, "read the others in a loop of its own first, and keep what this needs in a field", "this %s of other objects, which earlier turns have changed", x)
		}
	}
	for _, guard := range n.Under {
		if _, y, found := p.Conflict(guard.effects, other.effects, true); found && otherIsEarlier && slices.Contains(other.Under, guard) {
			return p.Blocker(n.Pos(), "move this above line "+p.line(other), "line %s %s, so a system could not repeat the test at line %s", p.line(other), y, p.line(guard))
		}
	}
	return nil
}

// shareTurns reports whether two nodes may run for the same element.
func shareTurns(a, b *Node) bool { return a.Frame.Type == nil || a.Frame.Type == b.Frame.Type }

// mayskip reports whether a node that stays, and is no guard, may keep a later one from running.
func (n *Node) mayskip(ix *syntax.Index, later *Node) bool {
	isAround := false
	for f := later.Frame; f != nil && !isAround; f = f.caller() {
		isAround = f == n.Frame
	}
	isGuard := n.Kind == Guard && slices.Contains(later.Under, n)
	if !isAround || isGuard || n.Kind == Branch || n.Kind == Call || n.Stmts[0] == n.Frame.Loop.Stmt {
		return false
	}
	return slices.ContainsFunc(n.Stmts, func(stmt ast.Stmt) bool {
		return slices.ContainsFunc(ix.Jumps(stmt), func(jump ast.Stmt) bool { return !n.Frame.Loop.NeverRuns(jump) })
	})
}

func (f *Frame) caller() *Frame {
	if f.Call == nil {
		return nil
	}
	return f.Call.Frame
}
