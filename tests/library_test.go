package tests

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/molt/molt/convert/source/workspace"
	"github.com/molt/molt/internal/fixture"
)

// A game gets the library with a lower go line than molt's own, and with no requirements.
func TestTheLibraryBuildsAsAGameGetsIt(t *testing.T) {
	t.Parallel()
	ws, err := workspace.Open(t.Context(), "github.com/hajimehoshi/ebiten/v2/examples/sprites")
	require.NoError(t, err)
	defer ws.Close()
	require.NoError(t, ws.RequireMolt())

	packages := strings.Fields(fixture.Run(t, ws.Root, "go", "list", "-e", "-find", "github.com/molt/molt/..."))
	imports := fixture.Run(t, ws.Root, "go", append([]string{"list", "-e", "-f", `{{join .Imports " "}}`}, packages...)...)
	for imported := range strings.FieldsSeq(imports) {
		if strings.HasPrefix(imported, "github.com/molt/molt") {
			require.Contains(t, packages, imported, "the root package must embed it")
		}
	}
	// Scene files need libraries that the game's owner adds with go mod tidy.
	packages = slices.DeleteFunc(packages, func(pkg string) bool {
		return strings.HasSuffix(pkg, "/gameobject/scene") || strings.HasSuffix(pkg, "/internal/suggest")
	})
	require.Subset(t, packages, []string{"github.com/molt/molt/ecs", "github.com/molt/molt/convert/rigid"})
	fixture.Run(t, ws.Root, "go", append([]string{"vet", "-stdversion"}, packages...)...)
}
