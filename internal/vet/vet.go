package vet

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/checker"
	"golang.org/x/tools/go/packages"

	"github.com/molt/molt/internal/load"
	"github.com/molt/molt/internal/workspace"
)

// Analyzers returns the checks.
func Analyzers() []*analysis.Analyzer {
	return []*analysis.Analyzer{lostWrite, readOnly, global, changeInLoop, stalePointer, viewCopy}
}

// Finding is one mistake.
type Finding struct {
	// File is absolute for a game on this machine, and otherwise relative to its module's root.
	File    string `json:"file"`
	Line    int    `json:"line"`
	Column  int    `json:"column"`
	Check   string `json:"check"`
	Message string `json:"message"`
}

// String gives the finding as file:line:column: message (check).
func (f Finding) String() string {
	return fmt.Sprintf("%s:%d:%d: %s (%s)", f.File, f.Line, f.Column, f.Message, f.Check)
}

// Check runs every check on the module of a target, which is a folder or an import path. It returns the
// findings in the order of their lines. It runs no compiler, so it needs no C toolchain.
func Check(ctx context.Context, target string) ([]Finding, error) {
	ws, err := workspace.Open(ctx, target)
	if err != nil {
		return nil, err
	}
	defer ws.Close()
	program, err := load.Game(ctx, load.Config{Dir: ws.Root, Package: ws.Package, Env: ws.Env})
	if err != nil {
		return nil, ws.Explain(err)
	}
	graph, err := checker.Analyze(Analyzers(), withoutDependencies(program.Packages), nil)
	if err != nil {
		return nil, err
	}
	findings := []Finding{}
	for _, action := range graph.Roots {
		if action.Err != nil {
			return nil, fmt.Errorf("checking %s: %w", action.Package.PkgPath, action.Err)
		}
		for _, d := range action.Diagnostics {
			at, column := program.Position(d.Pos), program.Fset.PositionFor(d.Pos, false).Column
			findings = append(findings, Finding{filepath.Join(ws.Origin, at.File), at.Line, column, action.Analyzer.Name, d.Message})
		}
	}
	slices.SortFunc(findings, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line, a.Column-b.Column, cmp.Compare(a.Message, b.Message))
	})
	return findings, nil
}

// withoutDependencies returns copies of the packages that import only each other, since the rest have no
// syntax to analyse. Each package comes after those it imports.
func withoutDependencies(own []*packages.Package) []*packages.Package {
	copies, byPath := make([]*packages.Package, len(own)), map[string]*packages.Package{}
	for i, original := range own {
		pkg := *original
		pkg.Imports = map[string]*packages.Package{}
		for path := range original.Imports {
			if imported := byPath[path]; imported != nil {
				pkg.Imports[path] = imported
			}
		}
		pkg.Module = &packages.Module{Path: pkg.PkgPath, Main: true}
		copies[i], byPath[pkg.PkgPath] = &pkg, &pkg
	}
	return copies
}
