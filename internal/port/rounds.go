package port

import (
	"context"
	"errors"
	"fmt"
	"go/types"
	"maps"
	"slices"
	"strings"

	"github.com/molt/molt/internal/edit"
	"github.com/molt/molt/internal/load"
	"github.com/molt/molt/internal/port/full"
	"github.com/molt/molt/internal/port/plan"
	"github.com/molt/molt/internal/port/report"
	"github.com/molt/molt/internal/port/rewrite"
	"github.com/molt/molt/internal/suggest"
)

// porter ports types in rounds. A round edits for all the types whose edits do not meet, and then
// the game is type-checked again; most games need one.
type porter struct {
	opts    Options
	prog    *load.Program
	first   *survey
	report  *report.Report
	changed bool
	// mirrored holds the types whose struct is left alone because changing it did not compile.
	mirrored map[typeKey]error
	proposed []string
}

func port(ctx context.Context, prog *load.Program, opts Options) (*porter, error) {
	s, err := newSurvey(prog, opts.Frame)
	if err != nil {
		return nil, err
	}
	keys, err := s.selectTypes(opts.Types)
	if err != nil {
		return nil, err
	}
	if opts.BatchOnly {
		keys = nil
	}
	p := &porter{opts: opts, prog: prog, first: s, report: &report.Report{Types: make([]report.Type, len(keys))}, mirrored: map[typeKey]error{}}
	pending := make([]int, len(keys))
	for i := range pending {
		pending[i] = i
	}
	for size := len(pending); len(pending) > 0; {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if s, err = p.current(s); err != nil {
			return nil, err
		}
		size = min(size, len(pending))
		waiting, err := p.round(s, keys, pending[:size])
		switch key := keys[pending[0]]; {
		case err == nil:
			pending, size = append(pending[size:], waiting...), 2*size
		case errors.As(err, new(*rewrite.NameError)):
			return nil, err
		case size > 1: // find the type that is at fault
			size /= 2
		case p.mirrored[key] == nil:
			p.mirrored[key] = err
		default:
			p.report.Types[pending[0]], pending = s.refusal(key, p.mirrored[key]), pending[1:]
		}
	}
	if err := p.finish(ctx, keys); err != nil {
		return nil, err
	}
	return p, p.checkNames()
}

// current returns s if it is of the game as it now stands, and otherwise a new survey.
func (p *porter) current(s *survey) (*survey, error) {
	if s.Program == p.prog {
		return s, nil
	}
	return newSurvey(p.prog, p.opts.Frame)
}

// round ports the types at the given indexes, and returns those that have to wait for the next one.
func (p *porter) round(s *survey, keys []typeKey, indexes []int) (waiting []int, err error) {
	rewriter := rewrite.New(s.Planner, rewrite.Options{Names: p.opts.Names, SharedWorld: p.first.spansPackages()})
	edited := false
	for _, i := range indexes {
		named, portType := s.lookup(keys[i]), p.portPasses
		if s.isComponent(named) {
			portType = p.portComponent
		}
		switch changed, err := portType(s, rewriter, named, &p.report.Types[i]); {
		case err == nil:
			edited = edited || changed
		case errors.Is(err, edit.ErrOverlap) && edited:
			waiting = append(waiting, i)
		default:
			return nil, err
		}
	}
	p.proposed = append(p.proposed, rewriter.Proposed...)
	files, err := rewriter.Files()
	if err != nil {
		return nil, err
	}
	return waiting, p.accept(files)
}

// portPasses reports on a type that the game's loops update and makes its edits, if there are any.
func (p *porter) portPasses(s *survey, rewriter *rewrite.Rewriter, named *types.Named, into *report.Type) (changed bool, err error) {
	unfit := p.mirrored[keyOf(named)]
	untracked := full.NoTracking(s.Planner, named, s.passes[named])
	planned := s.Plan(named, s.passes[named], plan.Options{SplitOnly: p.opts.Stage == Split || untracked != nil, Link: p.opts.Link && untracked == nil, Named: len(p.opts.Types) > 0, Mirror: unfit != nil})
	if untracked != nil && !planned.Earlier && p.opts.Stage != Split {
		planned.Blockers = []report.Blocker{*untracked}
	}
	*into = s.describe(planned)
	if unfit != nil && planned.NoViews == nil {
		into.NoViews = s.compileBlocker(named, "with its components embedded", unfit)
	}
	if !planned.Changes() {
		return false, nil
	}
	return true, rewriter.Apply(planned, into)
}

// accept makes the changed files part of the game, if it still compiles with them.
func (p *porter) accept(files map[string][]byte) error {
	if len(files) == 0 {
		return nil
	}
	next, err := p.prog.With(files)
	if err == nil {
		p.prog, p.changed = next, true
	}
	return err
}

func (p *porter) checkNames() error {
	for _, old := range slices.Sorted(maps.Keys(p.opts.Names)) {
		if !slices.Contains(p.proposed, old) && p.changed {
			return fmt.Errorf("--name %s=%s: the port writes nothing called %s%s", old, p.opts.Names[old], old, suggest.Hint(old, p.proposed))
		}
	}
	return nil
}

func (s *survey) refusal(key typeKey, err error) report.Type {
	named := s.lookup(key)
	return s.describe(&plan.Plan{Type: named, Outcome: report.Refused, Blockers: []report.Blocker{*s.compileBlocker(named, "once ported", err)}})
}

func (s *survey) compileBlocker(named *types.Named, when string, err error) *report.Blocker {
	cause := err.Error()
	if compile := new(load.CompileError); errors.As(err, &compile) {
		_, cause, _ = strings.Cut(compile.Faults[0], ": ")
	}
	return &report.Blocker{
		Position: s.Position(named.Obj().Pos()),
		Reason:   "the game would not compile " + when + ": " + cause,
		Remedy:   "simplify the code that this names; molt should have foreseen it, so please report it too",
	}
}
