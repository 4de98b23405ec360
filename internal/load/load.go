// Package load parses and type-checks a game. It runs no compiler, so it needs neither a C
// toolchain nor the headers that Ebitengine builds against.
package load

import (
	"context"
	"errors"
	"fmt"
	"go/token"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/tools/go/packages"
)

// Import paths that the tools treat specially.
const (
	Molt       = "github.com/molt/molt"
	ECS        = Molt + "/ecs"
	Bridge     = Molt + "/bridge"
	GameObject = Molt + "/gameobject"
	Ebitengine = "github.com/hajimehoshi/ebiten/v2"
)

// Config says which game to load.
type Config struct {
	Dir     string   // the module's root
	Package string   // import path of the package that was asked for
	Env     []string // environment for the go command; nil means this process's
	Others  []string // folders of other modules that may import the game, besides those beneath Dir
	Extra   []string // packages that edited files may come to import
}

// Program is a type-checked game.
type Program struct {
	Fset   *token.FileSet
	Dir    string
	Module string
	// Target is the package that was asked for.
	Target *packages.Package
	// Packages are the game's own, dependencies first. Each holds its in-package tests too, so
	// that a type has one identity; an external test package follows as a package of its own.
	Packages []*packages.Package
	// Libraries are the third-party packages whose function bodies were checked. The standard
	// library, Ebitengine and molt are known by their signatures only.
	Libraries []*packages.Package
	// Unseen are the game's files that this platform's build leaves out.
	Unseen []Unseen

	listing *listing
	overlay map[string][]byte
	sources map[string][]byte
	origins map[string][]int // for a changed file, the line on disk that each line comes from
}

// listing is what the go command said, and the dependencies checked so far. Programs that differ
// only in the game's own files share it.
type listing struct {
	target  string
	byPath  map[string]*packages.Package
	own     []*ownPackage
	checked map[string]*packages.Package
	// strays are the Go files that no package of this build lists, by the import path of their folder.
	strays map[string][]string
}

// ownPackage is one of the game's packages, as files.
type ownPackage struct {
	path, dir           string
	files, tests, xtest []string
	ignored             []string
	goVersion           string
}

// Game loads the packages of the module at cfg.Dir. A game that does not compile is an error that
// names the first faulty lines.
func Game(ctx context.Context, cfg Config) (*Program, error) {
	prog, err := listGame(ctx, cfg)
	if err != nil {
		return nil, err
	}
	return prog, ExplainNewerGo(ctx, cfg.Dir, cfg.Env, prog.check())
}

// listGame asks the go command for the game's files, and checks none of them.
func listGame(ctx context.Context, cfg Config) (*Program, error) {
	env := cfg.Env
	if env == nil {
		env = os.Environ()
	}
	roots, err := packages.Load(&packages.Config{
		Context: ctx,
		Dir:     cfg.Dir,
		// Listing with cgo on keeps the files that import "C" in view, and runs no C compiler.
		Env:   append(slices.Clone(env), "CGO_ENABLED=1"),
		Mode:  packages.NeedName | packages.NeedFiles | packages.NeedImports | packages.NeedDeps | packages.NeedModule | packages.NeedForTest,
		Tests: true,
	}, pattern(cfg), "./...")
	if err != nil {
		return nil, fmt.Errorf("listing the game's packages: %w", err)
	}
	if len(cfg.Extra) > 0 {
		extra, err := packages.Load(&packages.Config{
			Context: ctx, Dir: cfg.Dir, Env: append(slices.Clone(env), "CGO_ENABLED=1"),
			Mode: packages.NeedName | packages.NeedFiles | packages.NeedImports | packages.NeedDeps | packages.NeedModule,
		}, cfg.Extra...)
		if err != nil {
			return nil, fmt.Errorf("listing %s: %w", strings.Join(cfg.Extra, ", "), err)
		}
		roots = append(roots, extra...)
	}
	list := &listing{target: cfg.Package, byPath: map[string]*packages.Package{}, checked: map[string]*packages.Package{}}
	packages.Visit(roots, nil, func(p *packages.Package) {
		if p.ID == p.PkgPath {
			list.byPath[p.PkgPath] = p
		}
	})
	target := list.byPath[cfg.Package]
	if target == nil || target.Module == nil || len(target.GoFiles) == 0 {
		return nil, fmt.Errorf("%s holds no Go package for this platform%s", cfg.Package, listErrors(target, cfg.Dir))
	}
	list.findOwn(roots, target.Module)
	list.findStrays(target.Module, cfg.Others)
	return &Program{Fset: token.NewFileSet(), Dir: target.Module.Dir, Module: target.Module.Path, listing: list}, nil
}

// pattern names the package by its folder: the go command takes an import path that ends in .go for a file.
func pattern(cfg Config) string {
	goMod, _ := os.ReadFile(filepath.Join(cfg.Dir, "go.mod"))
	if module := modfile.ModulePath(goMod); within(cfg.Package, module) {
		return "." + strings.TrimPrefix(cfg.Package, module)
	}
	return cfg.Package
}

// listErrors returns what the go command said of p, with file names relative to dir.
func listErrors(p *packages.Package, dir string) string {
	if p == nil || len(p.Errors) == 0 {
		return ""
	}
	return ": " + strings.ReplaceAll(p.Errors[0].Msg, dir+string(filepath.Separator), "")
}

func (l *listing) findOwn(roots []*packages.Package, module *packages.Module) {
	own := map[string]*ownPackage{}
	for _, p := range roots {
		if p.ID != p.PkgPath || p.Module == nil || p.Module.Path != module.Path || strings.HasSuffix(p.ID, ".test") {
			continue
		}
		// A sample inside molt's own module is a game; the rest of molt is not.
		if module.Path == Molt && !within(p.PkgPath, l.target) {
			continue
		}
		own[p.PkgPath] = &ownPackage{path: p.PkgPath, dir: p.Dir, files: p.GoFiles, ignored: p.IgnoredFiles, goVersion: "go" + p.Module.GoVersion}
	}
	for _, p := range roots {
		o := own[p.ForTest]
		switch {
		case o == nil:
		case p.PkgPath == o.path:
			o.tests = slices.DeleteFunc(slices.Clone(p.GoFiles), func(f string) bool { return !IsTest(f) })
		case p.PkgPath == o.path+"_test":
			o.xtest = p.GoFiles
		}
	}
	for _, path := range slices.Sorted(maps.Keys(own)) {
		l.own = append(l.own, own[path])
	}
}

func within(path, root string) bool { return path == root || strings.HasPrefix(path, root+"/") }

// IsTest reports whether the file is a Go test.
func IsTest(file string) bool { return strings.HasSuffix(file, "_test.go") }

// IsEngine reports whether the package is part of Ebitengine.
func IsEngine(path string) bool { return within(path, Ebitengine) }

// IsMolt reports whether the package is part of molt.
func IsMolt(path string) bool { return within(path, Molt) }

// With type-checks the game again with some files replaced or added, by absolute path. It writes
// nothing, and p stays valid.
func (p *Program) With(files map[string][]byte) (*Program, error) {
	next := &Program{Fset: p.Fset, Dir: p.Dir, Module: p.Module, listing: p.listing, overlay: p.Changed()}
	maps.Copy(next.overlay, files)
	return next, next.check()
}

// Changed returns the files that With has replaced or added, by absolute path.
func (p *Program) Changed() map[string][]byte {
	changed := map[string][]byte{}
	maps.Copy(changed, p.overlay)
	return changed
}

// Save writes the changed files to disk.
func (p *Program) Save() error {
	var errs []error
	for name, text := range p.overlay {
		errs = append(errs, os.MkdirAll(filepath.Dir(name), 0o777), os.WriteFile(name, text, 0o666))
	}
	return errors.Join(errs...)
}

// Source returns the text of one of the game's files, or nil if it has no such file.
func (p *Program) Source(file string) []byte { return p.sources[file] }

// Filename returns the file that holds pos, whatever //line directives say.
func (p *Program) Filename(pos token.Pos) string { return p.Fset.File(pos).Name() }

// Relative returns a file's name from the module's root, with forward slashes.
func (p *Program) Relative(file string) string {
	if rel, err := filepath.Rel(p.Dir, file); err == nil && filepath.IsLocal(rel) {
		file = rel
	}
	return filepath.ToSlash(file)
}
