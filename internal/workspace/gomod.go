package workspace

import (
	"errors"
	"fmt"
	"go/version"
	"os"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/molt/molt/internal/lines"
)

func readGoMod(file string) (*modfile.File, error) {
	data, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	f, err := modfile.Parse(file, data, nil)
	if err == nil && f.Module == nil {
		err = fmt.Errorf("%s has no module line", file)
	}
	return f, err
}

func (w *Workspace) writeGoMod(f *modfile.File) error { return w.writeModFile("go.mod", f) }

func (w *Workspace) writeModFile(name string, f *modfile.File) error {
	f.Cleanup()
	return w.editFile(name, func(old []byte) []byte { return lines.EndingLike(old, modfile.Format(f.Syntax)) })
}

// editGoMod returns the text of a go.mod after a change.
func editGoMod(data []byte, change func(*modfile.File) error) ([]byte, error) {
	f, err := modfile.Parse("go.mod", data, nil)
	if err != nil {
		return nil, err
	}
	err = change(f)
	f.Cleanup()
	return lines.EndingLike(data, modfile.Format(f.Syntax)), err
}

// editFile rewrites a file under Root, which need not exist.
func (w *Workspace) editFile(name string, change func([]byte) []byte) error {
	data, err := readIfThere(w.path(name))
	if err != nil {
		return err
	}
	return writeFile(w.path(name), change(data))
}

// addSums adds checksums, and those of the files that exist, to Root's go.sum.
func (w *Workspace) addSums(sums []byte, files ...string) error {
	for _, file := range append(files, w.path("go.sum")) {
		more, err := readIfThere(file)
		if err != nil {
			return err
		}
		sums = slices.Concat(sums, []byte("\n"), more)
	}
	entries := strings.FieldsFunc(string(sums), func(r rune) bool { return r == '\n' || r == '\r' })
	if len(entries) == 0 {
		return nil
	}
	slices.Sort(entries)
	return writeFile(w.path("go.sum"), []byte(strings.Join(slices.Compact(entries), "\n")+"\n"))
}

func requires(f *modfile.File, modulePath string) bool {
	return slices.ContainsFunc(f.Require, func(r *modfile.Require) bool { return r.Mod.Path == modulePath })
}

// goVersionOf returns a module's go line, or what the go command assumes without one.
func goVersionOf(f *modfile.File) string {
	if f.Go == nil {
		return "1.16"
	}
	return f.Go.Version
}

// older compares two versions as go lines spell them.
func older(a, b string) bool { return version.Compare("go"+a, "go"+b) < 0 }

// language turns "1.21.3" into "go1.21".
func language(goVersion string) string { return version.Lang("go" + goVersion) }

// goLines is what go.mod and go.work have in common.
type goLines interface {
	AddGoStmt(version string) error
	AddGodebug(key, value string) error
	DropToolchainStmt()
}

// raiseGo raises a go line from old to the library's, and keeps the GODEBUG
// defaults of old: from Go 1.24, for one, rand.Seed does nothing.
func raiseGo(f goLines, old string, toolchain *modfile.Toolchain, settings []*modfile.Godebug) error {
	if !older(old, libraryGo) {
		return nil
	}
	err := f.AddGoStmt(libraryGo)
	if toolchain != nil && version.IsValid(toolchain.Name) && version.Compare(toolchain.Name, "go"+libraryGo) <= 0 {
		f.DropToolchainStmt()
	}
	chosen := slices.ContainsFunc(settings, func(s *modfile.Godebug) bool { return s.Key == "default" })
	if !chosen && language(old) != language(libraryGo) {
		err = errors.Join(err, f.AddGodebug("default", language(old)))
	}
	return err
}
