package load

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/types"
	"maps"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sync/errgroup"
	"golang.org/x/tools/go/packages"
)

const shownErrors = 10

// CompileError lists the faults that keep a game from compiling.
type CompileError struct {
	Faults []string // each file:line:column: message
}

// Error gives the first few faults, one a line.
func (e *CompileError) Error() string {
	text := "the game does not compile:\n\t" + strings.Join(e.Faults[:min(len(e.Faults), shownErrors)], "\n\t")
	if more := len(e.Faults) - shownErrors; more > 0 {
		text += fmt.Sprintf("\n\tand %d more", more)
	}
	return text
}

// checker type-checks the game's packages on demand, and their dependencies once.
type checker struct {
	prog    *Program
	own     map[string]*ownPackage
	done    map[string]*packages.Package
	faults  map[string][]string
	pending map[string]bool
	// skipped are the packages whose tests cannot join them, because they would close an import cycle.
	skipped map[string]bool
	cycle   bool
}

func (p *Program) checkTypes() *checker {
	c := &checker{prog: p, own: p.ownPackages(), skipped: map[string]bool{}}
	c.checkAll()
	if c.cycle {
		for path := range c.own {
			c.skipped[path] = true
		}
		c.checkAll()
	}
	return c
}

func (p *Program) check() error {
	c := p.checkTypes()
	p.Target = c.done[p.listing.target]
	var faults []string
	for _, path := range slices.Sorted(maps.Keys(c.faults)) {
		faults = append(faults, c.faults[path]...)
	}
	// Every use of a package that is missing is a fault too, and would bury the cause.
	missing := slices.DeleteFunc(slices.Clone(faults), func(fault string) bool { return !strings.Contains(fault, ": could not import ") })
	if len(missing) > 0 {
		faults = missing
	}
	if len(faults) > 0 {
		return &CompileError{Faults: faults}
	}
	for _, path := range slices.Sorted(maps.Keys(p.listing.checked)) {
		if pkg := p.listing.checked[path]; pkg.TypesInfo != nil {
			p.Libraries = append(p.Libraries, pkg)
		}
	}
	return nil
}

func (c *checker) checkAll() {
	p := c.prog
	p.Packages, p.Unseen, p.sources = nil, nil, map[string][]byte{}
	c.done, c.faults, c.pending = map[string]*packages.Package{}, map[string][]string{}, map[string]bool{}
	c.checkOwn(c.own[p.listing.target])
	// What the target imports has to compile. Other packages of the module need not, as long as
	// they did not before the port either.
	needed := maps.Clone(c.done)
	paths := slices.Sorted(maps.Keys(c.own))
	for _, path := range paths {
		c.checkOwn(c.own[path])
	}
	for _, path := range paths {
		o := c.own[path]
		c.addUnseen(o.path, o.ignored)
		switch {
		case c.skipped[path]:
			c.addUnseen(o.path, slices.Concat(o.tests, o.xtest))
		case len(o.xtest) > 0:
			c.checkOwn(&ownPackage{path: o.path + "_test", dir: o.dir, files: o.xtest, goVersion: o.goVersion})
		}
	}
	for _, path := range slices.Sorted(maps.Keys(p.listing.strays)) {
		c.addUnseen(path, p.listing.strays[path])
	}
	if p.overlay == nil {
		c.setAsideBroken(needed)
	}
}

// setAsideBroken turns broken packages that the game does not import into unseen files.
func (c *checker) setAsideBroken(needed map[string]*packages.Package) {
	list, again := c.prog.listing, false
	for _, o := range slices.Clone(list.own) {
		if len(c.faults[o.path+"_test"]) > 0 {
			o.ignored, o.xtest, again = slices.Concat(o.ignored, o.xtest), nil, true
		}
		switch {
		case len(c.faults[o.path]) == 0:
		case len(o.tests) > 0:
			o.ignored, o.tests, again = slices.Concat(o.ignored, o.tests), nil, true
		case needed[o.path] == nil && len(o.files) > 0:
			o.ignored, o.files, again = slices.Concat(o.ignored, o.files), nil, true
		}
	}
	if again {
		c.own = c.prog.ownPackages()
		c.checkAll()
	}
}

// ownPackages returns the listed packages with the overlay's new files and folders.
func (p *Program) ownPackages() map[string]*ownPackage {
	own, byDir := map[string]*ownPackage{}, map[string]*ownPackage{}
	for _, listed := range p.listing.own {
		o := *listed
		own[o.path], byDir[o.dir] = &o, &o
	}
	for _, name := range slices.Sorted(maps.Keys(p.overlay)) {
		dir := filepath.Dir(name)
		o := byDir[dir]
		if o == nil {
			o = &ownPackage{path: path.Join(p.Module, p.Relative(dir)), dir: dir, goVersion: own[p.listing.target].goVersion}
			own[o.path], byDir[dir] = o, o
		}
		_, err := os.Stat(name)
		isNew, isListed := err != nil, slices.Contains(slices.Concat(o.files, o.tests, o.xtest, o.ignored), name)
		if isNew || !isListed && len(o.files) == 0 {
			o.files = append(slices.Clone(o.files), name)
		}
	}
	return own
}

func (c *checker) checkOwn(o *ownPackage) *packages.Package {
	if pkg := c.done[o.path]; pkg != nil || len(o.files) == 0 {
		return pkg
	}
	if c.pending[o.path] {
		c.cycle = true
		return nil
	}
	c.pending[o.path] = true
	names := o.files
	if !c.skipped[o.path] {
		names = slices.Concat(o.files, o.tests)
	}
	pkg := &packages.Package{ID: o.path, PkgPath: o.path, Dir: o.dir, Fset: c.prog.Fset, TypesInfo: newInfo(), Imports: map[string]*packages.Package{}}
	fault := func(err error) { c.faults[o.path] = append(c.faults[o.path], c.describe(err)...) }
	for _, name := range names {
		file, err := c.parseOwn(name)
		if err != nil {
			fault(err)
			continue
		}
		pkg.GoFiles, pkg.Syntax = append(pkg.GoFiles, name), append(pkg.Syntax, file)
	}
	config := c.config(pkg, nil)
	config.GoVersion = o.goVersion
	if parsed := len(c.faults[o.path]) == 0; parsed {
		config.Error = fault
	}
	pkg.Types, _ = config.Check(o.path, pkg.Fset, pkg.Syntax, pkg.TypesInfo) // faults go to config.Error
	pkg.Name, pkg.TypesSizes = pkg.Types.Name(), config.Sizes
	c.done[o.path] = pkg
	c.prog.Packages = append(c.prog.Packages, pkg)
	return pkg
}

func (c *checker) parseOwn(name string) (*ast.File, error) {
	text, ok := c.prog.overlay[name]
	if !ok {
		var err error
		if text, err = os.ReadFile(name); err != nil {
			return nil, err
		}
	}
	c.prog.sources[name] = text
	return parser.ParseFile(c.prog.Fset, name, text, parser.ParseComments|parser.SkipObjectResolution)
}

func (c *checker) describe(err error) []string {
	var syntax scanner.ErrorList
	var typed types.Error
	switch {
	case errors.As(err, &syntax):
		var faults []string
		for _, e := range syntax {
			faults = append(faults, fmt.Sprintf("%s:%d:%d: %s", c.prog.Relative(e.Pos.Filename), e.Pos.Line, e.Pos.Column, e.Msg))
		}
		return faults
	case errors.As(err, &typed):
		at := typed.Fset.PositionFor(typed.Pos, false)
		return []string{fmt.Sprintf("%s:%d:%d: %s", c.prog.Relative(at.Filename), at.Line, at.Column, typed.Msg)}
	}
	return []string{err.Error()}
}

// config returns the settings for checking pkg. Errors are dropped unless the caller asks for them.
func (c *checker) config(pkg, listed *packages.Package) *types.Config {
	return &types.Config{
		FakeImportC: true,
		Sizes:       types.SizesFor("gc", runtime.GOARCH),
		Error:       func(error) {},
		Importer: importer(func(path string) (*types.Package, error) {
			if listed != nil && listed.Imports[path] != nil {
				path = listed.Imports[path].PkgPath // the standard library vendors some packages
			}
			if listed == nil && !CanImport(pkg.PkgPath, path) {
				return nil, errors.New("it is internal to other packages")
			}
			imported, err := c.imported(path)
			if err != nil {
				return nil, err
			}
			pkg.Imports[path] = imported
			return imported.Types, nil
		}),
	}
}

type importer func(path string) (*types.Package, error)

func (f importer) Import(path string) (*types.Package, error) { return f(path) }

func (c *checker) imported(path string) (*packages.Package, error) {
	if path == "unsafe" {
		return &packages.Package{PkgPath: path, Types: types.Unsafe}, nil
	}
	if o := c.own[path]; o != nil {
		if pkg := c.checkOwn(o); pkg != nil {
			return pkg, nil
		}
		return nil, errors.New("it imports its importer, or has no files for this platform")
	}
	listed := c.prog.listing.byPath[path]
	if listed == nil || len(listed.GoFiles) == 0 {
		return nil, errors.New("no module in go.mod provides " + strconv.Quote(path) + listErrors(listed, c.prog.Dir))
	}
	return c.checkDependency(listed)
}

func (c *checker) checkDependency(listed *packages.Package) (*packages.Package, error) {
	if pkg := c.prog.listing.checked[listed.PkgPath]; pkg != nil {
		return pkg, nil
	}
	pkg := &packages.Package{
		ID: listed.ID, Name: listed.Name, PkgPath: listed.PkgPath, Module: listed.Module, Fset: c.prog.Fset,
		Syntax: make([]*ast.File, len(listed.GoFiles)), Imports: map[string]*packages.Package{},
	}
	var parsing errgroup.Group
	parsing.SetLimit(runtime.GOMAXPROCS(0))
	for i, name := range listed.GoFiles {
		parsing.Go(func() (err error) {
			pkg.Syntax[i], err = parser.ParseFile(pkg.Fset, name, nil, parser.SkipObjectResolution)
			return err
		})
	}
	if err := parsing.Wait(); err != nil {
		return nil, err
	}
	config := c.config(pkg, listed)
	config.IgnoreFuncBodies = knownBySignature(listed)
	if !config.IgnoreFuncBodies {
		pkg.TypesInfo = newInfo()
	}
	pkg.Types, _ = config.Check(listed.PkgPath, pkg.Fset, pkg.Syntax, pkg.TypesInfo) // a dependency's faults are not the game's
	if config.IgnoreFuncBodies {
		pkg.Syntax = nil
	}
	c.prog.listing.checked[listed.PkgPath] = pkg
	return pkg, nil
}

// knownBySignature reports whether the effect analysis has rules for the package and does not read it.
func knownBySignature(p *packages.Package) bool {
	if p.Module == nil {
		return true
	}
	return slices.ContainsFunc(unread, func(prefix string) bool { return within(p.PkgPath, prefix) })
}

// unread are Ebitengine with its dependencies, testify and molt.
var unread = []string{
	"github.com/hajimehoshi", "github.com/ebitengine", "github.com/go-text", "github.com/jezek/xgb", "github.com/jfreymuth", "golang.org/x",
	"github.com/stretchr/testify", Molt,
}

func newInfo() *types.Info {
	return &types.Info{
		Types:        map[ast.Expr]types.TypeAndValue{},
		Defs:         map[*ast.Ident]types.Object{},
		Uses:         map[*ast.Ident]types.Object{},
		Implicits:    map[ast.Node]types.Object{},
		Instances:    map[*ast.Ident]types.Instance{},
		Selections:   map[*ast.SelectorExpr]*types.Selection{},
		Scopes:       map[ast.Node]*types.Scope{},
		FileVersions: map[*ast.File]string{},
	}
}
