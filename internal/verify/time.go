package verify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/molt/molt/internal/verify/internal/diff"
	"github.com/molt/molt/internal/verify/internal/harness"
	"github.com/molt/molt/internal/verify/internal/harness/probe/wire"
	"github.com/molt/molt/internal/verify/internal/input"
	"github.com/molt/molt/internal/verify/internal/live"
)

const (
	// Timing stops after this many frames, with no display and with one.
	timedFrames, timedOnDisplay = 20_000, 250
	// turn is how many frames a game plays before the other does. The engine,
	// whose work is most of a frame, draws only the last few of them.
	turn, drawnInTurn = 25, 4
	// By default, Measure stops after this many frames, or this long.
	measuredFrames = 100_000
	measuringLimit = 3 * time.Second
)

// A stopwatch collects the times of a game's frames.
type stopwatch struct{ update, draw []time.Duration }

// play times some frames. Their input is sent ahead, so the game runs through them unbroken.
func (w *stopwatch) play(p *live.Process, inputs []wire.Input) (err error) {
	hurried := max(len(inputs)-drawnInTurn, 0)
	for i, in := range inputs {
		p.Step(wire.Command{Input: in, Hurry: i < hurried})
	}
	for i := 0; i < len(inputs) && err == nil && p.Ending == nil; i++ {
		err = p.Await()
		w.update = append(w.update, p.Frame.Update)
		// The first frame after the hurried ones warms the engine up.
		if i > hurried || hurried == 0 {
			w.draw = append(w.draw, p.Frame.Draw)
		}
	}
	return err
}

func (w *stopwatch) cost() Cost { return Cost{trimmedMean(w.update), trimmedMean(w.draw)} }

// trimmedMean leaves out the slowest twentieth, where the machine's other work shows.
func trimmedMean(times []time.Duration) (mean time.Duration) {
	slices.Sort(times)
	times = times[:len(times)-len(times)/20]
	for _, t := range times {
		mean += t
	}
	return mean / time.Duration(max(len(times), 1))
}

// time plays the last trial's input again with nothing hashed. The two games
// take turns, so that the machine treats them alike.
func (s *session) time(ctx context.Context, frames int) (_ *Timing, err error) {
	var games cast
	defer games.close(&err)
	for _, game := range s.games {
		if _, err := games.join(ctx, game, s.config(wire.Time)); err != nil {
			return nil, err
		}
	}
	recording, err := openReplay(s.played(), nil)
	if err != nil {
		return nil, err
	}
	defer recording.Close()
	if err := games.await(); err != nil {
		return nil, err
	}
	var watches [2]stopwatch
	if frames = min(frames, timedFrames); s.Pixels {
		frames = min(frames, timedOnDisplay)
	}
	played := 0
	ended := func(p *live.Process) bool { return p.Ending != nil }
	for played < frames && !slices.ContainsFunc(games, ended) {
		tell(s.Progress, "timing", played, frames)
		inputs := make([]wire.Input, min(turn, frames-played))
		for i := range inputs {
			if inputs[i], err = recording.Next(wire.Frame{}); err != nil {
				return nil, err
			}
		}
		for side, p := range games {
			if err := watches[side].play(p, inputs); err != nil {
				return nil, err
			}
		}
		played = len(watches[diff.Before].update)
	}
	return &Timing{played, watches[diff.Before].cost(), watches[diff.After].cost()}, nil
}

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

func measure(ctx context.Context, game *harness.Game, config live.Config, source player, options MeasureOptions) (_ *Measurement, _ *live.Ending, err error) {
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
		var in wire.Input
		if in, err = source.Next(p.Frame); err == nil {
			err = watch.play(p, []wire.Input{in})
		}
	}
	m := &Measurement{Frames: p.Played, Cost: watch.cost()}
	if err == nil && p.CanAnswer() {
		var reply wire.Reply
		reply, err = p.Ask(wire.Command{Op: wire.Stop})
		m.Profile = reply.Profile
	}
	return m, p.Ending, err
}
