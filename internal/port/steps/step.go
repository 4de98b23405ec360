package steps

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/molt/molt/internal/effects"
	"github.com/molt/molt/internal/port/naming"
	"github.com/molt/molt/internal/port/report"
	"github.com/molt/molt/internal/syntax"
)

// A Step is neighbouring leaves that belong together, and become one function and one system.
type Step struct {
	Nodes []*Node
	Frame *Frame
	Needs
	Writes []*types.Var
	// Late is set if its system runs after the loop.
	Late bool
	// Guards are the tests that its system repeats, and Guarding what those need.
	Guards   []*Node
	Guarding Needs
}

// Stmts returns the step's statements.
func (s *Step) Stmts() (stmts []ast.Stmt) {
	for _, n := range s.Nodes {
		stmts = append(stmts, n.Stmts...)
	}
	return stmts
}

// AllFields returns the fields that the step's system uses.
func (s *Step) AllFields() []*types.Var { return union(s.Fields, s.Guarding.Fields) }

// IsConditional reports whether the step has branches.
func (s *Step) IsConditional() bool { return slices.ContainsFunc(s.Nodes, (*Node).isConditional) }

// IsWholeFunction reports whether the step is all of a function that the loop calls.
func (s *Step) IsWholeFunction() bool {
	return s.Frame.Decl != nil && slices.Equal(s.Stmts(), s.Frame.Decl.Body.List)
}

// MaxComponents is the most that a system takes beside its inputs.
const MaxComponents = 5

// countGroups returns the fewest components that the fields can be put in.
func countGroups(fields []*types.Var) int {
	groups := map[string]bool{}
	for _, field := range fields {
		groups[naming.Family(field)] = true
	}
	return len(groups)
}

// group joins the lifted leaves into steps. One begins at each of the starts, which it adds to.
func (p *Planner) group(pass *Pass, starts map[ast.Stmt]bool) (steps []*Step) {
	for _, n := range pass.nodes {
		if !n.Lifted {
			continue
		}
		if len(steps) == 0 || starts[n.Stmts[0]] || !steps[len(steps)-1].takes(n) || p.InPlace && p.seesResult(n, steps[len(steps)-1]) {
			starts[n.Stmts[0]] = true
			s := &Step{Frame: n.Frame, Late: n.Late}
			for _, guard := range n.Under {
				if !guard.onlyTestsNil() && !p.InPlace {
					s.Guards = append(s.Guards, guard)
					s.Guarding.add(guard.Needs)
				}
			}
			steps = append(steps, s)
		}
		s := steps[len(steps)-1]
		s.Nodes, s.Writes = append(s.Nodes, n), union(s.Writes, written(n.effects))
		s.add(n.Needs)
	}
	return steps
}

// seesResult reports whether a leaf may read what a step writes by another way than its element. The step has to have
// stored its result by then.
func (p *Planner) seesResult(n *Node, s *Step) bool {
	return slices.ContainsFunc(s.Nodes, func(earlier *Node) bool {
		return slices.ContainsFunc(n.allEffects(), func(e *effects.Effects) bool {
			_, _, found := p.Conflict(e, earlier.effects, false)
			return found
		})
	})
}

// takes reports whether a leaf follows the step's last and belongs with it: it writes the same thing in the same
// manner, or both are in a short function of their own.
func (s *Step) takes(n *Node) bool {
	last := s.Nodes[len(s.Nodes)-1]
	if _, after := last.siblings(); len(after) == 0 || after[0] != n || n.Late != s.Late || countGroups(union(s.AllFields(), n.Fields)) > MaxComponents {
		return false
	}
	f := n.Frame
	if (&Step{Frame: f, Nodes: []*Node{n}, Needs: n.Needs}).OnlyCalls() != nil || s.OnlyCalls() != nil {
		return false
	}
	if f.Decl != nil && !naming.IsVague(f.Decl.Name.Name) && f.depth() > 1 && !slices.ContainsFunc(f.Nodes, func(n *Node) bool { return !n.Lifted }) {
		return true
	}
	// A definition is worked out once, at the top of the function.
	if slices.ContainsFunc(n.Definitions, func(d *Node) bool { return d.Pos() > s.Nodes[0].Pos() }) {
		return false
	}
	return last.isConditional() == n.isConditional() && slices.ContainsFunc(written(n.effects), func(field *types.Var) bool {
		return slices.ContainsFunc(s.Writes, func(other *types.Var) bool { return other == field || naming.Akin(other, field) })
	})
}

// Uses returns the fields of a type that a loop uses of its own elements, or only those that it writes.
func (pass *Pass) Uses(t *types.Named, onlyWritten bool) (fields []*types.Var) {
	for _, n := range pass.nodes {
		for _, a := range n.effects.Accesses {
			if first := a.Place.At(1); a.Own && (a.Write || !onlyWritten) && first != nil && syntax.HasField(t, first.Field) {
				fields = union(fields, []*types.Var{first.Field})
			}
		}
	}
	return fields
}

// Kept explains each statement that writes an object of a type and stays in the loop.
func (pass *Pass) Kept(t *types.Named) (why []*report.Blocker) {
	for _, n := range pass.nodes {
		if n.Why != nil && n.Frame.Type == t {
			why = append(why, n.Why)
		}
	}
	return why
}

// Calls returns the functions of a type's that the loop gives its elements to.
func (pass *Pass) Calls(t *types.Named) (decls []*ast.FuncDecl) {
	for _, n := range pass.nodes {
		for _, f := range n.Frames {
			if f.Type == t {
				decls = union(decls, []*ast.FuncDecl{f.Decl})
			}
		}
	}
	return decls
}

// IsFlag reports whether a field is a bool.
func IsFlag(field *types.Var) bool {
	basic, ok := field.Type().Underlying().(*types.Basic)
	return ok && basic.Kind() == types.Bool
}
