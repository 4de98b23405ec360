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
	Refuse func(l *loops.Loop, t *types.Named, home *types.Package, needs Needs) *report.Blocker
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

// distribute lifts every candidate, and then takes back those that depend on what stays, until none does.
func (p *Planner) distribute(pass *Pass) {
	for n, isCandidate := range pass.candidates {
		if isCandidate {
			n.Why = p.pinned[n.Stmts[0]]
			n.Lifted, n.Late = n.Why == nil && len(pass.Blockers) == 0, false
		}
	}
	for changed := true; changed; {
		changed = false
		for i, n := range pass.nodes {
			if !n.Lifted {
				continue
			}
			if n.Why = p.pointless(pass, i); n.Why == nil && !p.InPlace {
				n.Why = p.dependence(pass, i)
			}
			n.Lifted, changed = n.Why == nil, changed || n.Why != nil
		}
	}
	if p.InPlace {
		return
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
		onlySetsFlags := !slices.ContainsFunc(n.subjects(), func(field *types.Var) bool { return !IsFlag(field) })
		if isCandidate && !n.Lifted && !onlySetsFlags && !n.isOccasional() && p.pinned[n.Stmts[0]] == nil && !slices.ContainsFunc(n.Inputs, func(in *Input) bool { return in.Risky }) {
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
			// A turn that takes an exit is skipped by that one's test, whatever it does to the other tests.
			isSkipped := other.excludes(n) && !repeated.Encloses(other) && !repeated.testMayPanic()
			if _, _, found := p.Conflict(repeated.effects, other.effects, true); found && other != n && !runsAfter && !isSkipped {
				return false
			}
		}
	}
	return true
}

// testMayPanic reports whether a node has a test that does more than compare its element's own numbers and flags.
func (n *Node) testMayPanic() bool {
	if n.Cond == nil {
		return false
	}
	for e := range syntax.All[ast.Expr](n.Cond) {
		switch e := e.(type) {
		case *ast.Ident, *ast.BasicLit, *ast.ParenExpr, *ast.UnaryExpr:
		case *ast.BinaryExpr:
			if e.Op.Precedence() > token.ADD.Precedence() {
				return true
			}
		case *ast.SelectorExpr:
			if !n.Frame.IsElement(e.X) || len(n.Frame.Loop.Selections[e].Index()) > 1 || !syntax.Is[*types.Basic](n.Frame.Loop.TypeOf(e)) {
				return true
			}
		default:
			return true
		}
	}
	return false
}
