// Package tests holds the tests that cross packages or run the molt command.
package tests

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
)

// repository is the root of the checkout, seen from this package.
const repository = ".."

// quickly are the compiler's flags for packages that only one test needs, and whose speed does not matter to it.
const quickly = "-N -l -dwarf=false -c=1"

// quickLibrary is for a game's copy of the library. Each has only the files that its game needs, so few games share one.
const quickLibrary = "-gcflags=github.com/molt/molt/...=" + quickly

var binaryDir string

func TestMain(m *testing.M) {
	var err error
	if binaryDir, err = os.MkdirTemp("", "molt-tests-"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(binaryDir)
	m.Run()
}

// moltBinary builds the command, once, as a user without a C compiler would.
var moltBinary = sync.OnceValues(func() (string, error) {
	binary := filepath.Join(binaryDir, "molt.exe")
	cmd := exec.Command("go", "build", "-o", binary, "./cmd/molt")
	cmd.Dir, cmd.Env = repository, append(os.Environ(), "CGO_ENABLED=0")
	if out, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w: %s", err, out)
	}
	return binary, nil
})

// An outcome is what one run of the command gave.
type outcome struct {
	stdout, stderr string
	status         int
}

// slow marks a test that compiles programs.
func slow(t testing.TB) {
	t.Helper()
	if testing.Short() {
		t.Skip("compiles programs")
	}
}

// runMolt runs the command in dir, with no display.
func runMolt(t testing.TB, dir string, args ...string) outcome {
	t.Helper()
	slow(t)
	binary, err := moltBinary()
	require.NoError(t, err)
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), binary, args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, &stdout, &stderr
	cmd.Env = append(cmd.Environ(), "DISPLAY=")
	if err := cmd.Run(); !errors.As(err, new(*exec.ExitError)) {
		require.NoError(t, err)
	}
	return outcome{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// mustMolt runs the command, which must succeed, and returns its standard output.
func mustMolt(t testing.TB, dir string, args ...string) string {
	t.Helper()
	got := runMolt(t, dir, args...)
	require.Zero(t, got.status, "molt %v:\n%s%s", args, got.stdout, got.stderr)
	return got.stdout
}
