package workspace

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/molt/molt/internal/lines"
	"github.com/molt/molt/internal/load"
)

const shownFaults = 10

// Finish makes the edited module ready to be written, or says why it must not be. It trims the library,
// lets the other modules of the tree find it, formats the changed lines, and checks that all that built
// before still builds.
func (w *Workspace) Finish(ctx context.Context) error {
	if err := w.TrimMolt(); err != nil {
		return err
	}
	if err := w.checkLibraryIsMolts(); err != nil {
		return err
	}
	dependents := w.dependents()
	for _, dir := range dependents {
		if err := w.shareLibrary(ctx, dir); err != nil {
			return fmt.Errorf("updating the module in %s, which imports the game: %w", dir, err)
		}
	}
	if err := w.formatChanges(); err != nil {
		return err
	}
	return w.checkBuild(ctx, append([]string{"."}, dependents...))
}

// Revert undoes every change to a file other than the game's source.
func (w *Workspace) Revert() error {
	changes, err := w.edits()
	for _, c := range changes {
		if !c.IsGameSource() {
			err = errors.Join(err, writeFile(w.path(c.Name), c.Before))
		}
	}
	return errors.Join(err, w.keepEmbeddable())
}

func (w *Workspace) formatChanges() error {
	changes, err := w.edits()
	if err != nil {
		return err
	}
	for _, c := range changes {
		if !c.IsGameSource() || c.After == nil {
			continue
		}
		text, err := lines.FormatChanged(c.Before, c.After)
		if err != nil {
			continue // the build check reports it, if any build has the file
		}
		if c.Before == nil {
			text = lines.EndingLike(w.neighbourOf(c.Name), text)
		}
		if err := writeFile(w.path(c.Name), text); err != nil {
			return err
		}
	}
	return nil
}

// neighbourOf returns a file for a new one to take its line endings from.
func (w *Workspace) neighbourOf(name string) []byte {
	for _, other := range slices.Sorted(maps.Keys(w.opened)) {
		if path.Dir(other) == path.Dir(name) && path.Ext(other) == ".go" {
			return w.opened[other]
		}
	}
	return w.opened["go.mod"]
}

// checkBuild returns the faults of the modules, by their folders, that they did not have when opened.
func (w *Workspace) checkBuild(ctx context.Context, modules []string) error {
	faults := w.faults(ctx, w.Root, modules)
	if len(faults) == 0 || ctx.Err() != nil {
		return ctx.Err()
	}
	original, err := w.original()
	if err != nil {
		return err
	}
	changes, err := w.edits()
	if err != nil {
		return err
	}
	onlyLibrary := !slices.ContainsFunc(changes, Change.IsGameSource)
	for _, old := range w.faults(ctx, original, modules) {
		faults = slices.DeleteFunc(faults, func(f load.Fault) bool {
			// A missing part of the library hides the faults of the half-written code that uses it.
			wasHidden := onlyLibrary && !strings.Contains(f.Source, libraryModule)
			return f.Source == old.Source || wasHidden
		})
	}
	if len(faults) == 0 || ctx.Err() != nil {
		return ctx.Err()
	}
	return describeFaults(faults)
}

func (w *Workspace) faults(ctx context.Context, root string, modules []string) (faults []load.Fault) {
	for _, dir := range modules {
		patterns, prefix := []string{"./..."}, ""
		if dir == "." {
			patterns = append(patterns, w.siblings...)
		} else {
			prefix = "in " + dir + ": "
		}
		for _, f := range load.Faults(ctx, filepath.Join(root, dir), w.Env, patterns) {
			f.Source, f.Message = prefix+f.Source, prefix+f.Message
			faults = append(faults, f)
		}
	}
	return faults
}

// original returns the folder of a copy of the module as Open left it.
func (w *Workspace) original() (string, error) {
	dir := filepath.Join(w.scratch, "original")
	changes, err := w.edits()
	err = errors.Join(err, w.copier.tree(w.Root, dir))
	for _, c := range changes {
		err = errors.Join(err, writeFile(filepath.Join(dir, c.Name), c.Before))
	}
	return dir, err
}

func describeFaults(faults []load.Fault) error {
	if i := slices.IndexFunc(faults, func(f load.Fault) bool { return f.Engine != "" }); i >= 0 {
		return fmt.Errorf("molt's drawing does not build with the game's Ebitengine, %s (%s)\n"+
			"Move the game to a newer one with \"go get %s@latest\", or do without --batch", faults[i].Engine, faults[i].Message, load.Ebitengine)
	}
	var messages []string
	for _, f := range faults {
		if len(messages) < shownFaults && !slices.Contains(messages, f.Message) {
			messages = append(messages, f.Message)
		}
	}
	return fmt.Errorf("the result would not build:\n\t%s", strings.Join(messages, "\n\t"))
}
