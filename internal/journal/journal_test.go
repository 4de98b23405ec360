package journal

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/molt/molt/internal/fixture"
)

const game = "-- edited --\nold\n-- old/removed --\nold\n-- last --\nold\n"

var (
	old, ported = []byte("old\n"), []byte("new\n")
	changes     = []Change{{"edited", old, ported}, {"old/removed", old, nil}, {"new/file", nil, ported}, {"last", old, ported}}
	finished    = map[string]string{"edited": "new\n", "new/file": "new\n", "last": "new\n"}
)

// TestMain doubles as a process that is killed before one of the steps of a write.
func TestMain(m *testing.M) {
	steps, err := strconv.Atoi(os.Getenv("KILL_AFTER"))
	if err != nil {
		os.Exit(m.Run())
	}
	err = writer{os.Args[1], func() {
		if steps--; steps < 0 {
			self, _ := os.FindProcess(os.Getpid())
			_ = self.Kill()
			time.Sleep(time.Minute)
		}
	}}.write(changes)
	if err != nil {
		panic(err)
	}
}

func writeAndKill(t *testing.T, dir string, steps int) (killed bool) {
	cmd := exec.Command(os.Args[0], dir)
	cmd.Env = append(os.Environ(), "KILL_AFTER="+strconv.Itoa(steps))
	out, err := cmd.CombinedOutput()
	require.Empty(t, string(out))
	return err != nil
}

// halfWritten returns a game whose write was killed after its first file.
func halfWritten(t *testing.T) string {
	for steps := 0; ; steps++ {
		dir := fixture.Folder(t, game)
		require.True(t, writeAndKill(t, dir, steps))
		if fixture.Read(t, dir, "edited") == "new\n" {
			return dir
		}
	}
}

func TestAKillAtAnyStepIsUndone(t *testing.T) {
	for steps := 0; ; steps++ {
		dir := fixture.Folder(t, game)
		before := fixture.Files(t, dir)
		if !writeAndKill(t, dir, steps) {
			assert.Greater(t, steps, 2*len(changes))
			assert.Equal(t, finished, fixture.Files(t, dir))
			assert.NoDirExists(t, filepath.Join(dir, "old"))
			return
		}
		for _, c := range changes {
			now, _ := os.ReadFile(filepath.Join(dir, c.Name))
			assert.True(t, Same(now, c.Before) || Same(now, c.After), "%s after %d steps", c.Name, steps)
		}
		_, err := Recover(dir)
		require.NoError(t, err)
		assert.Equal(t, before, fixture.Files(t, dir), "after %d steps", steps)
		assert.NoDirExists(t, filepath.Join(dir, "new"))
		assert.NoDirExists(t, filepath.Join(dir, Folder))
	}
}

func TestRecoveryKeepsLaterEdits(t *testing.T) {
	dir := halfWritten(t)
	fixture.Write(t, filepath.Join(dir, "edited"), "mine")
	fixture.Write(t, filepath.Join(dir, "last"), "mine too")
	_, err := Recover(dir)
	require.ErrorContains(t, err, "later edits to edited;")
	assert.Equal(t, "mine", fixture.Read(t, dir, "edited"))

	fixture.Write(t, filepath.Join(dir, "edited"), "old\n")
	_, err = Recover(dir)
	require.NoError(t, err)
	assert.Equal(t, "mine too", fixture.Read(t, dir, "last"))
}

func TestRecoveryWaitsForARunningWrite(t *testing.T) {
	dir := fixture.Folder(t, game)
	recovered := make(chan bool, 1)
	started := false
	require.NoError(t, writer{dir, func() {
		if !started && fixture.Read(t, dir, "edited") == "new\n" {
			started = true
			go func() {
				undone, _ := Recover(dir)
				recovered <- undone
			}()
			time.Sleep(20 * time.Millisecond)
		}
	}}.write(changes))
	assert.False(t, <-recovered)
	assert.Equal(t, finished, fixture.Files(t, dir))
}

func TestABadJournalChangesNothing(t *testing.T) {
	for journal, want := range map[string]string{
		`{"Version": 1, "Changes": [{"Name": "../beside", "Before": "eA=="}]}`: "../beside is not one of the game's files",
		`{"Version": 2}`: "it has version 2",
		`{`:              "unexpected end",
	} {
		dir := fixture.Folder(t, "-- game/"+Folder+"/0 --\n-- game/"+Folder+"/journal.json --\n"+journal)
		_, err := Recover(filepath.Join(dir, "game"))
		require.ErrorContains(t, err, want)
		assert.NoFileExists(t, filepath.Join(dir, "beside"))
	}
}

func TestAFailedWriteUndoesTheOthers(t *testing.T) {
	dir := fixture.Folder(t, game)
	before := fixture.Files(t, dir)
	require.Error(t, Write(dir, append(changes[:3:3], Change{"last/is/no/folder", nil, ported})))
	assert.Equal(t, before, fixture.Files(t, dir))
	assert.NoDirExists(t, filepath.Join(dir, "new"))
}

func TestHardLinksAndPermissionsAreKept(t *testing.T) {
	dir := fixture.Folder(t, game)
	file, backup := filepath.Join(dir, "edited"), filepath.Join(dir, "backup")
	require.NoError(t, os.Link(file, backup))
	require.NoError(t, os.Chmod(file, 0o700))
	require.NoError(t, Write(dir, changes))

	assert.Equal(t, "old\n", fixture.Read(t, backup))
	was, _ := os.Stat(backup)
	is, _ := os.Stat(file)
	assert.Equal(t, was.Mode(), is.Mode())
}
