package harness

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/molt/molt/internal/load"
	"github.com/molt/molt/internal/verify/internal/harness/probe/state"
	"github.com/molt/molt/internal/verify/internal/instrument"
)

// A listing is what the go command says of a game's packages.
type listing struct {
	own       []instrument.Package
	cgo       bool    // one of them, or a library other than the engine, imports "C"
	engineCgo bool    // the engine does, for its window
	examples  bool    // the game imports the resources of the engine's examples
	engine    *listed // Ebitengine's root package, if the game imports it
}

type listed struct {
	ImportPath, Name, Dir string
	GoFiles, CgoFiles     []string
	Standard              bool
	Module                *struct{ Version string }
}

func (b *builder) list(ctx context.Context) (*listing, error) {
	// With cgo on, the files that import "C" are in view. No C compiler runs.
	args := slices.Concat([]string{"list", "-deps", "-json=ImportPath,Name,Dir,GoFiles,CgoFiles,Standard,Module"}, b.modFlags, []string{b.target()})
	out, err := b.goCommand(ctx, []string{"CGO_ENABLED=1"}, args...)
	if err != nil {
		return nil, b.notCompiled(err)
	}
	var l listing
	for decoder := json.NewDecoder(bytes.NewReader(out)); decoder.More(); {
		var p listed
		if err := decoder.Decode(&p); err != nil {
			return nil, err
		}
		switch {
		case p.ImportPath == b.Package && p.Name != "main":
			return nil, fmt.Errorf("it is package %s; name the game's main package", p.Name)
		case p.ImportPath == load.Ebitengine:
			l.engine, b.engineVersion = &p, p.Module.Version
		case p.ImportPath+"/v2" == load.Ebitengine:
			b.engineVersion = p.Module.Version
			return nil, b.unsupportedEngine(errors.New("it is version 1"))
		case b.owns(p):
			l.own = append(l.own, instrument.Package{Path: p.ImportPath, Name: p.Name, Dir: p.Dir, Files: slices.Concat(p.GoFiles, p.CgoFiles)})
		case state.IsLibrary(p.ImportPath):
			b.Library = append(b.Library, p.ImportPath)
		}
		isEngine := load.IsEngine(p.ImportPath) || strings.HasPrefix(p.ImportPath, "github.com/ebitengine/")
		l.cgo = l.cgo || len(p.CgoFiles) > 0 && !p.Standard && !isEngine
		l.engineCgo = l.engineCgo || len(p.CgoFiles) > 0 && load.IsEngine(p.ImportPath)
		l.examples = l.examples || strings.HasPrefix(p.ImportPath, load.Ebitengine+"/examples/")
	}
	return &l, nil
}

// owns reports whether a package is the game's own: in its module, or in a
// local one that the workspace has copied.
func (b *builder) owns(p listed) bool {
	inRoot := inside(b.Root, p.Dir) && !inside(filepath.Join(b.Root, "vendor"), p.Dir)
	return p.ImportPath == b.Package || inRoot && !state.IsLibrary(p.ImportPath) && !load.IsEngine(p.ImportPath)
}

func inside(dir, file string) bool {
	rel, err := filepath.Rel(dir, file)
	return err == nil && filepath.IsLocal(rel)
}

// goCommand runs the go command in the workspace. Its complaints are the error.
func (b *builder) goCommand(ctx context.Context, env []string, args ...string) ([]byte, error) {
	cmd := exec.CommandContext(ctx, b.goTool, args...)
	cmd.Dir, cmd.Env = b.Root, slices.Concat(b.env, env)
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return nil, errors.New(cmp.Or(strings.TrimSpace(stderr.String()), err.Error()))
	}
	return out, nil
}
