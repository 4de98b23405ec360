package tests

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/molt/molt/internal/fixture"
)

func TestBatchedDrawingVerifiesAsTheSame(t *testing.T) {
	t.Parallel()
	game, out := t.TempDir(), filepath.Join(t.TempDir(), "batched")
	_, requirements, _ := strings.Cut(fixture.Read(t, repository, "go.mod"), "\n")
	fixture.Write(t, filepath.Join(game, "go.mod"), "module drawloops\n"+requirements)
	fixture.Write(t, filepath.Join(game, "go.sum"), fixture.Read(t, repository, "go.sum"))
	fixture.Write(t, filepath.Join(game, "main.go"), fixture.Read(t, "testdata/drawloops/main.go"))

	summary := mustMolt(t, game, "port", "--batch", "--out", out, ".")
	require.Equal(t, 3, strings.Count(summary, ": batched\n"), summary)
	assert.Contains(t, mustMolt(t, game, "verify", "--frames", "60", ".", out), "same: ")

	// The game is a fair test only if a missing flush shows.
	fixture.Write(t, filepath.Join(out, "main.go"), strings.Replace(fixture.Read(t, out, "main.go"), "spriteBatch.Flush()", "", 1))
	assert.Equal(t, 1, runMolt(t, game, "verify", "--frames", "60", ".", out).status)
}
