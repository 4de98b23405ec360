package steps

import (
	"go/ast"
	"slices"

	"github.com/molt/molt/internal/effects"
	"github.com/molt/molt/internal/port/report"
	"github.com/molt/molt/internal/syntax"
)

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
		inSameTurn := shareTurns(other, n) && !other.excludes(n)
		isEarlier := at < i && inSameTurn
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
			if why := p.againstRest(n, other, inSameTurn && ((at < i) != n.Late || at < i && other.defers())); why != nil {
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
