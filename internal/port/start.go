package port

import (
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/packages"

	"github.com/molt/molt/internal/effects"
	"github.com/molt/molt/internal/load"
	"github.com/molt/molt/internal/port/report"
	"github.com/molt/molt/internal/syntax"
)

// checkStart returns why an edited game may be initialised in another order that matters, or nil. A package that
// imports molt has to wait for it, and a variable that leads to a system has to wait for that.
func checkStart(p *effects.Program, edited *load.Program) *report.Blocker {
	molt := map[string][]string{load.Bridge: nil}
	before, after := p.StartOrder(molt), edited.StartOrder(molt)
	starts := map[*packages.Package]*effects.Effects{}
	var starting []*packages.Package
	for _, pkg := range p.Packages {
		if why := checkVariables(p, pkg, edited); why != nil {
			return why
		}
		if pkg.Name != "main" && (p.Target.Name != "main" || p.Imports(p.Target.Types, pkg.Types)) {
			if starts[pkg] = p.OfStart(pkg.Types); !doesNothing(starts[pkg]) {
				starting = append(starting, pkg)
			}
		}
	}
	for _, late := range starting {
		for _, early := range starting {
			x, y := late.PkgPath, early.PkgPath
			// The linker does not wait for packages with nothing to initialise, so the order before molt's turn is unsure.
			wasAhead := before[x] < before[y] || before[x] < before[load.Bridge] && after[x] > after[load.Bridge]
			if wasAhead && after[y] < after[x] && !p.Imports(late.Types, early.Types) && orderMatters(p, starts[late], starts[early]) {
				return &report.Blocker{
					Reason: "once the game imports molt here, package " + early.Name + " may be initialised before package " + late.Name + ", and their order may matter",
					Remedy: "have one of the two import the other, or do their setup from main",
				}
			}
		}
	}
	return nil
}

func doesNothing(e *effects.Effects) bool { return e.Pure() && len(e.Accesses) == 0 }

func orderMatters(p *effects.Program, a, b *effects.Effects) bool {
	if doesNothing(a) || doesNothing(b) {
		return false
	}
	shared := &effects.Effects{Accesses: slices.DeleteFunc(slices.Clone(a.Accesses), func(access effects.Access) bool { return !p.IsGames(access.Place) })}
	_, _, found := p.Conflict(shared, b, true)
	return found || a.Visible && b.Visible || a.Unknown.Found() || b.Unknown.Found()
}

// checkVariables looks for two of a package's variables that change places, and whose order may matter.
func checkVariables(p *effects.Program, pkg *packages.Package, edited *load.Program) *report.Blocker {
	at := slices.IndexFunc(edited.Packages, func(other *packages.Package) bool { return other.PkgPath == pkg.PkgPath })
	keys := func(order []*types.Initializer) (keys []string) {
		for _, initializer := range order {
			key := initializer.Lhs[0].Name()
			if key == "_" {
				key = types.ExprString(initializer.Rhs)
			}
			keys = append(keys, key)
		}
		return keys
	}
	old := pkg.TypesInfo.InitOrder
	turns := map[string]int{}
	for turn, key := range keys(edited.Packages[at].TypesInfo.InitOrder) {
		turns[key] = turn
	}
	names := keys(old)
	if slices.IsSortedFunc(names, func(a, b string) int { return turns[a] - turns[b] }) {
		return nil
	}
	for i, first := range old {
		for j, second := range old[i+1:] {
			if turns[names[i]] < turns[names[i+1+j]] || !syntax.Has[*ast.CallExpr](first.Rhs) && !syntax.Has[*ast.CallExpr](second.Rhs) {
				continue
			}
			if orderMatters(p, p.Of(effects.Scope{Private: first.Rhs}, first.Rhs), p.Of(effects.Scope{Private: second.Rhs}, second.Rhs)) {
				return p.Blocker(first.Rhs.Pos(), "set it from main or init", "%s leads to the loop, so it would be initialised after %s, and their order may matter", names[i], names[i+1+j])
			}
		}
	}
	return nil
}
