// Package grid lays out an interface as a grid of characters. It is redrawn
// from nothing in each frame, and knows no engine.
package grid

import (
	"image"
	"strings"
)

// Ink is the colour of a character.
type Ink uint8

// The inks.
const (
	Plain Ink = iota
	Dim
	Accent
	Object // whatever belongs to the objects
	Entity // whatever belongs to the ECS
	Warning
)

// Paper is the colour behind a character.
type Paper uint8

// The papers.
const (
	Clear Paper = iota
	Heading
	Hovered
	Selected
	Track
	Bar
)

// A Cell is one place in the grid.
type Cell struct {
	Rune  rune
	Ink   Ink
	Paper Paper
}

// Input is what the user did since the last frame.
type Input struct {
	Cursor  image.Point // in cells
	Clicked bool
	Held    bool
	Scroll  int // rows; positive is down
	Move    int // rows by which the keyboard moves the selection

	Typed         string
	Erased        int // presses of Backspace
	Enter, Escape bool
}

// A Grid is one frame of the interface.
type Grid struct {
	Input Input

	size    image.Point
	cells   []Cell
	focused *List
}

// Reset empties the grid and gives it a size.
func (g *Grid) Reset(size image.Point) {
	g.size = size
	g.cells = append(g.cells[:0], make([]Cell, size.X*size.Y)...)
}

// Bounds returns the grid's extent in cells.
func (g *Grid) Bounds() image.Rectangle { return image.Rectangle{Max: g.size} }

// Row returns the cells of row y.
func (g *Grid) Row(y int) []Cell { return g.cells[y*g.size.X:][:g.size.X] }

// Fill gives an area a paper.
func (g *Grid) Fill(area image.Rectangle, paper Paper) {
	area = area.Intersect(g.Bounds())
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			g.Row(y)[x].Paper = paper
		}
	}
}

// Write puts a line in the first row of area. A line that is cut short ends in a "»".
func (g *Grid) Write(area image.Rectangle, line Line) {
	if area = area.Intersect(g.Bounds()); area.Empty() {
		return
	}
	row, x := g.Row(area.Min.Y)[area.Min.X:area.Max.X], 0
	for _, span := range line {
		for _, r := range span.Text {
			if x == len(row) {
				if r == ' ' {
					continue
				}
				row[x-1].Rune, row[x-1].Ink = '»', Dim
				return
			}
			row[x].Rune, row[x].Ink = r, span.Ink
			if span.Paper != Clear {
				row[x].Paper = span.Paper
			}
			x++
		}
	}
}

// Button writes a label at *at, moves *at past it, and reports whether it was clicked.
func (g *Grid) Button(at *image.Point, label string, on bool) bool {
	area := image.Rectangle{Min: *at, Max: at.Add(image.Pt(len(label)+2, 1))}
	at.X = area.Max.X
	hovered := g.Input.Cursor.In(area)
	g.highlight(area, on, hovered)
	g.Write(area, Line{Plain.Of(" " + label)})
	return hovered && g.Input.Clicked
}

func (g *Grid) highlight(area image.Rectangle, selected, hovered bool) {
	if selected {
		g.Fill(area, Selected)
	} else if hovered {
		g.Fill(area, Hovered)
	}
}

// String returns the grid's characters, a line for each row.
func (g *Grid) String() string {
	var text strings.Builder
	for y := range g.size.Y {
		for _, cell := range g.Row(y) {
			text.WriteRune(max(cell.Rune, ' '))
		}
		text.WriteByte('\n')
	}
	return text.String()
}
