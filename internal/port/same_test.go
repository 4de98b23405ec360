package port

import (
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"

	"github.com/molt/molt/internal/fixture"
	"github.com/molt/molt/internal/vet"
)

func TestPortsPrintTheSame(t *testing.T) {
	if testing.Short() {
		t.Skip("builds every game")
	}
	forms := map[string]game{}
	add := func(name string, stages map[string]game) {
		var added []game
		for _, stage := range slices.Sorted(maps.Keys(stages)) {
			if g := stages[stage]; !slices.ContainsFunc(added, func(other game) bool { return maps.Equal(other, g) }) {
				forms[name+"/"+stage], added = g, append(added, g)
			}
		}
	}
	for _, c := range readCases(t) {
		split, _ := c.game.port(t, Options{Stage: Split, Types: c.types()})
		hybrid, _ := c.game.port(t, Options{Types: c.types()})
		full, _ := hybrid.port(t, Options{Stage: Full, Types: c.types()})
		add(c.name, map[string]game{"before": c.game, "split": split, "hybrid": hybrid, "whole": full})
	}
	for name, g := range fullGames(t) {
		if mark := staysMark.FindStringSubmatch(g["game.go"]); mark == nil || mark[1] != "" {
			full, _ := g.port(t, toFull)
			add("full_"+name, map[string]game{"before": g, "whole": full})
		}
	}
	printed := runAll(t, forms)
	for dir := range forms {
		before := printed[path.Dir(dir)+"/before"]
		require.NotEmpty(t, before, dir)
		require.NotContains(t, before, crashed, dir)
		assert.Equal(t, before, printed[dir], dir)
	}
}

const crashed = "the game has crashed:"

// runAll returns what each game prints. They become packages of one program, so that one build runs them all.
func runAll(t *testing.T, games map[string]game) map[string]string {
	t.Helper()
	ws, err := baseWorkspace()
	require.NoError(t, err)
	root := t.TempDir()
	require.NoError(t, os.CopyFS(root, os.DirFS(ws.Root)))
	var imports, calls string
	for i, dir := range slices.Sorted(maps.Keys(games)) {
		moved := strings.NewReplacer("package main", "package game", "func main()", "func Main()", `"example.com/game/`, `"example.com/game/`+dir+"/")
		for name, text := range games[dir] {
			fixture.Write(t, filepath.Join(root, dir, name), moved.Replace(text))
		}
		imports += fmt.Sprintf("import g%d %q\n", i, "example.com/game/"+dir)
		calls += fmt.Sprintf("play(%q, g%d.Main)\n", dir, i)
	}
	fixture.Write(t, filepath.Join(root, "main.go"), fmt.Sprintf(`package main
import "fmt"
%s
func play(name string, game func()) {
	fmt.Println("--", name, "--")
	defer func() {
		if fault := recover(); fault != nil {
			fmt.Println(%q, fault)
		}
	}()
	game()
}
func main() {
%s}
`, imports, crashed, calls))
	findings, err := vet.Check(t.Context(), root)
	require.NoError(t, err)
	for _, finding := range findings {
		// A system reads a private variable of its package directly, if the loop's package cannot pass it.
		assert.Contains(t, finding.Message, "reads a global", "molt vet objects to what the port wrote: %s", finding)
	}
	printed := map[string]string{}
	for _, f := range txtar.Parse([]byte(fixture.Run(t, root, "go", "run", "-trimpath", "-gcflags=example.com/game/...=-N -l -dwarf=false -c=1", "."))).Files {
		printed[f.Name] = string(f.Data)
	}
	return printed
}
