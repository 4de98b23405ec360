package tests

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/molt/molt/internal/fixture"
)

func TestTheBenchmarkedComponentsAreCurrent(t *testing.T) {
	t.Parallel()
	game, out := fixture.Folder(t, "-- go.mod --\nmodule example.com/components\n\ngo 1.24\n"), filepath.Join(t.TempDir(), "out")
	require.NoError(t, os.CopyFS(game, os.DirFS("portbench/components/original")))
	fixture.Commit(t, game)
	mustMolt(t, game, "library", ".")
	want := map[string]string{"components.Drifter": "lifted", "components.Shot": "lifted", "components.Follower": "tracked"}
	assert.Equal(t, want, outcomes(t, mustMolt(t, game, "port", "--json", "--out", out, ".")))
	checkCommitted(t, "portbench/components/ported", out)
}

func TestAGameOfComponentsPortsAndVerifies(t *testing.T) {
	t.Parallel()
	source, _, _ := strings.Cut(fixture.Read(t, repository, "internal/port/testdata/component.txtar"), "-- ported/")
	game, out := fixture.Folder(t, "-- go.mod --\nmodule movers\n\ngo 1.24\n"+source[strings.Index(source, "-- main.go"):]), t.TempDir()
	fixture.Commit(t, game)
	mustMolt(t, game, "library", ".")

	assert.Equal(t, map[string]string{"main.Mover": "lifted"}, outcomes(t, mustMolt(t, game, "port", "--json", "--out", out, ".")))
	assert.Contains(t, mustMolt(t, game, "verify", ".", out), "main.move")
}

func TestComponentsOfASceneFilePlayAndSaveTheSame(t *testing.T) {
	t.Parallel()
	game, out := fixture.Folder(t, fixture.Read(t, repository, "tests/testdata/component_scene.txtar")), t.TempDir()
	// Scene files need some of molt's own requirements.
	_, requirements, _ := strings.Cut(fixture.Read(t, repository, "go.mod"), "\n")
	fixture.Write(t, filepath.Join(game, "go.mod"), "module carts\n"+requirements)
	fixture.Write(t, filepath.Join(game, "go.sum"), fixture.Read(t, repository, "go.sum"))
	fixture.Commit(t, game)
	mustMolt(t, game, "library", ".")

	want := map[string]string{"main.Roller": "lifted", "main.Reporter": "tracked", "main.Wheel": "lifted"}
	assert.Equal(t, want, outcomes(t, mustMolt(t, game, "port", "--json", "--out", out, ".")))
	assert.Equal(t, play(t, game), play(t, out))
}
