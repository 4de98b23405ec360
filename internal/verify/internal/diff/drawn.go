package diff

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/molt/molt/internal/verify/internal/harness/probe/canvas"
)

// Triangles describes the first difference in what two sides drew on the screen.
func Triangles(before, after []canvas.Triangle) Change {
	i := 0
	for i < len(before) && i < len(after) && before[i].Hash == after[i].Hash {
		i++
	}
	if i == len(before) && i == len(after) {
		return Change{Path: "what Fill, Set, WritePixels or DrawFinalScreen put on the screen", Values: [2]string{"one picture", "another"}}
	}
	path := fmt.Sprintf("triangle %d on the screen", i+1)
	if i == len(before) || i == len(after) {
		return Change{Path: "the screen", Values: [2]string{Count(len(before), "triangle", "triangles"), Count(len(after), "triangle", "triangles")}}
	}
	for _, aspect := range []func(canvas.Triangle) string{
		func(t canvas.Triangle) string { return fmt.Sprintf("at %v, %v", t.Corners[0][0], t.Corners[0][1]) },
		func(t canvas.Triangle) string { return fmt.Sprint("corners ", t.Corners) },
		func(t canvas.Triangle) string { return fmt.Sprintf("from image #%06x", t.Source>>40) },
		func(t canvas.Triangle) string { return fmt.Sprintf("from %v, %v of its image", t.Texel[0], t.Texel[1]) },
		func(t canvas.Triangle) string { return fmt.Sprint("colour ", t.Color) },
	} {
		if a, b := aspect(before[i]), aspect(after[i]); a != b {
			return Change{Path: path, Values: [2]string{a, b}}
		}
	}
	return Change{Path: path, Values: [2]string{"one blend, filter, shader or clip", "another"}}
}

var sourceLine = regexp.MustCompile(`\S+\.go:\d+`)

// WithoutLines masks the places in the source that package log prints, since a port moves them.
func WithoutLines(text string) string { return sourceLine.ReplaceAllString(text, "FILE:LINE") }

// Output describes the first line in which two texts differ.
func Output(name, before, after string) (Change, bool) {
	if before == after {
		return Change{}, false
	}
	a := strings.SplitAfter(WithoutLines(before), "\n")
	b := strings.SplitAfter(WithoutLines(after), "\n")
	for i := range min(len(a), len(b)) {
		if a[i] == b[i] {
			continue
		}
		change := Change{Path: name, Values: excerpts(a[i], b[i])}
		if isPermutation(a, b) {
			change.Reordered = name
		}
		return change, true
	}
	return Change{}, false
}
