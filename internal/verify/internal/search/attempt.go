package search

import (
	"context"
	"errors"
	"time"

	"github.com/molt/molt/internal/verify/internal/cover"
	"github.com/molt/molt/internal/verify/internal/harness/probe/wire"
	"github.com/molt/molt/internal/verify/internal/input"
)

// ahead is how many frames of a replay are sent before their reports are read.
const ahead = 25

// An attempt replays the beginning of a tape, and lets a generator go on.
type attempt struct {
	Play
	from   *start
	player *input.Generator
	side   int
	until  int // the last frame, unless something new turns up
}

// play runs an attempt. It only reads the searcher, so several can run at once.
func (s *searcher) play(ctx context.Context, a *attempt) (err error) {
	p, err := s.Start(ctx, a.side)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, p.Close(), ctx.Err()) }()
	frame := -1 // the last that has been reported
	for ; p.Ending == nil && frame < a.until && time.Now().Before(s.deadline); frame++ {
		for frame >= 0 && p.Played < min(a.Tape.Frames, frame+ahead) {
			p.Step(wire.Command{Input: a.Tape.At(p.Played + 1), Hurry: true})
		}
		if frame == a.Tape.Frames {
			a.Tape.Add(a.player.Next(p.Frame))
			// Only a player who points needs to see the screen.
			p.Step(wire.Command{Input: a.Tape.At(frame + 1), Hurry: !p.Frame.Asked.Cursor && !p.Frame.Asked.Touch})
		}
		if err := p.Await(); err != nil {
			return err
		}
		for _, m := range p.Frame.Milestones {
			block := cover.Block{Side: a.side, Number: m.Block}
			a.Milestones = append(a.Milestones, Milestone{block, frame + 1, m.Frames})
			if s.counts[block] == 0 {
				a.until = max(a.until, frame+sequel)
			}
		}
	}
	a.Tape, a.ending = a.Tape.Cut(max(frame, 0)), p.Ending
	return nil
}
