package port

import (
	"context"
	_ "embed"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"

	"github.com/molt/molt/internal/load"
	"github.com/molt/molt/internal/port/report"
	"github.com/molt/molt/internal/sourcetest"
	"github.com/molt/molt/internal/workspace"
)

// A base game is loaded once, and each case replaces its files in memory.
const baseGame = `package main

import (
	_ "bytes"
	_ "container/list"
	_ "encoding/json"
	_ "fmt"
	_ "image/draw"
	_ "math"
	_ "math/rand"
	_ "reflect"
	_ "slices"
	_ "sort"
	_ "sync"
	_ "unsafe"

	_ "example.com/library"
)
`

const baseModule = `module example.com/game

go 1.24

require example.com/library v0.0.0

replace example.com/library => ./library
`

//go:embed testdata/library.go.txt
var library string

var scratch string

func TestMain(m *testing.M) {
	debug.SetGCPercent(400) // each port makes its garbage beside the same large, type-checked standard library
	code := m.Run()
	if base, err := baseWorkspace(); err == nil {
		_ = base.Close()
	}
	_ = os.RemoveAll(scratch)
	os.Exit(code)
}

var baseWorkspace = sync.OnceValues(func() (ws *workspace.Workspace, err error) {
	if scratch, err = os.MkdirTemp("", "molt-cases"); err != nil {
		return nil, err
	}
	if err := os.Mkdir(filepath.Join(scratch, "library"), 0o777); err != nil {
		return nil, err
	}
	for name, text := range map[string]string{
		"go.mod": baseModule, "imports.go": baseGame,
		"library/go.mod": "module example.com/library\n\ngo 1.24\n", "library/library.go": library,
	} {
		if err := os.WriteFile(filepath.Join(scratch, name), []byte(text), 0o666); err != nil {
			return nil, err
		}
	}
	if ws, err = workspace.Open(context.Background(), scratch); err != nil {
		return nil, err
	}
	return ws, ws.RequireMolt()
})

var baseProgram = sync.OnceValues(func() (*load.Program, error) {
	ws, err := baseWorkspace()
	if err != nil {
		return nil, err
	}
	return load.Game(context.Background(), load.Config{Dir: ws.Root, Package: ws.Package, Env: ws.Env, Extra: []string{load.ECS, load.Bridge}})
})

// game is a program's files, by slash-separated name.
type game map[string]string

func (g game) load(t testing.TB) *load.Program {
	t.Helper()
	base, err := baseProgram()
	require.NoError(t, err)
	return sourcetest.With(t, base, g)
}

// Several tests ask for the same ports.
var ports sync.Map

func (g game) port(t testing.TB, opts Options) (game, *report.Report) {
	t.Helper()
	type result struct {
		game
		*report.Report
	}
	key := fmt.Sprintf("%#v %#v", g, opts)
	found, ok := ports.Load(key)
	if !ok {
		ported, r := g.portAfresh(t, opts)
		found, _ = ports.LoadOrStore(key, result{ported, r})
	}
	return maps.Clone(found.(result).game), found.(result).Report
}

func (g game) portAfresh(t testing.TB, opts Options) (game, *report.Report) {
	t.Helper()
	p, err := port(t.Context(), g.load(t), opts)
	require.NoError(t, err)
	ported := game{}
	for name, text := range p.prog.Changed() {
		rel, err := filepath.Rel(p.prog.Dir, name)
		require.NoError(t, err)
		ported[filepath.ToSlash(rel)] = string(text)
	}
	for _, typ := range p.report.Types {
		require.NotContains(t, fmt.Sprint(reasons(typ), typ.FullBlockers), "would not compile", typ.Name)
	}
	return ported, p.report
}

func reasons(typ report.Type) (all []string) {
	blockers := typ.Blockers
	if typ.NoViews != nil {
		blockers = append(blockers, *typ.NoViews)
	}
	for _, pass := range typ.Passes {
		blockers = append(blockers, pass.Kept...)
	}
	for _, b := range blockers {
		all = append(all, b.Reason)
	}
	return all
}

// testCase is a file of testdata: lines of expectations, the game, and perhaps its port under ported/.
type testCase struct {
	name, file string
	archive    *txtar.Archive
	game       game
}

func readCases(t *testing.T) (cases []testCase) {
	t.Helper()
	files, err := filepath.Glob("testdata/*.txtar")
	require.NoError(t, err)
	require.NotEmpty(t, files)
	for _, file := range files {
		archive, err := txtar.ParseFile(file)
		require.NoError(t, err)
		c := testCase{name: strings.TrimSuffix(filepath.Base(file), ".txtar"), file: file, archive: archive, game: game{}}
		for _, f := range archive.Files {
			if !strings.HasPrefix(f.Name, "ported/") {
				c.game[f.Name] = string(f.Data)
			}
		}
		cases = append(cases, c)
	}
	return cases
}

// types lists those that the case has expectations for. Some have only one object, and so have to be named.
func (c testCase) types() (names []string) {
	for line := range strings.Lines(string(c.archive.Comment)) {
		if fields := strings.Fields(line); len(fields) > 1 && fields[0] == "want" {
			names = append(names, fields[1])
		}
	}
	return names
}
