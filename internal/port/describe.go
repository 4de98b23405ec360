package port

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/molt/molt/internal/effects"
	"github.com/molt/molt/internal/port/loops"
	"github.com/molt/molt/internal/port/naming"
	"github.com/molt/molt/internal/port/report"
	"github.com/molt/molt/internal/port/represent"
	"github.com/molt/molt/internal/port/steps"
	"github.com/molt/molt/internal/port/write"
	"github.com/molt/molt/internal/syntax"
)

func (s *survey) heading(t *types.Named) report.Type {
	return report.Type{Name: nameOf(t), Package: t.Obj().Pkg().Path(), Position: s.Position(t.Obj().Pos())}
}

func addBlockers(to []report.Blocker, more ...*report.Blocker) []report.Blocker {
	for _, b := range more {
		if b != nil && !slices.Contains(to, *b) {
			to = append(to, *b)
		}
	}
	return to
}

// describe reports on a type. Written is nil if it was refused.
func (p *plan) describe(t *types.Named, written *write.Written) report.Type {
	described := p.heading(t)
	described.Outcome, described.Blockers = report.Refused, addBlockers(nil, p.refused[t]...)
	for _, pass := range p.passesOf(t) {
		l := pass.Loop.Top()
		out := report.Pass{
			Position: p.Position(l.Stmt.Pos()), EndLine: p.Position(l.Stmt.End()).Line,
			Function: p.ProfileName(l.Stmt), Container: types.ExprString(l.Container), Kept: addBlockers(nil, pass.Kept(t)...),
		}
		for _, decl := range pass.Calls(t) {
			out.Calls = append(out.Calls, p.ProfileName(decl))
		}
		if written != nil {
			out.System = written.Schedules[pass.Loop]
		}
		described.Passes = append(described.Passes, out)
	}
	if written == nil {
		return described
	}
	o := p.objects[slices.IndexFunc(p.objects, func(o *represent.Object) bool { return o.Type == t })]
	described.Components, described.Functions, described.Systems = o.Describe(), slices.Compact(written.Functions), written.Systems
	if p.isSplit {
		described.Outcome, described.Stage = report.Split, string(Split)
		described.Earlier = !slices.ContainsFunc(o.Components, func(c *represent.Component) bool { return !c.AsIs }) && len(written.Functions) == 0
		return described
	}
	described.Stage, described.Layout, described.NoViews = string(Hybrid), o.Layout, o.NoViews
	described.Outcome, described.Blockers = p.judge(t)
	return described
}

// judge returns lifted if a type's movement is a system or, if it does not move, most of what its main loop
// changes. Otherwise it also returns all that is in the way.
func (p *plan) judge(t *types.Named) (report.Outcome, []report.Blocker) {
	var moves, movesBySystem, isMostlyLifted bool
	var blockers []report.Blocker
	most := 0
	for _, pass := range p.passesOf(t) {
		lifted, left := pass.Subjects(t)
		lifted, left = slices.DeleteFunc(lifted, steps.IsFlag), slices.DeleteFunc(left, steps.IsFlag)
		moves = moves || slices.ContainsFunc(left, naming.Places)
		movesBySystem = movesBySystem || slices.ContainsFunc(lifted, naming.Places)
		left = slices.DeleteFunc(left, func(field *types.Var) bool { return slices.Contains(lifted, field) })
		if n := len(lifted) + len(left); n > most {
			most, isMostlyLifted = n, len(lifted) >= len(left)
		}
		if len(left) > 0 || len(lifted) == 0 && len(pass.Kept(t)) > 0 {
			blockers = addBlockers(addBlockers(blockers, pass.Blockers...), pass.Kept(t)...)
		}
	}
	switch {
	case movesBySystem || !moves && isMostlyLifted:
		return report.Lifted, nil
	case len(blockers) == 0:
		blockers = addBlockers(nil, p.whyNoStep(t))
	}
	if len(p.stepsOf(t)) > 0 {
		return report.Partial, blockers
	}
	return report.Tracked, blockers
}

// whyNoStep explains a type of which no single statement was held back.
func (p *plan) whyNoStep(t *types.Named) *report.Blocker {
	name := t.Obj().Name()
	for _, l := range p.over[t] {
		if l.Copy != nil && p.Changes(l.Copy, nil) != nil {
			return p.Blocker(l.Stmt.Pos(), "change each element in place", "the loop changes a copy of each %s, and the old slice may still be seen", name)
		}
		if p.changesOwn(l) {
			return p.Blocker(l.Stmt.Pos(), "put what changes only the "+name+" in statements of its own, at the top of the loop",
				"what changes a %s here is inside statements whose order matters", name)
		}
		if _, left := p.planner.PassOf(l).Subjects(t); len(left) > 0 {
			return p.Blocker(l.Stmt.Pos(), "embed that struct by value", "this changes a %s only through an embedded pointer, which two of them may share", name)
		}
	}
	return p.Blocker(p.over[t][0].Stmt.Pos(), "write a system for its components, if it is to have one", "no loop of the frame changes a %s", name)
}

// describeEarlier reports on a type that an earlier port has put in the ECS.
func (s *survey) describeEarlier(t *types.Named) report.Type {
	described := s.heading(t)
	described.Earlier, described.Stage, described.Outcome = true, string(Hybrid), report.Tracked
	if s.hybrid().IsFinished(t) {
		described.Stage = string(Full)
	}
	if len(s.earlier[t]) == 0 {
		return described
	}
	described.Outcome = report.Lifted
	movesInLoop := slices.ContainsFunc(s.over[t], func(l *loops.Loop) bool {
		_, found := s.Of(l.Scope(), syntax.LoopBody(l.Stmt)).Find(func(a effects.Access) bool {
			return a.Write && a.Place.Field != nil && naming.Places(a.Place.Field)
		})
		return found
	})
	if movesInLoop && !slices.ContainsFunc(s.earlier[t], s.mayMove) {
		described.Outcome = report.Partial
	}
	return described
}

// mayMove reports whether a system may write a position. Only one over columns can be told not to.
func (s *survey) mayMove(system ast.Expr) bool {
	v := s.Var(system)
	if v == nil || s.Definition(v) == nil || s.Initial(v) == nil {
		return true
	}
	for columns := range syntax.All[*ast.FuncLit](s.Initial(v)) {
		return slices.ContainsFunc(columns.Type.Params.List, func(param *ast.Field) bool {
			column, ok := s.TypeOf(param.Type).(*types.Slice)
			return ok && syntax.Struct(column.Elem()) != nil && slices.ContainsFunc(syntax.Fields(column.Elem()), naming.Places)
		})
	}
	return true
}

// addUses fills in each type's field-by-function matrix.
func (s *survey) addUses(r *report.Report) {
	for i := range r.Types {
		described := &r.Types[i]
		var mentions []*ast.Ident
		for _, field := range syntax.Fields(s.lookup(described)) {
			described.Fields, mentions = append(described.Fields, field.Name()), append(mentions, s.Mentions(field)...)
		}
		slices.SortFunc(mentions, func(a, b *ast.Ident) int { return int(a.Pos() - b.Pos()) })
		for _, id := range mentions {
			if s.Whole(id) == ast.Expr(id) || s.InTest(id.Pos()) || s.FuncAround(id) == nil {
				continue
			}
			at := slices.IndexFunc(described.Uses, func(u report.Use) bool { return u.Function == s.ProfileName(id) })
			if at < 0 {
				at, described.Uses = len(described.Uses), append(described.Uses, report.Use{Function: s.ProfileName(id)})
			}
			use := &described.Uses[at]
			left, _ := syntax.Single(s.Parent(s.Whole(id)))
			if left != s.Whole(id) && !slices.Contains(use.Reads, id.Name) {
				use.Reads = append(use.Reads, id.Name)
			}
			if s.UseOf(id) != syntax.Read && !slices.Contains(use.Writes, id.Name) {
				use.Writes = append(use.Writes, id.Name)
			}
		}
	}
}
