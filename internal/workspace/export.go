package workspace

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// CheckExport reports why [Workspace.Export] would refuse dir, if it would.
func CheckExport(dir string) error {
	entries, err := os.ReadDir(dir)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return fmt.Errorf("cannot write to %s: %w", dir, err)
	case slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return !strings.HasPrefix(e.Name(), ownPrefix) }):
		return fmt.Errorf("%s is not empty; name a new or empty folder", dir)
	}
	return nil
}

// Export writes the whole module to dir, which must be new or empty. It makes the copy beside dir and
// renames it, so a failure leaves nothing, and the next export to dir clears away what a kill left.
func (w *Workspace) Export(dir string) (err error) {
	if err := CheckExport(dir); err != nil {
		return err
	}
	if dir, err = filepath.Abs(dir); err != nil {
		return err
	}
	base := dir
	for !exists(base) {
		base = filepath.Dir(base)
	}
	stage := filepath.Join(base, fmt.Sprintf("%s%.4x", ownPrefix, sha256.Sum256([]byte(dir))))
	defer func() { err = errors.Join(err, os.RemoveAll(stage)) }()
	if err := errors.Join(os.RemoveAll(stage), new(copier).tree(w.Root, stage)); err != nil {
		return err
	}
	if base == dir {
		return moveEntries(stage, dir)
	}
	if err = os.MkdirAll(filepath.Dir(dir), 0o777); err == nil {
		err = os.Rename(stage, dir)
	}
	for made := filepath.Dir(dir); err != nil && made != base; made = filepath.Dir(made) {
		_ = os.Remove(made) // it may not have been made
	}
	return err
}

// moveEntries fills a folder that has to stay, as a shell may be in it.
func moveEntries(from, to string) error {
	entries, err := os.ReadDir(from)
	for i, entry := range entries {
		if err := os.Rename(filepath.Join(from, entry.Name()), filepath.Join(to, entry.Name())); err != nil {
			for _, moved := range entries[:i] {
				err = errors.Join(err, os.RemoveAll(filepath.Join(to, moved.Name())))
			}
			return err
		}
	}
	return err
}
