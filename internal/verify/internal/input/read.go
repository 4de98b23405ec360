package input

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/molt/molt/internal/verify/internal/harness/probe/wire"
)

// MaxFrames is the longest play, over a month.
const MaxFrames = 200_000_000

// restart is the line between two plays.
const restart = "restart"

type reader struct {
	Recording
	controls []string // nil if any will do
	started  bool     // a line has followed the first
	input    wire.Input
}

// Read reads the recording that errors will call name. It takes the given keys, or any if there are none.
func Read(name string, in io.Reader, keys []string) (*Recording, error) {
	r := &reader{}
	if len(keys) > 0 {
		r.controls = without(slices.Concat(keys, wire.MouseButtons, wire.PadButtons), []string{""})
	}
	lines, number := bufio.NewScanner(transform.NewReader(in, unicode.BOMOverride(transform.Nop))), 1
	for ; lines.Scan(); number++ {
		if line := strings.TrimSpace(lines.Text()); line != "" && line[0] != '#' {
			if err := r.line(line); err != nil {
				return nil, fmt.Errorf("%s:%d: %w", name, number, err)
			}
		}
	}
	err := lines.Err()
	if errors.Is(err, bufio.ErrTooLong) {
		err = fmt.Errorf("the line is longer than %d bytes", bufio.MaxScanTokenSize)
	} else if err == nil && r.Plays == nil {
		err = r.head("")
	}
	if err != nil {
		return nil, fmt.Errorf("%s:%d: %w", name, number, err)
	}
	return &r.Recording, nil
}

func (r *reader) head(line string) error {
	switch number, ok := strings.CutPrefix(strings.ToLower(strings.Join(strings.Fields(line), " ")), magic+" "); {
	case !ok:
		return fmt.Errorf("this is not a recording, which starts with %q", fmt.Sprint(magic, " ", version))
	case number != "1" && number != strconv.Itoa(version):
		return fmt.Errorf("the recording has version %.20s, and this molt reads versions up to %d", number, version)
	}
	r.Plays, r.Open = []Tape{{}}, true
	return nil
}

func (r *reader) line(line string) (err error) {
	if r.Plays == nil {
		return r.head(line)
	}
	first, rest := cutWord(line)
	started := r.started
	r.started = true
	switch {
	case !started && strings.EqualFold(first, "seed"):
		if r.Seed, err = strconv.ParseUint(rest, 10, 64); err != nil {
			return fmt.Errorf("the seed %.40q is not a whole number", rest)
		}
		return nil
	case strings.EqualFold(line, restart) && r.Open:
		return errors.New("the play before a restart needs an end")
	case strings.EqualFold(line, restart):
		r.Plays, r.Open, r.input = append(r.Plays, Tape{}), true, wire.Input{}
		return nil
	}
	tape := &r.Plays[len(r.Plays)-1]
	frame, err := strconv.Atoi(first)
	verb, argument := cutWord(rest)
	switch {
	case !r.Open:
		return errors.New("the recording goes on after its end")
	case err != nil || frame < 0 || frame > MaxFrames:
		return fmt.Errorf("%.40q is not a frame's number, up to %d", first, MaxFrames)
	case max(frame, 1) < tape.Frames:
		return fmt.Errorf("frame %d comes after frame %d; put the lines in order", frame, tape.Frames)
	case verb == "":
		return errors.New("nothing follows the frame's number")
	}
	// Frame 0 has no input, so its events count for the first.
	if frame = max(frame, 1); frame > tape.Frames {
		r.input = tape.At(frame)
	}
	if err := r.apply(strings.ToLower(verb), argument); err != nil {
		return err
	}
	tape.set(frame, r.input)
	return nil
}

func cutWord(s string) (word, rest string) {
	if i := strings.IndexAny(s, " \t"); i >= 0 {
		return s[:i], strings.TrimSpace(s[i:])
	}
	return s, ""
}
