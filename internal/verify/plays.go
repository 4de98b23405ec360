package verify

import (
	"context"
	"math"
	"slices"
	"time"

	"github.com/molt/molt/internal/verify/internal/diff"
	"github.com/molt/molt/internal/verify/internal/harness/probe/wire"
	"github.com/molt/molt/internal/verify/internal/input"
	"github.com/molt/molt/internal/verify/internal/live"
	"github.com/molt/molt/internal/verify/internal/search"
)

const (
	// maxTrials bounds how often the games start again because the generated input made them quit.
	maxTrials = 8
	// By default, a search gives up after this many times the frames of the main play without new code.
	patience = 100
)

// try compares one play, again to find the frame in which a large state parts, or if what the original does by chance can be quietened.
func (s *session) try(ctx context.Context, play script) (*trial, error) {
	for {
		t := &trial{session: s, script: play}
		switch err := t.run(ctx); {
		case err != nil:
			return nil, err
		case t.needsCloserLook():
			play.closeFrom = max(t.before.Played-t.unseen, 1)
		case t.needsOneThread():
			s.oneThread = true
		case t.needsUnordered():
			s.unordered = t.suspicion()
		default:
			return t, nil
		}
	}
}

// playAll compares plays until one parts.
func (s *session) playAll(ctx context.Context, tapes []input.Tape) error {
	for _, tape := range tapes {
		t, err := s.try(ctx, script{tape: tape})
		if err != nil {
			return err
		}
		if s.trials = append(s.trials, t); t.parted() {
			break
		}
	}
	return nil
}

func (s *session) playRecorded(ctx context.Context) (err error) {
	if s.Replay != nil {
		return s.playAll(ctx, s.Replay.recording.Plays)
	}
	// Only a running game can say what its keys are called.
	var games cast
	defer games.close(&err)
	p, err := games.join(ctx, s.games[diff.Before], s.config(wire.Explore))
	if err == nil {
		err = p.Await()
	}
	if err != nil {
		return err
	}
	recording, err := s.readRecording(p.Frame.Keys)
	if err != nil {
		return err
	}
	return s.playAll(ctx, recording.Plays)
}

// playGenerated plays until a play is not cut short by its own input.
func (s *session) playGenerated(ctx context.Context) error {
	var earlier input.Taboos
	for trials, lastEnd := 1, -1; ; trials++ {
		ranBefore, _ := s.tracker.Count()
		t, err := s.try(ctx, script{tape: input.Tape{Frames: s.frames()}, generate: func() *input.Generator { return input.NewGenerator(s.Seed, s.taboos) }})
		if err != nil {
			return err
		}
		more, quit := t.quitByInput()
		if t.before.Ending != nil && t.before.Played == lastEnd {
			// The game ends there whatever is pressed.
			s.taboos, quit = earlier, false
		}
		if s.cutShort = quit; t.parted() {
			s.trials = append(s.trials, t)
			return nil
		} else if !quit || trials == maxTrials {
			s.trials = slices.Insert(s.trials, 0, t)
			return nil
		}
		if ran, _ := s.tracker.Count(); ran > ranBefore {
			s.trials = append(s.trials, t)
		}
		s.taboos, earlier, lastEnd = more, s.taboos, t.before.Played
	}
}

// playFound searches for input that runs the rest of the change, and compares it.
func (s *session) playFound(ctx context.Context) error {
	goals, main := s.tracker.Goals(), s.trials[0]
	if s.last().parted() || len(goals) == 0 || s.searchBudget() <= 0 || main.Tape.Frames == 0 || main.before.Ending != nil && !main.Listens {
		return nil
	}
	options := search.Options{
		Start: func(ctx context.Context, side int) (*live.Process, error) {
			return live.Start(ctx, s.games[side], s.config(wire.Explore))
		},
		Goals: goals, Frontier: s.tracker.Frontier(), Seed: s.Seed, Taboos: s.taboos, Budget: s.searchBudget(), Patience: math.MaxInt,
		Progress: func(reached, total int) {
			if s.Progress != nil {
				s.Progress(Progress{Task: "searching", Unit: "goal", Done: reached, Total: total})
			}
		},
	}
	if s.Search == 0 {
		options.Patience = patience * s.frames()
	}
	began := time.Now()
	found, err := search.Run(ctx, options, main.Play)
	if err != nil {
		return err
	}
	s.searched = &SearchRun{Plays: found.Plays, Frames: found.Frames, Time: time.Since(began)}
	return s.playAll(ctx, found.Tapes)
}
