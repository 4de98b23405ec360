package tests

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/molt/molt/internal/fixture"
)

// newGame writes one of the games in testdata to a new folder.
func newGame(t *testing.T, name string) string {
	t.Helper()
	return fixture.Folder(t, fixture.Read(t, "testdata", name+".txtar"))
}

// play returns what the game in dir prints. With -trimpath, the copies of the
// library share their entries in the build cache.
func play(t *testing.T, dir string, flags ...string) string {
	t.Helper()
	return fixture.Run(t, dir, "go", append(append([]string{"run", "-trimpath", quickLibrary}, flags...), ".")...)
}

// outcomes reads the output of --json.
func outcomes(t *testing.T, printed string) map[string]string {
	t.Helper()
	var result struct {
		Types []struct{ Name, Outcome string }
	}
	require.NoError(t, json.Unmarshal([]byte(printed), &result), printed)
	byName := map[string]string{}
	for _, ported := range result.Types {
		byName[ported.Name] = ported.Outcome
	}
	return byName
}

func TestPortToANewFolder(t *testing.T) {
	t.Parallel()
	game, elsewhere := newGame(t, "pond"), t.TempDir()
	before := fixture.Files(t, game)
	summary := mustMolt(t, elsewhere, "port", "--out", "new pond", game)

	assert.Contains(t, summary, "main.Fish: lifted\n  component")
	assert.Contains(t, summary, "\n  molt verify "+game+" 'new pond'\n  cd 'new pond' && go run .\n")
	assert.Equal(t, before, fixture.Files(t, game))

	// A teammate has the game in another place, and no network.
	moved := filepath.Join(t.TempDir(), "teammate")
	require.NoError(t, os.Rename(filepath.Join(elsewhere, "new pond"), moved))
	assert.Equal(t, play(t, game), fixture.Run(t, moved, "env", "GOPROXY=off", "GOMODCACHE="+t.TempDir(), "go", "run", "-trimpath", quickLibrary, "."))
	assert.Contains(t, fixture.Read(t, moved, "systems.go"), "// Turn at the bank.")
	assert.NoDirExists(t, filepath.Join(moved, "third_party/molt/ecs/physics"))
}

func TestPortInPlaceOneTypeAtATime(t *testing.T) {
	t.Parallel()
	game := newGame(t, "pond")
	want := play(t, game)
	fixture.Commit(t, game)

	assert.Equal(t, map[string]string{"main.Fish": "lifted"}, outcomes(t, mustMolt(t, game, "port", "--json", "--type", "Fish", ".")))
	uncommitted := runMolt(t, game, "port", "--type", "Bubble", ".")
	assert.Equal(t, 2, uncommitted.status)
	assert.Contains(t, uncommitted.stderr, "uncommitted changes in components.go, main.go, systems.go;")

	fixture.Commit(t, game)
	assert.Contains(t, mustMolt(t, game, "port", "."), "main.Bubble: lifted")
	assert.Equal(t, want, play(t, game))

	ported := fixture.Files(t, game)
	assert.Contains(t, mustMolt(t, game, "port", "."), "Nothing to change.")
	assert.Equal(t, ported, fixture.Files(t, game))
}

func TestDiffWritesNothing(t *testing.T) {
	t.Parallel()
	game := newGame(t, "pond")
	before := fixture.Files(t, game)
	got := runMolt(t, game, "port", "--diff", "--name", "Position=Place", ".")

	require.Zero(t, got.status, got.stderr)
	assert.True(t, strings.HasPrefix(got.stdout, "--- /dev/null\n+++ b/components.go\n"), got.stdout)
	assert.Contains(t, got.stdout, "\n--- a/go.mod\n")
	assert.Contains(t, got.stdout, "+type Place struct")
	assert.Contains(t, got.stderr, "Nothing was written.")
	assert.Equal(t, before, fixture.Files(t, game))
}

func TestSplitNeedsNoLibrary(t *testing.T) {
	t.Parallel()
	game, out := newGame(t, "awkward"), t.TempDir()
	// Another build has a literal of Moth, whose fields must then stay as they are.
	assert.Equal(t, "refused", outcomes(t, mustMolt(t, game, "port", "--json", "--diff", "--stage", "split", "."))["main.Moth"])

	require.NoError(t, os.Remove(filepath.Join(game, "extras_cheats.go")))
	assert.Equal(t, "split", outcomes(t, mustMolt(t, game, "port", "--json", "--stage", "split", "--out", out, "."))["main.Moth"])
	assert.Equal(t, fixture.Read(t, game, "go.mod"), fixture.Read(t, out, "go.mod"))
	assert.NoDirExists(t, filepath.Join(out, "third_party"))
}

func TestAStubOfAnotherBuildHoldsNoLoopBack(t *testing.T) {
	t.Parallel()
	const source = `-- go.mod --
module stubs

go 1.24
-- main.go --
package main

type Ball struct{ x, vx int }

type Puck struct{ x, vx int }

var balls, pucks = []*Ball{{vx: 1}, {vx: 2}}, []*Puck{{vx: 1}, {vx: 2}}

func Update() {
	for _, b := range balls {
		b.x += b.vx
		trace(b.x)
	}
	for _, p := range pucks {
		p.x += boost(p.vx)
	}
}

func main() {
	for range 3 {
		Update()
		println(balls[0].x, pucks[0].x)
	}
}
-- debug.go --
//go:build !release

package main

var traced int

func trace(x int) { traced += x }

func boost(v int) int { return 2 * v }
-- release.go --
//go:build release

package main

func trace(x int) {%s}

func boost(v int) int { return 1 }

func skip() { Update() }
`
	for body, want := range map[string]string{"": "lifted", " skip() ": "tracked"} {
		game := fixture.Folder(t, fmt.Sprintf(source, body))
		got := outcomes(t, mustMolt(t, game, "port", "--json", "--diff", "."))
		assert.Equal(t, want, got["main.Ball"])
		assert.Equal(t, "tracked", got["main.Puck"])
	}
}

func TestAGameWithNothingToPortIsCopiedAsItIs(t *testing.T) {
	t.Parallel()
	game, out := fixture.Folder(t, "-- go.mod --\nmodule hello\n\ngo 1.18\n-- main.go --\npackage main\n\nfunc tick() {}\n\nfunc main() {\n\tfor {\n\t\ttick()\n\t}\n}\n"), t.TempDir()
	assert.Contains(t, mustMolt(t, game, "port", "--json", "--out", out, "."), `"types": []`)
	assert.Equal(t, fixture.Files(t, game), fixture.Files(t, out))
}

func TestPortErrorsWriteNothing(t *testing.T) {
	t.Parallel()
	game, broken := newGame(t, "pond"), newGame(t, "pond")
	fixture.Write(t, filepath.Join(broken, "oops.go"), "package main\n\nvar n int = missing\n")
	before := fixture.Files(t, game)
	for want, args := range map[string][]string{
		"with --out DIR":                   {"."},
		"somebody else's module":           {"github.com/hajimehoshi/ebiten/v2/examples/particles"},
		"--out: . is not empty":            {"--out", ".", "."},
		"oops.go:3:13: undefined: missing": {"--out", "out", broken},
		"Fish":                             {"--out", "out", "--type", "Fsh", "."},
		"hybrid":                           {"--out", "out", "--stage", "half", "."},
		"nowhere: no such folder":          {"--out", "out", "nowhere"},
		"--out names no folder":            {"--out", "", "."},
		"port takes one game":              {"--out", "out"},
		"unknown flag: --typo":             {"--typo", "."},
	} {
		got := runMolt(t, game, append([]string{"port"}, args...)...)
		assert.Equal(t, 2, got.status, args)
		assert.Contains(t, got.stderr, want)
		assert.Empty(t, got.stdout)
	}
	assert.Equal(t, before, fixture.Files(t, game))
}

func TestAnAwkwardGameKeepsItsMeaning(t *testing.T) {
	t.Parallel()
	game, out := newGame(t, "awkward"), t.TempDir()
	for name, text := range fixture.Files(t, game) {
		fixture.Write(t, filepath.Join(game, name), strings.ReplaceAll(text, "\n", "\r\n"))
	}
	assert.Equal(t, "lifted", outcomes(t, mustMolt(t, game, "port", "--json", "--out", out, "."))["main.Moth"])

	assert.Equal(t, play(t, game), play(t, out))
	assert.Equal(t, play(t, game, "-tags", "cheats"), play(t, out, "-tags", "cheats"))
	fixture.Run(t, out, "go", "test", "-trimpath", quickLibrary, "-vet=off", ".")
	for name, text := range fixture.Files(t, out) {
		if !strings.HasPrefix(name, "third_party/") {
			assert.NotRegexp(t, `[^\r]\n`, text, "%s has lost its line endings", name)
		}
	}
}

func TestPortAMemberOfAGoWorkInPlace(t *testing.T) {
	t.Parallel()
	work := fixture.Folder(t, `
-- go.work --
go 1.22

use (
	./pond
	./water
)
-- water/go.mod --
module example.com/water

go 1.22
-- water/water.go --
package water

const Width = 60
-- pond/go.mod --
module example.com/pond

go 1.22
`)
	game := filepath.Join(work, "pond")
	source := strings.NewReplacer(`import "fmt"`, `import ("fmt"; "example.com/water")`, "> 100", "> water.Width")
	fixture.Write(t, filepath.Join(game, "main.go"), source.Replace(fixture.Read(t, newGame(t, "pond"), "main.go")))
	want := play(t, game)
	fixture.Commit(t, work)

	assert.Contains(t, mustMolt(t, work, "port", "--out", "out", "pond"), "cd out && GOWORK=off go run .")
	assert.Equal(t, want, fixture.Run(t, filepath.Join(work, "out"), "env", "GOWORK=off", "go", "run", "-trimpath", quickLibrary, "."))

	assert.Contains(t, mustMolt(t, work, "port", "pond"), "main.Fish: lifted")
	assert.Equal(t, want, play(t, game))
}

func TestPortNeedsOnlyGo(t *testing.T) {
	slow(t)
	t.Parallel()
	binary, err := moltBinary()
	require.NoError(t, err)
	goRoot := strings.TrimSpace(fixture.Run(t, ".", "go", "env", "GOROOT"))
	dir := t.TempDir()
	summary := fixture.Run(t, dir, "env", "-u", "DISPLAY", "PATH="+filepath.Join(goRoot, "bin"),
		binary, "port", "--out", "particles", "github.com/hajimehoshi/ebiten/v2/examples/particles")
	assert.Contains(t, summary, "main.sprite: ")
	assert.Contains(t, fixture.Read(t, dir, "particles/go.mod"), "=> ./third_party/molt\n")
}

func TestPortWritesOnlyWhatVerifies(t *testing.T) {
	t.Parallel()
	game, out := newGame(t, "pond"), t.TempDir()
	assert.Contains(t, mustMolt(t, game, "port", "--verify", "--json", "--out", out, "."), `"verdict": "same"`)
	assert.FileExists(t, filepath.Join(out, "main.go"))

	// With no bubbles, their system never runs, and nothing is proven of it.
	fixture.Write(t, filepath.Join(game, "main.go"), strings.NewReplacer(
		"p.bubbles = append(", "_ = append(", ", p.bubbles[2].y", "",
	).Replace(fixture.Read(t, game, "main.go")))
	unproven := runMolt(t, game, "port", "--search", "0", "--type", "Bubble", "--out", "out", ".")
	assert.Equal(t, 2, unproven.status, unproven.stdout)
	assert.Contains(t, unproven.stdout, "Nothing was written")
	assert.NoDirExists(t, filepath.Join(game, "out"))

	assert.Contains(t, mustMolt(t, game, "port", "--search", "0", "--out", "out", "."), "main.Bubble never ran, and stays as it is")
	assert.Contains(t, fixture.Read(t, game, "out/main.go"), "b.Rise()")
	assert.NotContains(t, fixture.Read(t, game, "out/main.go"), "f.Swim()")
}

func TestPortAGameInsideMoltItself(t *testing.T) {
	t.Parallel()
	checkout := t.TempDir()
	for _, name := range []string{"go.mod", "go.sum"} {
		fixture.Write(t, filepath.Join(checkout, name), fixture.Read(t, repository, name))
	}
	for _, library := range []string{"ecs", "gameobject", "bridge", "internal/deep", "internal/friend", "internal/layout", "internal/plane"} {
		require.NoError(t, os.CopyFS(filepath.Join(checkout, library), os.DirFS(filepath.Join(repository, library))))
	}
	fixture.Write(t, filepath.Join(checkout, "samples/pond/main.go"), fixture.Read(t, newGame(t, "pond"), "main.go"))

	summary := mustMolt(t, checkout, "port", "--out", "out", "./samples/pond")
	assert.Contains(t, summary, "main.Fish: lifted")
	assert.Contains(t, summary, "cd out && go run ./samples/pond")
	assert.Equal(t, fixture.Read(t, repository, "go.mod"), fixture.Read(t, checkout, "out/go.mod"))
	assert.Equal(t, play(t, filepath.Join(checkout, "samples/pond")), play(t, filepath.Join(checkout, "out/samples/pond")))
}
