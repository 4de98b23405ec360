package workspace

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"

	"github.com/molt/molt/internal/lines"
)

func readGoWork(file string) (*modfile.WorkFile, error) {
	data, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	return modfile.ParseWork(file, data, nil)
}

// members are the folders of the modules that a go.work uses.
type members []string

func membersOf(work *modfile.WorkFile, file string) members {
	var dirs members
	for _, use := range work.Use {
		dir := absolute(filepath.Dir(file), use.Path)
		if resolved, err := filepath.EvalSymlinks(dir); err == nil {
			dirs = append(dirs, resolved)
		}
	}
	return dirs
}

func (m members) has(dir string) bool { return slices.Contains(m, dir) }

// Siblings returns the folders of the other modules in the game's go.work.
func (w *Workspace) Siblings() []string {
	return slices.DeleteFunc(slices.Clone(w.members), func(dir string) bool {
		_, inside := relative(w.Origin, dir)
		return inside
	})
}

// leaveGoWork says in f, the game's go.mod, all that its go.work said, so that
// Root builds the same program by itself.
func (w *Workspace) leaveGoWork(ctx context.Context, f *modfile.File, work *modfile.WorkFile) error {
	sums := []string{w.workFile + ".sum"}
	replaces := replacesFrom(w.Origin, f.Replace)
	var siblings []modfile.Replace
	for _, dir := range w.members {
		if dir == w.Origin {
			continue
		}
		sibling, err := readGoMod(filepath.Join(dir, "go.mod"))
		if err != nil {
			return err
		}
		modulePath := sibling.Module.Mod.Path
		w.siblings = append(w.siblings, modulePath+"/...")
		if !requires(f, modulePath) {
			f.AddNewRequire(modulePath, zeroVersion(modulePath), false)
		}
		if older(goVersionOf(f), goVersionOf(sibling)) {
			// No module may require one with a higher go line.
			if err := f.AddGoStmt(goVersionOf(sibling)); err != nil {
				return err
			}
			f.DropToolchainStmt()
		}
		sums = append(sums, filepath.Join(dir, "go.sum"))
		replaces = append(replaces, replacesFrom(dir, sibling.Replace)...)
		siblings = append(siblings, modfile.Replace{Old: module.Version{Path: modulePath}, New: module.Version{Path: dir}})
	}
	// The later ones win, as they do in the go command.
	var err error
	for _, r := range slices.Concat(replaces, replacesFrom(filepath.Dir(w.workFile), work.Replace), siblings) {
		if r.Old.Path != w.Module {
			err = errors.Join(err, f.AddReplace(r.Old.Path, r.Old.Version, r.New.Path, r.New.Version))
		}
	}
	f.Cleanup()
	err = errors.Join(err, w.borrowReplaced(f, w.Origin), takeGodebug(f, work), w.writeGoMod(f), w.addSums(nil, sums...))
	// A workspace ignores its members' vendor folders.
	for _, name := range []string{"go.work", "go.work.sum", "vendor"} {
		err = errors.Join(err, os.RemoveAll(w.path(name)))
	}
	if err != nil {
		return err
	}
	return w.goCommand(ctx, "list", "-mod=mod", "-e", "-deps", "-test", "./...")
}

// replacesFrom returns the replacements of a file in dir, with absolute paths.
func replacesFrom(dir string, replaces []*modfile.Replace) []modfile.Replace {
	var resolved []modfile.Replace
	for _, r := range replaces {
		to := r.New
		if to.Version == "" {
			to.Path = absolute(dir, to.Path)
		}
		resolved = append(resolved, modfile.Replace{Old: r.Old, New: to})
	}
	return resolved
}

// takeGodebug gives f the GODEBUG defaults of the workspace, which override a member's.
func takeGodebug(f *modfile.File, work *modfile.WorkFile) (err error) {
	for _, setting := range f.Godebug {
		err = errors.Join(err, f.DropGodebug(setting.Key))
	}
	f.Cleanup()
	err = errors.Join(err, f.AddGodebug("default", language(goVersionOfWork(work))))
	for _, setting := range work.Godebug {
		err = errors.Join(err, f.AddGodebug(setting.Key, setting.Value))
	}
	return err
}

func goVersionOfWork(work *modfile.WorkFile) string {
	if work.Go == nil {
		return "1.18"
	}
	return work.Go.Version
}

// raiseGoWork returns a go.work whose go line admits a member that requires molt.
func raiseGoWork(data []byte) ([]byte, error) {
	work, err := modfile.ParseWork("go.work", data, nil)
	if err != nil {
		return nil, err
	}
	old := goVersionOfWork(work)
	if !older(old, libraryGo) {
		return data, nil
	}
	err = raiseGo(work, old, work.Toolchain, work.Godebug)
	work.Cleanup()
	return lines.EndingLike(data, modfile.Format(work.Syntax)), err
}

// zeroVersion is the version to require of a module that has only a folder.
func zeroVersion(modulePath string) string {
	_, major, _ := module.SplitPathVersion(modulePath)
	return cmp.Or(strings.TrimLeft(major, "/."), "v0") + ".0.0"
}
