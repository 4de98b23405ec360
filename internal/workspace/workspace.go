// Package workspace gives the source tools a scratch copy of a game to work on.
//
// [Open] turns a folder or an import path into one module that builds by
// itself. The tools edit the Go files under its Root, and [Workspace.Finish] checks them. The result can then be
// shown ([Workspace.Diff]), written to a new folder ([Workspace.Export]) or
// written over the original ([Workspace.Apply]).
package workspace

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/molt/molt/internal/load"
	"github.com/molt/molt/internal/port/oldgo"
)

// A Workspace is a scratch module that holds a copy of a game.
type Workspace struct {
	// Root is the folder of the scratch module. Its large assets may be hard links to the
	// originals, so no game may run there.
	Root string
	// Module is the module's path.
	Module string
	// Package is the import path of the target package.
	Package string
	// GoVersion is the language version that the game was written for, such as "1.19".
	GoVersion string
	// Env is the environment for go commands in Root.
	Env []string
	// Origin is the folder of the user's module that Root is a copy of. It is
	// empty when the game comes from somebody else's module.
	Origin string

	copier   copier
	scratch  string
	workFile string            // the go.work that governs Origin, if any
	members  members           // of that go.work
	siblings []string          // patterns for the packages of its other members
	filled   bool              // fillerName is molt's addition
	borrowed map[string]string // local modules copied in: their path in go.mod now, and before
	opened   snapshot          // the sources as Open left them
}

// Open copies the target, a folder or an import path with an optional
// @version, into a scratch module. The caller must Close it.
func Open(ctx context.Context, target string) (_ *Workspace, err error) {
	scratch, err := os.MkdirTemp("", "molt-")
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			err = errors.Join(err, os.RemoveAll(scratch))
		}
	}()
	// The go command reports real paths, and macOS links its temporary folder.
	resolved, err := filepath.EvalSymlinks(scratch)
	if err != nil {
		return nil, err
	}
	w := &Workspace{
		Root:     filepath.Join(resolved, "game"),
		Env:      append(os.Environ(), "GOWORK=off"),
		scratch:  resolved,
		copier:   copier{shareAssets: true},
		borrowed: map[string]string{},
	}
	from, err := w.locate(ctx, target)
	if err != nil {
		return nil, err
	}
	if from.foreign {
		err = w.extract(ctx, from)
	} else {
		err = w.copyOwn(ctx, from)
	}
	if err != nil {
		return nil, err
	}
	if w.opened, err = takeSnapshot(w.Root); err != nil {
		return nil, err
	}
	if err := w.keepEmbeddable(); err != nil {
		return nil, err
	}
	f, err := readGoMod(w.path("go.mod"))
	if err == nil && goVersionOf(f) != w.GoVersion {
		// A sibling in a go.work has become a dependency, and raised the go line to its own.
		err = w.KeepOldLoops(ctx)
	}
	return w, err
}

// KeepOldLoops rewrites the loops whose meaning a raised go line has changed.
func (w *Workspace) KeepOldLoops(ctx context.Context) error {
	if !older(w.GoVersion, "1.22") {
		return nil
	}
	return w.keepOldLoops(ctx, w.Root, w.Package, w.GoVersion)
}

func (w *Workspace) keepOldLoops(ctx context.Context, moduleDir, pkg, goVersion string) error {
	prog, err := load.Game(ctx, load.Config{Dir: moduleDir, Package: pkg, Env: w.Env})
	if err != nil {
		return err
	}
	files, err := oldgo.Keep(prog, goVersion)
	for file, text := range files {
		err = errors.Join(err, writeFile(file, text))
	}
	return err
}

// Unreadable lists the files and folders that Root lacks, because the user may not read them.
func (w *Workspace) Unreadable() []string { return w.copier.unreadable }

// Dir returns the folder of the target package, inside Root.
func (w *Workspace) Dir() string {
	return w.path(strings.TrimPrefix(w.Package, w.Module))
}

// Close removes the scratch module.
func (w *Workspace) Close() error {
	return os.RemoveAll(w.scratch)
}

// path returns where a slash-separated name lies under Root.
func (w *Workspace) path(name string) string {
	return filepath.Join(w.Root, filepath.FromSlash(name))
}

// within reports whether the slash-separated name is dir or lies beneath it.
func within(name, dir string) bool {
	return name == dir || strings.HasPrefix(name, dir+"/")
}
