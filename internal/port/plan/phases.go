package plan

import (
	"slices"

	"github.com/molt/molt/internal/effects"
	"github.com/molt/molt/internal/port/report"
)

// headTries bounds the search for a place where the head ends.
const headTries = 16

// share gives each node its phases, lifting as many stores as it can.
//
// Running the phases as separate loops moves a node ahead of the later phases of earlier elements,
// and ahead of the later phases of its own element's earlier statements. It may not conflict with either.
func (t *tree) share() {
	t.markStuck()
	t.ties = t.floatTies()
	t.solve(0)
	if t.isMostlyLifted() || t.pass.Dynamic() || t.pass.Copies || t.pass.CountsByHand() || t.pass.Label != nil {
		return
	}
	var tries []int
	for _, n := range t.nodes {
		if n.demoted != nil && n.stuck == nil && len(tries) < headTries {
			tries = append(tries, n.order)
		}
	}
	for _, end := range tries {
		if t.solve(end) && t.isMostlyLifted() {
			return
		}
	}
	t.solve(0)
}

func (t *tree) score() (lifted, total int) {
	for _, n := range t.nodes {
		total += n.stores()
		if n.Phases == Pure {
			lifted += n.stores()
		}
	}
	return lifted, total
}

func (t *tree) isMostlyLifted() bool {
	lifted, total := t.score()
	return lifted > 0 && 2*lifted >= total
}

// markStuck records why a node cannot run for all elements before the rest of the loop does.
func (t *tree) markStuck() {
	body, upkeep := t.body(), t.upkeep()
	for _, n := range t.nodes {
		if n.stuck = n.impure; n.stuck != nil {
			continue
		}
		conflict := t.Conflict(n.effects, body, effects.OtherElement)
		if conflict == nil {
			conflict = t.Conflict(outside(n.effects), upkeep, effects.OtherElement)
		}
		if conflict != nil {
			n.stuck = t.explain(n, conflict, "for other elements")
		} else {
			n.stuck = t.checkProducts(n)
		}
	}
}

func outside(set *effects.Set) *effects.Set {
	rest := &effects.Set{}
	rest.Merge(set, func(e effects.Effect) bool { return e.Base != effects.Own })
	return rest
}

// solve puts the nodes before end in the head, and as many of the rest as it can in the pure
// function. It reports whether the head can run as a loop of its own.
func (t *tree) solve(end int) bool {
	for _, n := range t.nodes {
		n.demoted = n.stuck
		switch {
		case n.repeatable:
		case n.order < end && n.tailOnly:
			return false
		case n.order < end:
			n.Phases = Head
		case n.stuck == nil:
			n.Phases = Pure
		default:
			n.Phases = Tail
		}
	}
	for t.spread(); t.demoteOne(); {
		t.spread()
	}
	return end == 0 || t.headStandsAlone()
}

// spread puts each repeatable node in the phases of the nodes that need it.
func (t *tree) spread() {
	for _, n := range t.nodes {
		if n.repeatable {
			n.Phases = 0
		}
	}
	var mark func(n *Node, phase Phase)
	mark = func(n *Node, phase Phase) {
		for _, needed := range n.needed(phase) {
			if needed.repeatable && needed.Phases&phase == 0 {
				needed.Phases |= phase
				mark(needed, phase)
			}
		}
	}
	for _, n := range t.nodes {
		if !n.repeatable && n.Phases != 0 {
			mark(n, n.Phases)
		}
	}
}

func (n *Node) needed(phase Phase) []*Node {
	switch {
	case phase == Pure || len(n.needsInOrder) == 0:
		return n.needs
	case phase == Head:
		return slices.Concat(n.needs, n.needsInOrder)
	}
	return slices.Concat(n.needs, n.needsInOrder, n.needsInTail)
}

// demoteOne finds a node that cannot be in the pure function, and moves it, or whatever needs it, to
// the tail. It reports whether it found one.
func (t *tree) demoteOne() bool {
	for _, n := range t.nodes {
		if n.Phases&Pure != 0 {
			if why := t.obstacle(n); why != nil {
				t.demote(n, why)
				return true
			}
		}
		for _, needed := range n.needed(Tail) {
			if n.Phases&Tail != 0 && !needed.repeatable && needed.Phases == Pure {
				t.demote(needed, t.blocker(needed.Stmt.Pos(), "it shares a local variable or an exit with "+t.Position(n.Stmt.Pos()).String()+", which stays in container order", "keep the value in a field"))
				return true
			}
		}
	}
	for _, tie := range t.ties {
		if n := t.liftedAcross(tie); n != nil {
			t.demote(n, t.explainTie(tie))
			return true
		}
	}
	return false
}

// obstacle returns why n, which is in the pure function, cannot stay there.
func (t *tree) obstacle(n *Node) *report.Blocker {
	if n.stuck != nil {
		return n.stuck
	}
	for _, needed := range n.needs {
		if !needed.repeatable && needed.Phases != Pure {
			if needed.demoted != nil {
				return needed.demoted
			}
			return t.blocker(n.Stmt.Pos(), "it uses a local variable from "+t.Position(needed.Stmt.Pos()).String()+", which stays in container order", "keep the value in a field")
		}
	}
	for _, other := range t.nodes {
		if other.order < n.order && other.Phases&Tail != 0 || other.order > n.order && other.Phases&Head != 0 {
			if conflict := t.clash(n, other); conflict != nil {
				if other.stores() > 0 && other.demoted != nil {
					return other.demoted
				}
				return t.explain(n, conflict, "earlier in the same turn")
			}
		}
	}
	return nil
}

// clash returns why two nodes have to keep their order within one turn, or nil.
func (t *tree) clash(n, other *Node) *effects.Conflict {
	key := [2]*Node{n, other}
	conflict, ok := t.clashes[key]
	if !ok {
		if n.order < other.order && !exclusive(n, other) || other.order < n.order && !exclusive(other, n) {
			conflict = t.Conflict(n.effects, other.effects, effects.SameElement)
		}
		t.clashes[key] = conflict
	}
	return conflict
}

func (t *tree) demote(n *Node, why *report.Blocker) {
	if n.Phases&Pure == 0 {
		return
	}
	n.Phases &^= Pure
	if !n.repeatable {
		n.Phases, n.demoted = Tail, why
		return
	}
	for _, user := range t.nodes {
		if slices.Contains(user.needs, n) {
			t.demote(user, why)
		}
	}
}

// headStandsAlone reports whether the head can run for all elements before any tail does.
func (t *tree) headStandsAlone() bool {
	head, tail := &effects.Set{}, &effects.Set{}
	for _, n := range t.nodes {
		for _, phase := range []Phase{Head, Tail} {
			if n.Phases&phase != 0 && slices.ContainsFunc(n.needed(phase), func(needed *Node) bool { return needed.Phases&phase == 0 }) {
				return false
			}
		}
		if n.Phases&Head != 0 {
			head.Merge(n.effects, nil)
		}
		if n.Phases&Tail == 0 {
			continue
		}
		tail.Merge(n.effects, nil)
		if slices.ContainsFunc(t.nodes[n.order+1:], func(later *Node) bool { return later.Phases&Head != 0 && t.clash(n, later) != nil }) {
			return false
		}
	}
	// The upkeep of the container belongs to the tail, and reads what it moves.
	return head.Find(func(e effects.Effect) bool { return e.Mode != effects.Read && !e.New && t.changesContents(e) }) == nil &&
		t.Conflict(head, tail, effects.OtherElement) == nil && t.Conflict(outside(head), t.upkeep(), effects.OtherElement) == nil &&
		!slices.ContainsFunc(t.ties, t.isCut)
}
