package input

import (
	"bufio"
	"fmt"
	"io"
	"slices"

	"github.com/molt/molt/internal/verify/internal/harness/probe/wire"
)

const (
	magic = "molt input"
	// version 2 added touches, the gamepad, and further plays.
	version = 2
)

// Write writes the recording as text.
func (r *Recording) Write(out io.Writer) error {
	w := bufio.NewWriter(out)
	fmt.Fprintf(w, "%s %d\nseed %d\n", magic, version, r.Seed)
	for i, tape := range r.Plays {
		if i > 0 {
			fmt.Fprintln(w, restart)
		}
		var last wire.Input
		for _, e := range tape.events {
			writeFrame(w, e.frame, last, e.input)
			last = e.input
		}
		fmt.Fprintln(w, tape.Frames, "end")
	}
	return w.Flush()
}

func writeFrame(w io.Writer, frame int, last, in wire.Input) {
	line := func(words ...any) { fmt.Fprintln(w, append([]any{frame}, words...)...) }
	if in.Cursor != last.Cursor {
		line("cursor", in.Cursor.X, in.Cursor.Y)
	}
	if in.Plugged && !last.Plugged {
		line("plug")
	}
	for _, control := range without(last.Held, in.Held) {
		line("release", control)
	}
	for _, control := range without(in.Held, last.Held) {
		line("press", control)
	}
	for i, value := range in.Axes {
		if value != last.Axes[i] {
			line("axis", wire.PadAxes[i], value)
		}
	}
	if last.Plugged && !in.Plugged {
		line("unplug")
	}
	for _, old := range last.Touches {
		if !slices.ContainsFunc(in.Touches, func(t wire.Touch) bool { return t.ID == old.ID }) {
			line("lift", old.ID)
		}
	}
	for _, touch := range without(in.Touches, last.Touches) {
		line("touch", touch.ID, touch.At.X, touch.At.Y)
	}
	if in.WheelX != 0 || in.WheelY != 0 {
		line("wheel", in.WheelX, in.WheelY)
	}
	if in.Text != "" {
		line("type", fmt.Sprintf("%q", in.Text))
	}
}

// without returns the elements of a that are not in b.
func without[E comparable](a, b []E) []E {
	return slices.DeleteFunc(slices.Clone(a), func(e E) bool { return slices.Contains(b, e) })
}
