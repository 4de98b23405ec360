// Package oldgo keeps the meaning of a game's loops when its go line is raised.
//
// Before Go 1.22, all the turns of a loop shared its variables. That shows only
// where a closure or a pointer outlives a turn, so only those loops change:
//
//	for _, s := range snails {             var s *Snail
//		later(func() { s.cheer() })   =>   for _, s = range snails {
//	}                                          later(func() { s.cheer() })
//	                                       }
//
// A file in which that cannot be written is held at Go 1.21 by a build line.
package oldgo

import (
	"fmt"
	"go/ast"
	"go/version"
	"maps"
	"sync"

	"golang.org/x/tools/go/ast/inspector"

	"github.com/molt/molt/internal/edit"
	"github.com/molt/molt/internal/effects"
	"github.com/molt/molt/internal/load"
	"github.com/molt/molt/internal/syntax"
)

// Keep returns the files, by absolute path, that must change for a game written
// for goVersion, such as "1.19", to do the same under a newer go line.
func Keep(prog *load.Program, goVersion string) (map[string][]byte, error) {
	if version.Compare("go"+goVersion, "go1.22") >= 0 {
		return nil, nil
	}
	held, err := holdUnchecked(prog)
	if err != nil {
		return nil, err
	}
	ix := syntax.New(prog)
	analysis := sync.OnceValue(func() *effects.Program { return effects.New(ix) })
	edits := edit.NewBuffer(prog)
	for _, pkg := range prog.Packages {
		for file := range inspector.New(pkg.Syntax).Root().Children() {
			tree := file.Node().(*ast.File)
			if tree.GoVersion != "" {
				continue // its build line sets its language, whatever the go line says
			}
			attempt := edits.Clone()
			if newHoister(attempt, pkg).hoistAll(sharedLoops(ix, analysis, file)) {
				edits = attempt
				continue
			}
			name := prog.Filename(tree.Package)
			if held[name], err = holdAtOldLoops(prog.Source(name)); err != nil {
				return nil, fmt.Errorf("%s: %w", prog.Position(tree.Package).File, err)
			}
		}
	}
	files, err := edits.Files()
	maps.Copy(held, files)
	return held, err
}
