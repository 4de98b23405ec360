package plan

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/molt/molt/internal/effects"
	"github.com/molt/molt/internal/port/index"
	"github.com/molt/molt/internal/port/report"
)

func (p *Planner) blocker(pos token.Pos, reason, remedy string) *report.Blocker {
	return &report.Blocker{Position: p.Position(pos), Reason: reason, Remedy: remedy}
}

// elsewhere names pos if it lies outside the statement, in something that the statement calls.
func (p *Planner) elsewhere(pos token.Pos, stmt ast.Node) string {
	if !pos.IsValid() || index.Within(stmt, pos) {
		return ""
	}
	return " (" + p.Position(pos).String() + ")"
}

// explain words a conflict between n and what the loop does at another time.
func (t *tree) explain(n *Node, c *effects.Conflict, when string) *report.Blocker {
	if c.Cause != nil {
		return t.blocker(n.Stmt.Pos(), "the loop "+c.Cause.What+t.elsewhere(c.Cause.Pos, n.Stmt)+", which may use anything", "do that in a loop of its own")
	}
	does := func(e effects.Effect) string {
		if e.Mode == effects.Read {
			return "reads " + t.Describe(e.Place)
		}
		return "writes " + t.Describe(e.Place)
	}
	other := t.Position(c.Second.Pos).String()
	remedy := "do what " + other + " does in a loop of its own, before or after this one"
	if c.First.Base == effects.Own && c.Second.Base != effects.Own {
		remedy += " (every element then sees the others at one moment, which changes the game)"
	}
	return t.blocker(n.Stmt.Pos(), "it "+does(c.First)+", and "+other+" "+does(c.Second)+" "+when, remedy)
}

// declaredElsewhere returns a blocker if a file outside this build declares obj's name too.
func (p *Planner) declaredElsewhere(obj types.Object) *report.Blocker {
	for _, u := range p.Unseen {
		if pos := u.Declares[obj.Name()]; pos.IsValid() && u.Package == index.PackageOf(obj) {
			return p.blocker(pos, obj.Name()+" is declared again for another build", "declare it once, for all builds")
		}
	}
	return nil
}
