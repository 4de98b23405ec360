package plan

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/molt/molt/internal/port/index"
	"github.com/molt/molt/internal/port/report"
)

func sitesOf(method *index.Func, chosen []*tree) (sites []*Node) {
	for _, t := range chosen {
		for _, u := range t.cutUnits() {
			if u.Method == method {
				sites = append(sites, u.Site)
			}
		}
	}
	return sites
}

func (t *tree) checkDynamic(chosen []*tree) *report.Blocker {
	for _, u := range t.cutUnits() {
		if types.IsInterface(t.Receiver(u.Site.Call.Fun)) {
			if pos := t.otherCaller(u.Method, sitesOf(u.Method, chosen)); pos.IsValid() {
				return t.blocker(pos, u.Method.Object.Name()+" is called through an interface, and may also be called from here", "call it only from the loop")
			}
		}
	}
	return nil
}

// otherCaller returns a place, other than the sites, from which the method may be called.
func (t *tree) otherCaller(method *index.Func, sites []*Node) token.Pos {
	p := t.Planner
	isSite := func(id *ast.Ident) bool {
		return slices.ContainsFunc(sites, func(site *Node) bool { return site.Call.Fun.(*ast.SelectorExpr).Sel == id })
	}
	for _, id := range p.Mentions(method.Object) {
		if !isSite(id) {
			return id.Pos()
		}
	}
	for _, u := range p.Unseen {
		if pos := u.Mentions[method.Object.Name()]; pos.IsValid() && (method.Object.Exported() || u.Package == method.Package.PkgPath) {
			return pos
		}
	}
	if pos := p.survey.CallsByName(); pos.IsValid() && method.Object.Exported() && p.survey.Of(t.pass.Type).Fixed != nil {
		return pos
	}
	dynamic := slices.ContainsFunc(sites, func(site *Node) bool { return types.IsInterface(p.Receiver(site.Call.Fun)) })
	for _, abstract := range p.Abstractions(method.Object) {
		for _, impl := range p.Implementations(abstract.Signature().Recv().Type(), abstract) {
			foreign := p.Own(abstract.Pkg()) == nil
			if dynamic && index.IsAbstract(impl.Method) && p.IsBoxed(impl.Type) { // a struct that embeds the interface
				return method.Node.Pos()
			}
			if impl.Method != method.Object || !foreign && !p.IsBoxed(impl.Type) {
				continue
			}
			if foreign || !dynamic || len(impl.Path) > 0 {
				return method.Node.Pos()
			}
			if i := slices.IndexFunc(p.Mentions(abstract), func(id *ast.Ident) bool { return !isSite(id) }); i >= 0 {
				return p.Mentions(abstract)[i].Pos()
			}
		}
	}
	return token.NoPos
}
