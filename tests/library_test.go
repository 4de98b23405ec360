package tests

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/checker"
	"golang.org/x/tools/go/analysis/passes/stdversion"
	"golang.org/x/tools/go/packages"

	"github.com/molt/molt/internal/fixture"
	"github.com/molt/molt/internal/workspace"
)

// exampleWithLibrary opens one of the engine's examples, and gives it the whole library.
func exampleWithLibrary(t *testing.T, name string) *workspace.Workspace {
	t.Helper()
	ws, err := workspace.Open(t.Context(), "github.com/hajimehoshi/ebiten/v2/examples/"+name)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, ws.Close()) })
	require.NoError(t, ws.RequireMolt())
	return ws
}

// A game gets the library with a lower go line than molt's own, and with no requirements.
func TestTheLibraryBuildsAsAGameGetsIt(t *testing.T) {
	slow(t)
	t.Parallel()
	ws := exampleWithLibrary(t, "particles")

	copied := strings.Fields(fixture.Run(t, ws.Root, "go", "list", "-e", "-find", "github.com/molt/molt/..."))
	imports := fixture.Run(t, ws.Root, "go", append([]string{"list", "-e", "-f", `{{join .Imports " "}}`}, copied...)...)
	for imported := range strings.FieldsSeq(imports) {
		if strings.HasPrefix(imported, "github.com/molt/molt") {
			require.Contains(t, copied, imported, "the root package must embed it")
		}
	}
	// A game may import any public package that builds on the ECS.
	const buildsOnECS = `{{range .Deps}}{{if eq . "github.com/molt/molt/ecs"}}{{$.ImportPath}}{{end}}{{end}}`
	for pkg := range strings.FieldsSeq(fixture.Run(t, repository, "go", "list", "-f", buildsOnECS, "./bridge/...", "./convert/...")) {
		if !strings.Contains(pkg, "/internal") {
			require.Contains(t, copied, pkg, "the root package must embed it")
		}
	}
	// Scene files need libraries that the game's owner adds with go mod tidy.
	// Only a game that draws text gets the batch's packages for it.
	needMore := regexp.MustCompile(`/(gameobject/scene|convert/hybrid|internal/suggest|render/batchtext(v1)?|render/internal/all)$`)
	copied = slices.DeleteFunc(copied, needMore.MatchString)
	require.Contains(t, copied, "github.com/molt/molt/ecs")
	assertKeepsToItsGo(t, ws.Root, copied)
}

func TestBatchedTextNeedsNoMoreThanTheEnginesText(t *testing.T) {
	slow(t)
	t.Parallel()
	ws := exampleWithLibrary(t, "font")

	const render = "github.com/molt/molt/bridge/render/"
	assertKeepsToItsGo(t, ws.Root, []string{render + "batchtext", render + "batchtextv1"})
}

// assertKeepsToItsGo compiles packages, and checks that they use nothing of the standard library that is newer than
// their go line. "go vet -stdversion" would do the same, but only after reading all their dependencies from source.
func assertKeepsToItsGo(t *testing.T, dir string, paths []string) {
	loaded, err := packages.Load(&packages.Config{Context: t.Context(), Dir: dir, Mode: packages.LoadSyntax | packages.NeedModule}, paths...)
	require.NoError(t, err)
	require.Zero(t, packages.PrintErrors(loaded))
	graph, err := checker.Analyze([]*analysis.Analyzer{stdversion.Analyzer}, loaded, nil)
	require.NoError(t, err)
	var findings strings.Builder
	require.NoError(t, graph.PrintText(&findings, -1))
	require.Empty(t, findings.String())
}

// Ebitengine 2.8 needs cgo and a display as soon as it is imported.
func TestOnlyWhatDrawsImportsTheEngine(t *testing.T) {
	const importsEngine = `{{range .Deps}}{{if eq . "github.com/hajimehoshi/ebiten/v2"}}{{$.ImportPath}}{{end}}{{end}}`
	drawing := strings.Fields(fixture.Run(t, repository, "go", "list", "-f", importsEngine, "./ecs/...", "./gameobject/...", "./bridge/...", "./convert/...", "./cmd/..."))
	require.NotEmpty(t, drawing)
	for _, pkg := range drawing {
		require.Regexp(t, `/bridge/(render|inspector|ebitengame)(/|$)`, pkg)
	}
}
