package port

import (
	"fmt"
	"go/token"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"

	"github.com/molt/molt/internal/fixture"
	"github.com/molt/molt/internal/load"
	"github.com/molt/molt/internal/port/report"
)

const staysMark = "// stays: "

var toFull = Options{Stage: Full}

// fullGames returns the games that are written for the full stage, by name.
func fullGames(t *testing.T) map[string]game {
	t.Helper()
	archive, err := txtar.ParseFile("testdata/full/games.txtar")
	require.NoError(t, err)
	games := map[string]game{}
	for _, f := range archive.Files[1:] {
		games[f.Name] = game{"main.go": "package main\n", "game.go": string(archive.Files[0].Data) + "\n" + string(f.Data)}
	}
	return games
}

func TestFullStageIsReachedOrNamesTheLine(t *testing.T) {
	for name, g := range fullGames(t) {
		t.Run(name, func(t *testing.T) {
			hybrid, _ := g.port(t, Options{})
			ported, r := hybrid.port(t, toFull)
			require.NotEmpty(t, r.Types)
			before, reason, stays := strings.Cut(hybrid["game.go"], staysMark)
			for _, typ := range r.Types {
				if !stays {
					require.Nil(t, typ.NoFull)
					assert.Equal(t, "full", typ.Stage)
					assert.NotContains(t, ported["game.go"], "type "+strings.TrimPrefix(typ.Name, "main.")+" struct")
					assert.NotContains(t, ported["game.go"], "bridge")
					continue
				}
				if typ.Name != "main.Spark" {
					continue
				}
				require.NotNil(t, typ.NoFull, "%+v", typ)
				assert.Equal(t, "hybrid", typ.Stage)
				assert.Contains(t, typ.NoFull.Reason, strings.Split(reason, "\n")[0])
				assert.NotEmpty(t, typ.NoFull.Remedy)
				assert.Equal(t, hybrid, ported)
				assert.Equal(t, report.Position{File: "game.go", Line: strings.Count(before, "\n") + 1}, typ.NoFull.Position)
			}
			direct, _ := g.port(t, toFull)
			again, second := direct.port(t, toFull)
			assert.True(t, stays || len(second.Types) == 0, "listed again: %+v", second.Types)
			assert.Equal(t, ported, direct, "in one step or two")
			assert.Equal(t, direct, again, "porting again")
		})
	}
}

func TestFullStageWritesThis(t *testing.T) {
	const golden = "testdata/full/ported.txtar"
	games, written := fullGames(t), &txtar.Archive{}
	for _, name := range []string{"filter_with_continue", "stored_pointers", "two_containers", "values", "pool"} {
		ported, _ := games[name].port(t, toFull)
		written.Files = append(written.Files, txtar.File{Name: name, Data: []byte(ported["game.go"])})
	}
	if *update {
		require.NoError(t, os.WriteFile(golden, txtar.Format(written), 0o666))
	}
	assert.Equal(t, fixture.Read(t, golden), string(txtar.Format(written)))
}

func TestFullStageKeepsEveryComment(t *testing.T) {
	for name, g := range fullGames(t) {
		if strings.Contains(g["game.go"], staysMark) {
			continue
		}
		var text strings.Builder
		for i, line := range strings.Split(g["game.go"], "\n") {
			if strings.Contains(line, "//") || line == "" {
				fmt.Fprintln(&text, line)
			} else {
				fmt.Fprintf(&text, "// above %d\n%s // beside %d\n", i, line, i)
			}
		}
		ported, r := game{"main.go": g["main.go"], "game.go": text.String()}.port(t, toFull)
		require.Nil(t, r.Types[0].NoFull, name)
		for _, comment := range comments(t, text.String()) {
			assert.Contains(t, ported["game.go"], comment+"\n", "%s loses %s", name, comment)
		}
	}
}

func TestFullStageTakesTheOwnersNames(t *testing.T) {
	ported, r := fullGames(t)["delete_func"].port(t, Options{Stage: Full, Names: map[string]string{"SparkData": "Serial"}})
	assert.Contains(t, ported["game.go"], "type Serial struct")
	assert.Contains(t, r.Types[0].Components, report.Component{Name: "Serial", Fields: []string{"id"}})
	assert.Equal(t, []string{"sparks"}, r.Types[0].Queries)
}

func TestAPassInsideALoopOverAQueryIsNotLifted(t *testing.T) {
	g := fullGames(t)["two_types"]
	g["game.go"] = strings.NewReplacer(
		"	for _, puff := range g.smoke {\n		puff.y += 0.5\n	}\n", "",
		"			g.smoke = append(g.smoke, &Smoke{y: s.x})\n", "			for _, puff := range g.smoke {\n				puff.y += 0.5\n			}\n",
	).Replace(g["game.go"])
	sparksGone, _ := g.port(t, Options{Stage: Full, Types: []string{"Spark"}})
	_, r := sparksGone.port(t, Options{Types: []string{"Smoke"}})
	assert.Equal(t, report.Split, r.Types[0].Outcome)
	assert.Contains(t, r.Types[0].Blockers[0].Reason, "allows no structural change")
}

func TestAFunctionOfAnotherBuildMayChangeTheContainer(t *testing.T) {
	g := fullGames(t)["splices_and_pairs"]
	g["game.go"] = strings.Replace(g["game.go"], "s.show(); s.x > 2", "tick(); s.x > 2", 1) + "\nfunc tick() {}\n"
	hybrid, _ := g.port(t, Options{})
	prog := hybrid.load(t)
	file := prog.Target.Syntax[0]
	prog.Unseen = []load.Unseen{{Package: prog.Target.PkgPath, Syntax: file, Declares: map[string]token.Pos{"tick": file.Package}}}
	p, err := port(t.Context(), prog, toFull)
	require.NoError(t, err)
	require.NotNil(t, p.report.Types[0].NoFull)
	assert.Contains(t, p.report.Types[0].NoFull.Reason, "goes on over its old elements")
}

// Every game and its port become packages of one program, so that one build runs them all.
func TestFullStagePrintsTheSame(t *testing.T) {
	games := fullGames(t)
	for _, c := range readCases(t) {
		games["hybrid_"+c.name] = c.game
	}
	ws, err := baseWorkspace()
	require.NoError(t, err)
	root := t.TempDir()
	require.NoError(t, os.CopyFS(root, os.DirFS(ws.Root)))
	var imports, calls string
	for _, name := range slices.Sorted(maps.Keys(games)) {
		ported, r := games[name].port(t, toFull)
		for _, typ := range r.Types {
			if typ.NoFull != nil {
				assert.NotContains(t, typ.NoFull.Reason, "would not compile", name)
			}
		}
		if !slices.ContainsFunc(r.Types, func(typ report.Type) bool { return typ.Stage == "full" }) {
			continue
		}
		for i, g := range []game{games[name], ported} {
			dir := fmt.Sprint(name, i)
			moved := strings.NewReplacer("package main", "package game", "func main()", "func Main()", `"example.com/game/`, `"example.com/game/`+dir+"/")
			for file, text := range g {
				fixture.Write(t, filepath.Join(root, dir, file), moved.Replace(text))
			}
			imports += fmt.Sprintf("import %s %q\n", dir, "example.com/game/"+dir)
			calls += fmt.Sprintf("fmt.Println(%q)\n%s.Main()\n", "-- "+dir+" --", dir)
		}
	}
	fixture.Write(t, filepath.Join(root, "main.go"), "package main\nimport \"fmt\"\n"+imports+"func main() {\n"+calls+"}\n")
	printed := txtar.Parse([]byte(fixture.Run(t, root, "go", "run", "."))).Files
	require.NotEmpty(t, printed)
	for pair := range slices.Chunk(printed, 2) {
		require.NotEmpty(t, pair[0].Data, pair[0].Name)
		assert.Equal(t, string(pair[0].Data), string(pair[1].Data), pair[1].Name)
	}
}
