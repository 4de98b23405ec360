package workspace_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/molt/molt/internal/fixture"
	"github.com/molt/molt/internal/load"
	"github.com/molt/molt/internal/workspace"
)

const examples = "github.com/hajimehoshi/ebiten/v2/examples/"

const plainGame = `
-- go.mod --
module example.com/game

go 1.21
-- main.go --
package main

func main() {}
-- assets/map.txt --
###
-- cmd/editor/main.go --
package main

func main() {}
`

func open(t *testing.T, target string) *workspace.Workspace {
	t.Helper()
	w, err := workspace.Open(t.Context(), target)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, w.Close()) })
	return w
}

// resolves checks that the go command finds all that the packages in dir import.
func resolves(t *testing.T, dir string) {
	t.Helper()
	fixture.Run(t, dir, "go", "list", "-deps", "./...")
}

func TestOpenAPackageInsideAModule(t *testing.T) {
	dir := fixture.Folder(t, plainGame)
	fixture.Commit(t, dir)
	w := open(t, filepath.Join(dir, "cmd", "editor"))

	assert.Equal(t, "example.com/game/cmd/editor", w.Package)
	assert.Equal(t, filepath.Join(w.Root, "cmd", "editor"), w.Dir())
	assert.Equal(t, "1.21", w.GoVersion)
	assert.Equal(t, dir, w.Origin)
	assert.Equal(t, fixture.Files(t, dir), fixture.Files(t, w.Root))
	assert.NoDirExists(t, filepath.Join(w.Root, ".git"))

	require.NoError(t, w.Close())
	assert.NoDirExists(t, w.Root)
}

func TestAFolderWithNoGoFilesStandsForItsOneProgram(t *testing.T) {
	t.Chdir(fixture.Folder(t, `
-- go.mod --
module example.com/game
-- cmd/game/main.go --
package main
-- tools/editor/main.go --
package main
-- pkg/world/world.go --
package world
`))
	for target, want := range map[string]string{"cmd": "cmd/game", "pkg/world": "pkg/world"} {
		w, err := workspace.OpenGame(t.Context(), "./"+target)
		require.NoError(t, err)
		assert.Equal(t, "example.com/game/"+want, w.Package)
		require.NoError(t, w.Close())
	}
	_, err := workspace.OpenGame(t.Context(), ".")
	require.ErrorContains(t, err, "name the game's: cmd/game, tools/editor")
	_, err = workspace.OpenGame(t.Context(), "./pkg")
	require.ErrorContains(t, err, "no main package beneath it")
}

func TestOpenAnImportPathOfTheCurrentModule(t *testing.T) {
	dir := fixture.Folder(t, plainGame)
	t.Chdir(dir)
	assert.Equal(t, dir, open(t, "example.com/game/cmd/editor").Origin)
}

func TestAnEngineExampleBecomesASmallModule(t *testing.T) {
	cached := strings.TrimSpace(fixture.Run(t, ".", "go", "list", "-find", "-f", "{{.Dir}}", examples+"blocks"))
	version, goVersion, _ := strings.Cut(strings.TrimSpace(fixture.Run(t, ".", "go", "list", "-m", "-f", "{{.Version}} {{.GoVersion}}", load.Ebitengine)), " ")
	for name, c := range map[string]struct{ dir, target string }{
		"through the current module": {".", examples + "blocks"},
		"outside any module":         {t.TempDir(), examples + "blocks"},
		"with a version":             {t.TempDir(), examples + "blocks@" + version},
		"as a folder in the cache":   {".", cached},
	} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(c.dir)
			w := open(t, c.target)
			assert.Equal(t, "example.com/blocks", w.Package)
			assert.Equal(t, goVersion, w.GoVersion)
			assert.Empty(t, w.Origin)
			assert.Contains(t, fixture.Read(t, w.Root, "main.go"), `"example.com/blocks/blocks"`)
			goMod := fixture.Read(t, w.Root, "go.mod")
			assert.Contains(t, goMod, "\ngo "+goVersion+"\n")
			assert.Contains(t, goMod, "ebiten/v2 "+version)
			assert.NotContains(t, goMod, "x/tools")
			resolves(t, w.Root)
		})
	}
}

func TestSomebodyElsesGame(t *testing.T) {
	dir := fixture.Folder(t, `
-- mine/go.mod --
module example.com/mine

go 1.26

require example.org/arcade v1.0.0

replace example.org/arcade => ../arcade
-- arcade/go.mod --
module example.org/arcade

go 1.21

godebug panicnil=1
-- arcade/pong/main.go --
package main

import _ "example.org/arcade/pong/ball"

func main() {}
-- arcade/pong/ball/ball.go --
package ball
-- arcade/pong/net.png --
-- arcade/cmd/big/main.go --
package main

import _ "example.org/arcade/internal/rules"

func main() {}
-- arcade/internal/rules/rules.go --
package rules
`)
	t.Chdir(filepath.Join(dir, "mine"))

	small := open(t, "example.org/arcade/pong")
	assert.Equal(t, "module example.com/pong\n\ngo 1.21\n\ngodebug panicnil=1\n", fixture.Read(t, small.Root, "go.mod"))
	assert.FileExists(t, filepath.Join(small.Root, "net.png"))
	resolves(t, small.Root)

	whole := open(t, "example.org/arcade/cmd/big")
	assert.Equal(t, "example.org/arcade/cmd/big", whole.Package)
	resolves(t, whole.Root)
}

func TestNoLinkLeadsOutOfTheCopy(t *testing.T) {
	dir := fixture.Folder(t, `
-- game/go.mod --
module example.com/game
-- game/main.go --
package main
-- art/ship.txt --
ship
`)
	game := filepath.Join(dir, "game")
	for link, target := range map[string]string{
		"game/art":      "../art",
		"game/same.txt": filepath.Join(game, "main.go"),
		"game/up":       "..",
		"game/gone":     "nowhere",
		"art/back":      "../game",
	} {
		require.NoError(t, os.Symlink(target, filepath.Join(dir, link)))
	}
	before := fixture.Files(t, dir)
	w := open(t, game)

	assert.Equal(t, "ship\n", fixture.Read(t, w.Root, "art/ship.txt"))
	fixture.Write(t, filepath.Join(w.Root, "art/ship.txt"), "changed")
	fixture.Write(t, filepath.Join(w.Root, "same.txt"), "changed")
	assert.Equal(t, "changed", fixture.Read(t, w.Root, "main.go"))
	assert.Equal(t, before, fixture.Files(t, dir))
}

func TestALargeAssetIsCopiedOnlyByAnExport(t *testing.T) {
	dir, out := fixture.Folder(t, plainGame), filepath.Join(t.TempDir(), "out")
	large := strings.Repeat("\n", 1<<20)
	fixture.Write(t, filepath.Join(dir, "music.ogg"), large)
	fixture.Write(t, filepath.Join(dir, "table.go"), "package main"+large)
	w := open(t, dir)
	require.NoError(t, w.Export(out))

	shares := func(copied, name string) bool {
		a, _ := os.Stat(filepath.Join(dir, name))
		b, err := os.Stat(filepath.Join(copied, name))
		require.NoError(t, err)
		return os.SameFile(a, b)
	}
	assert.True(t, shares(w.Root, "music.ogg"))
	assert.False(t, shares(w.Root, "table.go"))
	assert.False(t, shares(out, "music.ogg"))
}

func TestBadTargets(t *testing.T) {
	t.Chdir(fixture.Folder(t, `
-- loose/main.go --
package main
-- broken/go.mod --
module example.com/broken

requires nothing
-- lost/go.mod --
module example.com/lost

replace example.com/lib => ../lib
`))
	for target, want := range map[string]string{
		"./missing":           "./missing: no such folder",
		"missing":             "missing: no such folder",
		"loose":               "loose is not in a Go module",
		"loose/main.go":       "loose/main.go is a file; name its folder (loose) instead",
		"./...":               "is a pattern",
		"broken":              "go.mod:3: unknown directive: requires",
		"lost":                "module example.com/lib is to be found in",
		"example.com/nothing": "name a version: example.com/nothing@latest",
		examples + "nothing":  "has no package examples/nothing",
	} {
		_, err := workspace.Open(t.Context(), target)
		assert.ErrorContains(t, err, want, target)
	}
}
