// Package harness builds a game with the probe inside, and with the standard
// library and Ebitengine changed so that a run repeats and needs no display.
// All changes are in an overlay; the game's source stays as it is.
package harness

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"github.com/otiai10/copy"

	"github.com/molt/molt/internal/verify/internal/instrument"
	"github.com/molt/molt/internal/verify/internal/patch"
	"github.com/molt/molt/internal/workspace"
)

// Options says how to build a game.
type Options struct {
	Name      string // what errors call the game; by default its target
	Display   bool   // with a real window, which may need cgo
	FrameFunc string // see [instrument.Options]
	Count     bool   // see [instrument.Options]
}

// A Game is a built game, and the scratch copy of its source.
type Game struct {
	*workspace.Workspace
	instrument.Findings
	Options
	Executable string
	Engine     bool     // it uses Ebitengine
	Own        []string // the import paths of its packages
	Library    []string // those of molt's that it links
	// OldEngine is the version that the game asks for, if it is played on [OldestEngine] instead.
	OldEngine string

	scratch   string
	builder   *builder
	uncounted *variant
}

// A variant is another build of a game, which is made once, however many ask for it.
type variant struct {
	once sync.Once
	game *Game
	err  error
}

// Scratch returns a folder that Close removes.
func (g *Game) Scratch() string { return g.scratch }

// Close removes the game's files.
func (g *Game) Close() error {
	return errors.Join(g.Workspace.Close(), os.RemoveAll(g.scratch))
}

type builder struct {
	*Game
	goTool   string
	env      []string
	modFlags []string // for go list and go build
	flags    []string // for go build
	overlay  patch.Overlay
	watches  []*instrument.Watch

	listing       *listing
	engineVersion string

	toolchain struct{ GOROOT, GOMODCACHE, GOVERSION string }
}

// Build builds the target, a folder or an import path. The caller must Close the game.
func Build(ctx context.Context, target string, options Options) (*Game, error) {
	ws, err := workspace.OpenGame(ctx, target)
	if err != nil {
		return nil, err
	}
	game := &Game{Workspace: ws, Options: options, uncounted: &variant{}}
	if game.scratch, err = os.MkdirTemp("", "molt-build-"); err == nil {
		game.builder = &builder{Game: game, goTool: "go", env: ws.Env}
		err = game.builder.build(ctx)
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("cannot run %s: %w", cmp.Or(options.Name, target), ws.Explain(err)), game.Close())
	}
	return game, nil
}

func (b *builder) build(ctx context.Context) error {
	if err := b.findToolchain(ctx); err != nil {
		return err
	}
	if err := b.moveOldEngine(ctx); err != nil {
		return err
	}
	l, err := b.list(ctx)
	if err != nil {
		return err
	}
	b.listing, b.Engine = l, l.engine != nil
	if b.Display && !b.Engine {
		return errors.New("it does not use Ebitengine, so it has no window")
	}
	for _, p := range l.own {
		b.Own = append(b.Own, p.Path)
	}
	if b.overlay, err = pinnedStd(b.toolchain.GOROOT); err != nil {
		return b.unsupportedGo(err)
	}
	if b.Engine {
		dir, err := b.ownEngine(ctx, l)
		if err != nil {
			return err
		}
		if err := patchEngine(b.overlay, dir, b.Display); err != nil {
			return b.unsupportedEngine(err)
		}
	}
	return b.compile(ctx)
}

// Uncounted returns the game built once more, without what counts its statements. It ends with g.
func (g *Game) Uncounted(ctx context.Context) (*Game, error) {
	u := g.uncounted
	u.once.Do(func() {
		plain, b := *g, *g.builder
		plain.Count, b.Game = false, &plain
		u.game, u.err = &plain, b.compile(ctx)
	})
	return u.game, u.err
}

// Watching returns the game built once more, with comparisons that say how they come out. It ends with g.
func (g *Game) Watching(ctx context.Context, watches []*instrument.Watch) (*Game, error) {
	watched, b := *g, *g.builder
	b.watches, b.Game, watched.builder = watches, &watched, &b
	return &watched, b.compile(ctx)
}

// findToolchain finds the Go that builds the game. The go command takes no
// overlay inside the module cache, so one that lies there is used through a link.
func (b *builder) findToolchain(ctx context.Context) error {
	out, err := b.goCommand(ctx, nil, "env", "-json", "GOROOT", "GOMODCACHE", "GOVERSION")
	if err != nil {
		return err
	}
	t := &b.toolchain
	if err := json.Unmarshal(out, t); err != nil || !inside(t.GOMODCACHE, t.GOROOT) {
		return err
	}
	link := filepath.Join(b.scratch, "goroot")
	if os.Symlink(t.GOROOT, link) != nil {
		// Windows lets few users make links.
		err = copy.Copy(t.GOROOT, link, copy.Options{PermissionControl: copy.AddPermission(0o200)})
	}
	t.GOROOT, b.goTool = link, filepath.Join(link, "bin", "go")
	b.env = append(b.env[:len(b.env):len(b.env)], "GOROOT="+link, "GOTOOLCHAIN=local")
	return err
}
