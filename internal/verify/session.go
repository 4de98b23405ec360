package verify

import (
	"context"
	"errors"
	"path/filepath"
	"slices"

	"github.com/molt/molt/internal/load"
	"github.com/molt/molt/internal/verify/internal/diff"
	"github.com/molt/molt/internal/verify/internal/harness"
	"github.com/molt/molt/internal/verify/internal/harness/probe/wire"
	"github.com/molt/molt/internal/verify/internal/input"
	"github.com/molt/molt/internal/verify/internal/live"
)

// maxTrials bounds how often the games start again because the generated input made them quit.
const maxTrials = 8

// A session is the comparison of two built games.
type session struct {
	Options
	games   [2]*harness.Game
	scratch string
	assets  *live.Assets
	atRoot  bool
}

func (s *session) config(mode wire.Mode) live.Config {
	return live.Config{Mode: mode, Assets: s.assets, Seed: s.Seed, AtRoot: s.atRoot, Timeout: s.Timeout, SkipObjects: s.bakes()}
}

// bakes reports whether the port turns GameObjects into entities, so that the two trees cannot be compared.
func (s *session) bakes() bool {
	const baking = load.Molt + "/convert"
	before, after := s.games[diff.Before].Library, s.games[diff.After].Library
	return slices.Contains(before, load.Molt+"/gameobject") && slices.Contains(after, baking) && !slices.Contains(before, baking)
}

// played is the recording of the input that the last trial played.
func (s *session) played() string { return filepath.Join(s.scratch, "input") }

func (s *session) run(ctx context.Context) (report *Report, err error) {
	switch engine := s.games[diff.Before].Engine; {
	case engine != s.games[diff.After].Engine:
		return nil, errors.New("one of the two uses Ebitengine and the other does not, so their frames cannot be matched")
	case !engine && s.Input != "":
		return nil, errors.New("a recording is for an Ebitengine game, and this program has no keys to press")
	}
	if s.atRoot, err = startsAtRoot(ctx, s.games[diff.Before], s.config(wire.Time)); err != nil {
		return nil, err
	}
	t, err := s.tryUntilPlayed(ctx)
	if err != nil {
		return nil, err
	}
	if report, err = t.judge(ctx); err != nil {
		return nil, err
	}
	if report.Verdict == Different {
		s.findWriters(ctx, report.Differences)
	} else if len(t.differences) == 0 && t.before.Played > 0 && !t.restless() {
		report.Time, err = s.time(ctx, t.before.Played)
	}
	return report, err
}

// tryUntilPlayed runs trials until one is not cut short by its own input.
func (s *session) tryUntilPlayed(ctx context.Context) (*trial, error) {
	var taboos, earlier input.Taboos
	for trials, lastEnd := 1, -1; ; trials++ {
		t := &trial{session: s, matching: diff.NewMatching(), taboos: taboos}
		if err := t.run(ctx); err != nil {
			return nil, err
		}
		if t.before.Ending != nil && t.before.Played == lastEnd {
			// The game ends there whatever is pressed.
			t.taboos = earlier
			return t, nil
		}
		more, quit := t.quitByInput()
		if t.cutShort = quit; !quit || trials == maxTrials {
			return t, nil
		}
		taboos, earlier, lastEnd = more, taboos, t.before.Played
	}
}

// findWriters adds to differences in state the lines that write the field. The
// verdict stands without them, so a game that cannot be type-checked has none.
func (s *session) findWriters(ctx context.Context, differences []Difference) {
	if differences[0].Kind != State {
		return
	}
	tell(s.Progress, "finding the lines", 0, 0)
	for side, game := range s.games {
		prog, err := load.Game(ctx, load.Config{Dir: game.Root, Package: game.Package, Env: game.Env})
		for i := range differences {
			switch d := &differences[i]; {
			case d.Kind != State || err != nil:
			case side == diff.Before:
				d.WrittenBefore = diff.Writers(prog, d.fields[side])
			default:
				d.WrittenAfter = diff.Writers(prog, d.fields[side])
			}
		}
	}
}
