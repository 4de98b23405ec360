package port

import (
	"go/types"

	"github.com/molt/molt/internal/port/bakers"
	"github.com/molt/molt/internal/port/plan"
	"github.com/molt/molt/internal/port/report"
	"github.com/molt/molt/internal/port/rewrite"
)

// isComponent reports whether a tree of GameObjects updates the type, and no loop of the game's does.
func (s *survey) isComponent(named *types.Named) bool {
	return len(s.passes[named]) == 0 && bakers.Update(s.Index, named) != nil
}

// portComponent reports on such a type and makes its edits, if there are any.
func (p *porter) portComponent(s *survey, rewriter *rewrite.Rewriter, named *types.Named, into *report.Type) (changed bool, err error) {
	planned := bakers.New(s.Planner, named, p.opts.Stage == Split)
	*into = s.describe(&plan.Plan{Type: named, Outcome: planned.Outcome, Earlier: planned.Earlier, Blockers: planned.Blockers})
	if !planned.Outcome.InECS() {
		return false, nil
	}
	update := bakers.Update(s.Index, named)
	into.Layout = report.Mirror
	into.Passes = []report.Pass{{
		Position: s.Position(update.Node.Pos()), EndLine: s.Position(update.Node.End()).Line,
		Function: s.ProfileName(update), Container: "the tree", Calls: []string{s.ProfileName(update)}, Kept: planned.Kept,
	}}
	if !planned.Changes() {
		return false, nil
	}
	if err = planned.Write(rewriter, into); err == nil {
		into.Passes[0].System = into.Systems[0].Name
	}
	return true, err
}
