package workspace

import (
	"errors"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"golang.org/x/mod/modfile"

	"github.com/molt/molt/internal/journal"
	"github.com/molt/molt/internal/lines"
)

// A Change is one file that differs from the original game's.
type Change struct {
	// Name is the file's slash-separated path from the root of the module.
	Name string
	// Before is nil for a new file, and After for a removed one.
	Before, After []byte
}

// InLibrary reports whether the file belongs to the copy of molt's library.
func (c Change) InLibrary() bool {
	return within(c.Name, libraryDir) || within(c.Name, vendoredLibrary)
}

// IsGameSource tells the game's Go files from those that describe or hold its dependencies.
func (c Change) IsGameSource() bool {
	return path.Ext(c.Name) == ".go" && !within(c.Name, libraryDir) && !within(c.Name, "vendor")
}

func (c Change) importsMolt() bool {
	return slices.ContainsFunc(importsOf(c.Name, c.After), func(spec importSpec) bool { return within(spec.path, libraryModule) })
}

// Changes lists, by name, what [Workspace.Apply] would write.
func (w *Workspace) Changes() ([]Change, error) {
	changes, err := w.edits()
	if err != nil {
		return nil, err
	}
	if w.filled && w.hasCopy() {
		changes = append(changes, Change{fillerName, nil, []byte(fillerText)})
		slices.SortFunc(changes, byName)
	}
	switch {
	case w.workFile != "":
		return w.changesInGoWork(changes)
	case w.Origin != "" && len(w.borrowed) > 0:
		return w.changesWithOwnPaths(changes)
	}
	return changes, nil
}

// edits lists how Root differs from what Open left there.
func (w *Workspace) edits() ([]Change, error) {
	now, err := takeSnapshot(w.Root)
	if err != nil {
		return nil, err
	}
	return compare(w.opened, now), nil
}

func byName(a, b Change) int { return strings.Compare(a.Name, b.Name) }

func compare(before, after snapshot) []Change {
	names := slices.AppendSeq(slices.Collect(maps.Keys(before)), maps.Keys(after))
	slices.Sort(names)
	var changes []Change
	for _, name := range slices.Compact(names) {
		if b, a := before[name], after[name]; !journal.Same(b, a) {
			changes = append(changes, Change{name, b, a})
		}
	}
	return changes
}

// changesWithOwnPaths takes the borrowed modules out of the changes.
func (w *Workspace) changesWithOwnPaths(changes []Change) (_ []Change, err error) {
	for i, c := range changes {
		if c.Name != "go.mod" && c.Name != vendorList {
			continue
		}
		if changes[i].Before, err = os.ReadFile(filepath.Join(w.Origin, c.Name)); err != nil {
			return nil, err
		}
		if changes[i].After, err = w.unborrow(c.Name, c.After); err != nil {
			return nil, err
		}
	}
	return changes, nil
}

// changesInGoWork replaces the change to Root's go.mod, which stands for the
// whole workspace, with changes to the user's go.mod and go.work.
func (w *Workspace) changesInGoWork(changes []Change) ([]Change, error) {
	var editMember func(*modfile.File) error
	switch {
	case slices.ContainsFunc(changes, func(c Change) bool { return c.Name == "go.mod" }):
		editMember = requireLibrary
	case slices.ContainsFunc(changes, Change.importsMolt):
		// The workspace has the library already, as when molt is a member.
		editMember = func(f *modfile.File) error { return raiseGo(f, goVersionOf(f), f.Toolchain, f.Godebug) }
	default:
		return changes, nil
	}
	changes = slices.DeleteFunc(changes, func(c Change) bool { return c.Name == "go.mod" || c.Name == "go.sum" })
	workName, _ := relative(w.Origin, w.workFile)
	for name, edit := range map[string]func([]byte) ([]byte, error){
		"go.mod": func(data []byte) ([]byte, error) { return editGoMod(data, editMember) },
		workName: raiseGoWork,
	} {
		before, err := os.ReadFile(filepath.Join(w.Origin, name))
		if err != nil {
			return nil, err
		}
		after, err := edit(before)
		if err != nil {
			return nil, err
		}
		changes = append(changes, compare(snapshot{name: before}, snapshot{name: after})...)
	}
	slices.SortFunc(changes, byName)
	return changes, nil
}

// Diff returns the changes as a unified diff, without the copy of molt's library.
func (w *Workspace) Diff() (string, error) {
	changes, err := w.Changes()
	var diff strings.Builder
	for _, c := range changes {
		if !c.InLibrary() {
			text, failed := c.unified()
			diff.WriteString(text)
			err = errors.Join(err, failed)
		}
	}
	return diff.String(), err
}

func (c Change) unified() (string, error) {
	before, after := lines.Split(c.Before), lines.Split(c.After)
	offsets := make([]int, len(before)+1)
	for i, line := range before {
		offsets[i+1] = offsets[i] + len(line)
	}
	var edits []udiff.Edit
	for _, h := range lines.Diff(before, after) {
		edits = append(edits, udiff.Edit{Start: offsets[h.Start], End: offsets[h.End], New: strings.Join(after[h.NewStart:h.NewEnd], "")})
	}
	return udiff.ToUnified(label("a/", c.Name, c.Before), label("b/", c.Name, c.After), string(c.Before), edits, udiff.DefaultContextLines)
}

func label(side, name string, content []byte) string {
	if content == nil {
		return "/dev/null"
	}
	return side + name
}
