package tests

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/molt/molt/internal/fixture"
	"github.com/molt/molt/internal/journal"
)

// killWhileWriting ports the game in place, and kills molt as soon as go.mod is the new one. It reports
// whether that was before the last file.
func killWhileWriting(t *testing.T, game string) bool {
	binary, err := moltBinary()
	require.NoError(t, err)
	goMod := filepath.Join(game, "go.mod")
	before, err := os.Stat(goMod)
	require.NoError(t, err)
	cmd := exec.CommandContext(t.Context(), binary, "port", game)
	require.NoError(t, cmd.Start())
	ended := make(chan error, 1)
	go func() { ended <- cmd.Wait() }()
	for len(ended) == 0 {
		if now, err := os.Stat(goMod); err == nil && !os.SameFile(before, now) {
			_ = cmd.Process.Kill() // it may have ended
		}
	}
	left, _ := filepath.Glob(filepath.Join(game, journal.Folder, "[0-9]*"))
	_, err = os.Stat(filepath.Join(game, journal.Folder, "journal.json"))
	return err == nil && len(left) > 0
}

func TestAKilledPortIsUndoneByTheNextRun(t *testing.T) {
	whole := filepath.Join(t.TempDir(), "whole")
	game := newGame(t, "pond")
	original := fixture.Files(t, game)
	mustMolt(t, game, "port", "--out", whole, ".")
	ported := fixture.Files(t, whole)

	// The files are renamed within milliseconds, and a busy machine may miss that.
	fixture.Commit(t, game)
	for attempt := 1; !killWhileWriting(t, game); attempt++ {
		if attempt == 10 {
			t.Skip("no kill came in time; the tests of package journal kill a write at every step")
		}
		game = newGame(t, "pond")
		fixture.Commit(t, game)
	}
	for name, text := range fixture.Files(t, game) {
		if !strings.HasPrefix(name, journal.Folder) {
			assert.True(t, text == ported[name] || text == original[name], "%s is cut short", name)
		}
	}
	again := runMolt(t, game, "port", ".")
	require.Zero(t, again.status, again.stderr)
	assert.Contains(t, again.stderr, "its changes are undone")
	assert.Equal(t, ported, fixture.Files(t, game))
}
