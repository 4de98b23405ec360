package verify

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/molt/molt/internal/verify/internal/cover"
	"github.com/molt/molt/internal/verify/internal/diff"
	"github.com/molt/molt/internal/verify/internal/harness/probe/pin"
	"github.com/molt/molt/internal/verify/internal/harness/probe/wire"
	"github.com/molt/molt/internal/verify/internal/input"
	"github.com/molt/molt/internal/verify/internal/live"
	"github.com/molt/molt/internal/verify/internal/search"
)

// A script says how one play goes.
type script struct {
	// tape gives the input, or else generate makes the player. Either way, the play has tape.Frames.
	tape     input.Tape
	generate func() *input.Generator
	// closeFrom, if not zero, is the frame from which even a large state is compared in each.
	closeFrom int
}

// A trial plays the original and the port from the start, until they part or the frames are used up.
type trial struct {
	*session
	script
	search.Play   // what has been played
	before, after *live.Process
	generator     *input.Generator // nil for a tape

	differences []Difference
	// unrepeated is how the original differed from itself when the differences were put to the test.
	unrepeated *Difference
	byMapOrder bool // that took another order of its maps
	fleeting   bool // the port did not differ again

	// unseen counts the frames up to the last played in which the state was not compared, and objects is its size when it last was.
	unseen, objects int
	lastEffort      wire.Effort

	updating time.Duration // roughly how long the frames' Updates took
	picture  string
}

func (t *trial) run(ctx context.Context) (err error) {
	var games cast
	defer games.close(&err)
	if t.before, t.after, err = t.startBoth(ctx, &games, false); err != nil {
		return err
	}
	t.unread = cmp.Or(t.before.Frame.Unread, t.after.Frame.Unread)
	if t.generate != nil {
		t.generator = t.generate()
	}
	if err := t.playAll(ctx); err != nil {
		return err
	}
	if t.needsCloserLook() {
		return nil
	}
	if len(t.differences) > 0 {
		err = t.confirm(ctx)
	}
	if t.Pixels && (t.Picture != "" || len(t.differences) > 0 && !t.needsRetry()) {
		err = errors.Join(err, t.takePicture())
	}
	return err
}

// startBoth starts the two versions, and waits for their set-up.
func (t *trial) startBoth(ctx context.Context, games *cast, originalBackwards bool) (before, after *live.Process, err error) {
	config := t.config(wire.Compare)
	config.Backwards = originalBackwards
	if before, err = games.join(ctx, t.games[diff.Before], config); err != nil {
		return nil, nil, err
	}
	config.Backwards = false
	if after, err = games.join(ctx, t.games[diff.After], config); err != nil {
		return nil, nil, err
	}
	return before, after, games.await()
}

func (t *trial) playAll(ctx context.Context) (err error) {
	for ctx.Err() == nil {
		frame := t.before.Played
		tell(t.Progress, "comparing", frame, t.tape.Frames)
		if t.restless() {
			return nil
		}
		t.noteWhatRan()
		t.RandSum, t.Listens = t.RandSum+t.after.Frame.RandSum, t.Listens || t.after.Frame.Asked.Any()
		t.updating += min(t.before.Frame.Update, t.after.Frame.Update)
		t.differences, err = t.differ(t.before, t.after, diff.After)
		t.survey.Add(t.before.Frame.Survey)
		if err != nil || len(t.differences) > 0 || t.before.Ending != nil || frame == t.tape.Frames {
			return err
		}
		if t.before.Frame.Objects > 0 {
			t.unseen, t.objects = 0, t.before.Frame.Objects
		}
		in := t.tape.At(frame + 1)
		if t.generator != nil {
			in = t.generator.Next(t.before.Frame)
		}
		t.Tape.Add(in)
		if t.lastEffort = t.effort(frame + 1); t.lastEffort == wire.None {
			t.unseen, t.largeState = t.unseen+1, true
		}
		if err := (cast{t.before, t.after}).play(in, t.lastEffort); err != nil {
			return err
		}
	}
	return ctx.Err()
}

// objectsAFrame is how many objects are read in an average frame, at most twice over. Each takes
// a lookup, and a collision library's grid of a million would make a play last many minutes.
const objectsAFrame = 10_000

func (t *trial) effort(frame int) wire.Effort {
	every := t.objects / objectsAFrame
	if t.closeFrom > 0 && frame >= t.closeFrom {
		every = 1
	}
	switch {
	case frame == t.tape.Frames:
		return wire.Thorough
	case t.unseen+1 < every:
		return wire.None
	case t.unseen > 0 || frame%wire.ThoroughEvery == 0:
		return wire.Thorough
	}
	return wire.Quick
}

// needsCloserLook reports whether the two may have parted in a frame whose state was not compared.
func (t *trial) needsCloserLook() bool {
	return len(t.differences) > 0 && t.unseen > 0 && t.closeFrom == 0
}

func (t *trial) restless() bool {
	return len(sighted(t.before, pin.Restless))+len(sighted(t.after, pin.Restless)) > 0
}

func (t *trial) noteWhatRan() {
	for side, p := range []*live.Process{t.before, t.after} {
		for _, m := range p.Frame.Milestones {
			block := cover.Block{Side: side, Number: m.Block}
			t.Milestones = append(t.Milestones, search.Milestone{Block: block, Frame: p.Played, Count: m.Frames})
			t.tracker.Mark(block)
		}
	}
	for i, entities := range t.after.Frame.Systems {
		if run := &t.work[i]; entities > 0 {
			run.Frames, run.Entities, run.Peak = run.Frames+1, run.Entities+entities, max(run.Peak, entities)
		}
	}
}

// parted reports whether the trial has settled that the two cannot be called the same.
func (t *trial) parted() bool { return len(t.differences) > 0 || t.restless() }

// quitByInput reports whether both games ended early on a generated key or
// click, and gives the taboos that would keep them playing.
func (t *trial) quitByInput() (input.Taboos, bool) {
	ending := t.before.Ending
	if t.generator == nil || ending == nil || ending.Way == live.Hangs || len(t.differences) > 0 {
		return input.Taboos{}, false
	}
	return t.generator.Blame()
}

// sighted lists the places at which a game caused an event.
func sighted(p *live.Process, event pin.Event) (places []string) {
	for _, s := range p.Sightings {
		if s.Event == event {
			places = append(places, s.Place)
		}
	}
	return places
}
