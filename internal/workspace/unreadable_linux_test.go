package workspace_test

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"github.com/molt/molt/internal/fixture"
)

// obeyPermissions takes root's power to read anything from this goroutine's thread, which ends with the test.
func obeyPermissions(t *testing.T) {
	runtime.LockOSThread()
	header := unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}
	var caps [2]unix.CapUserData
	require.NoError(t, unix.Capget(&header, &caps[0]))
	caps[0].Effective &^= 1<<unix.CAP_DAC_OVERRIDE | 1<<unix.CAP_DAC_READ_SEARCH
	require.NoError(t, unix.Capset(&header, &caps[0]))
}

func TestAnUnreadableFolderStopsNothing(t *testing.T) {
	dir := fixture.Folder(t, plainGame+"-- database/rows --\n")
	database := filepath.Join(dir, "database")
	require.NoError(t, os.Chmod(database, 0))
	t.Cleanup(func() { assert.NoError(t, os.Chmod(database, 0o700)) })
	obeyPermissions(t)

	w := open(t, dir)
	useLibrary(t, w, "gameobject")
	assert.Equal(t, []string{database}, w.Unreadable())
}
