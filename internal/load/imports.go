package load

import (
	"maps"
	"slices"
	"strings"
)

// CanImport reports whether Go's rule for internal packages lets one package import another.
func CanImport(importer, imported string) bool {
	i := strings.LastIndex("/"+imported+"/", "/internal/")
	return i < 0 || i > 0 && within(strings.TrimSuffix(importer, "_test"), imported[:i-1])
}

// StartOrder returns each package's turn to be initialised, if packages also had the added imports.
// At each step, Go initialises the first package, by import path, whose imports are all initialised.
func (p *Program) StartOrder(added map[string][]string) map[string]int {
	imports := map[string][]string{}
	var visit func(path string)
	visit = func(path string) {
		if _, seen := imports[path]; !seen {
			imports[path] = append(p.importsOf(path), added[path]...)
			for _, next := range imports[path] {
				visit(next)
			}
		}
	}
	for _, pkg := range p.Packages {
		visit(pkg.PkgPath)
	}
	for path := range added {
		visit(path)
	}
	turns, waiting := map[string]int{}, slices.Sorted(maps.Keys(imports))
	isReady := func(path string) bool {
		return !slices.ContainsFunc(imports[path], func(next string) bool { return turns[next] == 0 })
	}
	for len(waiting) > 0 {
		i := max(slices.IndexFunc(waiting, isReady), 0) // none is ready if the added imports close a cycle
		turns[waiting[i]] = len(turns) + 1
		waiting = slices.Delete(waiting, i, i+1)
	}
	return turns
}

// importsOf returns what a package imports outside its tests.
func (p *Program) importsOf(path string) (paths []string) {
	for _, pkg := range p.Packages {
		if pkg.PkgPath != path {
			continue
		}
		for _, file := range pkg.Syntax {
			for _, spec := range file.Imports {
				if !IsTest(p.Filename(spec.Pos())) {
					paths = append(paths, strings.Trim(spec.Path.Value, "\"`"))
				}
			}
		}
		return paths
	}
	if listed := p.listing.byPath[path]; listed != nil {
		for _, imported := range listed.Imports {
			paths = append(paths, imported.PkgPath)
		}
	}
	return paths
}
