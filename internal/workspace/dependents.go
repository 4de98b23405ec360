package workspace

import (
	"context"
	"errors"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
)

// dependents returns the folders of the modules beneath Root that import the game from its folder.
func (w *Workspace) dependents() (dirs []string) {
	for _, name := range slices.Sorted(maps.Keys(w.opened)) {
		dir := path.Dir(name)
		if path.Base(name) != "go.mod" || dir == "." {
			continue
		}
		// A vendor folder has the game's packages as they were, and goes on building with them.
		if usesFolder(w.path(name), w.Root) && !exists(w.path(path.Join(dir, vendorList))) {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}

// usesFolder reports whether a go.mod replaces a module by the one in dir.
func usesFolder(goMod, dir string) bool {
	f, err := readGoMod(goMod)
	return err == nil && slices.ContainsFunc(f.Replace, func(r *modfile.Replace) bool {
		return r.New.Version == "" && absolute(filepath.Dir(goMod), r.New.Path) == dir
	})
}

// shareLibrary gives the module in dir the game's copy of the library, if there is one. The go command
// reads no replace line of a dependency, and wants no go line below a dependency's.
func (w *Workspace) shareLibrary(ctx context.Context, dir string) error {
	name := path.Join(dir, "go.mod")
	f, err := readGoMod(w.path(name))
	if err != nil || !w.hasCopy() || requires(f, libraryModule) {
		return err
	}
	written := goVersionOf(f)
	library, _ := relative(w.path(dir), w.path(libraryDir))
	if err := errors.Join(requireLibraryIn(f, library), w.writeModFile(name, f)); err != nil || !older(written, "1.22") {
		return err
	}
	out, err := run(ctx, w.path(dir), w.Env, "go", "list", "-e", "-find", "-f", "{{if .GoFiles}}{{.ImportPath}}{{end}}", "./...")
	packages := strings.Fields(string(out))
	if err != nil || len(packages) == 0 {
		return err
	}
	return w.keepOldLoops(ctx, w.path(dir), packages[0], written)
}

// outsideDependent returns a module of the game's repository, top, that imports the game from its folder
// and lies outside it. No change to the game is checked against such a module.
func (w *Workspace) outsideDependent(ctx context.Context, top string) (string, error) {
	out, err := run(ctx, top, nil, "git", "ls-files", "-z", ":(glob)**/go.mod")
	for name := range gitEntries(out) {
		file := filepath.Join(top, name)
		rel, inside := relative(w.Origin, file)
		if !inside && !w.members.has(filepath.Dir(file)) && usesFolder(file, w.Origin) {
			return path.Dir(rel), err
		}
	}
	return "", err
}
