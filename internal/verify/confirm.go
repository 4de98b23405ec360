package verify

import (
	"context"

	"github.com/molt/molt/internal/verify/internal/diff"
	"github.com/molt/molt/internal/verify/internal/harness/probe/pin"
	"github.com/molt/molt/internal/verify/internal/harness/probe/wire"
	"github.com/molt/molt/internal/verify/internal/live"
)

// confirmations is how many more runs of each version must bear a difference
// out, when the original does something that need not repeat. Whatever the
// odds of that, chance alone then blames a port less than once in 500.
const confirmations = 4

// isPortsFault reports whether the trial's differences cannot be the original's own doing.
func (t *trial) isPortsFault(ctx context.Context) (bool, error) {
	rounds := 0
	switch {
	case t.unrepeated != nil && len(sighted(t.before, pin.Entropy)) == 0:
		return false, nil
	case t.shuffled > 0 || len(t.suspects()) > 0:
		rounds = confirmations
	case !t.before.CanAnswer() || !t.after.CanAnswer():
		// The machine may have stalled a game, or killed it for its memory.
		rounds = 1
	}
	want := t.outcome(t.before)
	for round := range rounds {
		outcomes, err := t.repeat(ctx, round, rounds)
		if err != nil || outcomes[diff.Before] != want || outcomes[diff.After] == want {
			return false, err
		}
	}
	return true, nil
}

// An outcome is all that is compared of a frame.
type outcome struct {
	played, status          int
	ended                   bool
	way                     live.Way
	state, drawn, rand, sum uint64
	stdout                  live.Output
	stderr                  string
}

func (t *trial) outcome(p *live.Process) outcome {
	o := outcome{played: p.Played}
	if p.Ending != nil {
		o.ended, o.way, o.status = true, p.Ending.Way, p.Ending.Status
	}
	if !p.CanAnswer() {
		return o
	}
	o.state, o.rand, o.sum, o.stdout = p.Frame.State, p.Frame.RandCalls, p.Frame.RandSum, p.Output[live.Stdout]
	switch {
	case t.shuffled > 0:
		o.drawn = p.Frame.Drawn.Set
	case t.Pixels:
		o.drawn = p.Frame.Pixels
	default:
		o.drawn = p.Frame.Drawn.Ordered
	}
	if !p.HasWindow() {
		o.stderr = diff.WithoutLines(p.Output[live.Stderr].Text)
	}
	return o
}

// repeat plays both versions again, with the trial's input and up to its last frame.
func (t *trial) repeat(ctx context.Context, round, rounds int) (outcomes [2]outcome, err error) {
	var games cast
	defer games.close(&err)
	for side, game := range t.games {
		config := t.config(wire.Compare)
		// The twin may have parted over crypto/rand before the order of a map came to matter.
		config.Backwards = side == diff.Before && round%2 == 1
		if _, err := games.join(ctx, game, config); err != nil {
			return outcomes, err
		}
	}
	recording, err := openReplay(t.played(), nil)
	if err != nil {
		return outcomes, err
	}
	defer recording.Close()
	err = games.await()
	frames := t.before.Played
	for frame := 1; frame <= frames && err == nil && ctx.Err() == nil; frame++ {
		tell(t.Progress, "confirming", round*frames+frame, rounds*frames)
		var in wire.Input
		if in, err = recording.Next(wire.Frame{}); err == nil {
			err = games.play(in)
		}
	}
	for side, p := range games {
		if err == nil {
			err = t.rehash(p, side)
		}
		outcomes[side] = t.outcome(p)
	}
	return outcomes, err
}
