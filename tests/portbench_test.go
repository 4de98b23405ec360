package tests

import (
	"flag"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/molt/molt/internal/fixture"
)

var refreshPortBench = flag.Bool("portbench.refresh", false, "replace the benchmarked ports with what port writes now")

// TestBenchmarkedPortIsCurrent holds the port benchmarks to real output of the command.
func TestBenchmarkedPortIsCurrent(t *testing.T) {
	t.Parallel()
	checkPorted(t, "hybrid")
	checkPorted(t, "full")
}

func checkPorted(t *testing.T, stage string) {
	game, out := fixture.Folder(t, "-- go.mod --\nmodule example.com/sparks\n\ngo 1.24\n"), filepath.Join(t.TempDir(), "out")
	require.NoError(t, os.CopyFS(game, os.DirFS("portbench/original")))
	mustMolt(t, game, "port", "--stage", stage, "--frame", "Update", "--out", out, ".")
	checkCommitted(t, "portbench/"+stage, out)
}

func checkCommitted(t *testing.T, committed, out string) {
	written := fixture.Files(t, out)
	maps.DeleteFunc(written, func(name, _ string) bool { return strings.Contains(name, "/") || !strings.HasSuffix(name, ".go") })
	if *refreshPortBench {
		require.NoError(t, os.RemoveAll(committed))
		for name, text := range written {
			fixture.Write(t, filepath.Join(committed, name), text)
		}
	}
	assert.Equal(t, written, fixture.Files(t, committed), "run: go test ./tests -run %s -portbench.refresh", t.Name())
}
