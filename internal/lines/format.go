package lines

import (
	"bytes"
	"go/format"
	"strings"
)

var byteOrderMark = []byte("\uFEFF")

// FormatChanged returns the Go source edited, with gofmt's layout on the lines that differ from original,
// and original's own bytes on all the others. How edited itself is laid out does not matter. Line
// endings and a byte order mark are as in original.
func FormatChanged(original, edited []byte) ([]byte, error) {
	after, err := gofmt(edited)
	if err != nil {
		return nil, err
	}
	source := bytes.TrimPrefix(original, byteOrderMark)
	mark := bytes.Clone(original[:len(original)-len(source)])
	if before, err := gofmt(source); err == nil {
		merged := merge(source, Split(before), Split(after))
		// Lines are paired by a heuristic, so the result counts only if it is the same program.
		if again, err := gofmt(merged); err == nil && bytes.Equal(again, after) {
			return append(mark, merged...), nil
		}
	}
	return append(mark, EndingLike(source, after)...), nil
}

// gofmt formats source until it stays as it is, which some comments need two passes for.
func gofmt(source []byte) ([]byte, error) {
	once, err := format.Source(EndingLike(nil, bytes.TrimPrefix(source, byteOrderMark)))
	if err != nil {
		return nil, err
	}
	return format.Source(once)
}

// merge makes in source the change from before, which is source formatted, to after.
func merge(source []byte, before, after []string) []byte {
	own := Split(source)
	inSource := pair(WithoutSpace(before), WithoutSpace(own))
	inAfter := pair(before, after)
	var out []byte
	// Go from each line boundary that all three texts share to the next.
	from, fromOwn, fromAfter := 0, 0, 0
	emit := func(to, toOwn, toAfter int) {
		text := strings.Join(after[fromAfter:toAfter], "")
		if len(out) > 0 && out[len(out)-1] != '\n' && text != "" {
			out = append(out, EndingLike(source, []byte("\n"))...)
		}
		if text == strings.Join(before[from:to], "") {
			out = append(out, strings.Join(own[fromOwn:toOwn], "")...)
		} else {
			out = append(out, EndingLike(source, []byte(text))...)
		}
		from, fromOwn, fromAfter = to, toOwn, toAfter
	}
	for i := range inSource {
		if s, a := inSource[i], inAfter[i]; s.shared && a.shared {
			emit(i, s.first, a.first)
			emit(i, s.last, a.last)
		}
	}
	return out
}

// A boundary is where the start of a line lies in another text. Lines that only the other text has there
// run from first to last. A boundary inside a hunk is not shared.
type boundary struct {
	first, last int
	shared      bool
}

// pair returns the boundary in b of each line of a, and of a's end.
func pair(a, b []string) []boundary {
	bounds := make([]boundary, len(a)+1)
	line, shift := 0, 0
	for _, h := range append(Diff(a, b), Hunk{len(a) + 1, len(a) + 1, 0, 0}) {
		for ; line <= min(h.Start, len(a)); line++ {
			bounds[line] = boundary{line + shift, line + shift, true}
		}
		if h.Start == h.End && h.Start <= len(a) {
			bounds[h.Start].last = h.NewEnd
		}
		line, shift = max(line, h.End), h.NewEnd-h.End
	}
	return bounds
}
