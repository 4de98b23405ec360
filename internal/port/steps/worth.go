package steps

import (
	"slices"

	"github.com/molt/molt/internal/effects"
	"github.com/molt/molt/internal/port/naming"
	"github.com/molt/molt/internal/port/report"
)

// pointless returns why nobody would write the leaf at i as a system, or nil. A reset or a reaction is one only for
// the sake of a real step: to stay ahead of it, or to leave nothing of their function.
func (p *Planner) pointless(pass *Pass, i int) *report.Blocker {
	n := pass.nodes[i]
	isRealStep := func(other *Node) bool {
		return other.Lifted && other.Frame.Type == n.Frame.Type && !other.isOccasional()
	}
	if !n.isOccasional() || slices.ContainsFunc(pass.nodes[i+1:], isRealStep) || !n.Frame.Stays() && slices.ContainsFunc(pass.nodes, isRealStep) {
		return nil
	}
	return p.Blocker(n.Pos(), "write a system for it, if it is to have one", "this resets a field or reacts to an event, which reads better where it is")
}

// isOccasional reports whether a leaf is a reset, or part of a reaction to something that its element meets.
func (n *Node) isOccasional() bool {
	isReaction := n.Frame.Loop.IsPaired() || slices.ContainsFunc(n.Under, func(test *Node) bool {
		return test.Encloses(n) && test.Stays() && len(test.Inputs) > 0 && len(test.Fields) > 0
	})
	return n.ignoresState() && (len(n.Inputs) == 0 || len(n.Under) > 0) || isReaction && !slices.ContainsFunc(n.subjects(), naming.Moves)
}

// ignoresState reports whether what a leaf writes does not depend on its element.
func (n *Node) ignoresState() bool {
	return !slices.ContainsFunc(append([]*effects.Effects{n.effects}, n.reads...), func(e *effects.Effects) bool {
		_, reads := e.Find(func(a effects.Access) bool { return a.Own && !a.Write })
		return reads
	})
}

// IsReset reports whether a step only sets fields to constants.
func (s *Step) IsReset() bool {
	return len(s.Inputs) == 0 && !slices.ContainsFunc(s.Nodes, func(n *Node) bool { return !n.ignoresState() })
}
