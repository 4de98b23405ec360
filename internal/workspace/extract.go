package workspace

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/molt/molt/internal/load"
)

// extract makes a module of a package of somebody else's.
//
// A package that needs nothing of its module outside its own folder, or only
// the engine that it is an example of, becomes the root of a small module.
// Otherwise the rest of the module is part of the game, and is copied too.
func (w *Workspace) extract(ctx context.Context, from location) error {
	parent, err := readForeignGoMod(from)
	if err != nil {
		return err
	}
	importPath := path.Join(from.module.Path, from.pkg)
	pkgDir := filepath.Join(from.moduleDir, from.pkg)
	sources, err := readFiles(os.DirFS(pkgDir), func(name string) bool { return path.Ext(name) == ".go" })
	if err != nil {
		return err
	}
	isEngine := from.module.Path == load.Ebitengine || from.module.Path == libraryModule
	if from.pkg == "." || !isEngine && importsBeyond(sources, importPath, from.module.Path) {
		w.Module, w.Package = from.module.Path, importPath
		err = w.copier.tree(from.moduleDir, w.Root)
	} else {
		w.Module = "example.com/" + path.Base(importPath)
		w.Package = w.Module
		err = errors.Join(w.copier.tree(pkgDir, w.Root), writeFiles(w.Root, moveImports(sources, importPath, w.Module)))
	}
	if err != nil {
		return err
	}

	w.GoVersion = goVersionOf(parent)
	err = errors.Join(parent.AddModuleStmt(w.Module), parent.AddGoStmt(w.GoVersion))
	if isEngine && w.Module != from.module.Path {
		parent.AddNewRequire(from.module.Path, from.module.Version, false)
		if from.replace.Path != "" {
			err = errors.Join(err, parent.AddReplace(from.module.Path, "", from.replace.Path, from.replace.Version))
		}
	}
	if err := errors.Join(err, w.borrowReplaced(parent, from.moduleDir), w.writeGoMod(parent)); err != nil {
		return err
	}
	if err := w.addSums(moltFile("go.sum"), filepath.Join(from.moduleDir, "go.sum")); err != nil {
		return err
	}
	// With -e, a dependency's tests need not be downloadable.
	return w.goCommand(ctx, "mod", "tidy", "-e")
}

// readForeignGoMod reads a module's go.mod without the lines that bind only
// its authors: replacements by folders that its download lacks, tools and retractions.
func readForeignGoMod(from location) (*modfile.File, error) {
	file := filepath.Join(from.moduleDir, "go.mod")
	if !exists(file) {
		return nil, fmt.Errorf("%s has no go.mod; copy it to a folder and run \"go mod init\" there", from.module)
	}
	f, err := readGoMod(file)
	if err != nil {
		return nil, err
	}
	for _, r := range f.Replace {
		if r.New.Version == "" && !exists(absolute(from.moduleDir, r.New.Path)) {
			err = errors.Join(err, f.DropReplace(r.Old.Path, r.Old.Version))
		}
	}
	for _, tool := range f.Tool {
		err = errors.Join(err, f.DropTool(tool.Path))
	}
	for _, retract := range f.Retract {
		err = errors.Join(err, f.DropRetract(retract.VersionInterval))
	}
	f.Cleanup()
	return f, err
}

// importsBeyond reports whether a file imports a package of the module that lies outside pkg.
func importsBeyond(sources snapshot, pkg, modulePath string) bool {
	for name, src := range sources {
		for _, spec := range importsOf(name, src) {
			if within(spec.path, modulePath) && !within(spec.path, pkg) {
				return true
			}
		}
	}
	return false
}

// moveImports returns the files that import packages beneath from, changed to import them beneath to.
func moveImports(sources snapshot, from, to string) snapshot {
	moved := snapshot{}
	for name, src := range sources {
		for _, spec := range slices.Backward(importsOf(name, src)) {
			if within(spec.path, from) {
				literal := strconv.Quote(to + strings.TrimPrefix(spec.path, from))
				src = slices.Concat(src[:spec.start], []byte(literal), src[spec.end:])
				moved[name] = src
			}
		}
	}
	return moved
}
