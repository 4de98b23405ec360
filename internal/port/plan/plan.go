// Package plan decides, for one type, which statements become pure functions and systems, which
// fields become components, and how values cross. It lifts only what it can show to be safe, and
// records why the rest stays.
package plan

import (
	"cmp"
	"go/ast"
	"go/types"

	"github.com/molt/molt/internal/effects"
	"github.com/molt/molt/internal/port/fusion"
	"github.com/molt/molt/internal/port/index"
	"github.com/molt/molt/internal/port/layout"
	"github.com/molt/molt/internal/port/passes"
	"github.com/molt/molt/internal/port/report"
)

// Planner plans the types of one program.
type Planner struct {
	*effects.Analysis
	survey                               *layout.Survey
	fusion                               *fusion.Predictor
	concurrent, recovering, initializing index.Reached
	nilResult, helper                    map[*index.Func]bool
	assumedNil                           []*index.Func
	mirrors                              []*types.Func
}

// New returns a planner.
func New(a *effects.Analysis) *Planner {
	concurrent := a.ReachedFrom(a.Concurrent())
	survey := layout.NewSurvey(a, concurrent)
	a.IsCopied = func(named *types.Named) bool {
		return survey.Of(named).Copied != nil || survey.Of(named).Fixed != nil
	}
	return &Planner{
		Analysis: a, survey: survey, fusion: fusion.New(a.Index),
		concurrent: concurrent, recovering: a.ReachedFrom(a.Recovering()), initializing: a.ReachedFrom(orderedInitializers(a)),
		nilResult: map[*index.Func]bool{}, helper: map[*index.Func]bool{},
	}
}

// Survey returns how the game uses its struct types.
func (p *Planner) Survey() *layout.Survey { return p.survey }

// Options narrow a plan.
type Options struct {
	SplitOnly bool // stop at components and pure functions
	Link      bool // track a type of which nothing can be lifted
	Named     bool // the owner asked for this type, so a split is wanted even if it is small
	Mirror    bool // leave the struct as it is
}

// Plan is what to do with one type.
type Plan struct {
	Type    *types.Named
	Outcome report.Outcome
	// Earlier is set if a port before this one reached the outcome.
	Earlier bool
	Layout  report.Layout
	// HoldsLink is set if the struct gets a bridge.Link.
	HoldsLink  bool
	NoViews    *report.Blocker
	Components []*Component
	// Cuts are the loops that run a system, and Methods the methods that they cut in turn.
	Cuts    []*Cut
	Methods []*Method
	// Runs are the pure functions that are called where their statements stood.
	Runs []*Function
	// Links are the loops whose containers are only tracked.
	Links    []*passes.Pass
	Passes   []Pass
	Blockers []report.Blocker
}

// Changes reports whether there is anything to write.
func (p *Plan) Changes() bool { return len(p.Cuts)+len(p.Runs)+len(p.Links) > 0 }

// Pass is a loop over the type, and why some of its stores stay in container order.
type Pass struct {
	*passes.Pass
	Calls []*index.Func
	Kept  []report.Blocker
}

// Component is a group of the type's fields.
type Component struct {
	Fields []int
	// Helpers are the methods that move to it.
	Helpers []*index.Func
	// ByPointer is set if its functions take a pointer, and not a value that they return.
	ByPointer bool
	// Existing is set if the type has the component already.
	Existing *Ready
	// Role is a word for what it holds: Motion, Timer or State.
	Role string
}

// Cut is a loop that is cut into head, system and tail.
type Cut struct {
	Pass *passes.Pass
	Loop *Unit
	// Function is what the system runs. Top is the unit that it stands for in this loop: the loop's
	// own, or that of the one method that it calls.
	Function *Function
	Top      *Unit
	// SkipsNil is set if the loop may pass over a nil element without failing.
	SkipsNil bool
}

// Method is a method whose statements go to more than one place.
type Method struct {
	Unit     *Unit
	Function *Function // nil if none go to the system
	// Phases are those in which some loop calls it.
	Phases Phase
	// Shared is set if it has other callers, for which it has to keep doing everything.
	Shared bool
	// TakesNil is set if it may return without failing for a nil receiver.
	TakesNil bool
}

// Function is a pure function of one component.
type Function struct {
	Unit *Unit
	// Nodes holds its statements: those among them that are in the Pure phase.
	Nodes     []*Node
	Component *Component
	Inputs    []*Input
	// Constants are declarations from the function around a loop that it has to repeat.
	Constants []*ast.ValueSpec
	// Ready is set if it is nothing but a call of a pure function that the game has already.
	Ready         *Ready
	Reads, Writes []string
}

// Plan plans one type, given all of its passes.
func (p *Planner) Plan(named *types.Named, all []*passes.Pass, opts Options) *Plan {
	if earlier := p.earlier(named, all); earlier != nil {
		return earlier
	}
	if why := p.checkType(named, all); why != nil {
		return &Plan{Type: named, Outcome: report.Refused, Blockers: []report.Blocker{*why}}
	}
	r := rules{mirror: opts.Mirror || p.survey.Of(named).Fixed != nil}
	again := p.draft(named, all, rules{mirror: r.mirror, reuse: true})
	if len(again.ready()) == 0 {
		again = nil
	}
	d := p.draft(named, all, r)
	if !opts.SplitOnly {
		d.lift()
		if again != nil {
			if again.lift(); rank(again.Outcome) >= rank(d.Outcome) || again.Outcome.InECS() && again.isSplit() {
				d = again
			}
		}
	}
	if !d.Outcome.InECS() {
		if again != nil && again.isSplit() {
			d = again
		}
		d.split(opts)
	}
	if !d.arrange() {
		opts.Mirror = true
		mirrored := p.Plan(named, all, opts)
		mirrored.NoViews = cmp.Or(mirrored.NoViews, p.survey.Of(named).Copied)
		return mirrored
	}
	return d.Plan
}

func rank(o report.Outcome) int {
	return map[report.Outcome]int{report.Split: 1, report.Partial: 2, report.Lifted: 3}[o]
}

func (p *Planner) checkType(named *types.Named, all []*passes.Pass) *report.Blocker {
	obj := named.Obj()
	switch {
	case len(all) == 0:
		return p.blocker(obj.Pos(), "no loop that runs each frame updates a collection of "+obj.Name(), "if one does, name the frame's function with --frame")
	case named.Origin().TypeParams().Len() > 0:
		return p.blocker(obj.Pos(), obj.Name()+" is generic", "declare a plain struct for it")
	case obj.Parent() != obj.Pkg().Scope():
		return p.blocker(obj.Pos(), obj.Name()+" is declared inside a function", "declare it at package level")
	}
	for _, node := range append([]ast.Node{p.survey.Of(named).Spec}, loopsOf(all)...) {
		if file := p.Parent(p.TopLevel(node)).(*ast.File); ast.IsGenerated(file) {
			return p.blocker(file.Package, "the file is generated, and its generator would undo a port", "port the generator's input, or stop generating the file")
		}
	}
	return cmp.Or(p.declaredElsewhere(obj), p.CheckFusedBuild(named))
}

func loopsOf(all []*passes.Pass) (loops []ast.Node) {
	for _, pass := range all {
		loops = append(loops, pass.Stmt)
	}
	return loops
}
