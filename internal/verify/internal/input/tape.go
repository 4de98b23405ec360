// Package input makes what the player does in a run: by chance, or from a
// recording, which is a text file such as this one.
//
//	molt input 2
//	seed 7
//	12 press Space
//	15 release Space
//	20 cursor 100 200
//	30 wheel 0 -1
//	31 type "abc"
//	600 end
package input

import (
	"slices"
	"sort"

	"github.com/molt/molt/internal/verify/internal/harness/probe/wire"
)

// A Recording holds the input of one or more plays, each from the game's start.
type Recording struct {
	Seed  uint64
	Plays []Tape
	// Open says that the last play has no end, so that it may go on after its last event.
	Open bool
}

// A Tape holds the input of one play.
type Tape struct {
	Frames int
	events []event // only for the frames in which something happens
}

type event struct {
	frame int
	input wire.Input
}

// Add appends a frame.
func (t *Tape) Add(in wire.Input) { t.set(t.Frames+1, in) }

// set makes a frame the last, and gives it its input.
func (t *Tape) set(frame int, in wire.Input) {
	if n := len(t.events); n > 0 && t.events[n-1].frame == frame {
		t.events = t.events[:n-1]
	}
	if !equal(in, t.At(frame)) {
		t.events = append(t.events, event{frame, in})
	}
	t.Frames = frame
}

func equal(a, b wire.Input) bool {
	return a.Cursor == b.Cursor && a.WheelX == b.WheelX && a.WheelY == b.WheelY && a.Text == b.Text &&
		a.Plugged == b.Plugged && a.Axes == b.Axes && slices.Equal(a.Held, b.Held) && slices.Equal(a.Touches, b.Touches)
}

// At returns a frame's input. After the last event, the controls stay as they are.
func (t Tape) At(frame int) wire.Input {
	events := t.Cut(frame).events
	if len(events) == 0 {
		return wire.Input{}
	}
	last := events[len(events)-1]
	if last.frame != frame {
		last.input.WheelX, last.input.WheelY, last.input.Text = 0, 0, ""
	}
	return last.input
}

// Cut returns the first frames, as a tape that can be added to.
func (t Tape) Cut(frames int) Tape {
	n := sort.Search(len(t.events), func(i int) bool { return t.events[i].frame > frames })
	return Tape{Frames: frames, events: t.events[:n:n]}
}
