package port

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/molt/molt/internal/effects"
	"github.com/molt/molt/internal/port/loops"
	"github.com/molt/molt/internal/port/naming"
	"github.com/molt/molt/internal/port/owner"
	"github.com/molt/molt/internal/port/report"
	"github.com/molt/molt/internal/port/steps"
	"github.com/molt/molt/internal/syntax"
)

// refuse returns why systems that are declared in package home cannot run on a type at a loop, or nil.
func (p *plan) refuse(l *loops.Loop, t *types.Named, home *types.Package, needs steps.Needs) *report.Blocker {
	site, here, pos, name := p.sites[l], p.PackageAt(l.Stmt.Pos()), l.Top().Stmt.Pos(), t.Obj().Name()
	if site == nil {
		return p.noSite[l]
	}
	if !p.canName(here, t, home) && !p.canEnrol(l, t, home, needs.Inputs) {
		return p.Blocker(pos, "move the loop to package "+t.Obj().Pkg().Name(), "the loop is in package %s, which cannot name %s to run its systems", here.Name(), nameOf(t))
	}
	// A system stores whole components, and those have whole vectors.
	stored := slices.DeleteFunc(syntax.Fields(t), func(field *types.Var) bool {
		return !slices.ContainsFunc(needs.Fields, func(used *types.Var) bool { return used == field || naming.Akin(used, field) })
	})
	if _, started := p.OnGoroutine(func(a effects.Access) bool {
		return a.Write && slices.ContainsFunc(stored, func(field *types.Var) bool { return p.Overlap(a.Place, p.FieldPlace(t, field)) })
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
		if rival := p.sites[other]; rival != nil && p.displaces(rival, site) && p.hasSystems[typeAt{t, other}] {
			return p.Blocker(pos, "loop over the field that holds the objects", "the loop at %s has systems for %s objects in the same place", p.Position(other.Stmt.Pos()), name)
		}
	}
	return nil
}

func (p *plan) canName(here *types.Package, t *types.Named, home *types.Package) bool {
	return p.MayImport(here, home) && p.MayImport(here, t.Obj().Pkg()) && p.Nameable(t, here)
}

// canEnrol reports whether a type's package can add its systems to a roster in the loop's, before the loop first runs.
func (p *plan) canEnrol(l *loops.Loop, t *types.Named, home *types.Package, inputs []*steps.Input) bool {
	here, own := p.PackageAt(l.Stmt.Pos()), t.Obj().Pkg()
	return l.Hook == nil && types.IsInterface(l.Element) && !p.Nameable(t, here) && p.MayImport(own, here) && p.MayImport(own, home) && p.isEnrolledBy(l.Stmt, own) &&
		!slices.ContainsFunc(inputs, func(in *steps.Input) bool { return !p.MayImport(home, here) || !p.Nameable(in.Type, here) })
}

// isEnrolledBy reports whether a roster is complete when a statement first runs. The statement's own package adds
// the types that it can name, which it could not if their package came to import it only now.
func (p *plan) isEnrolledBy(stmt ast.Stmt, own *types.Package) bool {
	here := p.PackageAt(stmt.Pos())
	return p.Imports(own, here) && !p.RunsBeforeMain(stmt, own) && !p.RunsBeforeMain(stmt, here)
}

// noteSystems notes which loops have systems, and reports whether one of those newly displaces another.
func (p *plan) noteSystems() (displaces bool) {
	var found []typeAt
	for _, pass := range p.planner.Passes {
		for _, s := range pass.Steps {
			if at := (typeAt{s.Frame.Type, pass.Loop}); !slices.Contains(found, at) && !p.isSplit {
				found = append(found, at)
			}
		}
	}
	for _, at := range found {
		displaces = displaces || !p.hasSystems[at] && slices.ContainsFunc(p.over[at.t], func(other *loops.Loop) bool {
			return slices.Contains(found, typeAt{at.t, other}) && p.displaces(p.sites[at.loop], p.sites[other])
		})
		p.hasSystems[at] = true
	}
	return displaces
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
