package verify

import (
	"fmt"
	"slices"
	"strings"

	"github.com/molt/molt/internal/verify/internal/diff"
	"github.com/molt/molt/internal/verify/internal/harness"
	"github.com/molt/molt/internal/verify/internal/harness/probe/pin"
	"github.com/molt/molt/internal/verify/internal/input"
	"github.com/molt/molt/internal/verify/internal/instrument"
)

// judge turns the trials into a report.
func (s *session) judge() *Report {
	shown := s.trials[0]
	if s.last().parted() {
		shown = s.last()
	}
	r := &Report{
		Verdict: Same, Frame: shown.before.Played, Seed: s.Seed, Differences: shown.differences, Picture: s.last().picture,
		Search: s.searched, Systems: s.portedSystems(), Notes: s.notes(), tracker: s.tracker, met: s.survey.Types, recording: input.Recording{Seed: s.Seed},
	}
	r.Change.Ran, r.Change.Statements = s.tracker.Count()
	r.Change.Unrun, r.Change.Unproven = s.tracker.Unrun(), s.tracker.Unproven()
	for _, t := range s.trials {
		r.Plays, r.Frames = r.Plays+1, r.Frames+t.Tape.Frames
		if !shown.parted() || t == shown {
			r.recording.Plays = append(r.recording.Plays, t.Tape)
		}
	}
	if shown.isPortsFault() {
		r.Verdict = Different
		return r
	}
	doubts := shown.doubts()
	if c := r.Change; len(doubts) == 0 && 2*c.Ran < c.Statements {
		r.unplayed = true
		doubts = append(doubts, "under half of the change ran (play further with a longer --search, or with --input from molt record)")
	} else if len(doubts) == 0 && len(c.Unproven) > 0 {
		r.unplayed = true
		remedy := "play further with a longer --search or with --input"
		if slices.ContainsFunc(c.Unproven, func(e Edit) bool { return !e.Provable }) {
			remedy = "commit it apart from the port, since no play can prove it harmless"
		}
		doubts = append(doubts, fmt.Sprintf("no play has shown what %s would change (undo the edit, or %s)", diff.Count(len(c.Unproven), "edit", "edits"), remedy))
	}
	if r.Cause = strings.Join(doubts, "; "); r.Cause != "" {
		r.Verdict = Unknown
	}
	return r
}

// doubts lists what keeps a trial in which the port was not found at fault from being proof.
func (t *trial) doubts() (doubts []string) {
	add := func(format string, args ...any) { doubts = append(doubts, fmt.Sprintf(format, args...)) }
	frame, ending := t.before.Played, t.before.Ending
	switch {
	case t.restless():
		places := slices.Concat(sighted(t.before, pin.Goroutine), sighted(t.after, pin.Goroutine))
		add("a goroutine never blocks, so the state cannot be read between frames%s", at(places))
	case t.unrepeated != nil:
		add("the original does not repeat, since %s: at frame %d, %s was %s in one run and %s in another",
			t.suspicion(), frame, t.unrepeated.Path, t.unrepeated.Before, t.unrepeated.After)
	case t.fleeting && t.differences[0].Kind == Ending:
		add("frame %d ended in another way when it was played again (the machine may be short of memory, or need a longer --timeout)", frame)
	case t.fleeting:
		add("the port differs at frame %d in one run and not in another", frame)
	case t.unordered != "":
		add("the port draws in another order, and the original's own is left to chance, since %s", t.unordered)
	}
	if t.parted() {
		return doubts
	}
	if ending != nil && (!ending.Clean() && !t.cutShort || frame == 0 && t.games[diff.Before].Engine) {
		add("%s the original %s, and so does the port", when(frame), ending)
	} else if frame == 0 {
		add("no frame was played (--frame names a function that starts each one; the program gets no standard input)")
	}
	if lost := t.matching.Lost(t.survey.Wholes); len(lost) > 0 {
		add("the port has nothing to compare with %s (a //molt:state function can stand in)", list(lost))
	}
	if original := t.games[diff.Before]; t.bakes() && !original.StandIns {
		add("the port bakes GameObjects, so their state cannot be matched (//molt:state functions in both versions can stand in)")
	} else if keepsEntities(original) && !slices.ContainsFunc(original.Systems, isTracked) {
		add("the original keeps its state in entities, which are not read (//molt:state functions in both versions can stand in)")
	} else if t.unread != "" && !original.StandIns {
		add("the ebiten.Game is a %s, whose state is not read (//molt:state functions in both versions can stand in)", t.unread)
	}
	return doubts
}

// keepsEntities reports whether a game has entities that no object or stand-in shows.
func keepsEntities(game *harness.Game) bool {
	return game.HasWorld && !game.StandIns && slices.ContainsFunc(game.Systems, func(s instrument.System) bool { return !s.Tracked })
}

func isTracked(s instrument.System) bool { return s.Tracked }

func when(frame int) string {
	if frame == 0 {
		return "before its first frame"
	}
	return fmt.Sprint("at frame ", frame)
}

// portedSystems lists the systems that the port has and the original has not.
func (s *session) portedSystems() (runs []SystemRun) {
	for i, system := range s.games[diff.After].Systems {
		if !slices.ContainsFunc(s.games[diff.Before].Systems, func(old instrument.System) bool { return old.Name == system.Name }) {
			run := s.work[i]
			run.Name, run.Position = system.Name, system.At
			runs = append(runs, run)
		}
	}
	return runs
}
