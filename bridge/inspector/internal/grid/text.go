package grid

// A TextBox is a line that the user types into.
type TextBox struct {
	Text    string
	focused bool
	// replace makes the next character take the place of the text.
	replace bool
}

// maxTyped is far more than a number or a few names need.
const maxTyped = 100

// Focus starts typing over text.
func (b *TextBox) Focus(text string) { *b = TextBox{text, true, text != ""} }

// Blur ends the typing.
func (b *TextBox) Blur() { b.focused = false }

// Focused reports whether the box takes the keys.
func (b *TextBox) Focused() bool { return b.focused }

// Type gives the input to a focused box. Enter and Escape are for the caller to act on.
func (b *TextBox) Type(in Input) {
	if !b.focused || in.Typed == "" && in.Erased == 0 {
		return
	}
	if b.replace && in.Erased == 0 {
		b.Text = ""
	}
	text := []rune(b.Text)
	text = append(text[:max(len(text)-in.Erased, 0)], []rune(in.Typed)...)
	b.Text, b.replace = string(text[:min(len(text), maxTyped)]), false
}

// Span returns the box at a width, with the end of its text in view, or with hint if it is empty.
func (b *TextBox) Span(hint string, width int) Span {
	ink, paper, text := Plain, Track, []rune(b.Text)
	switch {
	case b.focused:
		ink, paper, text = Accent, Selected, append(text, '_')
	case len(text) == 0:
		ink, text = Dim, []rune(hint)
	}
	span := ink.Format("%-*s", max(width, 0), string(text[max(len(text)-max(width, 0), 0):]))
	span.Paper = paper
	return span
}
