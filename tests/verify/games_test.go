// Package verify_test plants faults in small games, and has verify find them.
package verify_test

import (
	"errors"
	"flag"
	"log"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/molt/molt/internal/fixture"
	"github.com/molt/molt/internal/verify"
	"github.com/molt/molt/internal/workspace"
)

const examples = "github.com/hajimehoshi/ebiten/v2/examples/"

// The tests share their games, so that each source is built once.
var (
	builds  verify.Builds
	modules string   // the folder that holds them
	made    sync.Map // a func() string that makes the module, by its source
)

func TestMain(m *testing.M) {
	// Each of these tests compiles games.
	if flag.Parse(); testing.Short() {
		return
	}
	var err error
	if modules, err = os.MkdirTemp("", "molt-games-"); err != nil {
		log.Fatal(err)
	}
	m.Run()
	if err := errors.Join(builds.Close(), os.RemoveAll(modules)); err != nil {
		log.Fatal(err)
	}
}

// game returns a module of a game in testdata, with pairs of old and new text replaced. Other tests may get the same one.
func game(t *testing.T, name string, edits ...string) string {
	t.Helper()
	src := fixture.Read(t, "testdata", name, "main.go")
	for i := 0; i < len(edits); i += 2 {
		require.Contains(t, src, edits[i])
		src = strings.Replace(src, edits[i], edits[i+1], 1)
	}
	once, _ := made.LoadOrStore(src, sync.OnceValue(func() string { return module(t, name, src) }))
	return once.(func() string)()
}

func module(t *testing.T, name, src string) string {
	dir, err := os.MkdirTemp(modules, name)
	require.NoError(t, err)
	fixture.Write(t, filepath.Join(dir, "main.go"), src)
	fixture.Module(t, dir, "example.com/"+name, "../..")
	if !strings.Contains(src, "molt/molt") {
		return dir
	}
	ws, err := workspace.Open(t.Context(), dir)
	require.NoError(t, err)
	defer ws.Close()
	require.NoError(t, ws.RequireMolt())
	require.NoError(t, ws.Export(dir+"-with-molt"))
	return dir + "-with-molt"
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
	options.Builds = &builds
	report, err := verify.Run(t.Context(), options)
	require.NoError(t, err)
	require.Equal(t, want, report.Verdict, report.String())
	return report
}
