package effects_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/go/packages"

	"github.com/molt/molt/internal/effects"
	"github.com/molt/molt/internal/load"
	"github.com/molt/molt/internal/syntax"
)

// It parses the packages, because export data would need Ebitengine to be compiled.
func TestFacts(t *testing.T) {
	entries := slices.Concat(effects.Lists...)
	all, err := packages.Load(&packages.Config{Context: t.Context(), Mode: packages.NeedName | packages.NeedFiles},
		"std", load.Molt, load.Bridge, load.GameObject, load.Ebitengine, "golang.org/x/image/math/fixed", "golang.org/x/sync/errgroup")
	require.NoError(t, err)
	var names []string
	for _, pkg := range all {
		if len(pkg.GoFiles) > 0 {
			names = append(names, pkg.PkgPath)
		}
		if slices.ContainsFunc(entries, func(entry string) bool { return strings.HasPrefix(entry, pkg.PkgPath+".") }) {
			names = append(names, declared(t, pkg)...)
		}
	}
	exists := func(entry string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return effects.Listed([]string{entry}, name) })
	}
	for _, entry := range entries {
		assert.True(t, exists(entry), "%s does not exist", entry)
	}
	for _, entry := range []string{"time.Time.Ad", "slices.Contained*", "math/bit"} {
		assert.False(t, exists(entry), entry)
	}
}

// declared returns the qualified names of a package's functions and methods.
func declared(t *testing.T, pkg *packages.Package) (names []string) {
	t.Helper()
	for _, name := range pkg.GoFiles {
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.SkipObjectResolution)
		require.NoError(t, err)
		for fn := range syntax.All[*ast.FuncDecl](file) {
			prefix := pkg.PkgPath
			if fn.Recv != nil {
				prefix += "." + slices.Collect(syntax.All[*ast.Ident](fn.Recv.List[0].Type))[0].Name
			}
			names = append(names, prefix+"."+fn.Name.Name)
		}
		for spec := range syntax.All[*ast.TypeSpec](file) {
			if methods, ok := spec.Type.(*ast.InterfaceType); ok {
				for _, method := range methods.Methods.List {
					for _, id := range method.Names {
						names = append(names, pkg.PkgPath+"."+spec.Name.Name+"."+id.Name)
					}
				}
			}
		}
	}
	return names
}
