package workspace

import (
	"go/build"
	"path"
	"slices"
	"strings"
)

// The go command refuses a pattern, such as //go:embed *, that matches a folder with only modules in it.
const (
	fillerName = "third_party/README.md"
	fillerText = "This folder holds other modules. A `//go:embed` pattern of the game matches it, and so it needs this file.\n"
)

// keepEmbeddable gives third_party a file of its own for as long as molt's additions make it need one.
func (w *Workspace) keepEmbeddable() error {
	needed := (w.hasCopy() || len(w.borrowed) > 0) && exists(w.path(path.Dir(fillerName))) && w.embedsFolder(path.Dir(fillerName))
	switch {
	case needed && !exists(w.path(fillerName)):
		w.filled = true
		return writeFile(w.path(fillerName), []byte(fillerText))
	case !needed && w.filled:
		w.filled = false
		return writeFile(w.path(fillerName), nil)
	}
	return nil
}

// embedsFolder reports whether any build of the package at Root has a pattern that matches one of its folders.
func (w *Workspace) embedsFolder(name string) bool {
	everyBuild := build.Default
	everyBuild.UseAllFiles, everyBuild.CgoEnabled = true, true
	pkg, _ := everyBuild.ImportDir(w.Root, 0) // it has the patterns even if files disagree on the package's name
	return slices.ContainsFunc(slices.Concat(pkg.EmbedPatterns, pkg.TestEmbedPatterns, pkg.XTestEmbedPatterns), func(pattern string) bool {
		matches, _ := path.Match(strings.TrimPrefix(pattern, "all:"), name)
		return matches
	})
}
