package source

import (
	"context"
	"errors"
	"slices"

	"github.com/molt/molt/convert/source/internal/full"
	"github.com/molt/molt/convert/source/internal/rewrite"
	"github.com/molt/molt/convert/source/report"
)

// finish notes the stage that each type has reached, and takes those in the ECS to the full stage if
// that was asked for. It goes one type at a time, because each adds structural changes that the next
// has to allow for.
func (p *porter) finish(ctx context.Context, keys []typeKey) (err error) {
	s := p.first
	for i, key := range keys {
		described := &p.report.Types[i]
		switch {
		case described.Outcome == report.Refused:
			continue
		case described.Outcome == report.Split && !described.Earlier && (!p.opts.Link || len(described.Passes) == 0):
			described.Stage = string(Split)
			continue
		}
		if described.Stage = string(Hybrid); p.opts.Stage != Full {
			continue
		}
		if s.Program != p.prog {
			if s, err = newSurvey(p.prog, p.opts.Frame); err != nil {
				return err
			}
		}
		if err := errors.Join(ctx.Err(), p.removeObjects(s, key, described)); err != nil {
			return err
		}
	}
	return nil
}

func (p *porter) removeObjects(s *survey, key typeKey, described *report.Type) error {
	named := s.lookup(key)
	if s.isComponent(named) {
		described.NoFull = &report.Blocker{
			Position: s.Position(named.Obj().Pos()), Reason: "a tree of GameObjects owns each " + key.name,
			Remedy: "bake its objects into entities with package convert",
		}
		return nil
	}
	if !slices.Contains(s.Bound(), named) {
		described.Stage = string(Split)
		return nil
	}
	if described.NoFull = s.CheckFusedBuild(named); described.NoFull != nil {
		return nil
	}
	result, err := full.Port(s.Planner, named, p.opts.Names)
	if err == nil {
		err = p.accept(result.Files)
	}
	switch {
	case errors.As(err, new(*rewrite.NameError)):
		return err
	case err != nil:
		described.NoFull = s.compileBlocker(named, "without its objects", err)
	case result.Blocker != nil:
		described.NoFull = result.Blocker
	default:
		described.Stage, described.Layout, described.NoViews, described.Queries = string(Full), "", nil, result.Queries
		if result.Rest != nil {
			described.Components = append(described.Components, *result.Rest)
		}
		p.proposed = append(p.proposed, result.Proposed...)
	}
	return nil
}
