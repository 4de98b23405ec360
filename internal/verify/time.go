package verify

import (
	"context"
	"math"
	"slices"
	"time"

	"github.com/molt/molt/internal/verify/internal/diff"
	"github.com/molt/molt/internal/verify/internal/harness/probe/wire"
	"github.com/molt/molt/internal/verify/internal/live"
)

const (
	// Timing stops after this many frames, with no display and with one.
	timedFrames, timedOnDisplay = 20_000, 250
	// turn is how many frames a game plays before the other does. The engine,
	// whose work is most of a frame, draws only the last few of them.
	turn, drawnInTurn = 25, 4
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

func (w *stopwatch) cost() Cost {
	return Cost{max(trimmedMean(w.update), 0), max(trimmedMean(w.draw), 0)}
}

// trimmedMean leaves out the slowest twentieth, where the machine's other work shows.
func trimmedMean(times []time.Duration) (mean time.Duration) {
	times = slices.Sorted(slices.Values(times))
	times = times[:len(times)-len(times)/20]
	for _, t := range times {
		mean += t
	}
	return mean / time.Duration(max(len(times), 1))
}

const (
	// Two runs of the same code differ by up to a fraction of their time and a little more,
	// however long they are, since their memory lies differently.
	noiseFraction = 8
	noiseFloor    = 250 * time.Nanosecond
	// stretches is into how many parts a run is cut to see how steady the difference is.
	stretches = 10
)

// noise returns by how much the mean times of two runs may differ by chance.
func noise(before, after []time.Duration) time.Duration {
	n, mean := min(len(before), len(after)), trimmedMean(before)
	if n < stretches {
		return max(mean, trimmedMean(after))
	}
	var sum, squares float64
	for i := range stretches {
		from, to := i*n/stretches, (i+1)*n/stretches
		difference := float64(trimmedMean(after[from:to]) - trimmedMean(before[from:to]))
		sum, squares = sum+difference, squares+difference*difference
	}
	standardError := math.Sqrt(max(squares-sum*sum/stretches, 0) / (stretches - 1) / stretches)
	return time.Duration(2*standardError) + mean/noiseFraction + noiseFloor
}

// An Update that takes this long may be made of tight loops, which counting the statements
// would slow down unevenly. It is worth building the games again to time them.
const busyUpdate = 20 * time.Microsecond

// time plays a trial again with nothing hashed. The two games take
// turns, so that the machine treats them alike.
func (s *session) time(ctx context.Context, t *trial) (_ *Timing, err error) {
	var games cast
	defer games.close(&err)
	tape := t.Tape
	for _, game := range s.games {
		if t.updating >= busyUpdate*time.Duration(tape.Frames) {
			tell(s.Progress, "building", 0, 0)
			if game, err = game.Uncounted(ctx); err != nil {
				return nil, err
			}
		}
		if _, err := games.join(ctx, game, s.config(wire.Time)); err != nil {
			return nil, err
		}
	}
	if err := games.await(); err != nil {
		return nil, err
	}
	frames := min(tape.Frames, timedFrames)
	if s.Pixels {
		frames = min(frames, timedOnDisplay)
	}
	var watches [2]stopwatch
	before, after := &watches[diff.Before], &watches[diff.After]
	ended := func(p *live.Process) bool { return p.Ending != nil }
	for played := 0; played < frames && !slices.ContainsFunc(games, ended); played += turn {
		tell(s.Progress, "timing", played, frames)
		inputs := make([]wire.Input, min(turn, frames-played))
		for i := range inputs {
			inputs[i] = tape.At(played + 1 + i)
		}
		for i := range games {
			// Each goes first in every other turn.
			side := (i + played/turn) % 2
			if err := watches[side].play(games[side], inputs); err != nil {
				return nil, err
			}
		}
	}
	return &Timing{
		Frames: len(before.update), Before: before.cost(), After: after.cost(),
		Noise: Cost{noise(before.update, after.update), noise(before.draw, after.draw)},
	}, nil
}
