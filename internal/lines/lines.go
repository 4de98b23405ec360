// Package lines compares texts line by line, and keeps the layout of the lines that an edit left alone.
package lines

import (
	"bytes"
	"slices"
	"strings"

	"github.com/pmezard/go-difflib/difflib"
)

// Split returns the lines of a text, each with its line ending.
func Split(text []byte) []string { return slices.Collect(strings.Lines(string(text))) }

// A Hunk says that the lines from Start to End gave way to the new lines from NewStart to NewEnd.
type Hunk struct{ Start, End, NewStart, NewEnd int }

// Diff returns where two lists of lines differ, in order. However many hunks there are, each stays
// small, which is not so of the diff in x/tools.
func Diff(before, after []string) []Hunk {
	var hunks []Hunk
	for _, op := range difflib.NewMatcher(before, after).GetOpCodes() {
		if op.Tag != 'e' {
			hunks = append(hunks, Hunk{op.I1, op.I2, op.J1, op.J2})
		}
	}
	return hunks
}

// WithoutSpace returns the lines with their white space taken out, to compare them whatever their layout.
func WithoutSpace(lines []string) []string {
	bare := make([]string, len(lines))
	for i, line := range lines {
		bare[i] = strings.Join(strings.Fields(line), "")
	}
	return bare
}

// EndingLike returns text with the line ending that most lines of model have.
func EndingLike(model, text []byte) []byte {
	text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
	if 2*bytes.Count(model, []byte("\r\n")) <= bytes.Count(model, []byte("\n")) {
		return text
	}
	return bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n"))
}
