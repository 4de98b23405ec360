package port

import (
	"context"
	"errors"
	"go/token"
	"slices"

	"github.com/molt/molt/internal/batch"
	"github.com/molt/molt/internal/port/full"
	"github.com/molt/molt/internal/port/report"
	"github.com/molt/molt/internal/port/rewrite"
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
		if s, err = p.current(s); err != nil {
			return err
		}
		if err := errors.Join(ctx.Err(), p.removeObjects(s, key, described)); err != nil {
			return err
		}
	}
	return nil
}

// acceptInOrder is accept for files whose imports no plan has looked at. It returns a blocker, and
// changes nothing, if those may change the order in which the game's packages start.
func (p *porter) acceptInOrder(s *survey, pos token.Pos, files map[string][]byte) (*report.Blocker, error) {
	before, changed := p.prog, p.changed
	if err := p.accept(files); err != nil {
		return nil, err
	}
	why := s.CheckStart(pos, p.prog)
	if why != nil {
		p.prog, p.changed = before, changed
	}
	return why, nil
}

// batchDrawing rewrites the draw loops.
func (p *porter) batchDrawing() error {
	files, loops, err := batch.Rewrite(p.prog)
	if p.report.DrawLoops = loops; err != nil || len(files) == 0 {
		return err
	}
	why, err := p.acceptInOrder(p.first, token.NoPos, files)
	for i, loop := range loops {
		if why != nil && loop.Blocker == nil {
			blocker := *why
			blocker.Position = loop.Position
			loops[i] = report.DrawLoop{Position: loop.Position, Function: loop.Function, Blocker: &blocker}
		}
	}
	return err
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
	if err == nil && result.Blocker == nil {
		result.Blocker, err = p.acceptInOrder(s, named.Obj().Pos(), result.Files)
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
