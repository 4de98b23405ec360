package verify

import (
	"context"
	"errors"
	"slices"

	"github.com/molt/molt/internal/load"
	"github.com/molt/molt/internal/verify/internal/cover"
	"github.com/molt/molt/internal/verify/internal/diff"
	"github.com/molt/molt/internal/verify/internal/harness"
	"github.com/molt/molt/internal/verify/internal/harness/probe/state"
	"github.com/molt/molt/internal/verify/internal/harness/probe/wire"
	"github.com/molt/molt/internal/verify/internal/input"
	"github.com/molt/molt/internal/verify/internal/live"
)

// A session is the comparison of two built games, in one or more plays.
type session struct {
	Options
	games  [2]*harness.Game
	assets *live.Assets
	atRoot bool

	matching *diff.Matching
	renamed  map[string]string // the original's name for each type that the port calls otherwise
	ignored  []string          // see ignoreAddresses
	unread   string            // the type of an ebiten.Game whose state cannot be read

	oneThread bool   // see [live.Config]
	unordered string // why draws are compared as a set, if they are

	largeState bool // see trial.effort

	survey  state.Survey // of the original
	tracker *cover.Tracker
	work    []SystemRun
	// trials holds the plays that count, the main one first and any that has parted last.
	trials   []*trial
	taboos   input.Taboos
	cutShort bool // the generated input ended the main play, whatever was left out
	searched *SearchRun
}

func (s *session) config(mode wire.Mode) live.Config {
	return live.Config{
		Mode: mode, Assets: s.assets, Seed: s.Seed, AtRoot: s.atRoot, Timeout: s.Timeout,
		SkipObjects: s.bakes(), OneThread: s.oneThread && mode != wire.Time,
	}
}

// bakes reports whether the port turns GameObjects into entities, so that the two trees cannot be compared.
func (s *session) bakes() bool {
	const baking = load.Molt + "/convert"
	before, after := s.games[diff.Before].Library, s.games[diff.After].Library
	return slices.Contains(before, load.Molt+"/gameobject") && slices.Contains(after, baking) && !slices.Contains(before, baking)
}

func (s *session) run(ctx context.Context) (report *Report, err error) {
	before, after := s.games[diff.Before], s.games[diff.After]
	switch {
	case before.Engine != after.Engine:
		return nil, errors.New("one of the two uses Ebitengine and the other does not, so their frames cannot be matched")
	case !before.Engine && s.Input != "":
		return nil, errors.New("a recording is for an Ebitengine game, and this program has no keys to press")
	}
	s.matching, s.renamed = diff.NewMatching(), map[string]string{}
	s.tracker, s.work = cover.New(before.Findings, after.Findings), make([]SystemRun, len(after.Systems))
	s.watchEdits(ctx)
	if s.atRoot, err = startsAtRoot(ctx, before, s.config(wire.Time)); err != nil {
		return nil, err
	}
	first := s.playGenerated
	if s.Input != "" || s.Replay != nil {
		first = s.playRecorded
	}
	if err := first(ctx); err != nil {
		return nil, err
	}
	if err := s.playFound(ctx); err != nil {
		return nil, err
	}
	if report = s.judge(); report.Verdict == Different {
		s.findWriters(ctx, report.Differences)
	} else if main := s.trials[0]; !s.last().parted() && main.Tape.Frames > 0 {
		report.Time, err = s.time(ctx, main)
	}
	return report, err
}

// watchEdits has the comparisons that were edited say how they come out. Their operands' types are not
// all known, so that may not compile. The game is then played without, and those edits stay unproven.
func (s *session) watchEdits(ctx context.Context) {
	for side, game := range s.games {
		if watches := s.tracker.Watches(side); len(watches) > 0 {
			if watched, err := game.Watching(ctx, watches); err == nil {
				s.games[side] = watched
			}
		}
	}
}

func (s *session) last() *trial { return s.trials[len(s.trials)-1] }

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
