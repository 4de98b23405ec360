package workspace

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log"
	"path"
	"path/filepath"
	"strconv"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"

	"github.com/molt/molt/internal/journal"
)

// copyOwn copies the user's module, and with it the local modules that it uses.
func (w *Workspace) copyOwn(ctx context.Context, from location) error {
	if undone, err := journal.Recover(from.moduleDir); err != nil {
		return err
	} else if undone {
		log.Printf("an earlier run was stopped while it wrote in %s; its changes are undone", from.moduleDir)
	}
	f, err := readGoMod(filepath.Join(from.moduleDir, "go.mod"))
	if err != nil {
		return err
	}
	w.Origin, w.GoVersion = from.moduleDir, goVersionOf(f)
	w.Module = f.Module.Mod.Path
	w.Package = path.Join(w.Module, from.pkg)
	if err := w.copier.tree(from.moduleDir, w.Root); err != nil {
		return err
	}
	if from.workFile != "" {
		work, err := readGoWork(from.workFile)
		if err != nil {
			return err
		}
		if members := membersOf(work, from.workFile); members.has(from.moduleDir) {
			w.workFile, w.members = from.workFile, members
			return w.leaveGoWork(ctx, f, work)
		}
	}
	if err := w.borrowReplaced(f, from.moduleDir); err != nil || len(w.borrowed) == 0 {
		return err
	}
	if err := w.writeGoMod(f); err != nil || !w.vendored() {
		return err
	}
	return w.editFile(vendorList, func(list []byte) []byte {
		for now, before := range w.borrowed {
			list = swapReplacement(list, before, now)
		}
		return list
	})
}

// borrowReplaced makes f's replacements independent of this machine: each
// local module that lies outside dir, the folder of f, is copied under Root.
func (w *Workspace) borrowReplaced(f *modfile.File, dir string) error {
	for _, r := range f.Replace {
		if r.New.Version != "" {
			continue
		}
		before := r.New.Path
		now, err := w.borrow(r.Old, absolute(dir, before), dir)
		if err != nil {
			return err
		}
		if filepath.Clean(now) != filepath.Clean(before) {
			w.borrowed[now] = before
			if err := f.AddReplace(r.Old.Path, r.Old.Version, now, ""); err != nil {
				return err
			}
		}
	}
	return nil
}

// borrow returns the path from Root to a local module, and copies the module
// there unless it lies in home, which Root is a copy of.
func (w *Workspace) borrow(m module.Version, dir, home string) (string, error) {
	// A copy of the library that is missing can be written again.
	if rel, inside := relative(home, dir); inside && (exists(w.path(rel)) || rel == libraryDir) {
		return "./" + rel, nil
	}
	if !exists(filepath.Join(dir, "go.mod")) {
		return "", fmt.Errorf("module %s is to be found in %s, which has no go.mod", m.Path, dir)
	}
	unversioned, _, _ := module.SplitPathVersion(m.Path)
	base := "third_party/" + path.Base(unversioned)
	name := base
	for n := 2; exists(w.path(name)); n++ {
		name = base + strconv.Itoa(n)
	}
	return "./" + name, w.copier.tree(dir, w.path(name))
}

// unborrow returns a go.mod or vendor list of Root with the user's own paths again.
func (w *Workspace) unborrow(name string, data []byte) ([]byte, error) {
	if name == vendorList {
		for now, before := range w.borrowed {
			data = swapReplacement(data, now, before)
		}
		return data, nil
	}
	return editGoMod(data, func(f *modfile.File) (err error) {
		for _, r := range f.Replace {
			if before, ok := w.borrowed[r.New.Path]; ok {
				err = errors.Join(err, f.AddReplace(r.Old.Path, r.Old.Version, before, ""))
			}
		}
		return err
	})
}

func swapReplacement(list []byte, from, to string) []byte {
	for _, end := range []string{"\n", "\r\n"} {
		list = bytes.ReplaceAll(list, []byte("=> "+from+end), []byte("=> "+to+end))
	}
	return list
}

// absolute resolves a path that a go.mod or go.work in dir holds.
func absolute(dir, file string) string {
	if filepath.IsAbs(file) {
		return filepath.Clean(file)
	}
	return filepath.Join(dir, file)
}
