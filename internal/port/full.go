package port

import (
	"context"
	"go/types"
	"slices"

	"github.com/molt/molt/internal/edit"
	"github.com/molt/molt/internal/port/finish"
	"github.com/molt/molt/internal/port/naming"
	"github.com/molt/molt/internal/port/report"
	"github.com/molt/molt/internal/port/represent"
)

// finish takes the types that are in the ECS to the full stage. One that owns a container goes after the type in that.
func (p *porter) finish(ctx context.Context) error {
	var waiting []*report.Type
	for i := range p.report.Types {
		if d := &p.report.Types[i]; d.Stage == string(Hybrid) {
			waiting = append(waiting, d)
		}
	}
	for s := p.first; len(waiting) > 0; {
		var err error
		if s.Program.Program != p.prog {
			if s, err = newSurvey(p.prog, p.opts.Frame); err != nil {
				return err
			}
		}
		now := s.nextRound(waiting)
		waiting = slices.DeleteFunc(waiting, func(d *report.Type) bool { return slices.Contains(now, d) })
		if err := p.finishTogether(ctx, s, now); err != nil {
			return err
		}
	}
	return nil
}

// nextRound returns the types that own no container of another that is waiting. Those that share a container wait for each other.
func (s *survey) nextRound(waiting []*report.Type) []*report.Type {
	game, named, isWaiting := s.hybrid(), map[*report.Type]*types.Named{}, map[*types.Named]bool{}
	for _, d := range waiting {
		named[d] = s.lookup(d)
		isWaiting[named[d]] = true
	}
	isOwner, isBeside := map[*types.Named]bool{}, map[*types.Named]bool{}
	for t := range isWaiting {
		if slices.ContainsFunc(game.Owned(t), func(other *types.Named) bool { return other != t && isWaiting[other] }) {
			isOwner[t], isBeside[t] = true, true
			for _, other := range game.Beside(t) {
				isBeside[other] = true
			}
		}
	}
	for _, mustWait := range []map[*types.Named]bool{isBeside, isOwner} {
		if now := slices.DeleteFunc(slices.Clone(waiting), func(d *report.Type) bool { return mustWait[named[d]] }); len(now) > 0 {
			return now
		}
	}
	return []*report.Type{waiting[0]} // they own each other
}

// finishTogether reads the hybrid port as it would any game.
func (p *porter) finishTogether(ctx context.Context, s *survey, some []*report.Type) error {
	plans, described := map[*types.Named]*finish.Plan{}, map[*types.Named]*report.Type{}
	var ready []*types.Named
	for _, d := range some {
		t := s.lookup(d)
		plans[t], described[t] = s.hybrid().Plan(t), d
		switch d.FullBlockers = addBlockers(nil, plans[t].Blockers...); {
		case len(d.FullBlockers) == 0:
			ready = append(ready, t)
		case !plans[t].HasComponents() && d.NoViews != nil:
			d.FullBlockers = addBlockers(nil, d.NoViews)
		}
	}
	best, err := tryAll(ctx, ready, func(some []*types.Named) (*attempt, error) { return p.tryFull(s, plans, some) }, func(t *types.Named, err error) bool {
		described[t].FullBlockers = addBlockers(nil, s.blame(t, err))
		return false
	})
	if err != nil {
		return err
	}
	p.accept(best)
	for t, d := range described {
		if len(d.FullBlockers) > 0 {
			d.NoFull = &d.FullBlockers[0]
			continue
		}
		d.Stage, d.Layout, d.NoViews, d.Components = string(Full), "", nil, best.described[t].Components
		for _, holder := range plans[t].Holders {
			d.Queries = append(d.Queries, holder.Name())
		}
	}
	return nil
}

func (p *porter) tryFull(s *survey, plans map[*types.Named]*finish.Plan, some []*types.Named) (*attempt, error) {
	buf, names := edit.NewBuffer(p.prog), naming.NewRegistry(s.Index, p.opts.Names)
	var objects []*represent.Object
	var chosen []*finish.Plan
	for _, t := range some {
		objects, chosen = append(objects, plans[t].Object), append(chosen, plans[t])
	}
	s.Name(objects, names)
	if names.Err != nil {
		return nil, names.Err
	}
	represent.Apply(slices.Concat(s.Rewrite(buf, objects), finish.Edits(buf, chosen)))
	a := &attempt{described: map[*types.Named]report.Type{}, proposed: names.Proposed}
	for _, o := range objects {
		a.described[o.Type] = report.Type{Components: o.Describe()}
	}
	var err error
	a.prog, err = s.check(buf)
	return a, err
}
