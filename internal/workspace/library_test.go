package workspace_test

import (
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/molt/molt/internal/fixture"
	"github.com/molt/molt/internal/workspace"
)

const library = "github.com/molt/molt"

// useLibrary does what a port does: it adds a file that imports a package of the library.
func useLibrary(t *testing.T, w *workspace.Workspace, pkg string) {
	t.Helper()
	require.NoError(t, w.RequireMolt())
	fixture.Write(t, filepath.Join(w.Dir(), pkg+".go"), "package main\n\nimport _ \""+library+"/"+pkg+"\"\n")
	require.NoError(t, w.TrimMolt())
}

// exportAndApply checks that both ways of publishing give a game that builds,
// and returns the exported folder.
func exportAndApply(t *testing.T, w *workspace.Workspace) string {
	t.Helper()
	out := filepath.Join(t.TempDir(), "out")
	require.NoError(t, w.Export(out))
	resolves(t, out)
	require.NoError(t, w.Apply(t.Context()))
	resolves(t, w.Origin)
	return out
}

func changedNames(t *testing.T, w *workspace.Workspace) []string {
	t.Helper()
	changes, err := w.Changes()
	require.NoError(t, err)
	var names []string
	for _, c := range changes {
		names = append(names, c.Name)
	}
	return names
}

func TestTheGameGetsOnlyThePackagesThatItImports(t *testing.T) {
	dir := fixture.Folder(t, plainGame)
	fixture.Commit(t, dir)
	w := open(t, dir)
	useLibrary(t, w, "gameobject")
	exportAndApply(t, w)

	assert.FileExists(t, filepath.Join(dir, "third_party/molt/LICENSE"))
	imported := strings.Fields(fixture.Run(t, dir, "go", "list", "-deps", "."))
	for name := range fixture.Files(t, filepath.Join(dir, "third_party/molt")) {
		if folder := path.Dir(name); folder != "." {
			assert.Contains(t, imported, library+"/"+folder)
		}
		assert.NotContains(t, name, "_test.go")
	}

	fixture.Commit(t, dir)
	again := open(t, dir)
	useLibrary(t, again, "gameobject")
	assert.Empty(t, changedNames(t, again))
}

func TestRaisingTheGoLineKeepsGodebugDefaults(t *testing.T) {
	for lines, want := range map[string]string{
		"":                                      "go 1.23.0\ngodebug default=go1.16",
		"go 1.19\n":                             "go 1.23.0\ngodebug default=go1.19",
		"go 1.21.4\ntoolchain go1.22.1\n":       "go 1.23.0\ngodebug default=go1.21",
		"go 1.22\ngodebug default=go1.20\n":     "go 1.23.0\ngodebug default=go1.20",
		"go 1.23\n":                             "go 1.23.0",
		"go 1.22\r\ntoolchain go1.25.0\r\n\r\n": "go 1.23.0\r\ntoolchain go1.25.0\r\ngodebug default=go1.22\r",
		"go 1.26.0\n":                           "go 1.26.0",
	} {
		dir := fixture.Folder(t, plainGame)
		fixture.Write(t, filepath.Join(dir, "go.mod"), "module example.com/game\n"+lines)
		w := open(t, dir)
		useLibrary(t, w, "gameobject")
		resolves(t, w.Root)

		var got []string
		for line := range strings.SplitSeq(fixture.Read(t, w.Root, "go.mod"), "\n") {
			if strings.HasPrefix(line, "go") || strings.HasPrefix(line, "toolchain") {
				got = append(got, line)
			}
		}
		assert.Equal(t, want, strings.Join(got, "\n"), "from %q", lines)
	}
}

func TestAPackageThatTheCopyLacksIsExplained(t *testing.T) {
	w := open(t, fixture.Folder(t, plainGame))
	useLibrary(t, w, "gameobject")
	assert.Equal(t, assert.AnError, open(t, w.Root).Explain(assert.AnError))
	fixture.Write(t, filepath.Join(w.Root, "more.go"), "package main\n\nimport _ \""+library+"/ecs\"\n")
	assert.ErrorContains(t, open(t, w.Root).Explain(assert.AnError), `molt/ecs, which third_party/molt lacks; run "molt library"`)
}

func TestTheLibraryIsADirectRequirement(t *testing.T) {
	const direct, indirect = "require (\n\ta.org/a v1.0.0\n\tb.org/b v1.0.0\n", ")\n\nrequire (\n\tc.org/c v1.0.0 // indirect\n\tz.org/z v1.0.0 // indirect\n)\n"
	w := open(t, fixture.Folder(t, "-- go.mod --\nmodule game\n\ngo 1.24\n\n"+direct+indirect))
	require.NoError(t, w.RequireMolt())
	assert.Contains(t, fixture.Read(t, w.Root, "go.mod"), direct+"\t"+library+" v0.0.0\n"+indirect)
}

func TestAnUnusedLibraryLeavesNoTrace(t *testing.T) {
	dir := fixture.Folder(t, plainGame)
	w := open(t, dir)
	require.NoError(t, w.RequireMolt())
	require.NoError(t, w.TrimMolt())
	assert.Equal(t, fixture.Files(t, dir), fixture.Files(t, w.Root))
	assert.NoDirExists(t, filepath.Join(w.Root, "third_party"))
}

func TestAGameThatHasTheLibraryKeepsIt(t *testing.T) {
	own := open(t, ".")
	require.NoError(t, own.RequireMolt())
	require.NoError(t, own.TrimMolt())
	assert.Empty(t, changedNames(t, own))

	w := open(t, fixture.Folder(t, plainGame+`
-- go.mod --
module example.com/game

go 1.23

require `+library+` v0.0.0

replace `+library+` => ./fork
-- fork/go.mod --
module `+library+`
-- fork/ecs/ecs.go --
package ecs
`))
	useLibrary(t, w, "ecs")
	assert.Equal(t, []string{"ecs.go"}, changedNames(t, w))
}

func TestTheLibraryOverwritesNothing(t *testing.T) {
	w := open(t, fixture.Folder(t, plainGame+"-- third_party/molt/notes.txt --\nmine\n"))
	assert.ErrorContains(t, w.RequireMolt(), "third_party/molt, which holds something else")
}

const gameBesideItsLibrary = `
-- game/main.go --
package main

import _ "example.com/lib/v2"

func main() {}
-- lib/go.mod --
module example.com/lib/v2

go 1.20
-- lib/lib.go --
package lib
`

const goModWithReplace = `
-- game/go.mod --
module example.com/game

go 1.21

require example.com/lib/v2 v2.0.0

replace example.com/lib/v2 => ../lib // ours
`

func TestAModuleReplacedByAFolderOutside(t *testing.T) {
	dir := fixture.Folder(t, gameBesideItsLibrary+goModWithReplace)
	fixture.Commit(t, dir)
	w := open(t, filepath.Join(dir, "game"))
	useLibrary(t, w, "gameobject")
	out := exportAndApply(t, w)

	assert.Contains(t, fixture.Read(t, out, "go.mod"), "=> ./third_party/lib // ours")
	assert.Contains(t, fixture.Read(t, dir, "game/go.mod"), "=> ../lib // ours")
	assert.NoDirExists(t, filepath.Join(dir, "game/third_party/lib"))
}

func TestAVendorFolderStaysAsGoModVendorWritesIt(t *testing.T) {
	dir := fixture.Folder(t, gameBesideItsLibrary+goModWithReplace)
	game := filepath.Join(dir, "game")
	fixture.Run(t, game, "go", "mod", "vendor")
	patched := filepath.Join(game, "vendor/example.com/lib/v2/lib.go")
	fixture.Write(t, patched, "package lib // patched\n")
	fixture.Commit(t, dir)
	w := open(t, game)
	useLibrary(t, w, "gameobject")
	exportAndApply(t, w)

	assert.Contains(t, fixture.Read(t, patched), "patched")
	fixture.Write(t, patched, fixture.Read(t, dir, "lib/lib.go"))
	ours := fixture.Files(t, game)
	fixture.Run(t, game, "go", "mod", "vendor")
	assert.Equal(t, fixture.Files(t, game), ours)
}

func TestAMemberOfAGoWork(t *testing.T) {
	dir := fixture.Folder(t, gameBesideItsLibrary+`
-- go.work --
go 1.22

use (
	./game
	./lib
)
-- game/go.mod --
module example.com/game

go 1.21
`)
	godebug := func(dir string) string { return fixture.Run(t, dir, "go", "list", "-f", "{{.DefaultGODEBUG}}") }
	game := filepath.Join(dir, "game")
	before := godebug(game)
	fixture.Commit(t, dir)
	w := open(t, game)
	assert.Equal(t, before, godebug(w.Root))
	useLibrary(t, w, "gameobject")
	out := exportAndApply(t, w)

	assert.Equal(t, before, godebug(out))
	assert.Equal(t, before, godebug(game))
	assert.NotContains(t, fixture.Read(t, game, "go.mod"), "example.com/lib")
}

func TestANewerSiblingLeavesOldLoopsAlone(t *testing.T) {
	game := filepath.Join(fixture.Folder(t, `
-- go.work --
go 1.22

use (
	./game
	./lib
)
-- lib/go.mod --
module example.com/lib

go 1.22
-- lib/lib.go --
package lib
-- game/go.mod --
module example.com/game

go 1.21
-- game/main.go --
package main

import _ "example.com/lib"

func main() {
	for i := 0; i < 2; i++ {
		defer func() { print(i) }()
	}
}
`), "game")
	assert.Equal(t, "22", fixture.Run(t, open(t, game).Root, "go", "run", "."))
}

const twoGames = `
-- go.work --
go 1.22

use (
	./a
	./b
)
-- a/go.mod --
module example.com/a

go 1.22
-- a/main.go --
package main
-- b/main.go --
package main
`

// The go command refuses a workspace whose members replace one module by two folders.
func TestAGoWorkGetsNoSecondCopy(t *testing.T) {
	dir := fixture.Folder(t, twoGames+"-- b/go.mod --\nmodule example.com/b\n\ngo 1.22\n")
	fixture.Commit(t, dir)
	first := open(t, filepath.Join(dir, "a"))
	useLibrary(t, first, "gameobject")
	exportAndApply(t, first)
	fixture.Commit(t, dir)

	again := open(t, filepath.Join(dir, "a"))
	useLibrary(t, again, "ecs")
	exportAndApply(t, again)
	fixture.Commit(t, dir)

	second := open(t, filepath.Join(dir, "b"))
	useLibrary(t, second, "gameobject")
	resolves(t, second.Root)
	assert.ErrorContains(t, second.Apply(t.Context()), "another module's copy")
}

func TestMoltAsAMemberOfTheGoWork(t *testing.T) {
	dir := fixture.Folder(t, twoGames+"-- b/go.mod --\nmodule "+library+"\n\ngo 1.23.0\n-- b/ecs/ecs.go --\npackage ecs\n")
	fixture.Commit(t, dir)
	w := open(t, filepath.Join(dir, "a"))
	useLibrary(t, w, "ecs")
	exportAndApply(t, w)
	assert.Equal(t, "module example.com/a\n\ngo 1.23.0\n\ngodebug default=go1.22\n", fixture.Read(t, dir, "a/go.mod"))
	assert.Contains(t, fixture.Read(t, w.Root, "go.mod"), "go 1.23.0")
}
