package input

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/molt/molt/internal/suggest"
	"github.com/molt/molt/internal/verify/internal/harness/probe/wire"
)

// MaxFrames is the longest recording, over a month of play.
const MaxFrames = 200_000_000

// A Reader plays a recording back. It holds one line at a time.
type Reader struct {
	// Seed is that of the recorded run.
	Seed uint64
	// Last is the frame of the last event read, and Ended says that it was the end.
	Last  int
	Ended bool

	name     string
	lines    *bufio.Scanner
	line     int
	controls []string
	verb     string // of the event that waits for frame Last; empty at the end of the file
	argument string
	frame    int
	input    wire.Input
}

// NewReader reads the head of the recording that errors will call name. It
// takes the given keys, or any if there are none.
func NewReader(name string, in io.Reader, keys []string) (*Reader, error) {
	r := &Reader{name: name, lines: bufio.NewScanner(transform.NewReader(in, unicode.BOMOverride(transform.Nop)))}
	if len(keys) > 0 {
		r.controls = slices.DeleteFunc(slices.Concat(keys, wire.MouseButtons), func(name string) bool { return name == "" })
	}
	line, err := r.nextLine()
	if err != nil {
		return nil, err
	}
	switch number, ok := strings.CutPrefix(strings.ToLower(strings.Join(strings.Fields(line), " ")), magic+" "); {
	case !ok:
		return nil, r.errorf("this is not a recording, which starts with %q", fmt.Sprint(magic, " ", version))
	case number != strconv.Itoa(version):
		return nil, r.errorf("the recording has version %.20s, and this molt reads version %d", number, version)
	}
	if line, err = r.nextLine(); err != nil {
		return nil, err
	}
	if word, seed := cutWord(line); strings.EqualFold(word, "seed") {
		if r.Seed, err = strconv.ParseUint(seed, 10, 64); err != nil {
			return nil, r.errorf("the seed %.40q is not a whole number", seed)
		}
		return r, r.nextEvent()
	}
	return r, r.parseEvent(line)
}

// Next returns the next frame's input. After the last event, the controls stay as they are.
func (r *Reader) Next(wire.Frame) (wire.Input, error) {
	r.frame++
	r.input = wire.Input{Held: slices.Clone(r.input.Held), Cursor: r.input.Cursor}
	for r.verb != "" && r.Last <= r.frame {
		if err := r.applyEvent(); err != nil {
			return wire.Input{}, err
		}
		if err := r.nextEvent(); err != nil {
			return wire.Input{}, err
		}
	}
	return r.input, nil
}

// Check reads to the end, and returns the first fault.
func (r *Reader) Check() (err error) {
	for r.verb != "" && err == nil {
		r.frame = r.Last
		_, err = r.Next(wire.Frame{})
	}
	return err
}

// nextLine returns the next line that is not blank or a comment, or "" at the end.
func (r *Reader) nextLine() (string, error) {
	for r.line++; r.lines.Scan(); r.line++ {
		if line := strings.TrimSpace(r.lines.Text()); line != "" && line[0] != '#' {
			return line, nil
		}
	}
	if errors.Is(r.lines.Err(), bufio.ErrTooLong) {
		return "", r.errorf("the line is longer than %d bytes", bufio.MaxScanTokenSize)
	}
	return "", r.lines.Err()
}

func (r *Reader) nextEvent() error {
	line, err := r.nextLine()
	if err != nil {
		return err
	}
	return r.parseEvent(line)
}

func (r *Reader) parseEvent(line string) error {
	if r.verb = ""; line == "" {
		return nil
	}
	number, rest := cutWord(line)
	frame, err := strconv.Atoi(number)
	verb, argument := cutWord(rest)
	switch {
	case r.Ended:
		return r.errorf("the recording goes on after its end")
	case err != nil || frame < 0 || frame > MaxFrames:
		return r.errorf("%.40q is not a frame's number, up to %d", number, MaxFrames)
	case frame < r.Last:
		return r.errorf("frame %d comes after frame %d; put the lines in order", frame, r.Last)
	case verb == "":
		return r.errorf("nothing follows the frame's number")
	}
	r.Last, r.verb, r.argument = frame, strings.ToLower(verb), argument
	return nil
}

func (r *Reader) applyEvent() (err error) {
	in := &r.input
	switch r.verb {
	case "press", "release":
		control, err := r.control()
		if in.Held = without(in.Held, []string{control}); r.verb == "press" {
			in.Held = append(in.Held, control)
			slices.Sort(in.Held)
		}
		return err
	case "cursor":
		x, y := cutWord(r.argument)
		var errY error
		in.Cursor.X, err = strconv.Atoi(x)
		if in.Cursor.Y, errY = strconv.Atoi(y); err != nil || errY != nil {
			return r.errorf("cursor needs two whole numbers, and has %.40q", r.argument)
		}
	case "wheel":
		x, y := cutWord(r.argument)
		var errY error
		in.WheelX, err = strconv.ParseFloat(x, 64)
		in.WheelY, errY = strconv.ParseFloat(y, 64)
		if sum := in.WheelX + in.WheelY; err != nil || errY != nil || math.IsNaN(sum) || math.IsInf(sum, 0) {
			return r.errorf("wheel needs two numbers, and has %.40q", r.argument)
		}
	case "type":
		text, err := strconv.Unquote(r.argument)
		if err != nil {
			return r.errorf("type needs text in double quotes, and has %.40s", r.argument)
		}
		in.Text += text
	case "end":
		r.Ended = true
	default:
		return r.errorf("%.40q is none of press, release, cursor, wheel, type and end", r.verb)
	}
	return nil
}

// control returns the name of the event's key or button, as the engine spells it.
func (r *Reader) control() (string, error) {
	if r.argument == "" || strings.ContainsAny(r.argument, " \t") {
		return "", r.errorf("%s needs the name of one key or mouse button", r.verb)
	}
	if r.controls == nil {
		return r.argument, nil
	}
	written := strings.ToLower(r.argument)
	if i := slices.IndexFunc(r.controls, func(name string) bool { return strings.EqualFold(name, written) }); i >= 0 {
		return r.controls[i], nil
	}
	// Most often a part was left out, as in Up for ArrowUp.
	likely := slices.DeleteFunc(slices.Clone(r.controls), func(name string) bool { return !strings.Contains(strings.ToLower(name), written) })
	hint := cmp.Or(suggest.Hint(written, likely), suggest.Hint(written, r.controls))
	return "", r.errorf("no key or button is called %.40q%s", r.argument, hint)
}

func (r *Reader) errorf(format string, args ...any) error {
	return fmt.Errorf("%s:%d: %s", r.name, r.line, fmt.Sprintf(format, args...))
}

func cutWord(s string) (word, rest string) {
	if i := strings.IndexAny(s, " \t"); i >= 0 {
		return s[:i], strings.TrimSpace(s[i:])
	}
	return s, ""
}
