package workspace_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/molt/molt/internal/fixture"
	"github.com/molt/molt/internal/workspace"
)

// finishWith gives the game in dir the library and one file, and returns what Finish says.
func finishWith(t *testing.T, dir, name, source string) (*workspace.Workspace, error) {
	t.Helper()
	w := open(t, dir)
	require.NoError(t, w.RequireMolt())
	fixture.Write(t, filepath.Join(w.Root, name), source)
	return w, w.Finish(t.Context())
}

func importing(pkg, of string) string {
	return "package " + pkg + "\n\nimport _ \"" + library + "/" + of + "\"\n"
}

func TestOnlyChangedLinesAreFormatted(t *testing.T) {
	dir := fixture.Folder(t, plainGame)
	fixture.Write(t, filepath.Join(dir, "main.go"), "\uFEFFpackage main\r\nfunc main( ) {\r\n  println( 1 )\r\n}\r\n")
	w := open(t, dir)
	fixture.Write(t, filepath.Join(w.Root, "main.go"), "package main\nfunc main() {\nprintln(1)\nprintln( n )\n}\n")
	fixture.Write(t, filepath.Join(w.Root, "new.go"), "package main\nvar n=2")
	require.NoError(t, w.Finish(t.Context()))

	assert.Equal(t, "\uFEFFpackage main\r\nfunc main( ) {\r\n  println( 1 )\r\n\tprintln(n)\r\n}\r\n", fixture.Read(t, w.Root, "main.go"))
	assert.Equal(t, "package main\r\n\r\nvar n = 2\r\n", fixture.Read(t, w.Root, "new.go"))
}

func embedding(pattern string) string {
	return plainGame + "-- files.go --\npackage main\n\nimport \"embed\"\n\n//go:embed " + pattern + "\nvar files embed.FS\n"
}

func TestAGameThatEmbedsItsWholeFolder(t *testing.T) {
	// The pattern would not take a .git folder, so the game lies beneath the repository's top.
	dir := fixture.Folder(t, strings.ReplaceAll(embedding("*"), "\n-- ", "\n-- game/"))
	fixture.Commit(t, dir)
	w := open(t, filepath.Join(dir, "game"))
	useLibrary(t, w, "gameobject")
	exportAndApply(t, w)

	unused := open(t, fixture.Folder(t, embedding("*")))
	require.NoError(t, unused.RequireMolt())
	require.NoError(t, unused.Finish(t.Context()))
	assert.NoDirExists(t, filepath.Join(unused.Root, "third_party"))
}

func TestWhatWouldNotBuildIsRefused(t *testing.T) {
	const brokenBefore = "-- tool/tool.go --\npackage tool\n\nvar n int = missing\n-- main_test.go --\npackage main\n\nimport _ \"example.com/absent\"\n"
	for want, c := range map[string]struct{ game, source string }{
		"cannot embed directory third_party/molt": {embedding("*/*"), importing("main", "gameobject")},
		"new.go:3:9: undefined: nothing":          {plainGame + brokenBefore, "package main\n\nvar _ = nothing\n"},
	} {
		_, err := finishWith(t, fixture.Folder(t, c.game), "new.go", c.source)
		require.ErrorContains(t, err, want)
		assert.NotContains(t, err.Error(), "tool.go")
	}
	_, err := finishWith(t, fixture.Folder(t, plainGame+brokenBefore), "new.go", importing("main", "gameobject"))
	assert.NoError(t, err)
}

func TestAnEngineTooOldForTheLibraryIsNamed(t *testing.T) {
	archive := plainGame + `
-- go.mod --
module example.com/game

go 1.21

require github.com/hajimehoshi/ebiten/v2 v2.6.7

replace github.com/hajimehoshi/ebiten/v2 => ./engine
-- engine/go.mod --
module github.com/hajimehoshi/ebiten/v2
`
	// An engine with the packages that the library imports, and nothing in them.
	for imported := range strings.FieldsSeq(fixture.Run(t, ".", "go", "list", "-f", `{{join .Imports " "}}`, library+"/bridge/render/...")) {
		if dir, ok := strings.CutPrefix(imported, "github.com/hajimehoshi/ebiten/v2"); ok {
			archive += "-- engine" + dir + "/empty.go --\npackage " + filepath.Base("ebiten"+dir) + "\n"
		}
	}
	_, err := finishWith(t, fixture.Folder(t, archive), "new.go", importing("main", "bridge/render"))
	assert.ErrorContains(t, err, "does not build with the game's Ebitengine, v2.6.7")
}

const gameWithServer = `
-- game/go.mod --
module example.com/game

go 1.21
-- game/main.go --
package main

func main() {}
-- game/sim/sim.go --
package sim

const Turns = 2
-- game/server/go.mod --
module example.com/game/server

go 1.21

require example.com/game v0.0.0

replace example.com/game => ../
-- game/server/main.go --
package main

import "example.com/game/sim"

func main() {
	for i := 0; i < sim.Turns; i++ {
		defer func() { print(i) }()
	}
}
`

func TestANestedModuleGoesOnWorking(t *testing.T) {
	game := filepath.Join(fixture.Folder(t, gameWithServer), "game")
	fixture.Commit(t, game)
	w, err := finishWith(t, game, "sim/new.go", importing("sim", "gameobject"))
	require.NoError(t, err)
	resolves(t, filepath.Join(exportAndApply(t, w), "server"))
	assert.Equal(t, "22", fixture.Run(t, filepath.Join(game, "server"), "go", "run", "-trimpath", "."))

	_, err = finishWith(t, game, "sim/sim.go", "package sim\n")
	assert.ErrorContains(t, err, "in server: main.go:")
}

func TestAModuleBesideTheGameIsNotBroken(t *testing.T) {
	dir := fixture.Folder(t, strings.NewReplacer("game/server/", "server/", "=> ../", "=> ../game").Replace(gameWithServer))
	game := filepath.Join(dir, "game")
	fixture.Commit(t, dir)
	w, err := finishWith(t, game, "sim/new.go", importing("sim", "gameobject"))
	require.NoError(t, err)
	require.ErrorContains(t, w.Apply(t.Context()), "the module in ../server imports the game")

	// In a go.work it is in view.
	fixture.Write(t, filepath.Join(dir, "go.work"), "go 1.21\n\nuse ./game\nuse ./server\n")
	fixture.Commit(t, dir)
	_, err = finishWith(t, game, "sim/sim.go", "package sim\n")
	require.ErrorContains(t, err, "undefined: sim.Turns")
	w, err = finishWith(t, game, "sim/new.go", importing("sim", "gameobject"))
	require.NoError(t, err)
	require.NoError(t, w.Apply(t.Context()))
	resolves(t, filepath.Join(dir, "server"))
}

func TestTheOwnersFilesInTheLibraryAreNotLost(t *testing.T) {
	first, err := finishWith(t, fixture.Folder(t, plainGame), "a.go", importing("main", "gameobject"))
	require.NoError(t, err)
	dir, copied := first.Root, filepath.Join(first.Root, "third_party/molt")
	for name, text := range fixture.Files(t, copied) {
		fixture.Write(t, filepath.Join(copied, name), strings.ReplaceAll(text, "\n", "\r\n")) // as git on Windows does
	}
	fixture.Write(t, filepath.Join(copied, ".DS_Store"), "")
	w, err := finishWith(t, dir, "a.go", importing("main", "ecs"))
	require.NoError(t, err)
	assert.FileExists(t, filepath.Join(w.Root, "third_party/molt/.DS_Store"))

	fixture.Write(t, filepath.Join(copied, "gameobject/mine.go"), "package gameobject\n")
	fixture.Write(t, filepath.Join(copied, "gameobject/doc.go"), "package gameobject // patched\n")
	_, err = finishWith(t, dir, "b.go", importing("main", "ecs"))
	assert.ErrorContains(t, err, ":\n\tthird_party/molt/gameobject/doc.go\n\tthird_party/molt/gameobject/mine.go\n")
}

func TestACopyWithoutAListIsWrittenAgain(t *testing.T) {
	w, err := finishWith(t, fixture.Folder(t, plainGame), "a.go", importing("main", "gameobject"))
	require.NoError(t, err)
	require.NoError(t, os.Remove(filepath.Join(w.Root, "third_party/molt/molt.sum")))
	require.NoError(t, os.RemoveAll(filepath.Join(w.Root, "third_party/molt/gameobject")))
	require.NoError(t, os.RemoveAll(filepath.Join(w.Root, "third_party/molt/internal")))
	// A file as the first release wrote it.
	fixture.Write(t, filepath.Join(w.Root, "third_party/molt/gameobject/service.go"), fixture.Read(t, "testdata/service.go.txt"))
	_, err = finishWith(t, w.Root, "a.go", importing("main", "ecs"))
	assert.NoError(t, err)
}

func TestWhatTheCopyLeftOutComesToAGameThatIsHalfWritten(t *testing.T) {
	const world = "package main\n\nimport \"" + library + "/bridge\"\n\nvar world bridge.World\n"
	first, err := finishWith(t, fixture.Folder(t, plainGame), "a.go", world)
	require.NoError(t, err)
	dir := filepath.Join(t.TempDir(), "out") // which git does not hold
	require.NoError(t, first.Export(dir))

	for use, fault := range map[string]string{
		"var _ bridge.Saves":         "undefined: bridge.Saves",
		"var _ = world.ECS().Hash()": "world.ECS().Hash undefined (type *ecs.World has no field or method Hash)",
	} {
		fixture.Write(t, filepath.Join(dir, "a.go"), world+use)
		require.ErrorContains(t, open(t, dir).Explain(errors.New(fault)), `lacks; run "molt library"`)
	}
	require.EqualError(t, open(t, dir).Explain(errors.New("undefined: bridge.Typo")), "undefined: bridge.Typo")

	fixture.Write(t, filepath.Join(dir, "b.go"), importing("main", "ecs/near")+"\nvar _ int = notYet\n")
	w := open(t, dir)
	require.NoError(t, w.RequireMolt())
	require.NoError(t, w.Finish(t.Context()))
	require.NoError(t, w.Apply(t.Context()))
	assert.FileExists(t, filepath.Join(dir, "third_party/molt/ecs/snapshot_hash.go"))
}
