package workspace

import (
	"context"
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
	case len(entries) > 0:
		return fmt.Errorf("%s is not empty; name a new or empty folder", dir)
	}
	return nil
}

// Export writes the whole module to dir, which must be new or empty. If it
// fails, it leaves nothing there.
func (w *Workspace) Export(dir string) error {
	if err := CheckExport(dir); err != nil {
		return err
	}
	wasThere := exists(dir)
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	err := copyTree(w.Root, dir)
	if err == nil {
		return nil
	}
	if !wasThere {
		return errors.Join(err, os.RemoveAll(dir))
	}
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		err = errors.Join(err, os.RemoveAll(filepath.Join(dir, entry.Name())))
	}
	return err
}

// An UnsafeError says why the original cannot be edited in place.
type UnsafeError struct{ Reason string }

// Error returns the reason.
func (e *UnsafeError) Error() string { return e.Reason }

func unsafef(format string, args ...any) error {
	return &UnsafeError{fmt.Sprintf(format, args...)}
}

// CheckApply returns an [*UnsafeError] unless git could undo all that
// [Workspace.Apply] would write at present.
func (w *Workspace) CheckApply(ctx context.Context) error {
	_, err := w.undoableChanges(ctx)
	return err
}

// Apply writes the changes over the original: all of them, or none. It
// replaces only files that git holds unchanged.
func (w *Workspace) Apply(ctx context.Context) error {
	changes, err := w.undoableChanges(ctx)
	if err != nil {
		return err
	}
	return writeAllOrNone(w.Origin, changes)
}

func writeAllOrNone(dir string, changes []Change) error {
	for i, c := range changes {
		if err := writeFile(filepath.Join(dir, c.Name), c.After); err != nil {
			for _, done := range changes[:i+1] {
				file := filepath.Join(dir, done.Name)
				if now, unreadable := readIfThere(file); unreadable == nil && !sameFile(now, done.Before) {
					err = errors.Join(err, writeFile(file, done.Before))
				}
			}
			return err
		}
	}
	return nil
}

func (w *Workspace) undoableChanges(ctx context.Context) ([]Change, error) {
	if w.Origin == "" {
		return nil, unsafef("the game is part of somebody else's module")
	}
	changes, err := w.Changes()
	if err != nil {
		return nil, err
	}
	var replaced []string
	for _, c := range changes {
		file := filepath.Join(w.Origin, c.Name)
		now, err := readIfThere(file)
		switch {
		case err != nil:
			return nil, err
		case !sameFile(now, c.Before):
			return nil, unsafef("%s changed while molt was working", c.Name)
		case !c.IsGameSource() && w.sharesCopy():
			return nil, unsafef("the game takes molt's library from %s, which is another module's copy", w.borrowed["./"+libraryDir])
		case throughLink(file):
			return nil, unsafef("%s is reached by a symbolic link", c.Name)
		case now != nil:
			replaced = append(replaced, c.Name)
		}
	}
	if len(replaced) == 0 {
		return changes, nil
	}
	held, err := filesGitHolds(ctx, w.Origin)
	if err != nil {
		return nil, unsafef("%s is not in a git repository (%v)", w.Origin, err)
	}
	if unheld := slices.DeleteFunc(replaced, func(name string) bool { return held[filepath.Join(w.Origin, name)] }); len(unheld) > 0 {
		return nil, unsafef("there are uncommitted changes in %s; commit them first", strings.Join(unheld, ", "))
	}
	return changes, nil
}

// sharesCopy reports whether Root's copy of the library came from outside the user's module.
func (w *Workspace) sharesCopy() bool {
	from, borrowed := w.borrowed["./"+libraryDir]
	_, inside := relative(w.Origin, absolute(w.Origin, from))
	return borrowed && !inside && w.hasCopy()
}

// filesGitHolds returns the files of dir's repository that are as git's HEAD has them.
func filesGitHolds(ctx context.Context, dir string) (map[string]bool, error) {
	out, err := run(ctx, dir, nil, "git", "rev-parse", "--show-cdup")
	if err != nil {
		return nil, err
	}
	top := filepath.Join(dir, strings.TrimSpace(string(out)))
	tracked, err := run(ctx, top, nil, "git", "ls-files", "-z", "-v")
	if err != nil {
		return nil, err
	}
	changed, err := run(ctx, top, nil, "git", "status", "--porcelain", "-z", "--no-renames", "--untracked-files=no")
	if err != nil {
		return nil, err
	}
	held := map[string]bool{}
	for entry := range gitEntries(tracked) {
		// Any other tag marks a file whose changes git has been told not to see.
		if name, ok := strings.CutPrefix(entry, "H "); ok {
			held[filepath.Join(top, name)] = true
		}
	}
	const statusWidth = len("XY ")
	for entry := range gitEntries(changed) {
		delete(held, filepath.Join(top, entry[statusWidth:]))
	}
	return held, nil
}

// throughLink reports whether writing to file would follow a symbolic link.
func throughLink(file string) bool {
	for !exists(file) {
		file = filepath.Dir(file)
	}
	resolved, err := filepath.EvalSymlinks(file)
	return err != nil || resolved != file
}
