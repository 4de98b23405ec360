package harness

import (
	"context"
	"errors"
	"fmt"
	"go/scanner"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/molt/molt/internal/load"
	"github.com/molt/molt/internal/verify/internal/instrument"
	"github.com/molt/molt/internal/verify/internal/patch"
)

// compilerFlags keep the compiler from fusing a product into a sum, which it does on some
// processors, and differently after any edit. They also spare it the debugger's tables.
const compilerFlags = "-d=fmahash=qn -dwarf=false"

// compiling lets one game compile at a time, so that the next finds the libraries in the build cache.
var compiling sync.Mutex

// compile adds the probe's calls to the game's own files, and builds it.
func (b *builder) compile(ctx context.Context) (err error) {
	own := maps.Clone(b.overlay)
	b.Findings, err = instrument.Game(own, b.listing.own, instrument.Options{Root: b.Root, Engine: b.Engine, FrameFunc: b.FrameFunc, Count: b.Count, Watches: b.watches})
	if errors.As(err, new(scanner.ErrorList)) {
		return load.ExplainNewerGo(ctx, b.Root, b.Env, err)
	} else if err != nil {
		return err
	}
	// Another build of the same source may be running.
	dir, err := os.MkdirTemp(b.scratch, "")
	if err != nil {
		return err
	}
	b.Executable = filepath.Join(dir, "game.exe")
	compiling.Lock()
	defer compiling.Unlock()
	err = b.goBuild(ctx, own)
	if err == nil {
		return nil
	}
	// The compiler's complaints open with the package that they are about.
	first, _, _ := strings.Cut(strings.TrimPrefix(err.Error(), "# "), "\n")
	switch _, patched := stdChanges[first]; {
	case patched || strings.HasPrefix(first, instrument.Probe):
		return b.unsupportedGo(err)
	case b.Display && (strings.Contains(first, "glfw") || strings.Contains(first, "opengl") || first == "runtime/cgo"):
		return fmt.Errorf("before 2.10, Ebitengine needs a C compiler for a window, and on Linux the X11 headers:\n%w", err)
	case load.IsEngine(first):
		return b.unsupportedEngine(err)
	}
	// Without the probe's calls, the complaints have the game's own columns.
	if plain := b.goBuild(ctx, b.overlay); plain != nil {
		return b.notCompiled(plain)
	}
	return fmt.Errorf("it compiles, but not with the calls that molt adds to it, which is molt's fault:\n%w", err)
}

func (b *builder) goBuild(ctx context.Context, overlay patch.Overlay) error {
	index, names, err := overlay.Write(filepath.Join(b.scratch, "overlay"))
	if err != nil {
		return err
	}
	var env []string
	if needsC := b.listing.cgo || b.Display && b.listing.engineCgo; !needsC {
		env = []string{"CGO_ENABLED=0"}
	}
	// With -trimpath, the build cache serves a package whichever scratch folder it lies in.
	args := []string{"build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-gcflags=all=" + compilerFlags, "-overlay", index, "-o", b.Executable}
	if _, err = b.goCommand(ctx, env, slices.Concat(args, b.modFlags, b.flags, []string{b.target()})...); err != nil {
		return errors.New(names.Replace(err.Error()))
	}
	return nil
}

// target names the main package by its folder, since the go command takes an import path that ends in .go for a file.
func (b *builder) target() string { return "." + strings.TrimPrefix(b.Package, b.Module) + "/." }
