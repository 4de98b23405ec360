package verify

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/molt/molt/internal/verify/internal/diff"
	"github.com/molt/molt/internal/verify/internal/harness"
	"github.com/molt/molt/internal/verify/internal/harness/probe/pin"
	"github.com/molt/molt/internal/verify/internal/instrument"
)

// judge turns a finished trial into a report.
func (t *trial) judge(ctx context.Context) (*Report, error) {
	r := &Report{Verdict: Same, Frame: t.before.Played, Seed: t.Seed, Systems: t.portedSystems(), Picture: t.picture, Notes: t.notes()}
	r.Differences = t.differences
	if len(t.differences) > 0 {
		blamed, err := t.isPortsFault(ctx)
		if blamed || err != nil {
			r.Verdict = Different
			return r, err
		}
	}
	if r.Cause = strings.Join(t.doubts(r), "; "); r.Cause != "" {
		r.Verdict = Unknown
	}
	return r, nil
}

// doubts lists what keeps a trial in which the port was not found at fault from being proof.
func (t *trial) doubts(r *Report) (doubts []string) {
	add := func(format string, args ...any) { doubts = append(doubts, fmt.Sprintf(format, args...)) }
	switch {
	case t.restless():
		places := slices.Concat(sighted(t.before, pin.Goroutine), sighted(t.after, pin.Goroutine))
		add("a goroutine never blocks, so the state cannot be read between frames%s", at(places))
	case t.unrepeated != nil:
		add("the original does not repeat, since %s: at frame %d, %s was %s in one run and %s in another",
			t.suspicion(), t.unrepeatedAt, t.unrepeated.Path, t.unrepeated.Before, t.unrepeated.After)
	case len(t.differences) > 0 && t.differences[0].Kind == Ending && len(t.suspects()) == 0:
		add("frame %d ended in another way when it was played again (the machine may be short of memory, or need a longer --timeout)", r.Frame)
	case len(t.differences) > 0:
		add("the original does not always repeat up to frame %d, since %s", r.Frame, t.suspicion())
	case t.shuffled > 0:
		add("the order of the original's draws does not repeat from frame %d, since %s", t.shuffled, t.suspicion())
	}
	if len(t.differences) > 0 || t.restless() {
		return doubts
	}
	if ending := t.before.Ending; ending != nil && (!ending.Clean() || r.Frame == 0 && t.games[diff.Before].Engine) {
		add("%s the original %s, and so does the port", when(r.Frame), ending)
	} else if t.cutShort {
		add("the generated input ends the game again and again, last at frame %d (use --input from molt record)", r.Frame)
	}
	if lost := t.matching.Lost(); len(lost) > 0 {
		add("the port has nothing to compare with %s (a //molt:state function can stand in)", list(lost))
	}
	if original := t.games[diff.Before]; t.bakes() && !original.StandIns {
		add("the port bakes GameObjects, so their state cannot be matched (//molt:state functions in both versions can stand in)")
	} else if keepsEntities(original) && !slices.ContainsFunc(original.Systems, isTracked) {
		add("the original keeps its state in entities, which are not read (//molt:state functions in both versions can stand in)")
	} else if t.unread != "" && !original.StandIns {
		add("the ebiten.Game is a %s, whose state is not read (//molt:state functions in both versions can stand in)", t.unread)
	}
	var idle []string
	for _, system := range r.Systems {
		if system.Entities == 0 {
			idle = append(idle, system.Name)
		}
	}
	if len(idle) > 0 {
		add("%s never ran on an entity (play further with --frames, or with --input from molt record)", list(idle))
	}
	return doubts
}

// keepsEntities reports whether a game has entities that no object or stand-in shows.
func keepsEntities(game *harness.Game) bool {
	return !game.StandIns && slices.ContainsFunc(game.Systems, func(s instrument.System) bool { return !s.Tracked })
}

func isTracked(s instrument.System) bool { return s.Tracked }

func when(frame int) string {
	if frame == 0 {
		return "before its first frame"
	}
	return fmt.Sprint("at frame ", frame)
}

// unrepeatable holds the events that can make a run differ from the next.
var unrepeatable = []struct {
	event pin.Event
	what  string
}{
	{pin.Entropy, "reads crypto/rand"},
	{pin.AddressOrder, "ranges over a pointer-keyed map"},
	{pin.Goroutine, "starts goroutines"},
}

// suspects lists what the original has done that need not repeat.
func (t *trial) suspects() (suspects []string) {
	for _, u := range unrepeatable {
		if places := sighted(t.before, u.event); len(places) > 0 {
			suspects = append(suspects, u.what+at(places))
		}
	}
	return suspects
}

func (t *trial) suspicion() string {
	if suspects := t.suspects(); len(suspects) > 0 {
		return "it " + strings.Join(suspects, " and ")
	}
	return "it depends on something that is not pinned, such as an address, the process id or a library's goroutines"
}

// portedSystems lists the systems that the port has and the original has not.
func (t *trial) portedSystems() (runs []SystemRun) {
	for i, system := range t.games[diff.After].Systems {
		if slices.ContainsFunc(t.games[diff.Before].Systems, func(old instrument.System) bool { return old.Name == system.Name }) {
			continue
		}
		var run SystemRun
		if i < len(t.work) {
			run = t.work[i]
		}
		run.Name, run.Position = system.Name, system.At
		runs = append(runs, run)
	}
	return runs
}
