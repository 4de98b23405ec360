package port

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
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

// staysMark finds the line that keeps a game at hybrid, or only the type that it names.
var staysMark = regexp.MustCompile(`// (?:only (\w+) )?stays: (.*)`)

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
			if !maps.Equal(hybrid, ported) {
				direct, _ := g.port(t, toFull)
				assert.Equal(t, direct, ported, "in one step or two")
			}
			again, _ := ported.port(t, toFull)
			assert.Equal(t, ported, again, "porting again")
			require.NotEmpty(t, r.Types)
			mark := staysMark.FindStringSubmatch(hybrid["game.go"])
			if mark == nil || mark[1] != "" {
				for _, typ := range r.Types {
					assert.Equal(t, mark == nil || typ.Name != "main."+mark[1], typ.Stage == "full", "%s: %+v", typ.Name, typ.FullBlockers)
				}
			} else {
				require.True(t, maps.Equal(hybrid, ported), "it has gone on:\n%s", ported["game.go"])
			}
			if mark == nil {
				assert.NotContains(t, ported["game.go"], "bridge.Link")
				return
			}
			before, _, _ := strings.Cut(hybrid["game.go"], mark[0])
			line := strings.Count(before, "\n") + 1
			stayed := r.Types[max(slices.IndexFunc(r.Types, func(typ report.Type) bool { return typ.Stage != "full" }), 0)]
			assert.True(t, slices.ContainsFunc(stayed.FullBlockers, func(b report.Blocker) bool {
				return b.Position.Line == line && strings.Contains(b.Reason, mark[2]) && b.Remedy != ""
			}), "line %d: %+v", line, stayed.FullBlockers)
		})
	}
}

func TestFullStageWritesThis(t *testing.T) {
	const golden = "testdata/full/ported.txtar"
	games, written := fullGames(t), &txtar.Archive{}
	for _, name := range []string{"filter_with_continue", "two_containers", "list_with_deferred_removal", "list_that_steps_at_the_end", "values_filtered", "pool", "interfaces", "emitters", "slice_with_methods"} {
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
		if staysMark.MatchString(g["game.go"]) {
			continue
		}
		var text strings.Builder
		for i, line := range strings.Split(g["game.go"], "\n") {
			if line, _, _ = strings.Cut(line, "//"); strings.TrimSpace(line) != "" {
				fmt.Fprintf(&text, "// above %d\n%s // beside %d\n", i, line, i)
			}
		}
		ported, r := game{"main.go": g["main.go"], "game.go": text.String()}.port(t, toFull)
		require.Nil(t, r.Types[0].NoFull, name)
		all := strings.Join(slices.Collect(maps.Values(ported)), "")
		lost := slices.DeleteFunc(comments(t, text.String()), func(comment string) bool { return strings.Contains(all, comment+"\n") })
		assert.Empty(t, lost, name)
	}
}

func TestFullStageTakesTheOwnersNames(t *testing.T) {
	ported, r := fullGames(t)["delete_func"].port(t, Options{Stage: Full, Names: map[string]string{"SparkID": "Serial"}})
	assert.Contains(t, ported["components.go"], "type Serial struct")
	assert.Contains(t, r.Types[0].Components, report.Component{Name: "Serial", Fields: []string{"id"}})
	assert.Equal(t, []string{"sparks"}, r.Types[0].Queries)
}

func TestAMirrorIsToldWhyItHasNoComponents(t *testing.T) {
	_, r := game{"main.go": `package main

type Mob struct {
	hurt  bool
	x, vx float64
	dead  bool
}

var mobs []Mob

func Update() {
	for i := range mobs {
		mobs[i].x += mobs[i].vx
	}
	println(cap(mobs))
}

func main() {
	for {
		mobs = append(mobs, Mob{vx: 1})
		Update()
	}
}
`}.port(t, toFull)
	require.Equal(t, report.Mirror, r.Types[0].Layout)
	assert.Equal(t, "use a *Mob here", r.Types[0].NoFull.Remedy)
}

func TestTheEditThatIsOfferedLetsATypeFinish(t *testing.T) {
	for _, name := range []string{"splice_inside_a_range", "swap_remove"} {
		hybrid, r := fullGames(t)[name].port(t, toFull)
		require.Len(t, r.Types[0].FullBlockers, 1, name)
		dir := t.TempDir()
		fixture.Write(t, filepath.Join(dir, "game.go"), hybrid["game.go"])
		fixture.Write(t, filepath.Join(dir, "edit.diff"), r.Types[0].NoFull.Edit)
		fixture.Run(t, dir, "git", "apply", "edit.diff")
		hybrid["game.go"] = fixture.Read(t, filepath.Join(dir, "game.go"))
		_, r = hybrid.port(t, toFull)
		assert.Equal(t, "full", r.Types[0].Stage, "%s: %+v", name, r.Types[0].FullBlockers)
	}
}

func TestFullStageHeedsWhatWasAddedToAHybridPort(t *testing.T) {
	const slice = `type Game struct{ sparks []*Spark }

func (g *Game) Update(frame int) {
	g.sparks = append(g.sparks, newSpark(frame))
	for _, s := range g.sparks {
		s.move()
	}
	first := g.sparks[0]
	g.byHand()
	first.show()
}
`
	const array = `type Game struct{ sparks [4]Spark }

func (g *Game) Update(int) {
	for i := range g.sparks {
		g.sparks[i].move()
	}
	g.byHand()
}
`
	archive, err := txtar.ParseFile("testdata/full/games.txtar")
	require.NoError(t, err)
	for _, c := range []struct{ game, added, reason string }{
		{slice, "g.world.ECS().SetResource(1)", ""},
		{slice, "g.world.RunAll(ecs.NewSchedule())", "is used after its systems have run"},
		{slice, "_, _ = new(bridge.Saves).Save(g)", "is used after its systems have run"},
		{slice, "ecs.NewQuery(g.world.ECS()).Despawn()", "is used after its systems have run"},
		{slice, "g.world.Run(&g.sparks, bridge.NewSystems[Spark]())", "it is not known whose systems"},
		{slice, "g.world.Run(&g.sparks)", "it is not known whose systems"},
		{slice, "bridge.TrackedObject(g.world.ECS(), ecs.Entity{})", "may ask for the Spark of an entity"},
		{array, "g.world.RunAll(ecs.NewSchedule())", ""},
		{array, "g.world.RunAll(ecs.NewSchedule(ecs.DespawnIf(func(Life) bool { return true })))", "keeps its place in an array"},
	} {
		hybrid, _ := game{"game.go": string(archive.Files[0].Data) + c.game, "main.go": "package main\n\nfunc (g *Game) byHand() {}\n"}.port(t, Options{})
		hybrid["main.go"] = fmt.Sprintf("package main\n\nimport (\n%q\n%q\n)\n\nvar _, _ = bridge.First, ecs.NewWorld\n\nfunc (g *Game) byHand() { %s }\n", load.Bridge, load.ECS, c.added)
		_, r := hybrid.port(t, toFull)
		assert.Equal(t, c.reason == "", r.Types[0].Stage == "full", "%s: %+v", c.added, r.Types[0].FullBlockers)
		assert.Contains(t, fmt.Sprint(r.Types[0].FullBlockers), c.reason, c.added)
	}
}
