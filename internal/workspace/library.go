package workspace

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"

	"github.com/molt/molt"
	"github.com/molt/molt/internal/lines"
	"github.com/molt/molt/internal/load"
)

const (
	libraryModule = load.Molt
	libraryDir    = "third_party/molt"
	// libraryGo is the oldest Go that builds the library. A test holds the library to it.
	libraryGo = "1.23.0"
	// libraryMark opens the go.mod of a copy that molt may write again.
	libraryMark = "// A copy of the packages of molt that this game imports."
)

// The copy requires nothing: what draws uses the game's own Ebitengine.
const libraryGoMod = libraryMark + `
// It has only what the game needs: if a name of molt's is undefined, run "molt library".
// That writes it again, so keep your own code out of it.
module ` + libraryModule + `

go ` + libraryGo + "\n"

// RequireMolt lets the game import molt's library. Unless the game has the
// library from elsewhere, it gets a copy in third_party/molt, and a go line
// high enough for it. The GODEBUG defaults stay as they were; keeping the
// meaning of loop variables is the caller's job.
//
// The copy holds every file until [Workspace.TrimMolt] is called.
func (w *Workspace) RequireMolt() error {
	f, err := readGoMod(w.path("go.mod"))
	if err != nil {
		return err
	}
	if w.Module == libraryModule || requires(f, libraryModule) && !w.usesCopy(f) {
		return nil
	}
	if w.folderIsTaken() {
		return fmt.Errorf("molt's library goes in %s, which holds something else; move that away", libraryDir)
	}
	if older(goVersionOf(f), "1.17") {
		if f, err = w.listIndirectRequirements(); err != nil {
			return err
		}
	}
	library, err := libraryFiles()
	if err != nil {
		return err
	}
	return errors.Join(requireLibrary(f), w.writeGoMod(f), w.writeLibrary(library))
}

// TrimMolt removes the library's files that the game does not need. If it
// needs none, go.mod and the rest are again as they were.
func (w *Workspace) TrimMolt() error {
	f, err := readGoMod(w.path("go.mod"))
	if err != nil || !w.usesCopy(f) {
		return err
	}
	now, err := takeSnapshot(w.Root)
	if err != nil {
		return err
	}
	library, err := libraryFiles()
	if err != nil {
		return err
	}
	needed := neededFiles(now, library)
	if len(packagesIn(needed)) == 0 {
		return w.Revert()
	}
	return w.writeLibrary(needed)
}

// Explain returns the error of a game that did not compile, or a better one if
// the game uses something that its copy of the library lacks.
func (w *Workspace) Explain(err error) error {
	library, unreadable := libraryFiles()
	if err == nil || unreadable != nil || !w.hasCopy() {
		return err
	}
	if owners := w.checkLibraryIsMolts(); owners != nil && errors.As(err, new(*load.CompileError)) {
		return errors.Join(err, owners)
	}
	const remedy = `which ` + libraryDir + ` lacks; run "molt library" in the game's folder to add it`
	used, copied := symbolsOfGame(w.opened).used, snapshot{}
	for name, src := range w.opened {
		if name, ok := strings.CutPrefix(name, libraryDir+"/"); ok {
			copied[name] = src
		}
	}
	had := packagesIn(copied)
	for _, dir := range packagesIn(library) {
		if used[symbol{dir: dir}] && !slices.Contains(had, dir) {
			return fmt.Errorf("the game imports %s/%s, %s", libraryModule, dir, remedy)
		}
	}
	all, present := symbolsOf(library), symbolsOf(copied)
	for _, match := range undefinedName.FindAllStringSubmatch(err.Error(), -1) {
		name := symbol{dir: match[1], name: match[2]}
		if name.dir == "" {
			name = method("", match[3])
		}
		if all.has(name) && !present.has(name) {
			return fmt.Errorf("%w\nthe game uses %s, %s", err, name.name, remedy)
		}
	}
	return err
}

// undefinedName matches what the compiler and go/types say of a package's name, and of a method of one of its types.
var undefinedName = regexp.MustCompile(`undefined: (\w+)\.(\w+)|type \S+ has no field or method (\w+)`)

// hasCopy reports whether the game holds a copy of the library that molt wrote.
func (w *Workspace) hasCopy() bool {
	goMod, _ := os.ReadFile(w.path(libraryDir + "/go.mod"))
	return bytes.HasPrefix(goMod, []byte(libraryMark))
}

// folderIsTaken reports whether something else lies where the copy goes.
func (w *Workspace) folderIsTaken() bool { return exists(w.path(libraryDir)) && !w.hasCopy() }

// usesCopy reports whether f takes the library from the game's copy, which may be missing.
func (w *Workspace) usesCopy(f *modfile.File) bool {
	return !w.folderIsTaken() && slices.ContainsFunc(f.Replace, func(r *modfile.Replace) bool {
		return r.Old.Path == libraryModule && path.Clean(r.New.Path) == libraryDir
	})
}

func requireLibrary(f *modfile.File) error { return requireLibraryIn(f, libraryDir) }

// requireLibraryIn makes f take the library from dir, a path from f's folder.
func requireLibraryIn(f *modfile.File, dir string) error {
	if !modfile.IsDirectoryPath(dir) {
		dir = "./" + dir
	}
	if !requires(f, libraryModule) {
		library := &modfile.Require{Mod: module.Version{Path: libraryModule, Version: zeroVersion(libraryModule)}}
		f.SetRequireSeparateIndirect(append(slices.Clone(f.Require), library))
	}
	return errors.Join(
		f.AddReplace(libraryModule, "", dir, ""),
		raiseGo(f, goVersionOf(f), f.Toolchain, f.Godebug),
	)
}

// listIndirectRequirements brings go.mod to the form that Go 1.17 and later
// need. The go line stays, for raiseGo to read.
func (w *Workspace) listIndirectRequirements() (*modfile.File, error) {
	ctx := context.Background()
	if err := w.goCommand(ctx, "mod", "tidy", "-e", "-go=1.17"); err != nil {
		return nil, err
	}
	if w.vendored() {
		if err := w.goCommand(ctx, "mod", "vendor"); err != nil {
			return nil, err
		}
	}
	f, err := readGoMod(w.path("go.mod"))
	if err != nil {
		return nil, err
	}
	return f, f.AddGoStmt(w.GoVersion)
}

// libraryFiles returns the whole copy of the library, by name within it.
func libraryFiles() (snapshot, error) {
	files, err := readFiles(molt.Source, func(name string) bool {
		return name != "go.sum" && !strings.HasSuffix(name, "_test.go") && !strings.Contains(name, "/testdata/")
	})
	files["go.mod"] = []byte(libraryGoMod)
	return files, err
}

// writeLibrary makes files the content of the library's copy.
func (w *Workspace) writeLibrary(files snapshot) error {
	listed := maps.Clone(files)
	listed[sumsFile] = sumsOf(files)
	if err := errors.Join(w.replaceFolder(libraryDir, listed), w.keepEmbeddable()); err != nil || !w.vendored() {
		return err
	}
	return w.vendorLibrary(files)
}

// replaceFolder makes files the content of dir, with the hidden files that it had.
// A file that git has given CRLF
// line endings keeps them, so that it does not count as changed.
func (w *Workspace) replaceFolder(dir string, files snapshot) error {
	if err := os.RemoveAll(w.path(dir)); err != nil {
		return err
	}
	for name, data := range w.opened {
		if within(name, dir) && isHidden(name) {
			if err := writeFile(w.path(name), data); err != nil {
				return err
			}
		}
	}
	for name, data := range files {
		name = path.Join(dir, name)
		if old := w.opened[name]; bytes.Equal(old, lines.EndingLike(old, data)) {
			data = append([]byte{}, old...)
		}
		if err := writeFile(w.path(name), data); err != nil {
			return err
		}
	}
	return nil
}

// packageOf returns the folder of the package that a file, Go or embedded, belongs to.
func packageOf(name string, packages []string) string {
	dir := path.Dir(name)
	for dir != "." && !slices.Contains(packages, dir) {
		dir = path.Dir(dir)
	}
	return dir
}

// packagesIn lists the folders that hold Go files, in order.
func packagesIn(files snapshot) []string {
	var dirs []string
	for name := range files {
		if path.Ext(name) == ".go" {
			dirs = append(dirs, path.Dir(name))
		}
	}
	slices.Sort(dirs)
	return slices.Compact(dirs)
}
