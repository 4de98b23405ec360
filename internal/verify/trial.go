package verify

import (
	"cmp"
	"context"
	"errors"
	"os"

	"github.com/molt/molt/internal/verify/internal/diff"
	"github.com/molt/molt/internal/verify/internal/harness/probe/pin"
	"github.com/molt/molt/internal/verify/internal/harness/probe/wire"
	"github.com/molt/molt/internal/verify/internal/input"
	"github.com/molt/molt/internal/verify/internal/live"
)

// A trial plays the original, a second run of it and the port from the start,
// until they part or the frames are used up. Each frame of the original is
// compared with its twin's first, and only then with the port's.
type trial struct {
	*session
	before, after *live.Process
	twin          *live.Process // nil once it has parted from before
	matching      *diff.Matching
	unread        string           // the type of an ebiten.Game whose state cannot be read
	ignored       []string         // see ignoreAddresses
	generator     *input.Generator // nil for a recording

	taboos   input.Taboos
	cutShort bool // the generated input ended the game

	differences []Difference
	// unrepeated is how the twin first differed, in more than the order of its
	// draws, and shuffled the first frame in which it differed in that alone.
	unrepeated   *Difference
	unrepeatedAt int
	shuffled     int

	work    []SystemRun
	picture string
}

func (t *trial) run(ctx context.Context) (err error) {
	var games cast
	defer games.close(&err)
	config := t.config(wire.Compare)
	if t.before, err = games.join(ctx, t.games[diff.Before], config); err != nil {
		return err
	}
	if t.after, err = games.join(ctx, t.games[diff.After], config); err != nil {
		return err
	}
	// The twin alone gets other bytes from crypto/rand and another order of
	// pointer-keyed maps, to show whether they matter.
	config.Entropy, config.Backwards = 1, true
	if t.twin, err = games.join(ctx, t.games[diff.Before], config); err != nil {
		return err
	}
	if err := games.await(); err != nil {
		return err
	}
	t.unread = cmp.Or(t.before.Frame.Unread, t.after.Frame.Unread)

	var source player
	if t.Input == "" {
		t.generator = input.NewGenerator(t.Seed, t.taboos)
		source = t.generator
	} else {
		if _, err := checkRecording(t.Input, t.before.Frame.Keys); err != nil {
			return err
		}
		recording, err := openReplay(t.Input, t.before.Frame.Keys)
		if err != nil {
			return err
		}
		defer recording.Close()
		source = recording
	}
	if err := t.playAll(ctx, source); err != nil {
		return err
	}
	if len(t.differences) > 0 {
		// Later runs are compared with this hash, so it must be made as theirs will be.
		err = t.rehash(t.before, diff.Before)
	}
	if t.Pixels && (t.Picture != "" || len(t.differences) > 0) {
		err = errors.Join(err, t.takePicture())
	}
	return err
}

func (t *trial) playAll(ctx context.Context, source player) (err error) {
	file, err := os.Create(t.played())
	if err != nil {
		return err
	}
	played := input.NewWriter(file, t.Seed)
	defer func() { err = errors.Join(err, played.End(), file.Close()) }()

	for ctx.Err() == nil {
		tell(t.Progress, "comparing", t.before.Played, t.Frames)
		if err := t.compare(); err != nil || t.isOver() {
			return err
		}
		in, err := source.Next(t.before.Frame)
		if err != nil {
			return err
		}
		played.Add(in)
		if err := t.play(in); err != nil {
			return err
		}
	}
	return ctx.Err()
}

// thoroughEvery is how often all state is read, in frames.
const thoroughEvery = 32

// play plays one frame in all three games at once.
func (t *trial) play(in wire.Input) error {
	effort := wire.Quick
	if frame := t.before.Played + 1; frame%thoroughEvery == 0 || frame == t.Frames {
		effort = wire.Thorough
	}
	t.before.Step(wire.Command{Input: in, Effort: effort})
	t.after.Step(wire.Command{Input: in, Effort: effort})
	if t.twin == nil {
		return cast{t.before, t.after}.await()
	}
	// While the port has the original's state, that shows that the state repeats.
	if effort == wire.Quick && len(t.suspects()) == 0 {
		effort = wire.None
	}
	t.twin.Step(wire.Command{Input: in, Effort: effort})
	err := cast{t.before, t.after, t.twin}.await()
	if effort == wire.None && t.before.Frame.State == t.after.Frame.State && len(t.suspects()) == 0 {
		t.twin.Frame.State = t.before.Frame.State
	}
	return err
}

func (t *trial) isOver() bool {
	return len(t.differences) > 0 || t.before.Ending != nil || t.before.Played == t.Frames || t.restless()
}

func (t *trial) restless() bool {
	return len(sighted(t.before, pin.Restless))+len(sighted(t.after, pin.Restless)) > 0
}

// compare compares the frame that has just been played.
func (t *trial) compare() (err error) {
	if t.restless() {
		return nil
	}
	t.countWork()
	if t.twin != nil {
		noise, err := t.differ(t.before, t.twin, diff.Before)
		switch {
		case err != nil:
			return err
		case len(noise) == 1 && noise[0].Kind == Drawing && noise[0].OrderOnly:
			t.shuffled = cmp.Or(t.shuffled, t.before.Played)
		case len(noise) > 0:
			t.unrepeated, t.unrepeatedAt, t.twin = &noise[0], t.before.Played, nil
		}
	}
	t.differences, err = t.differ(t.before, t.after, diff.After)
	return err
}

func (t *trial) countWork() {
	if t.work == nil {
		t.work = make([]SystemRun, len(t.games[diff.After].Systems))
	}
	for i, entities := range t.after.Frame.Systems {
		if run := &t.work[i]; entities > 0 {
			run.Frames, run.Entities, run.Peak = run.Frames+1, run.Entities+entities, max(run.Peak, entities)
		}
	}
}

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
