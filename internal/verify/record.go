package verify

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/molt/molt/internal/verify/internal/harness"
	"github.com/molt/molt/internal/verify/internal/harness/probe/wire"
	"github.com/molt/molt/internal/verify/internal/input"
	"github.com/molt/molt/internal/verify/internal/live"
)

// RecordOptions says what to record. Only Target is required.
type RecordOptions struct {
	// Target is the folder or import path of an Ebitengine game's main package.
	Target string
	// Frames, if not zero, ends the recording after that many.
	Frames int
	// Seed and Progress are as in [Options].
	Seed     uint64
	Progress func(Progress)
}

// Record opens the game in a window, pinned as in [Run], and writes what the
// player does to out, for Options.Input. It returns the number of frames once
// the game ends or ctx is done. If the game fails, out still holds the play up
// to there, and the error says how it failed.
func Record(ctx context.Context, out io.Writer, options RecordOptions) (frames int, err error) {
	if options.Frames < 0 {
		return 0, fmt.Errorf("the number of frames must be positive, not %d", options.Frames)
	}
	if err := needDisplay(); err != nil {
		return 0, err
	}
	tell(options.Progress, "building", 0, 0)
	game, err := harness.Build(ctx, options.Target, harness.Options{Display: true})
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, game.Close()) }()
	config := live.Config{Mode: wire.Record, Assets: live.NewAssets(game.Scratch()), Seed: options.Seed, Timeout: DefaultTimeout}
	if config.AtRoot, err = startsAtRoot(ctx, game, config); err != nil {
		return 0, err
	}

	var games cast
	defer games.close(&err)
	p, err := games.join(ctx, game, config)
	if err != nil {
		return 0, err
	}
	var tape input.Tape
	for err = p.Await(); err == nil && p.Ending == nil && (options.Frames == 0 || frames < options.Frames); frames++ {
		tell(options.Progress, "recording", frames, options.Frames)
		held := p.Frame.Input
		if err = games.play(wire.Input{}, wire.None); p.CanAnswer() {
			held = p.Frame.Input
		}
		tape.Add(held)
	}
	if p.Ending != nil && !p.Ending.Clean() && ctx.Err() == nil {
		err = errors.Join(err, fmt.Errorf("%s the game %s", when(frames), p.Ending))
	}
	recording := input.Recording{Seed: options.Seed, Plays: []input.Tape{tape}}
	return frames, errors.Join(err, recording.Write(out))
}
