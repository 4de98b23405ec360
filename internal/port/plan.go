package port

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/molt/molt/internal/port/loops"
	"github.com/molt/molt/internal/port/naming"
	"github.com/molt/molt/internal/port/owner"
	"github.com/molt/molt/internal/port/report"
	"github.com/molt/molt/internal/port/represent"
	"github.com/molt/molt/internal/port/steps"
	"github.com/molt/molt/internal/port/write"
	"github.com/molt/molt/internal/syntax"
)

// A plan is the port of some types, up to the hybrid stage.
type plan struct {
	*survey
	isSplit bool
	planner *steps.Planner
	ported  map[*types.Named]bool
	refused map[*types.Named][]*report.Blocker
	// hollow holds the refused types that have no field to make a component of.
	hollow map[*types.Named]bool
	// fixed holds the embedded pointers that cannot be views after all.
	fixed map[*types.Var]bool
	// holders holds the fields that are containers of objects. They stay beside their worlds.
	holders map[*types.Var]bool
	sites   map[*loops.Loop]*owner.Site
	noSite  map[*loops.Loop]*report.Blocker
	// hasSystems holds the loops from which a plan has lifted steps of a type.
	hasSystems map[typeAt]bool
	objects    []*represent.Object
	runs       []*write.Run
	// depthInSystems is negative for code that no system runs.
	depthInSystems func(ast.Node) int
}

type typeAt struct {
	t    *types.Named
	loop *loops.Loop
}

// newPlan plans the types. Those in rigid keep their structs, for the given reasons.
func (s *survey) newPlan(chosen []*types.Named, isSplit bool, rigid map[*types.Named]*report.Blocker) *plan {
	p := &plan{
		survey: s, isSplit: isSplit, ported: map[*types.Named]bool{}, refused: map[*types.Named][]*report.Blocker{}, hasSystems: map[typeAt]bool{},
		fixed: map[*types.Var]bool{}, hollow: map[*types.Named]bool{}, holders: map[*types.Var]bool{}, sites: map[*loops.Loop]*owner.Site{}, noSite: map[*loops.Loop]*report.Blocker{},
	}
	for _, t := range s.numerous() {
		for _, holder := range slices.Concat(s.HoldersOf(t), s.HoldersOf(types.NewPointer(t))) {
			p.holders[holder] = true
		}
	}
	for _, t := range chosen {
		if why := s.checkType(t); why != nil {
			p.refused[t] = []*report.Blocker{why}
		} else {
			p.ported[t] = true
		}
	}
	for again := true; again; {
		p.planSteps()
		fixed := len(p.fixed)
		p.objects, again = nil, false
		for _, t := range chosen {
			if p.ported[t] && !p.represent(t, rigid[t]) {
				again = again || len(p.stepsOf(t)) > 0 // the loops have to be planned without it
				p.ported[t] = false
			}
		}
		again = again || len(p.fixed) > fixed
	}
	p.runs = slices.DeleteFunc(p.runs, func(r *write.Run) bool {
		r.Types = slices.DeleteFunc(r.Types, func(t *types.Named) bool { return !p.ported[t] })
		return len(r.Types) == 0
	})
	return p
}

func (s *survey) checkType(t *types.Named) *report.Blocker {
	obj := t.Obj()
	switch {
	case !syntax.IsGlobal(obj):
		return s.Blocker(obj.Pos(), "declare it at the top level", "%s is declared inside a function", obj.Name())
	case t.TypeParams().Len() > 0:
		return s.Blocker(obj.Pos(), "declare a type for each use", "%s is generic", obj.Name())
	case !s.InEveryBuild(obj.Pos()):
		return s.Blocker(obj.Pos(), "declare it in a file that every build has", "some builds leave out the file that declares %s", obj.Name())
	case len(s.over[t]) == 0:
		return s.Blocker(obj.Pos(), "name the function that runs each frame with --frame", "no loop of the frame goes over many of %s", obj.Name())
	}
	return nil
}

func (p *plan) planSteps() {
	var all []*loops.Loop
	for _, l := range p.loops {
		if !slices.ContainsFunc(l.Objects(), func(t *types.Named) bool { return p.ported[t] }) {
			continue
		}
		all = append(all, l)
		top := l.Top()
		if l.Hook != nil {
			p.sites[l], p.noSite[l] = p.hookSite(l)
		} else if p.sites[l], p.noSite[l] = p.At(top.Stmt, top.Container); p.sites[l] != nil {
			p.sites[l].Limit, p.holders[p.sites[l].Holder] = top.Limit, true
		}
	}
	for again := true; again; again = p.noteSystems() {
		p.planner = steps.Plan(p.Program, all, steps.Options{
			Ported: func(t *types.Named) bool { return p.ported[t] }, Movable: p.isMovable, InPlace: p.isSplit, Refuse: p.refuse,
		})
	}
	p.runs, p.depthInSystems = nil, p.Depths(p.systemCode())
	for _, pass := range p.planner.Passes {
		for _, late := range []bool{false, true} {
			r := &write.Run{Site: p.sites[pass.Loop], Pass: pass, Late: late}
			if pass.Loop.Hook != nil {
				r.Hook = pass.Loop
			}
			for _, s := range pass.Steps {
				if s.Late == late && !slices.Contains(r.Types, s.Frame.Type) {
					r.Types = append(r.Types, s.Frame.Type)
				}
			}
			if len(r.Types) > 0 && !p.isSplit {
				p.runs = append(p.runs, r)
			}
		}
	}
}

// systemCode returns what the systems run, those of earlier ports too.
func (p *plan) systemCode() (code []ast.Node) {
	for _, pass := range p.planner.Passes {
		for _, s := range pass.Steps {
			for _, n := range slices.Concat(s.Nodes, s.Definitions) {
				for _, stmt := range n.Stmts {
					code = append(code, stmt)
				}
			}
			for _, guard := range s.Guards {
				code = append(code, guard.Cond)
			}
		}
	}
	return append(code, p.SystemBodies()...)
}

func (p *plan) isMovable(field *types.Var) bool {
	if represent.IsBase(field) {
		base, _ := syntax.Deref(field.Type()).(*types.Named)
		_, isPorted := p.earlier[base]
		return !p.isSplit && !p.fixed[field] && !p.ported[base] && !isPorted && p.CanView(field) && p.isMovable(represent.BaseAsValue(field))
	}
	return represent.Movable(field) && !p.holders[field] && !p.Tracked(field) && !syntax.Holds(field.Type(), func(t types.Type) bool {
		return syntax.Is[*types.Struct](t) && slices.ContainsFunc(syntax.Fields(t), func(inner *types.Var) bool { return p.holders[inner] })
	})
}

func (p *plan) passesOf(t *types.Named) []*steps.Pass {
	var passes []*steps.Pass
	for _, l := range p.over[t] {
		if pass := p.planner.PassOf(l); pass != nil {
			passes = append(passes, pass)
		}
	}
	return passes
}

func (p *plan) stepsOf(t *types.Named) (all []*steps.Step) {
	for _, pass := range p.passesOf(t) {
		for _, s := range pass.Steps {
			if s.Frame.Type == t {
				all = append(all, s)
			}
		}
	}
	return all
}

// represent chooses a type's components, sites and layout. It reports whether there are any.
func (p *plan) represent(t *types.Named, rigid *report.Blocker) bool {
	defer p.Blame(t.Obj().Pos())
	refuse := func(why *report.Blocker) bool {
		p.refused[t] = append(p.refused[t], why)
		return false
	}
	o := p.withTransform(p.partition(t))
	if len(o.Components) == 0 && !p.isSplit && !p.ComponentAt(t).IsValid() {
		o, rigid = p.Inherited(t)
	}
	if p.hollow[t] = len(o.Components) == 0; p.hollow[t] {
		return refuse(p.Blocker(t.Obj().Pos(), "keep its position, and whatever else changes, in fields of its own", "%s has no field of its own that its loops use", t.Obj().Name()))
	}
	if o.NoViews = rigid; p.isSplit {
		if o.Layout = report.Copy; rigid == nil {
			rigid = p.Unembeddable(o)
		}
		if rigid != nil {
			return refuse(rigid)
		}
	} else {
		sites := p.track(t)
		if len(sites) == 0 {
			return refuse(p.whyUntracked(t))
		}
		o.Tagged = true
		if p.ChooseLayout(o, sites); o.Layout != report.Views {
			for _, base := range o.NewBases() {
				p.fixed[base] = true
			}
		}
	}
	p.objects = append(p.objects, o)
	return true
}

func (p *plan) partition(t *types.Named) *represent.Object {
	var uses []represent.Use
	for _, s := range p.stepsOf(t) {
		uses = append(uses, slices.Concat(s.Writes, s.Fields), s.Guarding.Fields)
	}
	o := represent.Partition(t, uses, p.isMovable, steps.MaxComponents)
	// With no step and no vector, its components are what its loops write, or else read.
	for _, isWritten := range []bool{true, false} {
		for _, pass := range p.passesOf(t) {
			if len(o.Components) == 0 {
				o = represent.Partition(t, byTopic(pass.Uses(t, isWritten)), p.isMovable, steps.MaxComponents)
			}
		}
	}
	return o
}

func byTopic(fields []*types.Var) (uses []represent.Use) {
	at := map[string]int{}
	for _, field := range fields {
		if _, ok := at[naming.Topic(field)]; !ok {
			at[naming.Topic(field)], uses = len(uses), append(uses, nil)
		}
		uses[at[naming.Topic(field)]] = append(uses[at[naming.Topic(field)]], field)
	}
	return uses
}
