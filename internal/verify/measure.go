package verify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/molt/molt/internal/verify/internal/harness"
	"github.com/molt/molt/internal/verify/internal/harness/probe/wire"
	"github.com/molt/molt/internal/verify/internal/input"
	"github.com/molt/molt/internal/verify/internal/live"
)

// By default, Measure stops after this many frames, or this long.
const (
	measuredFrames = 100_000
	measuringLimit = 3 * time.Second
)

// MeasureOptions says what to time. Only Target is required.
type MeasureOptions struct {
	// Target is the folder or import path of a main package.
	Target string
	// Frames is how many to play. By default the game plays for three seconds,
	// which gives a profile enough samples.
	Frames int
	// FrameFunc and Progress are as in [Options].
	FrameFunc string
	Progress  func(Progress)
}

// A Measurement says where the time of a game's frames goes.
type Measurement struct {
	Frames int
	Cost
	// Profile is a CPU profile of the frames, in pprof's format. It names a file
	// by its package's import path, and its line as in the game's source.
	Profile []byte
}

// Measure plays one game with no display, on generated input, and times it.
func Measure(ctx context.Context, options MeasureOptions) (_ *Measurement, err error) {
	tell(options.Progress, "building", 0, 0)
	game, err := harness.Build(ctx, options.Target, harness.Options{FrameFunc: options.FrameFunc})
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, game.Close()) }()
	config := live.Config{Mode: wire.Time, Assets: live.NewAssets(game.Scratch()), Timeout: DefaultTimeout}
	if config.AtRoot, err = startsAtRoot(ctx, game, config); err != nil {
		return nil, err
	}
	config.Profile = true
	var taboos input.Taboos
	for trials := 1; ; trials++ {
		generator := input.NewGenerator(0, taboos)
		m, ending, err := measure(ctx, game, config, generator, options)
		if err != nil || ending == nil {
			return m, cmp.Or(ctx.Err(), err)
		}
		var quit bool
		if taboos, quit = generator.Blame(); quit && trials < maxTrials && ending.Way != live.Hangs {
			continue
		}
		if !ending.Clean() || m.Frames == 0 {
			return nil, cmp.Or(ctx.Err(), fmt.Errorf("%s the game %s", when(m.Frames), ending))
		}
		return m, nil
	}
}

func measure(ctx context.Context, game *harness.Game, config live.Config, source *input.Generator, options MeasureOptions) (_ *Measurement, _ *live.Ending, err error) {
	var games cast
	defer games.close(&err)
	p, err := games.join(ctx, game, config)
	if err != nil {
		return nil, nil, err
	}
	var watch stopwatch
	err = p.Await()
	for start := time.Now(); err == nil && p.Ending == nil && p.Played < cmp.Or(options.Frames, measuredFrames); {
		if options.Frames == 0 && time.Since(start) > measuringLimit {
			break
		}
		tell(options.Progress, "timing", p.Played, options.Frames)
		err = watch.play(p, []wire.Input{source.Next(p.Frame)})
	}
	m := &Measurement{Frames: p.Played, Cost: watch.cost()}
	if err == nil && p.CanAnswer() {
		var reply wire.Reply
		reply, err = p.Ask(wire.Command{Op: wire.Stop})
		m.Profile = reply.Profile
	}
	return m, p.Ending, err
}
