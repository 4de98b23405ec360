// Package verify_test plants faults in small games, and has verify find them.
package verify_test

import (
	"flag"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/molt/molt/internal/fixture"
	"github.com/molt/molt/internal/verify"
	"github.com/molt/molt/internal/workspace"
)

const examples = "github.com/hajimehoshi/ebiten/v2/examples/"

func TestMain(m *testing.M) {
	// Each of these tests compiles games.
	if flag.Parse(); !testing.Short() {
		m.Run()
	}
}

// game makes a module of a game in testdata, with pairs of old and new text replaced.
func game(t *testing.T, name string, edits ...string) string {
	t.Helper()
	src := fixture.Read(t, "testdata", name, "main.go")
	for i := 0; i < len(edits); i += 2 {
		require.Contains(t, src, edits[i])
		src = strings.Replace(src, edits[i], edits[i+1], 1)
	}
	dir := t.TempDir()
	fixture.Write(t, filepath.Join(dir, "main.go"), src)
	fixture.Module(t, dir, "example.com/"+name, "../..")
	if !strings.Contains(src, "molt/molt") {
		return dir
	}
	ws, err := workspace.Open(t.Context(), dir)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, ws.Close()) })
	require.NoError(t, ws.RequireMolt())
	return ws.Root
}

// orbit is the game with no engine, with imports, a set-up and code for each frame.
func orbit(t *testing.T, imports, setUp, update string, edits ...string) string {
	t.Helper()
	return game(t, "orbit", append(edits, "// imports", imports, "// set-up", setUp, "// update", update)...)
}

func recording(t *testing.T, events string) string {
	t.Helper()
	file := filepath.Join(t.TempDir(), "input.txt")
	fixture.Write(t, file, "molt input 2\n"+events)
	return file
}

// run compares two games, and requires the verdict.
func run(t *testing.T, want verify.Verdict, options verify.Options) *verify.Report {
	t.Helper()
	report, err := verify.Run(t.Context(), options)
	require.NoError(t, err)
	require.Equal(t, want, report.Verdict, report.String())
	return report
}
