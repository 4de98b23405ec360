package port

import (
	"cmp"
	"fmt"
	"go/types"
	"slices"
	"strings"

	"github.com/molt/molt/internal/effects"
	"github.com/molt/molt/internal/load"
	"github.com/molt/molt/internal/port/index"
	"github.com/molt/molt/internal/port/passes"
	"github.com/molt/molt/internal/port/plan"
	"github.com/molt/molt/internal/port/report"
	"github.com/molt/molt/internal/suggest"
)

// survey is one version of the game, analysed.
type survey struct {
	*plan.Planner
	passes map[*types.Named][]*passes.Pass
	// structs holds the struct types that have passes or stand at package level.
	structs map[typeKey]*types.Named
}

// typeKey names a type in every version of the game.
type typeKey struct{ path, name string }

func keyOf(named *types.Named) typeKey { return typeKey{named.Obj().Pkg().Path(), named.Obj().Name()} }

func newSurvey(prog *load.Program, frameName string) (*survey, error) {
	analysis := effects.New(index.New(prog))
	frame, err := passes.Frame(analysis.Index, frameName)
	if err != nil {
		return nil, err
	}
	s := &survey{Planner: plan.New(analysis), passes: map[*types.Named][]*passes.Pass{}, structs: map[typeKey]*types.Named{}}
	for _, pass := range passes.Find(analysis, frame) {
		named := pass.Type.Origin()
		s.passes[named], s.structs[keyOf(named)] = append(s.passes[named], pass), named
	}
	for _, pkg := range prog.Packages {
		for _, name := range pkg.Types.Scope().Names() {
			obj, _ := pkg.Types.Scope().Lookup(name).(*types.TypeName)
			if obj != nil && !obj.IsAlias() && index.Is[*types.Struct](obj.Type()) && !s.InTest(obj.Pos()) {
				s.structs[typeKey{pkg.PkgPath, name}] = obj.Type().(*types.Named)
			}
		}
	}
	return s, nil
}

func (s *survey) lookup(key typeKey) *types.Named { return s.structs[key] }

func nameOf(named *types.Named) string { return named.Obj().Pkg().Name() + "." + named.Obj().Name() }

// selectTypes returns the types that are named, or else all that a pass updates or that are ported.
func (s *survey) selectTypes(names []string) ([]typeKey, error) {
	var all, chosen []*types.Named
	for _, named := range s.structs {
		all = append(all, named)
	}
	slices.SortFunc(all, func(a, b *types.Named) int {
		x, y := s.Fset.Position(a.Obj().Pos()), s.Fset.Position(b.Obj().Pos())
		return cmp.Or(strings.Compare(x.Filename, y.Filename), x.Offset-y.Offset)
	})
	if len(names) == 0 {
		bound := s.Bound()
		chosen = slices.DeleteFunc(all, func(named *types.Named) bool {
			return len(s.passes[named]) == 0 && !slices.Contains(bound, named) && !s.isComponent(named)
		})
	}
	for _, name := range names {
		named, err := findType(all, name)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(chosen, named) {
			chosen = append(chosen, named)
		}
	}
	keys := make([]typeKey, len(chosen))
	for i, named := range chosen {
		keys[i] = keyOf(named)
	}
	return keys, nil
}

// findType accepts Sprite, main.Sprite and example.com/game.Sprite, in another letter case too if
// that leaves no doubt.
func findType(all []*types.Named, name string) (*types.Named, error) {
	spellings := func(named *types.Named) []string {
		return []string{named.Obj().Name(), nameOf(named), named.Obj().Pkg().Path() + "." + named.Obj().Name()}
	}
	for _, equal := range []func(a, b string) bool{func(a, b string) bool { return a == b }, strings.EqualFold} {
		var found []string
		var match *types.Named
		for _, named := range all {
			if slices.ContainsFunc(spellings(named), func(spelling string) bool { return equal(spelling, strings.TrimPrefix(name, "*")) }) {
				found, match = append(found, spellings(named)[2]), named
			}
		}
		if len(found) > 1 {
			return nil, fmt.Errorf("--type %s could be %s", name, strings.Join(found, " or "))
		}
		if match != nil {
			return match, nil
		}
	}
	var known []string
	for _, named := range all {
		known = append(known, spellings(named)[min(strings.Count(name, "."), 1)])
	}
	return nil, fmt.Errorf("--type: the game has no struct type %s%s", name, suggest.Hint(name, known))
}

// spansPackages reports whether the game has passes in more than one package.
func (s *survey) spansPackages() bool {
	packages := map[*types.Package]bool{}
	for _, list := range s.passes {
		for _, pass := range list {
			packages[pass.Func.Package.Types] = true
		}
	}
	for _, named := range s.structs {
		if s.isComponent(named) {
			packages[named.Obj().Pkg()] = true
		}
	}
	return len(packages) > 1
}

// describe returns the report on a plan, less the names that the rewrite chooses.
func (s *survey) describe(p *plan.Plan) report.Type {
	described := report.Type{
		Name: nameOf(p.Type), Package: p.Type.Obj().Pkg().Path(), Position: s.Position(p.Type.Obj().Pos()),
		Outcome: p.Outcome, Earlier: p.Earlier, Layout: p.Layout, Blockers: p.Blockers,
	}
	if p.Outcome.InECS() {
		described.NoViews = p.NoViews
	}
	for _, pass := range p.Passes {
		out := report.Pass{
			Position: s.Position(pass.Stmt.Pos()), EndLine: s.Position(pass.Stmt.End()).Line,
			Function: s.ProfileName(pass.Func), Container: types.ExprString(pass.Container), Kept: pass.Kept,
		}
		for _, method := range pass.Calls {
			out.Calls = append(out.Calls, s.ProfileName(method))
		}
		described.Passes = append(described.Passes, out)
	}
	return described
}
