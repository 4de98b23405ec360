package batch_test

import (
	"bytes"
	"context"
	"flag"
	"log"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"

	"github.com/molt/molt/internal/batch"
	"github.com/molt/molt/internal/load"
	"github.com/molt/molt/internal/workspace"
)

var update = flag.Bool("update", false, "rewrite the want/ files in testdata")

// example is one of Ebitengine's. Other games borrow its module, so that the engine is checked once.
var example *load.Program

func TestMain(m *testing.M) {
	ws, err := workspace.Open(context.Background(), load.Ebitengine+"/examples/particles")
	if err == nil {
		err = ws.RequireMolt()
	}
	if err == nil {
		err = os.WriteFile(filepath.Join(ws.Dir(), "other_plan9.go"), []byte("package main\n\nfunc perPlatform() {}\n\nfunc init() { onHit = func(a, b, c int) { img.Clear() } }\n"), 0o666)
	}
	if err == nil {
		extra := []string{batch.Render, batch.Shapes, "image/draw", "iter"}
		example, err = load.Game(context.Background(), load.Config{Dir: ws.Root, Package: ws.Package, Env: ws.Env, Extra: extra})
	}
	if err != nil {
		log.Fatal(err)
	}
	defer ws.Close()
	m.Run()
}

func game(t *testing.T, files ...txtar.File) *load.Program {
	overlay := map[string][]byte{}
	for _, f := range files {
		overlay[filepath.Join(example.Target.Dir, f.Name)] = bytes.ReplaceAll(f.Data, []byte("GAME"), []byte(example.Target.PkgPath))
	}
	prog, err := example.With(overlay)
	require.NoError(t, err)
	return prog
}

// rewrite also checks that the result compiles, and that a second run leaves it alone.
func rewrite(t *testing.T, prog *load.Program) map[string][]byte {
	files, loops, err := batch.Rewrite(prog)
	require.NoError(t, err)
	after, err := prog.With(files)
	require.NoError(t, err)
	again, later, err := batch.Rewrite(after)
	require.NoError(t, err)
	assert.Empty(t, again)
	require.Len(t, later, len(loops))
	for i, loop := range loops {
		assert.True(t, loop.Blocker != nil || later[i].Earlier, "%s is batched already", loop.Position)
	}
	return files
}

func TestGolden(t *testing.T) {
	names, err := filepath.Glob("testdata/*.txtar")
	require.NoError(t, err)
	for _, name := range names {
		t.Run(filepath.Base(name), func(t *testing.T) {
			archive, err := txtar.ParseFile(name)
			require.NoError(t, err)
			want := string(txtar.Format(archive))
			archive.Files = slices.DeleteFunc(archive.Files, func(f txtar.File) bool { return strings.HasPrefix(f.Name, "want/") })
			files := rewrite(t, game(t, archive.Files...))
			for _, file := range slices.Sorted(maps.Keys(files)) {
				archive.Files = append(archive.Files, txtar.File{
					Name: "want" + filepath.ToSlash(strings.TrimPrefix(file, example.Target.Dir)),
					Data: bytes.ReplaceAll(files[file], []byte(example.Target.PkgPath+"/"), []byte("GAME/")),
				})
			}
			if *update {
				require.NoError(t, os.WriteFile(name, txtar.Format(archive), 0o666))
				return
			}
			assert.Equal(t, want, string(txtar.Format(archive)))
		})
	}
}

func TestAnExampleOfTheEngine(t *testing.T) {
	_, loops, err := batch.Rewrite(example)
	require.NoError(t, err)
	require.Len(t, loops, 2, "the sprites, and the text")
	assert.Nil(t, loops[0].Blocker)
	assert.Equal(t, "main.(*Game).Draw", loops[0].Function)
	assert.Len(t, loops[0].Draws, 1)
	assert.Empty(t, loops[0].Flushes)
}

func TestKeepsLineEnds(t *testing.T) {
	main := example.Target.GoFiles[0]
	crlf := func(text []byte) []byte { return bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n")) }
	windows := game(t, txtar.File{Name: "main.go", Data: crlf(example.Source(main))})
	assert.Equal(t, crlf(rewrite(t, example)[main]), rewrite(t, windows)[main])
}
