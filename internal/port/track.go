package port

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/molt/molt/internal/port/loops"
	"github.com/molt/molt/internal/port/owner"
	"github.com/molt/molt/internal/port/report"
	"github.com/molt/molt/internal/port/steps"
	"github.com/molt/molt/internal/port/write"
	"github.com/molt/molt/internal/syntax"
)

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
	canRun := func(site *owner.Site) bool {
		here := p.PackageAt(site.Stmt.Pos())
		return p.Nameable(t, here) || p.MayImport(t.Obj().Pkg(), here) && p.isEnrolledBy(site.Stmt, t.Obj().Pkg()) &&
			slices.ContainsFunc(p.over[t], func(l *loops.Loop) bool { return types.IsInterface(l.Element) })
	}
	for _, r := range p.runs {
		if r.Holder == holder && canRun(r.Site) {
			return r
		}
	}
	// A world cannot be run from inside one of its systems.
	site := p.Mentioning(holder, func(pos token.Pos) bool {
		return !p.planner.IsMoved(pos) && !p.isInLiftedLoop(pos) && p.depthInSystems(p.StmtAt(pos)) < 0
	})
	if site == nil || !canRun(site) {
		return nil
	}
	p.runs = append(p.runs, &write.Run{Site: site})
	return p.runs[len(p.runs)-1]
}

func (p *plan) isInLiftedLoop(pos token.Pos) bool {
	return slices.ContainsFunc(p.runs, func(r *write.Run) bool { return r.Pass != nil && !r.Pass.Root.Stays() && syntax.Within(r.Stmt, pos) })
}

func (p *plan) whyUntracked(t *types.Named) *report.Blocker {
	for _, l := range p.over[t] {
		if why := p.refuse(l, t, t.Obj().Pkg(), steps.Needs{}); why != nil {
			return why
		}
	}
	return p.Blocker(p.over[t][0].Stmt.Pos(), "loop over them in the frame itself", "no statement that runs each frame, on the frame's own goroutine, names the container of %s", t.Obj().Name())
}
