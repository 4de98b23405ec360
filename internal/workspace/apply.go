package workspace

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/molt/molt/internal/journal"
)

// An UnsafeError says why the original cannot be edited in place.
type UnsafeError struct{ Reason string }

// Error returns the reason.
func (e *UnsafeError) Error() string { return e.Reason }

func unsafef(format string, args ...any) error {
	return &UnsafeError{fmt.Sprintf(format, args...)}
}

// CheckApply returns an [*UnsafeError] if [Workspace.Apply] would at present
// replace something that could not be had back.
func (w *Workspace) CheckApply(ctx context.Context) error {
	_, err := w.undoableChanges(ctx)
	return err
}

// Apply writes the changes over the original: all of them, or none. It
// replaces only files that git holds unchanged, and the library's as molt wrote them.
func (w *Workspace) Apply(ctx context.Context) error {
	changes, err := w.undoableChanges(ctx)
	if err != nil {
		return err
	}
	files := make([]journal.Change, len(changes))
	for i, c := range changes {
		files[i] = journal.Change(c)
	}
	return journal.Write(w.Origin, files)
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
		case !journal.Same(now, c.Before):
			return nil, unsafef("%s changed while molt was working", c.Name)
		case !c.IsGameSource() && w.sharesCopy():
			return nil, unsafef("the game takes molt's library from %s, which is another module's copy", w.borrowed["./"+libraryDir])
		case journal.ThroughLink(file):
			return nil, unsafef("%s is reached by a symbolic link", c.Name)
		case now != nil && !c.InLibrary():
			replaced = append(replaced, c.Name)
		}
	}
	if err := w.checkLibraryIsMolts(); err != nil || len(replaced) == 0 {
		return changes, err
	}
	out, err := run(ctx, w.Origin, nil, "git", "rev-parse", "--show-cdup")
	if err != nil {
		return nil, unsafef("%s is not in a git repository (%v)", w.Origin, err)
	}
	top := filepath.Join(w.Origin, strings.TrimSpace(string(out)))
	if other, err := w.outsideDependent(ctx, top); err != nil {
		return nil, err
	} else if other != "" {
		return nil, unsafef("the module in %s imports the game from outside its folder, and could stop building; list both in a go.work", other)
	}
	held, err := filesGitHolds(ctx, top)
	if err != nil {
		return nil, err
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

// filesGitHolds returns the files of the repository at top that are as git's HEAD has them.
func filesGitHolds(ctx context.Context, top string) (map[string]bool, error) {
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
