// Package sourcetest turns source text into a type-checked game, for the tests of the port's packages. An empty
// game is listed once, and each case replaces its files in memory.
package sourcetest

import (
	"context"
	"go/ast"
	"go/token"
	"go/types"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"

	"github.com/molt/molt/internal/load"
)

var empty = sync.OnceValues(func() (*load.Program, error) {
	// runtime.Caller would not do, since the tests may be built with -trimpath.
	here, err := exec.Command("go", "list", "-find", "-f", "{{.Dir}}", load.Molt+"/internal/sourcetest").Output()
	if err != nil {
		return nil, err
	}
	return load.Game(context.Background(), load.Config{
		Dir: filepath.Join(strings.TrimSpace(string(here)), "testdata", "game"), Package: "example.com/game", Env: append(os.Environ(), "GOWORK=off"),
		Extra: []string{load.ECS, load.Bridge, "container/list", "encoding/json", "math/rand"},
	})
})

// Load returns the game whose main.go is source, after a package clause. Other files may follow as in a txtar
// archive. It may import ecs, bridge, container/list, encoding/json, math/rand and whatever those do.
// A file of another build declares gamepad, a *Gamepad.
func Load(t testing.TB, source string) *load.Program {
	t.Helper()
	base, err := empty()
	require.NoError(t, err)
	archive := txtar.Parse([]byte(source))
	files := map[string]string{"main.go": "package main\n" + string(archive.Comment)}
	for _, f := range archive.Files {
		files[f.Name] = string(f.Data)
	}
	return With(t, base, files)
}

// With returns a game with some files replaced or added, by slash-separated name.
func With(t testing.TB, base *load.Program, files map[string]string) *load.Program {
	t.Helper()
	overlay := map[string][]byte{}
	for name, text := range files {
		overlay[filepath.Join(base.Dir, filepath.FromSlash(name))] = []byte(text)
	}
	prog, err := base.With(overlay)
	require.NoError(t, err)
	return prog
}

// Text returns a node's source.
func Text(prog *load.Program, node ast.Node) string {
	file := prog.Fset.File(node.Pos())
	return string(prog.Source(file.Name())[file.Offset(node.Pos()):file.Offset(node.End())])
}

// Texts returns the source of each node.
func Texts[N ast.Node](prog *load.Program, nodes []N) (texts []string) {
	for _, node := range nodes {
		texts = append(texts, Text(prog, node))
	}
	return texts
}

// Line returns the trimmed line that holds pos, or "" for no position.
func Line(prog *load.Program, pos token.Pos) string {
	if !pos.IsValid() {
		return ""
	}
	file := prog.Fset.File(pos)
	return strings.TrimSpace(strings.Split(string(prog.Source(file.Name())), "\n")[file.Line(pos)-1])
}

// Find returns the first node of type N in package main whose source starts with prefix.
func Find[N ast.Node](t testing.TB, prog *load.Program, prefix string) (found N) {
	t.Helper()
	for _, file := range prog.Target.Syntax {
		for node := range ast.Preorder(file) {
			if n, ok := node.(N); ok && strings.HasPrefix(Text(prog, n), prefix) {
				return n
			}
		}
	}
	require.Failf(t, "not in the game", "no %T starts with %q", found, prefix)
	return found
}

// Type returns a type of package main.
func Type(t testing.TB, prog *load.Program, name string) *types.Named {
	t.Helper()
	obj := prog.Target.Types.Scope().Lookup(name)
	require.NotNil(t, obj, name)
	return obj.Type().(*types.Named)
}

// Field returns a field of a struct of package main, such as "Ball.x".
func Field(t testing.TB, prog *load.Program, name string) *types.Var {
	t.Helper()
	owner, field, _ := strings.Cut(name, ".")
	obj, _, _ := types.LookupFieldOrMethod(Type(t, prog, owner), true, prog.Target.Types, field)
	require.NotNil(t, obj, name)
	return obj.(*types.Var)
}

// Names returns the names of variables, with spaces between them.
func Names(vars []*types.Var) string {
	names := make([]string, len(vars))
	for i, v := range vars {
		names[i] = v.Name()
	}
	return strings.Join(names, " ")
}
