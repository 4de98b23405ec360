// Package input makes what the player does in a run: by chance, or from a
// recording, which is a text file such as this one.
//
//	molt input 1
//	seed 7
//	12 press Space
//	15 release Space
//	20 cursor 100 200
//	30 wheel 0 -1
//	31 type "abc"
//	600 end
package input

import (
	"bufio"
	"fmt"
	"io"
	"slices"

	"github.com/molt/molt/internal/verify/internal/harness/probe/wire"
)

const (
	magic   = "molt input"
	version = 1
)

// A Writer writes a recording.
type Writer struct {
	out   *bufio.Writer
	frame int
	last  wire.Input
}

// NewWriter starts the recording of a run with the seed.
func NewWriter(out io.Writer, seed uint64) *Writer {
	w := &Writer{out: bufio.NewWriter(out)}
	fmt.Fprintf(w.out, "%s %d\nseed %d\n", magic, version, seed)
	return w
}

// Add writes the next frame's input.
func (w *Writer) Add(in wire.Input) {
	w.frame++
	if in.Cursor != w.last.Cursor {
		fmt.Fprintln(w.out, w.frame, "cursor", in.Cursor.X, in.Cursor.Y)
	}
	for _, control := range without(w.last.Held, in.Held) {
		fmt.Fprintln(w.out, w.frame, "release", control)
	}
	for _, control := range without(in.Held, w.last.Held) {
		fmt.Fprintln(w.out, w.frame, "press", control)
	}
	if in.WheelX != 0 || in.WheelY != 0 {
		fmt.Fprintln(w.out, w.frame, "wheel", in.WheelX, in.WheelY)
	}
	if in.Text != "" {
		fmt.Fprintf(w.out, "%d type %q\n", w.frame, in.Text)
	}
	w.last = in
}

// End ends the recording, and returns the first error in writing it.
func (w *Writer) End() error {
	fmt.Fprintln(w.out, w.frame, "end")
	return w.out.Flush()
}

// without returns the controls of a that are not in b.
func without(a, b []string) []string {
	return slices.DeleteFunc(slices.Clone(a), func(control string) bool { return slices.Contains(b, control) })
}
