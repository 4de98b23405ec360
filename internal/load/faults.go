package load

import (
	"context"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"os"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
)

// A Fault is one reason why a module does not build.
type Fault struct {
	// Source names the package and the check that failed. Unlike a line number, it stays the same after an edit.
	Source  string
	Message string
	// Engine is the game's version of Ebitengine, if the fault is in one of molt's packages that import it.
	Engine string
}

// Faults lists what keeps some packages and their tests from building in the module at dir: what the go command
// finds in go.mod, imports and embedded files, and type errors in the module and in molt's library.
func Faults(ctx context.Context, dir string, env, patterns []string) []Fault {
	roots, err := packages.Load(&packages.Config{
		Context: ctx,
		Dir:     dir,
		Env:     append(slices.Clone(env), "CGO_ENABLED=1"),
		Mode: packages.NeedName | packages.NeedFiles | packages.NeedImports | packages.NeedDeps | packages.NeedModule |
			packages.NeedForTest | packages.NeedEmbedFiles,
		Tests: true,
	}, patterns...)
	if err != nil {
		return []Fault{{Source: "go.mod", Message: err.Error()}}
	}
	list := &listing{byPath: map[string]*packages.Package{}, checked: map[string]*packages.Package{}}
	for p := range packages.Postorder(roots) {
		if p.ID == p.PkgPath {
			list.byPath[p.PkgPath] = p
		}
	}
	faults := listFaults(roots, dir)
	first := slices.IndexFunc(roots, func(p *packages.Package) bool {
		return p.ID == p.PkgPath && p.Module != nil && p.Module.Main && len(p.GoFiles) > 0
	})
	if first < 0 || roots[first].Module.Path == Molt {
		return faults // in molt's own module, the library is as molt was built with it
	}
	module := roots[first].Module
	list.target = roots[first].PkgPath
	list.findOwn(roots, module)
	// With an overlay, even an empty one, no broken package is set aside.
	prog := &Program{Fset: token.NewFileSet(), Dir: module.Dir, Module: module.Path, listing: list, overlay: map[string][]byte{}}
	c := prog.checkTypes()
	for _, path := range slices.Sorted(maps.Keys(c.faults)) {
		for _, message := range c.faults[path] {
			source := "types of " + path
			if strings.Contains(message, "_test.go:") {
				source += " in its tests"
			}
			faults = append(faults, Fault{Source: source, Message: message})
		}
	}
	for _, path := range slices.Sorted(maps.Keys(list.byPath)) {
		if listed := list.byPath[path]; listed.Module != nil && listed.Module.Path != module.Path && isEditable(listed.Module) {
			faults = append(faults, c.bodyFaults(listed)...)
		}
	}
	return faults
}

// isEditable reports whether a module is molt or lies in a folder, where a port may have changed it.
func isEditable(m *packages.Module) bool {
	return m.Path == Molt || m.Replace != nil && m.Replace.Version == "" && !IsEngine(m.Path)
}

// listFaults gives each package the errors that the go command has for it and for what it imports.
func listFaults(roots []*packages.Package, dir string) (faults []Fault) {
	for _, root := range roots {
		for p := range packages.Postorder([]*packages.Package{root}) {
			for _, err := range p.Errors {
				message := strings.ReplaceAll(strings.TrimPrefix(err.Error(), "-: "), dir+string(os.PathSeparator), "")
				faults = append(faults, Fault{Source: "files of " + root.ID, Message: message})
			}
		}
	}
	return faults
}

// bodyFaults type-checks a dependency with its functions' bodies, unless it lacks an import, which
// listFaults has said.
func (c *checker) bodyFaults(listed *packages.Package) (faults []Fault) {
	engine := ""
	for path, imported := range listed.Imports {
		if len(imported.GoFiles) == 0 && path != "unsafe" {
			return nil
		}
		if IsMolt(listed.PkgPath) && IsEngine(path) && imported.Module != nil {
			engine = imported.Module.Version
		}
	}
	fault := func(err error) {
		for _, message := range c.describe(err) {
			faults = append(faults, Fault{Source: "types of " + listed.PkgPath, Message: message, Engine: engine})
		}
	}
	var files []*ast.File
	for _, name := range listed.GoFiles {
		file, err := parser.ParseFile(c.prog.Fset, name, nil, parser.SkipObjectResolution)
		if err != nil {
			fault(err)
			return faults
		}
		files = append(files, file)
	}
	config := c.config(&packages.Package{PkgPath: listed.PkgPath, Imports: map[string]*packages.Package{}}, listed)
	config.Error = fault
	_, _ = config.Check(listed.PkgPath, c.prog.Fset, files, nil) // faults go to config.Error
	return faults
}
