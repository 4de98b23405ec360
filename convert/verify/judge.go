package verify

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/molt/molt/convert/source/load"
	"github.com/molt/molt/convert/verify/internal/diff"
	"github.com/molt/molt/convert/verify/internal/harness"
	"github.com/molt/molt/convert/verify/internal/harness/probe/pin"
	"github.com/molt/molt/convert/verify/internal/instrument"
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
	}
	if lost := t.matching.Lost(); len(lost) > 0 {
		add("the port has nothing to compare with %s (a //molt:state function can stand in)", list(lost))
	}
	if original := t.games[diff.Before]; t.bakes() && !original.StandIns {
		add("the port bakes GameObjects, so their state cannot be matched (//molt:state functions in both versions can stand in)")
	} else if keepsEntities(original) && !slices.ContainsFunc(original.Systems, isTracked) {
		add("the original keeps its state in entities, which are not read (//molt:state functions in both versions can stand in)")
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

// notes lists what bounds the meaning of any verdict.
func (t *trial) notes() (notes []string) {
	add := func(format string, args ...any) { notes = append(notes, fmt.Sprintf(format, args...)) }
	if game := t.games[diff.Before]; game.Loop.File != "" {
		add("Each frame starts at %s.", game.Loop)
	} else if !game.Engine {
		add("No frame loop was found, so the program was compared at its end; --frame names a function that starts each frame.")
	}
	if ending := t.before.Ending; ending != nil && ending.Clean() && t.before.Played > 0 {
		add("The original ends by itself at frame %d.", t.before.Played)
	}
	if original := t.games[diff.Before]; keepsEntities(original) && slices.ContainsFunc(original.Systems, isTracked) {
		add("Components that belong to no object were not read.")
	}
	if len(t.ignored) > 0 {
		add("A library keeps addresses in %s, which were not compared.", list(t.ignored))
	}
	if len(t.taboos.Keys) > 0 {
		add("The input left out %s, which ended the game.", list(t.taboos.Keys))
	}
	if len(t.taboos.Clicks) > 0 {
		add("The input left out clicks near %s, which ended the game.", strings.Trim(fmt.Sprint(t.taboos.Clicks), "[]"))
	}
	for _, n := range []struct {
		event pin.Event
		text  string
	}{
		{pin.Goroutine, "The game starts goroutines%s; each ran until it blocked before the frame went on."},
		{pin.Network, "The game was refused a network connection%s."},
		{pin.Program, "The game was not let start a program%s."},
		{pin.OutsideWrite, "The game was not let change a file outside its scratch folder%s."},
		{pin.ReadBack, "The game reads back pixels that it drew%s, and only --pixels gives it the real ones."},
	} {
		if places := sighted(t.before, n.event); len(places) > 0 {
			add(n.text, at(places))
		}
	}
	return notes
}

// at lists places in brackets.
func at(places []string) string {
	places = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(places))), func(place string) bool { return place == "" })
	if len(places) == 0 {
		return ""
	}
	return " (" + list(places) + ")"
}

func list(items []string) string {
	const most = 5
	if len(items) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(items[:most-1], ", "), len(items)-most+1)
	}
	return strings.Join(items, ", ")
}

// findWriters adds to differences in state the lines that write the field. The
// verdict stands without them, so a game that cannot be type-checked has none.
func (s *session) findWriters(ctx context.Context, differences []Difference) {
	if differences[0].Kind != State {
		return
	}
	tell(s.Progress, "finding the lines", 0, 0)
	for side, game := range s.games {
		prog, err := load.Game(ctx, load.Config{Dir: game.Root, Package: game.Package, Env: game.Env})
		for i := range differences {
			if d := &differences[i]; d.Kind == State && err == nil {
				*[2]*[]Line{&d.WrittenBefore, &d.WrittenAfter}[side] = diff.Writers(prog, d.fields[side])
			}
		}
	}
}
