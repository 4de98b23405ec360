package plan

import (
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"

	"github.com/molt/molt/internal/effects"
	"github.com/molt/molt/internal/port/fusion"
	"github.com/molt/molt/internal/port/index"
	"github.com/molt/molt/internal/port/passes"
	"github.com/molt/molt/internal/port/report"
)

// anyPhase selects every node, also before the tree is shared out.
const anyPhase Phase = 0

func (t *tree) in(phase Phase) []*Node {
	return slices.DeleteFunc(slices.Clone(t.nodes), func(n *Node) bool { return phase != anyPhase && n.Phases&phase == 0 })
}

// advances returns how many parts of the element n both reads and writes.
func (n *Node) advances() (count int) {
	for _, e := range n.effects.Effects {
		if e.IsOwn() && e.Mode != effects.Read && n.effects.Find(func(read effects.Effect) bool {
			return read.IsOwn() && read.Type == e.Type && read.Mode == effects.Read && read.Path.Meets(e.Path)
		}) != nil {
			count++
		}
	}
	return count
}

// importance ranks passes by how much they look like a step of the simulation: statements that run
// for every element count most.
func (t *tree) importance() (score int) {
	for _, n := range t.nodes {
		switch n.Stmt.(type) {
		case *ast.AssignStmt, *ast.IncDecStmt:
			if n.Kind == Statement && !t.storesByCall(n) {
				score += 4 * n.advances()
			}
		}
		score += min(n.advances(), 1) + min(n.stores(), 1)
	}
	if t.isLasting() {
		return 2 * score
	}
	return score
}

// isLasting reports whether the container outlives the frame. A loop over a temporary one mostly
// handles an event, such as the bullets that a shield has hit.
func (t *tree) isLasting() bool {
	holder := t.pass.Holder()
	return holder != nil && (holder.IsField() || index.IsGlobal(holder) || holder.Kind() == types.ParamVar) || t.pass.Kind == passes.Batch
}

// storesByCall reports whether n assigns to nothing of the element, so that its stores lie in what it calls.
func (t *tree) storesByCall(n *Node) bool {
	s, ok := n.Stmt.(*ast.AssignStmt)
	return ok && !t.Locate(n.Unit.Scope, s.Lhs[0]).IsOwn()
}

// isNested reports whether the loop is the inner one of a pair, as in a test for collisions.
func (t *tree) isNested() bool {
	for node := t.Parent(t.pass.Stmt); node != t.pass.Func.Node; node = t.Parent(node) {
		switch node.(type) {
		case *ast.ForStmt, *ast.RangeStmt:
			return true
		}
	}
	return false
}

// isMain reports whether t is the type's main pass, or calls the same method as that does.
func (d *draft) isMain(t *tree) bool {
	first := d.trees[0]
	return t.pass == first.pass || len(t.units) > 1 && len(first.units) > 1 && t.units[1].Method == first.units[1].Method
}

// steps reports whether the phase works out a field's new value from its old one.
func (t *tree) steps(phase Phase) bool {
	return slices.ContainsFunc(t.in(phase), func(n *Node) bool { return n.advances() > 0 })
}

// derives reports whether the pure function works out a field from the element's others.
func (t *tree) derives() bool {
	return slices.ContainsFunc(t.in(Pure), func(n *Node) bool {
		return n.effects.Find(func(e effects.Effect) bool { return e.Mode == effects.Read && e.Base == effects.Own }) != nil
	})
}

// onlyCounts reports whether the nodes do no more than count and set flags.
func (t *tree) onlyCounts(nodes []*Node) bool {
	return !slices.ContainsFunc(nodes, func(n *Node) bool {
		return t.addsField(n) || n.effects.Find(func(e effects.Effect) bool {
			return e.IsOwn() && e.Mode != effects.Read && (e.PartType() == nil || !index.HasInfo(e.PartType(), types.IsInteger|types.IsBoolean))
		}) != nil
	})
}

func movesFloat(n *Node) bool {
	return len(ownFloats(n.effects, effects.Write)) > 0
}

// addsField reports whether n adds one of the element's fields to another, as a move does.
func (t *tree) addsField(n *Node) (found bool) {
	for _, root := range n.syntax {
		ast.Inspect(root, func(node ast.Node) bool {
			if s, ok := node.(*ast.AssignStmt); ok && (s.Tok == token.ADD_ASSIGN || s.Tok == token.SUB_ASSIGN) && t.Locate(n.Unit.Scope, s.Lhs[0]).IsOwn() {
				found = found || t.Of(n.Unit.Scope, s.Rhs[0]).Find(func(e effects.Effect) bool { return e.Base == effects.Own }) != nil
			}
			return true
		})
	}
	return found
}

// outcome is Lifted if the main pass, or one that moves the objects, has most of its stores lifted,
// unless those are mere counters and a larger step stays behind.
func (d *draft) outcome(chosen []*tree) report.Outcome {
	movesElsewhere := slices.ContainsFunc(d.trees, func(t *tree) bool {
		return slices.ContainsFunc(t.nodes, func(n *Node) bool {
			return (n.Phases != Pure || !slices.Contains(chosen, t)) && n.advances() > 0 && movesFloat(n)
		})
	})
	switch {
	case slices.ContainsFunc(chosen, func(t *tree) bool {
		isStep := d.isMain(t) || slices.ContainsFunc(t.in(Pure), t.addsField)
		return isStep && t.isMostlyLifted() && (!t.onlyCounts(t.in(Pure)) || !movesElsewhere)
	}):
		return report.Lifted
	case len(chosen) > 0:
		return report.Partial
	}
	return report.Refused
}

// describe lists the passes, each with why its stores stay, and the type's blockers.
func (d *draft) describe(chosen []*tree) {
	const mostBlockers = 3
	d.Passes, d.Blockers = nil, nil
	for _, t := range d.trees {
		pass := Pass{Pass: t.pass}
		for _, u := range t.units[1:] {
			pass.Calls = append(pass.Calls, u.Method)
		}
		if why := d.stopped[t.pass]; why != nil {
			pass.Kept = append(pass.Kept, *why)
		}
		for _, n := range t.nodes {
			if n.stores() > 0 && n.Phases != Pure && n.demoted != nil && !slices.Contains(pass.Kept, *n.demoted) {
				pass.Kept = append(pass.Kept, *n.demoted)
			}
		}
		if d.Outcome != report.Lifted && len(d.Blockers) == 0 {
			d.Blockers = pass.Kept[:min(len(pass.Kept), mostBlockers)]
		}
		d.Passes = append(d.Passes, pass)
	}
	slices.SortStableFunc(d.Passes, func(a, b Pass) int { return int(a.Stmt.Pos() - b.Stmt.Pos()) })
}

// access returns the names of the fields that the pure function reads and writes.
func (t *tree) access() (reads, writes []string) {
	fields := t.pass.Type.Underlying().(*types.Struct)
	for i := range fields.NumFields() {
		for _, n := range t.in(Pure) {
			for _, e := range n.effects.Effects {
				switch {
				case e.Base != effects.Own || e.Path.First() != i:
				case e.Mode == effects.Read:
					reads = append(reads, fields.Field(i).Name())
				default:
					writes = append(writes, fields.Field(i).Name())
				}
			}
		}
	}
	return slices.Compact(reads), slices.Compact(writes)
}

var coordinate = regexp.MustCompile(`(\.[xyXY]|[a-z][XY])$`)

// role returns a word for what the nodes' component holds.
func (t *tree) role(nodes []*Node) string {
	moves := func(n *Node) bool {
		return t.addsField(n) && movesFloat(n) || n.effects.Find(func(e effects.Effect) bool {
			part := e.PartType()
			return e.IsOwn() && e.Mode != effects.Read && part != nil &&
				(coordinate.MatchString(t.Describe(e.Place)) || index.Is[*types.Struct](part) && fusion.HasFloat(part))
		}) != nil
	}
	switch {
	case slices.ContainsFunc(nodes, moves):
		return "Motion"
	case t.onlyCounts(nodes):
		return "Timer"
	}
	return "State"
}
