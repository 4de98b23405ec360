package harness

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"go/version"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/otiai10/copy"
	"golang.org/x/mod/modfile"
	"golang.org/x/mod/semver"

	"github.com/molt/molt/internal/load"
	"github.com/molt/molt/internal/verify/internal/patch"
)

// The versions that the shims were written for.
const (
	// OldestEngine is the Ebitengine on which a game is played that asks for one before 2.8.
	OldestEngine = "v2.8.8"
	newestEngine = "v2.10"
	knownEngines = "2.8 to 2.10"
	knownGo      = "Go 1.26 and 1.27"
)

// moveOldEngine builds a game on OldestEngine if it asks for one that molt cannot patch.
func (b *builder) moveOldEngine(ctx context.Context) error {
	name := filepath.Join(b.Root, "go.mod")
	text, err := os.ReadFile(name)
	if err != nil {
		return err
	}
	f, err := modfile.Parse(name, text, nil)
	if err != nil {
		return err
	}
	var folder string
	if b.engineVersion, folder = engineIn(f); !isOld(b.engineVersion) {
		return nil
	}
	if folder != "" && !filepath.IsAbs(folder) {
		folder = filepath.Join(b.Root, folder)
	}
	// A folder may hold any version. This function came with 2.8.
	if folder != "" && (patch.Overlay{}).Change(folder, ".", patch.Displace("RequestAttention")...) == nil {
		return nil
	}
	b.OldEngine = b.engineVersion
	var edits []string
	for _, r := range f.Replace {
		if r.Old.Path == load.Ebitengine && r.Old.Version != "" {
			edits = append(edits, "-dropreplace="+r.Old.String())
		}
	}
	// The build cache knows the engine by the version that is required, so all such games share it.
	edits = append(edits, "-require="+load.Ebitengine+"@"+OldestEngine, "-replace="+load.Ebitengine+"="+load.Ebitengine+"@"+OldestEngine)
	// The newer engine raises the go line, which must not change what the game's loops and its library calls mean.
	if language := version.Lang("go" + b.GoVersion); version.Compare(language, "go1.22") < 0 {
		b.flags = append(b.flags, "-gcflags="+b.Module+"/...="+compilerFlags+" -lang="+language)
		if !slices.ContainsFunc(f.Godebug, func(d *modfile.Godebug) bool { return d.Key == "default" }) {
			edits = append(edits, "-godebug=default="+language)
		}
	}
	b.modFlags = append(b.modFlags, "-mod=mod")
	return b.editModFile(ctx, edits...)
}

func isOld(engine string) bool { return engine != "" && semver.Compare(engine, "v2.8.0") < 0 }

// engineIn returns the version of the engine that a go.mod selects, and the folder that replaces it, if any.
func engineIn(f *modfile.File) (engine, folder string) {
	for _, r := range f.Require {
		if r.Mod.Path == load.Ebitengine {
			engine = r.Mod.Version
		}
	}
	for _, r := range f.Replace {
		if r.Old.Path != load.Ebitengine || cmp.Or(r.Old.Version, engine) != engine {
			continue
		}
		if r.New.Version == "" {
			return engine, r.New.Path
		}
		return r.New.Version, ""
	}
	return engine, ""
}

// editModFile edits a copy of the game's go.mod, which later go commands use.
func (b *builder) editModFile(ctx context.Context, edits ...string) error {
	modFile := filepath.Join(b.scratch, "go.mod")
	if !exists(b.scratch, "go.mod") {
		for _, name := range []string{"go.mod", "go.sum"} {
			if err := copy.Copy(filepath.Join(b.Root, name), filepath.Join(b.scratch, name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return err
			}
		}
		b.modFlags = append(b.modFlags, "-modfile="+modFile)
	}
	_, err := b.goCommand(ctx, nil, slices.Concat([]string{"mod", "edit"}, edits, []string{modFile})...)
	return err
}

// ownEngine returns a folder with the engine's source that an overlay may cover.
func (b *builder) ownEngine(ctx context.Context, l *listing) (string, error) {
	if !inside(b.toolchain.GOMODCACHE, l.engine.Dir) {
		return l.engine.Dir, nil
	}
	engine := filepath.Join(b.scratch, "ebiten")
	err := copy.Copy(l.engine.Dir, engine, copy.Options{
		PermissionControl: copy.AddPermission(0o200),
		Skip: func(info fs.FileInfo, src, dest string) (bool, error) {
			unused := src == filepath.Join(l.engine.Dir, "examples") && !l.examples
			// Windows could remove a link only by making the cache's file writable.
			mayLink := runtime.GOOS != "windows" && info.Mode().IsRegular()
			return unused || info.Name() == "testdata" || strings.HasSuffix(info.Name(), "_test.go") || mayLink && os.Link(src, dest) == nil, nil
		},
	})
	if err != nil {
		return "", err
	}
	return engine, b.editModFile(ctx, "-replace="+load.Ebitengine+"="+engine)
}

// unsupportedEngine names the engine's version as the cause of an error.
func (b *builder) unsupportedEngine(cause error) error {
	if b.OldEngine != "" {
		return fmt.Errorf("it uses Ebitengine %s, which molt cannot run, and on %s %w", b.OldEngine, OldestEngine, cause)
	}
	return fmt.Errorf("it uses Ebitengine %s, and molt can run %s: %w", b.engineVersion, knownEngines, cause)
}

// notCompiled is the error for a game that does not compile. On an engine that
// molt does not know, that may be the cause, whatever the compiler says.
func (b *builder) notCompiled(complaints error) error {
	err := fmt.Errorf("it does not compile:\n%w", complaints)
	if b.OldEngine != "" || semver.Compare(semver.MajorMinor(b.engineVersion), newestEngine) > 0 {
		return b.unsupportedEngine(err)
	}
	return err
}

func (b *builder) unsupportedGo(cause error) error {
	return fmt.Errorf("molt cannot pin the standard library of %s, as it can that of %s: %w", b.toolchain.GOVERSION, knownGo, cause)
}
