package port

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/molt/molt/internal/effects"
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
	// holders holds the fields that are containers of objects. They stay beside their worlds.
	holders map[*types.Var]bool
	sites   map[*loops.Loop]*owner.Site
	noSite  map[*loops.Loop]*report.Blocker
	objects []*represent.Object
	runs    []*write.Run
	// depthInSystems is negative for code that no system runs.
	depthInSystems func(ast.Node) int
}

// newPlan plans the types. Those in rigid keep their structs, for the given reasons.
func (s *survey) newPlan(chosen []*types.Named, isSplit bool, rigid map[*types.Named]*report.Blocker) *plan {
	p := &plan{
		survey: s, isSplit: isSplit, ported: map[*types.Named]bool{}, refused: map[*types.Named][]*report.Blocker{},
		hollow: map[*types.Named]bool{}, holders: map[*types.Var]bool{}, sites: map[*loops.Loop]*owner.Site{}, noSite: map[*loops.Loop]*report.Blocker{},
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
		p.objects, again = nil, false
		for _, t := range chosen {
			if p.ported[t] && !p.represent(t, rigid[t]) {
				again = again || len(p.stepsOf(t)) > 0 // the loops have to be planned without it
				p.ported[t] = false
			}
		}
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
	p.planner = steps.Plan(p.Program, all, steps.Options{
		Ported: func(t *types.Named) bool { return p.ported[t] }, Movable: p.isMovable, InPlace: p.isSplit, Refuse: p.refuse,
	})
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
	return represent.Movable(field) && !p.holders[field] && !syntax.Holds(field.Type(), func(t types.Type) bool {
		return syntax.Is[*types.Struct](t) && slices.ContainsFunc(syntax.Fields(t), func(inner *types.Var) bool { return p.holders[inner] })
	})
}

// refuse returns why systems that are declared in package home cannot run on a type at a loop, or nil.
func (p *plan) refuse(l *loops.Loop, t *types.Named, home *types.Package, fields []*types.Var) *report.Blocker {
	site, here, pos, name := p.sites[l], p.PackageAt(l.Stmt.Pos()), l.Top().Stmt.Pos(), t.Obj().Name()
	if site == nil {
		return p.noSite[l]
	}
	for _, needed := range []*types.Package{home, t.Obj().Pkg()} {
		if !p.MayImport(here, needed) || !p.Nameable(t, here) {
			return p.Blocker(pos, "move the loop to package "+t.Obj().Pkg().Name(), "the loop is in package %s, which cannot name %s to run its systems", here.Name(), nameOf(t))
		}
	}
	if _, started := p.OnGoroutine(func(a effects.Access) bool {
		// A system stores whole components, and those have whole vectors.
		return a.Write && slices.ContainsFunc(syntax.Fields(t), func(field *types.Var) bool {
			isUsed := slices.ContainsFunc(fields, func(used *types.Var) bool { return used == field || naming.Akin(used, field) })
			return isUsed && p.Overlap(a.Place, p.FieldPlace(t, field))
		})
	}); started.IsValid() {
		if p.Source(p.Filename(started)) == nil {
			started = pos
		}
		return p.Blocker(started, "have the goroutine hand its results to the frame", "another goroutine may write to a %s", name)
	}
	if !p.isSurelyThere(l.Top()) {
		return p.Blocker(pos, "range over the part that is in use", "the loop may not look at %s at all, which may then not be there", types.ExprString(site.Container))
	}
	for _, other := range p.over[t] {
		if rival := p.sites[other]; rival != nil && p.displaces(rival, site) && p.changesOwn(other) {
			return p.Blocker(pos, "loop over the field that holds the objects", "the loop at %s has systems for %s objects in the same place", p.Position(other.Stmt.Pos()), name)
		}
	}
	return nil
}

// displaces reports whether a site comes before another that would take its entities away in every frame.
func (p *plan) displaces(a, b *owner.Site) bool {
	isOwn := func(s *owner.Site) bool { return s.IsDirect() && !s.Lent }
	if a.Holder == b.Holder {
		return isOwn(a) && !isOwn(b)
	}
	return !isOwn(a) && !isOwn(b) && a.Stmt.Pos() < b.Stmt.Pos()
}

func (p *plan) changesOwn(l *loops.Loop) bool {
	_, found := p.Of(l.Scope(), syntax.LoopBody(l.Stmt)).Find(func(a effects.Access) bool { return a.Own && a.Write })
	return found
}

// isSurelyThere reports whether a container and its limit can be worked out before the loop, even if only the
// loop's body names the container.
func (p *plan) isSurelyThere(l *loops.Loop) bool {
	var followed []*ast.SelectorExpr
	if l.Limit != nil {
		if followed = slices.Collect(syntax.All[*ast.SelectorExpr](l.Limit)); !p.Of(effects.Scope{}, l.Limit).Pure() {
			return false
		}
	}
	if !syntax.Within(syntax.LoopBody(l.Stmt), l.Container.Pos()) {
		return true
	}
	for node := range syntax.All[ast.Expr](l.Container) {
		switch e := node.(type) {
		case *ast.Ident:
			if obj := p.Uses[e]; obj != nil && syntax.Within(l.Stmt, obj.Pos()) {
				return false
			}
		case *ast.SelectorExpr:
			isReceiver := p.Var(e.X) != nil && p.Var(e.X).Kind() == types.RecvVar && len(p.Selections[e].Index()) == 1
			if p.Selections[e] != nil && p.BehindPointer(e) && !isReceiver && !slices.ContainsFunc(followed, func(other *ast.SelectorExpr) bool { return p.Same(other.X, e.X) }) {
				return false
			}
		default:
			return false
		}
	}
	return true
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
		p.ChooseLayout(o, sites)
		if o.Layout == report.Mirror && slices.ContainsFunc(p.runs, func(r *write.Run) bool { return r.Asks && slices.Contains(r.Types, t) }) {
			return refuse(o.NoViews)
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
			fields := pass.Reads(t)
			if isWritten {
				_, fields = pass.Writes(t)
			}
			if len(o.Components) == 0 {
				o = represent.Partition(t, byTopic(fields), p.isMovable, steps.MaxComponents)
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

// track gives a site to each container of a type that has no systems, and returns all the type's sites.
func (p *plan) track(t *types.Named) (sites []ast.Node) {
	covered := map[*types.Var]bool{}
	for _, r := range p.runs {
		if slices.Contains(r.Types, t) {
			covered[r.Holder], sites = true, append(sites, r.Mark())
		}
	}
	sites = append(sites, p.trackHooks(t)...)
	for _, holder := range p.holdersOf(t) {
		// An object has one entity, so a second container counts only if it has objects of its own.
		if covered[holder] || len(sites) > 0 && !p.hasOwnObjects(t, holder) {
			continue
		}
		if r := p.runFor(t, holder); r != nil {
			r.Types, covered[holder], sites = append(r.Types, t), true, append(sites, r.Mark())
		}
	}
	return sites
}

// holdersOf returns the fields and variables that hold a type's objects, first those that the frame loops over.
func (p *plan) holdersOf(t *types.Named) (holders []*types.Var) {
	over := slices.Clone(p.over[t])
	slices.SortStableFunc(over, func(a, b *loops.Loop) int { return p.Depth(a.Stmt) - p.Depth(b.Stmt) })
	for _, isChanged := range []bool{true, false} {
		for _, l := range over {
			if site := p.sites[l]; site != nil && l.Hook == nil && !slices.Contains(holders, site.Holder) && p.changesOwn(l) == isChanged {
				holders = append(holders, site.Holder)
			}
		}
	}
	for _, l := range over {
		for _, v := range p.HoldersOf(l.Element) {
			if p.sites[l] == nil && l.Hook == nil && !slices.Contains(holders, v) {
				holders = append(holders, v)
			}
		}
	}
	return holders
}

func (p *plan) hasOwnObjects(t *types.Named, holder *types.Var) bool {
	return slices.ContainsFunc(p.over[t], func(l *loops.Loop) bool {
		return p.sites[l] != nil && p.sites[l].Holder == holder && !p.sites[l].Lent && !l.HasRepeats().IsValid()
	})
}

// runFor returns the run to add a type to, for a container in which it has no systems.
func (p *plan) runFor(t *types.Named, holder *types.Var) *write.Run {
	asks := func(site *owner.Site) bool { return !p.Nameable(t, p.PackageAt(site.Stmt.Pos())) }
	for _, r := range p.runs {
		if r.Holder == holder && r.Asks == asks(r.Site) && (!r.Asks || p.canBeAsked(t)) {
			return r
		}
	}
	// A world cannot be run from inside one of its systems.
	site := p.Mentioning(holder, func(pos token.Pos) bool {
		return !p.planner.IsMoved(pos) && !p.isInLiftedLoop(pos) && p.depthInSystems(p.StmtAt(pos)) < 0
	})
	if site == nil || asks(site) && (!p.canBeAsked(t) || !slices.ContainsFunc(p.over[t], func(l *loops.Loop) bool { return types.IsInterface(l.Element) })) {
		return nil
	}
	p.runs = append(p.runs, &write.Run{Site: site, Asks: asks(site)})
	return p.runs[len(p.runs)-1]
}

func (p *plan) isInLiftedLoop(pos token.Pos) bool {
	return slices.ContainsFunc(p.runs, func(r *write.Run) bool { return r.Pass != nil && !r.Pass.Root.Stays() && syntax.Within(r.Stmt, pos) })
}

func (p *plan) canBeAsked(t *types.Named) bool {
	return p.FreeMember(t, t.Obj().Pkg(), "Systems") == "Systems" && len(p.stepsOf(t)) == 0
}

func (p *plan) whyUntracked(t *types.Named) *report.Blocker {
	for _, l := range p.over[t] {
		if why := p.refuse(l, t, t.Obj().Pkg(), nil); why != nil {
			return why
		}
	}
	return p.Blocker(p.over[t][0].Stmt.Pos(), "loop over them in the frame itself", "no statement that runs each frame, on the frame's own goroutine, names the container of %s", t.Obj().Name())
}
