// Package instrument adds calls of the probe to a game's own files. It loads
// no library, keeps every line's number, and writes only Go that the oldest go
// line accepts.
package instrument

import (
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/molt/molt/internal/load"
	"github.com/molt/molt/internal/port/report"
	"github.com/molt/molt/internal/verify/internal/formula"
	"github.com/molt/molt/internal/verify/internal/harness/probe/wire"
	"github.com/molt/molt/internal/verify/internal/patch"
)

// Probe is the probe's import path inside a game.
const Probe = "moltprobe"

// probe is the name by which a game's files import it.
const probe = "_moltProbe"

// A Package is one of the game's.
type Package struct {
	Path, Name, Dir string
	Files           []string
}

// Options says what kind of game it is.
type Options struct {
	Root   string // the folder that positions are relative to
	Engine bool   // Ebitengine runs its frames
	// FrameFunc names the function, as Name or Type.Name, that a program with
	// no engine calls once a frame. By default a frame is a turn of main's loop.
	FrameFunc string
	// Count has the game say which statements and systems run, which slows it a little.
	Count bool
	// Watches are the comparisons that, with Count, also say how they come out.
	Watches []*Watch
}

// Findings is what the source says of a game.
type Findings struct {
	Systems    []System // by the number that the probe counts them under
	Statements []Statement
	// Initialisers are the declarations of package variables with values. Each has the first one's name for a Function.
	Initialisers []Statement
	Integers     map[string][]*types.Basic // see [formula.Reader.Integers]
	Files        []string                  // that were read, named as in positions
	Blocks       int                       // how many the Statements lie in
	Types        []string                  // such as main.Bullet
	NamedKeys    []string                  // such as Space, for ebiten.KeySpace
	StandIns     bool                      // //molt:state functions or watched queries show its entities
	HasWorld     bool                      // without one it has no entities, whatever systems it declares
	// Loop is where each frame of a program with no engine starts. Its File is
	// empty if there is no such place.
	Loop report.Position
}

// A file is a source file and the edits to it so far.
type file struct {
	*ast.File
	name  string
	src   []byte
	pkg   Package
	label string // the package's name in the names of roots
	edits []patch.Edit
	init  []string // statements for an init function at its end
}

type instrumenter struct {
	Options
	Findings
	fset  *token.FileSet
	files []*file

	constants map[string]uint64 // see constantMeanings
	formulas  *formula.Reader
	lastHead  int // the index of the compound statement that was marked last
}

// Game adds the instrumented files of the packages to the overlay. Each package comes after those that it imports.
func Game(overlay patch.Overlay, packages []Package, options Options) (Findings, error) {
	in := &instrumenter{Options: options, fset: token.NewFileSet()}
	if err := in.parse(packages); err != nil {
		return Findings{}, fmt.Errorf("it does not compile:\n%w", err)
	}
	err := in.markFrames()
	if in.Count {
		in.markStatements()
		if in.markWatches(); in.Blocks > wire.MaxBlocks {
			return Findings{}, fmt.Errorf("it has %d blocks of statements, and molt can follow %d", in.Blocks, wire.MaxBlocks)
		}
	}
	for _, f := range in.files {
		in.Types = append(in.Types, f.typeNames()...)
		in.HasWorld = in.HasWorld || f.namesWorld()
		f.watchVariables()
		f.markGoroutines()
		f.detachInspector()
		in.NamedKeys = append(in.NamedKeys, f.namedKeys()...)
		err = errors.Join(err, in.markStandIns(f))
	}
	in.watchQueries()
	if in.Count {
		in.markSystems()
	}
	slices.Sort(in.NamedKeys)
	in.NamedKeys = slices.Compact(in.NamedKeys)
	for _, f := range in.files {
		if len(f.init) > 0 {
			f.insert(f.FileEnd, "\nfunc init() {\n%s\n}\n", strings.Join(f.init, "\n"))
		}
		if len(f.edits) > 0 {
			f.insert(f.Name.End(), "; import %s %q", probe, Probe)
			f.insert(f.FileEnd, "\nvar _ = %s.End\n", probe)
			overlay[f.name] = patch.Apply(in.fset.File(f.Pos()), f.src, f.edits)
		}
	}
	return in.Findings, err
}

func (in *instrumenter) parse(packages []Package) error {
	taken := map[string]bool{}
	for _, pkg := range packages {
		label := pkg.Name
		for dir := path.Dir(pkg.Path); taken[label]; dir = path.Dir(dir) {
			label = path.Base(dir) + "/" + label
		}
		taken[label] = true
		for _, name := range pkg.Files {
			f := &file{name: filepath.Join(pkg.Dir, name), pkg: pkg, label: label}
			var err error
			if f.src, err = os.ReadFile(f.name); err != nil {
				return err
			}
			relative, _ := filepath.Rel(in.Root, f.name)
			if f.File, err = parser.ParseFile(in.fset, filepath.ToSlash(relative), f.src, parser.ParseComments|parser.SkipObjectResolution); err != nil {
				return err
			}
			in.files, in.Files = append(in.files, f), append(in.Files, filepath.ToSlash(relative))
		}
	}
	return nil
}

func (in *instrumenter) position(pos token.Pos) report.Position {
	at := in.fset.PositionFor(pos, false)
	return report.Position{File: at.Filename, Line: at.Line}
}

// fileAt relies on the files being in the order of their positions.
func (in *instrumenter) fileAt(pos token.Pos) *file {
	i, _ := slices.BinarySearchFunc(in.files, pos, func(f *file, pos token.Pos) int { return cmp.Compare(f.FileEnd, pos) })
	return in.files[i]
}

func (f *file) insert(at token.Pos, format string, args ...any) {
	f.edits = append(f.edits, patch.Insert(at, fmt.Sprintf(format, args...)))
}

func (f *file) functions() []*ast.FuncDecl {
	var functions []*ast.FuncDecl
	for _, decl := range f.Decls {
		if function, ok := decl.(*ast.FuncDecl); ok && function.Body != nil {
			functions = append(functions, function)
		}
	}
	return functions
}

// imported returns the name that expr selects from the package with the import path, or "".
func (f *file) imported(expr ast.Expr, importPath string) string {
	switch e := expr.(type) {
	case *ast.IndexExpr:
		return f.imported(e.X, importPath)
	case *ast.IndexListExpr:
		return f.imported(e.X, importPath)
	case *ast.SelectorExpr:
		if pkg, ok := e.X.(*ast.Ident); ok && f.importPath(pkg.Name) == importPath {
			return e.Sel.Name
		}
	}
	return ""
}

// importPath returns the path of the package that the file knows by a name, or "".
func (f *file) importPath(name string) string {
	for _, spec := range f.Imports {
		importPath, _ := strconv.Unquote(spec.Path.Value)
		if spec.Name == nil && path.Base(strings.TrimSuffix(importPath, "/v2")) == name || spec.Name != nil && spec.Name.Name == name {
			return importPath
		}
	}
	return ""
}

func (f *file) markGoroutines() {
	for node := range ast.Preorder(f.File) {
		if statement, ok := node.(*ast.GoStmt); ok {
			f.insert(statement.Pos(), "%s.Go(); ", probe)
			f.insert(statement.End(), "; %s.Started()", probe)
		}
	}
}

func (f *file) namedKeys() (keys []string) {
	for node := range ast.Preorder(f.File) {
		if selector, ok := node.(*ast.SelectorExpr); ok {
			if key, ok := strings.CutPrefix(f.imported(selector, load.Ebitengine), "Key"); ok {
				keys = append(keys, key)
			}
		}
	}
	return keys
}
