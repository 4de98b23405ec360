package plan

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/packages"

	"github.com/molt/molt/internal/effects"
	"github.com/molt/molt/internal/load"
	"github.com/molt/molt/internal/port/index"
	"github.com/molt/molt/internal/port/report"
)

// CheckImports returns why package here cannot run the systems of a type of package home, or nil. Both
// come to import molt, and have to wait for it at the start, so other packages may overtake them.
func (p *Planner) CheckImports(pos token.Pos, here, home *types.Package) *report.Blocker {
	if home != here && (p.Imported(home)[here] || !load.CanImport(here.Path(), home.Path())) {
		return p.blocker(pos, "the loop is in package "+here.Name()+", which cannot import package "+home.Name()+" to run its systems", "move the loop to package "+home.Name())
	}
	if len(p.startingPackages()) < 2 {
		return nil
	}
	world := p.Module + "/internal/ecsworld"
	added := map[string][]string{world: {load.ECS}, load.Bridge: nil}
	before := p.StartOrder(added)
	added[home.Path()], added[here.Path()] = []string{load.Bridge}, []string{load.Bridge, world}
	if here != home {
		added[here.Path()] = append(added[here.Path()], home.Path())
	}
	return p.overtaking(pos, before, p.StartOrder(added))
}

// CheckStart returns why an edited version of the game, with its other imports, may start otherwise, or nil.
func (p *Planner) CheckStart(pos token.Pos, edited *load.Program) *report.Blocker {
	molt := map[string][]string{load.Bridge: nil}
	return p.overtaking(pos, p.StartOrder(molt), edited.StartOrder(molt))
}

func (p *Planner) startingPackages() []*packages.Package {
	return slices.DeleteFunc(slices.Clone(p.Packages), func(pkg *packages.Package) bool {
		return pkg.Name == "main" || p.Target.Name == "main" && !p.Imported(p.Target.Types)[pkg.Types] || len(p.startOf(pkg)) == 0
	})
}

// overtaking looks for two packages that change places, and whose order may matter.
func (p *Planner) overtaking(pos token.Pos, before, after map[string]int) *report.Blocker {
	starting := p.startingPackages()
	for _, late := range starting {
		for _, early := range starting {
			x, y := late.PkgPath, early.PkgPath
			// The linker does not wait for packages with nothing to initialise, so the order before molt's turn is unsure.
			wasAhead := before[x] < before[y] || before[x] < before[load.Bridge] && after[x] > after[load.Bridge]
			if wasAhead && after[y] < after[x] && !p.Imported(late.Types)[early.Types] &&
				p.Conflict(p.Of(effects.Scope{}, p.startOf(late)...), p.Of(effects.Scope{}, p.startOf(early)...), effects.SameElement) != nil {
				return p.blocker(pos, "once the game imports molt here, package "+early.Name+" may be initialised before package "+late.Name+", and their order may matter",
					"have one of the two import the other, or do their setup from main")
			}
		}
	}
	return nil
}

// startOf returns the code that initialises a package, less what a port has written.
func (p *Planner) startOf(pkg *packages.Package) (code []ast.Node) {
	for _, initializer := range pkg.TypesInfo.InitOrder {
		if call, ok := initializer.Rhs.(*ast.CallExpr); !ok || !load.IsMolt(index.PackageOf(p.Callee(call))) {
			code = append(code, initializer.Rhs)
		}
	}
	for _, file := range pkg.Syntax {
		for _, decl := range file.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok && fn.Recv == nil && fn.Name.Name == "init" {
				code = append(code, fn.Body)
			}
		}
	}
	return slices.DeleteFunc(code, func(node ast.Node) bool { return p.InTest(node.Pos()) })
}
