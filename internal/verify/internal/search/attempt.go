package search

import (
	"context"
	"errors"
	"image"
	"time"

	"github.com/molt/molt/internal/verify/internal/cover"
	"github.com/molt/molt/internal/verify/internal/diff"
	"github.com/molt/molt/internal/verify/internal/harness/probe/wire"
	"github.com/molt/molt/internal/verify/internal/input"
)

const (
	// ahead is how many frames of a replay are sent before their reports are read.
	ahead = 25
	// If Draw does not steer the game, it runs in one frame of so many: often enough to find its own code, and a menu's buttons.
	drawEvery = 8
)

// An attempt replays the beginning of a tape, and lets a generator go on.
type attempt struct {
	Play
	from   *start
	player *input.Generator
	side   int
	spots  []image.Point // of the last frame that was drawn
	until  int           // the last frame, unless something new turns up
}

// play runs an attempt. It only reads the searcher, so several can run at once.
func (s *searcher) play(ctx context.Context, a *attempt) (err error) {
	p, err := s.Start(ctx, a.side)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, p.Close(), ctx.Err()) }()
	frame, goals := -1, s.goalsOn(a.side) // frame is the last that has been reported
	for ; p.Ending == nil && frame < a.until && time.Now().Before(s.deadline); frame++ {
		for frame >= 0 && p.Played < min(a.Tape.Frames, frame+ahead) {
			p.Step(wire.Command{Input: a.Tape.At(p.Played + 1), Hurry: true, SkipDraw: s.drawsPurely})
		}
		if frame == a.Tape.Frames {
			p.Step(s.nextStep(a, p.Frame))
		}
		if err := p.Await(); err != nil {
			return err
		}
		a.RandSum, a.Listens = a.RandSum+p.Frame.RandSum, a.Listens || p.Frame.Asked.Any()
		for _, m := range p.Frame.Milestones {
			block := cover.Block{Side: a.side, Number: m.Block}
			a.Milestones = append(a.Milestones, Milestone{block, frame + 1, m.Frames})
			if m.Frames > 1 || s.counts[block] > 0 || a.player == nil {
				continue
			}
			if s.open[block] > 0 {
				goals--
			}
			if a.until = max(a.until, frame+sequel); goals == 0 {
				a.until = frame + sequel
			}
		}
	}
	a.Tape, a.ending = a.Tape.Cut(max(frame, 0)), p.Ending
	return nil
}

// nextStep lets the generator add a frame.
func (s *searcher) nextStep(a *attempt, last wire.Frame) wire.Command {
	if last.Spots != nil {
		a.spots = last.Spots
	}
	last.Spots = a.spots
	a.Tape.Add(a.player.Next(last))
	// Only a player who points needs to see the screen.
	every, points := drawEvery, last.Asked.Cursor || last.Asked.Touch
	if !points {
		every *= 2
	}
	skip := s.drawsPurely && a.Tape.Frames%every != 1
	return wire.Command{Input: a.Tape.At(a.Tape.Frames), Hurry: skip || !points, SkipDraw: skip}
}

// tryWithoutDraw learns whether the known play goes the same way without Draw, which takes most of
// a frame's time. A wrong guess costs only finds, since the comparison plays them in full.
func (s *searcher) tryWithoutDraw(ctx context.Context, known Play) error {
	s.drawsPurely = true
	a := &attempt{Play: Play{Tape: known.Tape}, side: diff.After, until: known.Tape.Frames}
	if err := s.play(ctx, a); err != nil {
		return err
	}
	expected, strays := map[Milestone]bool{}, 0
	for _, m := range known.Milestones {
		expected[m] = true
	}
	for _, m := range a.Milestones {
		if !expected[m] {
			strays++
		}
	}
	// A few blocks run in both Update and Draw.
	s.drawsPurely = a.RandSum == known.RandSum && a.Tape.Frames == known.Tape.Frames && 20*strays <= len(a.Milestones)
	return nil
}
