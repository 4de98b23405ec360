package port

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/molt/molt/internal/effects"
	"github.com/molt/molt/internal/port/loops"
	"github.com/molt/molt/internal/port/owner"
	"github.com/molt/molt/internal/port/report"
	"github.com/molt/molt/internal/port/represent"
	"github.com/molt/molt/internal/port/write"
)

// updatesMany reports whether a loop is the hook of a component of which there may be many, and changes them.
func (s *survey) updatesMany(t *types.Named, l *loops.Loop) bool {
	_, changes := s.Of(l.Scope(), l.Hook.Decl.Body).Find(func(a effects.Access) bool { return a.Own && a.Write })
	return changes && s.ManyComponents(t)
}

// hookSite returns the site at which a tree runs a hook's systems, or why there can be none.
func (s *survey) hookSite(l *loops.Loop) (*owner.Site, *report.Blocker) {
	decl, t := l.Hook.Decl, l.Objects()[0]
	method := decl.Name.Name + "System"
	if other, path, _ := types.LookupFieldOrMethod(t, true, nil, method); len(path) == 1 {
		return nil, s.Blocker(other.Pos(), "delete it", "%s has its own %s", t.Obj().Name(), method)
	}
	switch {
	case !s.IsShared(decl.Pos()):
		return nil, s.Blocker(decl.Pos(), "move it to a file that every build has", "%s is in a generated file, or one that some builds leave out", decl.Name.Name)
	case !s.Knows(l.Stmt):
		return nil, s.Blocker(decl.Pos(), "move the calls into a function of their own", "%s uses cgo", decl.Name.Name)
	case s.RunsAtStart(l.Stmt, t.Obj().Pkg()):
		return nil, s.Blocker(decl.Pos(), "do that setup from main or init", "a tree may run while the package's variables are being initialised")
	}
	return &owner.Site{Stmt: l.Stmt, Container: l.Container, Path: l.Container, Holder: types.NewVar(token.NoPos, nil, t.Obj().Name(), l.Element)}, nil
}

// trackHooks gives entities to a component from whose hooks nothing is lifted, and returns the hooks' sites.
func (p *plan) trackHooks(t *types.Named) (sites []ast.Node) {
	hasRun := slices.ContainsFunc(p.runs, func(r *write.Run) bool { return r.Hook != nil && slices.Contains(r.Types, t) })
	for _, l := range p.over[t] {
		if !hasRun && l.Hook != nil && p.sites[l] != nil {
			p.runs = append(p.runs, &write.Run{Site: p.sites[l], Hook: l, Types: []*types.Named{t}})
			return []ast.Node{l.Container}
		}
	}
	return nil
}

// withTransform adds its objects' transform to the components of a type that has a hook.
func (p *plan) withTransform(o *represent.Object) *represent.Object {
	if at := slices.IndexFunc(p.over[o.Type], func(l *loops.Loop) bool { return l.Hook != nil && p.sites[l] != nil }); at >= 0 {
		o.Borrow(p.over[o.Type][at].Hook.Transform)
	}
	return o
}
