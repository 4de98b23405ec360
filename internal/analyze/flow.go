package analyze

import (
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/molt/molt/internal/port/report"
)

// The flow's columns, from left to right.
const (
	inputColumn = iota
	writerColumn
	dataColumn
	readerColumn
	columnCount
)

var columnTitles = [columnCount]string{"outside values", "writes", "data", "only reads"}

// Sizes in pixels. The text is monospaced, so its width is known.
const (
	letterWidth = 7.3
	lineHeight  = 17
	padding     = 9
	rowGap      = 12
	columnGap   = 64
	titleHeight = 26
	wrapAt      = 30 // letters
)

// A flow is a drawing of how a type's data would move after the port.
type flow struct {
	Width, Height int
	Titles        []label
	Boxes         []*box
	Arrows        []arrow

	columns [columnCount][]*box
}

type label struct {
	X, Y int
	Text string
}

type box struct {
	X, Y, Width, Height int
	Kind                string // a class of the style sheet
	text                []string
}

type arrow struct {
	from, to *box
	Kind     string
	Both     bool // it reads what it writes
}

func newFlow(t report.Type) *flow {
	f := &flow{}
	data := groups(t)
	for _, g := range data {
		kind := "component"
		if g.Stays {
			kind = "object"
		}
		f.add(dataColumn, kind, append([]string{g.Name}, wrap(g.Fields, wrapAt)...)...)
	}
	connect := func(b *box, kind string, reads, writes []string) {
		for i, g := range data {
			switch stored := f.columns[dataColumn][i]; {
			case overlap(g.Fields, writes):
				f.Arrows = append(f.Arrows, arrow{b, stored, kind, overlap(g.Fields, reads)})
			case overlap(g.Fields, reads):
				f.Arrows = append(f.Arrows, arrow{stored, b, kind, false})
			}
		}
	}
	for _, s := range t.Systems {
		system := f.add(writerColumn, "system", s.Name, "system")
		connect(system, "system", s.Reads, s.Writes)
		for _, input := range s.Inputs {
			f.Arrows = append(f.Arrows, arrow{f.add(inputColumn, "input", input), system, "system", false})
		}
	}
	for _, use := range t.Uses {
		switch {
		case becomesSystem(t, use):
		case len(use.Writes) > 0:
			connect(f.add(writerColumn, "function", shortName(use.Function)), "function", use.Reads, use.Writes)
		default:
			connect(f.add(readerColumn, "function", shortName(use.Function)), "function", use.Reads, nil)
		}
	}
	f.place()
	return f
}

// becomesSystem reports whether a system takes over all that the function writes.
func becomesSystem(t report.Type, use report.Use) bool {
	return len(use.Writes) > 0 && slices.ContainsFunc(t.Passes, func(p report.Pass) bool {
		return p.System != "" && len(p.Kept) == 0 && slices.Contains(p.Calls, use.Function)
	})
}

// add returns the column's box with this text, which it makes if there is none.
func (f *flow) add(column int, kind string, text ...string) *box {
	if i := slices.IndexFunc(f.columns[column], func(b *box) bool { return slices.Equal(b.text, text) }); i >= 0 && column == inputColumn {
		return f.columns[column][i]
	}
	b := &box{Kind: kind, text: text, Height: len(text)*lineHeight + padding}
	f.columns[column], f.Boxes = append(f.columns[column], b), append(f.Boxes, b)
	return b
}

// place stacks each column's boxes, and centres the columns on each other.
func (f *flow) place() {
	var heights [columnCount]int
	for i, column := range f.columns {
		for _, b := range column {
			heights[i] += b.Height + rowGap
		}
	}
	f.Height = titleHeight + slices.Max(heights[:])
	x := 1
	for i, column := range f.columns {
		if len(column) == 0 {
			continue
		}
		width := textWidth(columnTitles[i])
		for _, b := range column {
			for _, line := range b.text {
				width = max(width, textWidth(line)+2*padding)
			}
		}
		f.Titles = append(f.Titles, label{x, lineHeight - 4, columnTitles[i]})
		y := (titleHeight + f.Height - heights[i]) / 2
		for _, b := range column {
			b.X, b.Y, b.Width = x, y, width
			y += b.Height + rowGap
		}
		f.Width = x + width + 1
		x += width + columnGap
	}
}

// Lines returns the box's text, placed.
func (b *box) Lines() []label {
	var lines []label
	for i, text := range b.text {
		lines = append(lines, label{b.X + padding, b.Y + (i+1)*lineHeight, text})
	}
	return lines
}

// Path returns a curve between the sides of the two boxes that face each other.
func (a arrow) Path() string {
	x1, x2 := a.from.X+a.from.Width, a.to.X
	if a.from.X > a.to.X {
		x1, x2 = a.from.X, a.to.X+a.to.Width
	}
	y1, y2, middle := a.from.facing(a.to), a.to.facing(a.from), (x1+x2)/2
	return fmt.Sprintf("M%d %d C%d %d %d %d %d %d", x1, y1, middle, y1, middle, y2, x2, y2)
}

// facing returns the height at which an arrow to other meets b. It leans toward other, so that arrows fan out.
func (b *box) facing(other *box) int {
	centre, reach := b.Y+b.Height/2, b.Height/2-6
	return centre + min(max((other.Y+other.Height/2-centre)/5, -reach), reach)
}

func textWidth(text string) int { return int(float64(utf8.RuneCountInString(text))*letterWidth) + 1 }

// wrap sets words in lines of up to so many letters.
func wrap(names []string, letters int) []string {
	var lines []string
	for _, name := range names {
		if last := len(lines) - 1; last >= 0 && len(lines[last])+len(name) < letters {
			lines[last] += " " + name
		} else {
			lines = append(lines, name)
		}
	}
	return lines
}

func overlap(a, b []string) bool {
	return slices.ContainsFunc(a, func(name string) bool { return slices.Contains(b, name) })
}
