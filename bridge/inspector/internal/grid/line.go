package grid

import (
	"fmt"
	"math"
	"strings"
)

// A Line is one row of text.
type Line []Span

// A Span is a run of text in one colour.
type Span struct {
	Text  string
	Ink   Ink
	Paper Paper
}

// Of returns text in this ink.
func (i Ink) Of(text string) Span { return Span{Text: text, Ink: i} }

// Format returns formatted text in this ink.
func (i Ink) Format(format string, args ...any) Span { return i.Of(fmt.Sprintf(format, args...)) }

// Column returns text in this ink, padded or cut to width, and then a space.
func (i Ink) Column(text string, width int) Span {
	if runes := []rune(text); len(runes) > width {
		text = string(runes[:max(width-1, 0)]) + "»"
	}
	return i.Format("%-*s ", width, text)
}

// Meter returns a bar of the given width that is filled by share, from 0 to 1.
func Meter(share float64, width int) Line {
	filled := 0
	if share > 0 {
		filled = int(math.Ceil(min(share, 1) * float64(width)))
	}
	return Line{{Text: strings.Repeat(" ", filled), Paper: Bar}, {Text: strings.Repeat(" ", width-filled), Paper: Track}}
}
