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
	"github.com/molt/molt/internal/port/naming"
	"github.com/molt/molt/internal/port/report"
	"github.com/molt/molt/internal/port/write"
	"github.com/molt/molt/internal/suggest"
)

// A porter takes a game through the stages. Each works out all its edits from one analysis, and the game is then
// type-checked again in memory.
type porter struct {
	opts   Options
	prog   *load.Program
	first  *survey
	report *report.Report
	// changed is set once prog has edits that are worth saving.
	changed  bool
	proposed []string
}

func port(ctx context.Context, prog *load.Program, opts Options) (*porter, error) {
	p := &porter{opts: opts, prog: prog, report: &report.Report{}}
	if opts.BatchOnly {
		return p, nil
	}
	var err error
	if p.first, err = newSurvey(prog, opts.Frame); err != nil {
		return nil, err
	}
	chosen, err := p.first.selectTypes(opts.Types)
	if err != nil {
		return nil, err
	}
	if err := p.portTypes(ctx, chosen); err != nil {
		return nil, err
	}
	if opts.Stage == Full {
		if err := p.finish(ctx); err != nil {
			return nil, err
		}
	}
	return p, p.checkNames()
}

// An attempt is the game with the edits for some types.
type attempt struct {
	prog      *load.Program // nil if there are none
	described map[*types.Named]report.Type
	proposed  []string
	hollow    map[*types.Named]bool
}

// A refusal is an error that costs only the type at fault.
type refusal struct{ *report.Blocker }

func (r refusal) Error() string { return r.Reason }

// tryAll makes the edits for as many of the types as it can. It finds one that is at fault by halves, and asks
// retry whether to try it once more.
func tryAll(ctx context.Context, all []*types.Named, try func([]*types.Named) (*attempt, error), retry func(*types.Named, error) bool) (*attempt, error) {
	best := &attempt{}
	var good []*types.Named
	for size := len(all); len(all) > 0; {
		size = min(size, len(all))
		next, err := try(slices.Concat(good, all[:size]))
		switch {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case err == nil:
			best, good, all, size = next, slices.Concat(good, all[:size]), all[size:], len(all)
		case errors.As(err, new(*naming.Error)):
			return nil, err
		case size > 1:
			size /= 2
		case !retry(all[0], err):
			all, size = all[1:], len(all)
		}
	}
	return best, nil
}

func (p *porter) portTypes(ctx context.Context, chosen []*types.Named) error {
	s := p.first
	fresh := slices.DeleteFunc(slices.Clone(chosen), func(t *types.Named) bool { _, isPorted := s.earlier[t]; return isPorted })
	rigid := map[*types.Named]*report.Blocker{}
	best, err := tryAll(ctx, fresh, func(some []*types.Named) (*attempt, error) { return p.try(some, rigid) }, func(t *types.Named, err error) bool {
		isFirst := rigid[t] == nil
		if isFirst || errors.As(err, new(refusal)) {
			rigid[t] = s.blame(t, err)
		}
		return isFirst
	})
	if err != nil {
		return err
	}
	p.accept(best)
	for _, t := range chosen {
		if best.hollow[t] && len(p.opts.Types) == 0 {
			continue
		}
		described, ok := best.described[t]
		if _, isPorted := s.earlier[t]; isPorted {
			described = s.describeEarlier(t)
		} else if !ok {
			described = s.heading(t)
			described.Outcome, described.Blockers = report.Refused, addBlockers(nil, rigid[t])
		}
		p.report.Types = append(p.report.Types, described)
	}
	return nil
}

func (p *porter) accept(a *attempt) {
	if p.proposed = append(p.proposed, a.proposed...); a.prog != nil {
		p.prog, p.changed = a.prog, true
	}
}

func (p *porter) try(some []*types.Named, rigid map[*types.Named]*report.Blocker) (*attempt, error) {
	s := p.first
	plan := s.newPlan(some, p.opts.Stage == Split, rigid)
	w := &write.Writer{Planner: plan.planner, Survey: s.Survey, Buf: edit.NewBuffer(p.prog), Registry: naming.NewRegistry(s.Index, p.opts.Names)}
	s.Name(plan.objects, w.Registry)
	written := w.Write(plan.objects, plan.runs)
	a := &attempt{described: map[*types.Named]report.Type{}, proposed: w.Registry.Proposed, hollow: plan.hollow}
	for _, t := range some {
		a.described[t] = plan.describe(t, written[t])
	}
	if w.Registry.Err != nil {
		return nil, w.Registry.Err
	}
	var err error
	a.prog, err = s.check(w.Buf)
	return a, err
}

// check returns the game with a buffer's edits, if it compiles and starts as it did. It returns nil for no edits.
func (s *survey) check(buf *edit.Buffer) (*load.Program, error) {
	files, err := buf.Files()
	if err != nil {
		return nil, err
	}
	maps.DeleteFunc(files, func(name string, text []byte) bool { return string(text) == string(s.Source(name)) })
	if len(files) == 0 {
		return nil, nil
	}
	edited, err := edit.Compile(s.Program.Program, files)
	if err != nil {
		return nil, err
	}
	if why := checkStart(s.Program, edited); why != nil {
		return nil, refusal{why}
	}
	return edited, nil
}

// blame returns the blocker for an error in a type's edits.
func (s *survey) blame(t *types.Named, err error) *report.Blocker {
	var refused refusal
	if errors.As(err, &refused) {
		if refused.Position.Line == 0 {
			refused.Position = s.Position(t.Obj().Pos())
		}
		return refused.Blocker
	}
	cause := err.Error()
	if compile := new(load.CompileError); errors.As(err, &compile) {
		_, cause, _ = strings.Cut(compile.Faults[0], ": ")
	}
	return s.Blocker(t.Obj().Pos(), "simplify the code that this names; molt should have foreseen it, so please report it too", "the game would not compile once ported: %s", cause)
}

func (p *porter) checkNames() error {
	for _, old := range slices.Sorted(maps.Keys(p.opts.Names)) {
		if !slices.Contains(p.proposed, old) && p.changed {
			return fmt.Errorf("--name %s=%s: the port writes nothing called %s%s", old, p.opts.Names[old], old, suggest.Hint(old, p.proposed))
		}
	}
	return nil
}
