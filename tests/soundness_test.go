package tests

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/molt/molt/internal/port/report"
	"github.com/molt/molt/tests/internal/gamegen"
)

var (
	gameCount  = flag.Int("games", 0, "how many random games to port, in place of each test's own number")
	gameSeed   = flag.Uint64("games.seed", 1, "the seed of the first game; the others follow it")
	gameTwists = flag.String("games.twists", "", "in place of a count, port one plain game for each twist whose name matches")
	gameStages = flag.String("games.stages", "hybrid", "the ports to try; 'split+hybrid' is two in a row")
	gameShrink = flag.Bool("games.shrink", false, "cut each game that changes down to the pieces that matter")
	gameEnv    = flag.String("games.env", "", "settings for building the games, such as GOARCH=386")
	gameExec   = flag.String("games.exec", "", "a program that runs the games, such as qemu-aarch64")
	gameKeep   = flag.String("games.keep", "", "write the games and their ports under this folder, and leave them there")
)

// gamesPerModule keeps one load and one build to a bearable size.
const gamesPerModule = 100

// TestRandomGames checks that the port of each random game prints what the game does.
func TestRandomGames(t *testing.T) {
	t.Parallel()
	games := make([]gamegen.Game, cmp.Or(*gameCount, 40))
	for i := range games {
		games[i] = gamegen.New(*gameSeed + uint64(i))
	}
	if *gameTwists != "" {
		games = gamegen.EachTwist(*gameSeed, regexp.MustCompile(*gameTwists))
	}
	tally := map[string]int{}
	for group := range slices.Chunk(games, gamesPerModule) {
		original := buildGames(t, group)
		for stage := range strings.SplitSeq(*gameStages, ",") {
			changed, types := original.port(t, stage)
			for _, ported := range types {
				if strings.HasSuffix(ported.Name, ".Mob") {
					tally[strings.TrimSpace(fmt.Sprint(stage, " ", ported.Outcome, " ", ported.Layout))]++
				}
			}
			for _, fault := range changed {
				if *gameShrink {
					fault = shrink(t, fault, stage)
				}
				t.Errorf("--stage %s changed %s\n%s\n%s", stage, fault.dir, fault.game, fault.difference)
			}
		}
	}
	t.Log(tally)
	// A port that lifted nothing would pass everything above.
	if slices.Contains(strings.Split(*gameStages, ","), "hybrid") && len(games) >= 40 {
		assert.Positive(t, tally["hybrid lifted views"])
		assert.Positive(t, tally["hybrid lifted copy"]+tally["hybrid lifted mirror"])
	}
}

// gameModule is one program that holds many games, and what each of them prints.
type gameModule struct {
	dir     string
	games   []gamegen.Game
	printed [][]string
}

// A changedGame prints something else after the port.
type changedGame struct {
	game            gamegen.Game
	dir, difference string
}

func buildGames(t *testing.T, games []gamegen.Game) gameModule {
	slow(t)
	m := gameModule{dir: t.TempDir(), games: games}
	if *gameKeep != "" {
		var err error
		m.dir, err = os.MkdirTemp(*gameKeep, fmt.Sprint("seed", games[0].Seed, "-"))
		require.NoError(t, err)
	}
	before := filepath.Join(m.dir, "before")
	require.NoError(t, gamegen.WriteModule(before, games))
	m.printed = playGames(t, before, len(games))
	return m
}

func (m gameModule) port(t *testing.T, stage string) ([]changedGame, []report.Type) {
	var result report.Report
	after := filepath.Join(m.dir, "before")
	for i, step := range strings.Split(stage, "+") {
		from := after
		after = filepath.Join(m.dir, fmt.Sprint(strings.ReplaceAll(stage, " ", ""), "-", i+1))
		summary := mustMolt(t, m.dir, slices.Concat([]string{"port", "--json", "--out", after, "--stage"}, strings.Fields(step), []string{from})...)
		require.NoError(t, os.WriteFile(after+".json", []byte(summary), 0o666))
		result = report.Report{}
		require.NoError(t, json.Unmarshal([]byte(summary), &result))
	}
	// The port catches its own output if that does not compile, and lifts less.
	for _, ported := range result.Types {
		for _, why := range slices.Concat(ported.Blockers, ported.FullBlockers, []report.Blocker{*cmp.Or(ported.NoViews, &report.Blocker{})}) {
			if strings.HasPrefix(why.Reason, "the game would not compile") {
				t.Errorf("--stage %s: %s: %s", stage, filepath.Join(after, why.Position.File), why.Reason)
			}
		}
	}
	var changed []changedGame
	for i, got := range playGames(t, after, len(m.games)) {
		if difference := firstDifferentLine(m.printed[i], got); difference != "" {
			changed = append(changed, changedGame{m.games[i], filepath.Join(after, gamegen.Package(i)), difference})
		}
	}
	return changed, result.Types
}

// playGames builds a module and returns each game's lines. The last one tells how the game ended.
func playGames(t *testing.T, dir string, count int) [][]string {
	binary := filepath.Join(t.TempDir(), "games.exe")
	defer os.Remove(binary)
	build := exec.CommandContext(t.Context(), "go", "build", "-buildvcs=false", "-trimpath", "-gcflags=example.com/games/...="+quickly, quickLibrary, "-ldflags=-s", "-o", binary, ".")
	build.Dir, build.Env = dir, append(os.Environ(), strings.Fields(*gameEnv)...)
	messages, err := build.CombinedOutput()
	require.NoError(t, err, "building %s:\n%s", dir, messages)

	printed := make([][]string, count)
	for i := range printed {
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		command := append(strings.Fields(*gameExec), binary, gamegen.Package(i))
		out, err := exec.CommandContext(ctx, command[0], command[1:]...).Output()
		cancel()
		ending := "(returns)"
		if exit := new(exec.ExitError); errors.As(err, &exit) {
			ending = fmt.Sprintf("(%v)", exit)
		} else {
			require.NoError(t, err)
		}
		printed[i] = append(strings.Split(string(out), "\n"), ending)
	}
	return printed
}

func firstDifferentLine(want, got []string) string {
	for i := range min(len(want), len(got)) {
		if want[i] != got[i] {
			return fmt.Sprintf("line %d was %q and is %q; the port %s", i+1, want[i], got[i], got[len(got)-1])
		}
	}
	return ""
}

// shrink drops one piece after another, for as long as the port still changes the game.
func shrink(t *testing.T, fault changedGame, stage string) changedGame {
	for smaller := fault.game.Smaller(); len(smaller) > 0; smaller = fault.game.Smaller() {
		changed, _ := buildGames(t, smaller).port(t, stage)
		if len(changed) == 0 {
			break
		}
		fault = changed[0]
	}
	return fault
}
