package plan

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/molt/molt/internal/effects"
	"github.com/molt/molt/internal/port/index"
	"github.com/molt/molt/internal/port/report"
)

// Phase is a set of the three loops that a pass is cut into.
type Phase uint8

// The phases, in the order they run.
const (
	Head Phase = 1 << iota // in container order, before the system
	Pure                   // in the system
	Tail                   // in container order, after it
)

// Kind says what a node stands for.
type Kind uint8

// The kinds.
const (
	Statement Kind = iota // a statement that moves whole
	Guard                 // an if statement, which each phase repeats around its own share
	Exit                  // a continue or a return
	Alias                 // the declaration of another name for the element
	Call                  // a call of one of the element's methods, whose body is shared out too
	hidden                // an argument, a result, or some other thing that has no statement of its own
)

// Unit is a body whose statements are shared out among the phases: the loop's, or a method's.
type Unit struct {
	Method *index.Func // nil for the loop
	Body   *ast.BlockStmt
	Nodes  []*Node
	Scope  effects.Scope
	// Site is the node that calls the method.
	Site *Node
	// AlwaysNil is set for a method whose only result is an error that is always nil.
	AlwaysNil bool

	all       []*Node // its nodes at any depth, hidden ones too, in order
	arguments map[*types.Var]ast.Expr
}

// Node is a statement of a unit.
type Node struct {
	Kind       Kind
	Stmt       ast.Stmt
	Unit       *Unit
	Then, Else []*Node
	// Call and Callee are set for a Call.
	Call   *ast.CallExpr
	Callee *Unit
	// NilTest is set for a Guard whose condition starts by comparing the element with nil.
	NilTest *NilTest
	// Ready is set for a statement that already runs a pure function on a component.
	Ready *Ready
	// Phases are the loops in which it runs. Only a node that is free of effects can be in several.
	Phases Phase

	order      int
	syntax     []ast.Node // what it evaluates, without the nodes beneath it
	effects    *effects.Set
	repeatable bool
	tailOnly   bool
	// needs holds the nodes that must be in every phase that this one is in, needsInOrder those
	// that only the head and the tail need, and needsInTail those that only the tail does.
	needs, needsInOrder, needsInTail []*Node
	branches                         []branch
	// impure is why it cannot be in a pure function, stuck why not in a system, and demoted why the
	// present plan leaves it in the tail.
	impure, stuck, demoted *report.Blocker
	fields                 []int
	helpers                []*index.Func
}

// NilTest describes a guard such as if b == nil or if b != nil && b.alive. A system sees no nils.
type NilTest struct {
	// Rest is where the remainder of the condition starts; it is nil if there is none.
	Rest ast.Expr
	// Holds is the test's value for an element that is not nil.
	Holds bool
}

// branch is one side of a guard.
type branch struct {
	guard *Node
	then  bool
	exits bool // it ends by leaving the guard's unit
}

// Has reports whether the unit runs in the phase.
func (u *Unit) Has(phase Phase) bool {
	if u.Site != nil {
		return u.Site.Phases&phase != 0
	}
	return slices.ContainsFunc(u.all, func(n *Node) bool { return n.Phases&phase != 0 })
}

// Syntax returns what the unit evaluates in the phase.
func (u *Unit) Syntax(phase Phase) []ast.Node { return syntaxOf(u.all, phase) }

func syntaxOf(nodes []*Node, phase Phase) []ast.Node {
	var found []ast.Node
	for _, n := range nodes {
		switch {
		case n.Phases&phase == 0, phase == Pure && n.Kind == Alias:
		case phase == Pure && n.Ready != nil:
			found = append(found, n.Ready.syntax()...)
		default:
			found = append(found, n.syntax...)
		}
	}
	return found
}

// TestsNil reports whether the unit copes with a nil element.
func (u *Unit) TestsNil() bool {
	return slices.ContainsFunc(u.all, func(n *Node) bool { return n.NilTest != nil || n.Callee != nil && n.Callee.TestsNil() })
}

// Argument returns what the site passes for one of the method's parameters.
func (u *Unit) Argument(param *types.Var) ast.Expr { return u.arguments[param] }

func (u *Unit) inside(outer *Unit) bool {
	return u == outer || u.Site != nil && u.Site.Unit.inside(outer)
}

// opposite reports whether a and b lie on different sides of one guard.
func opposite(a, b *Node) bool {
	for i := range min(len(a.branches), len(b.branches)) {
		if x, y := a.branches[i], b.branches[i]; x.guard == y.guard && x.then != y.then {
			return true
		}
	}
	return false
}

// exclusive reports whether a, and b which comes later, never both run for one element.
func exclusive(a, b *Node) bool {
	return opposite(a, b) || slices.ContainsFunc(a.branches, func(x branch) bool {
		return x.exits && !slices.Contains(b.branches, x) && b.Unit.inside(x.guard.Unit)
	})
}

// dominates reports whether a has run whenever b, which comes later, runs.
func dominates(a, b *Node) bool {
	return !slices.ContainsFunc(a.branches, func(x branch) bool { return x.guard.Kind == Guard && !slices.Contains(b.branches, x) })
}

// stores returns how many parts of the element the node writes.
func (n *Node) stores() (count int) {
	for _, e := range n.effects.Effects {
		if e.IsOwn() && e.Mode != effects.Read {
			count++
		}
	}
	return count
}
