package grid

import "image"

// None stands for no row.
const None = -1

// A List keeps a scrolling list's place between frames.
type List struct {
	top      int
	dragging bool
	reveal   bool
}

// Rows is what a list shows in one frame. Only the visible rows are asked for.
type Rows struct {
	Title    Line
	Len      int
	Line     func(row int) Line
	Selected int // or None
}

// Lines returns rows that are already made, with none selected.
func Lines(title Line, lines []Line) Rows {
	return Rows{Title: title, Len: len(lines), Line: func(row int) Line { return lines[row] }, Selected: None}
}

// Reveal makes the next frame scroll to the selected row.
func (l *List) Reveal() { l.reveal = true }

// Show draws the list in area, and returns the row that the user picked, or None.
func (l *List) Show(g *Grid, area image.Rectangle, rows Rows) (picked int) {
	heading := image.Rect(area.Min.X, area.Min.Y, area.Max.X, area.Min.Y+1)
	g.Fill(heading, Heading)
	g.Write(indent(heading), rows.Title)
	body := image.Rectangle{Min: area.Min.Add(image.Pt(0, 1)), Max: area.Max.Sub(image.Pt(1, 0))}
	if body.Empty() {
		return None
	}
	scrollbar := image.Rect(body.Max.X, body.Min.Y, area.Max.X, body.Max.Y)
	l.scroll(g.Input, body, scrollbar, rows)

	picked = None
	for row := l.top; row < min(l.top+body.Dy(), rows.Len); row++ {
		y := body.Min.Y + row - l.top
		line := image.Rect(body.Min.X, y, body.Max.X, y+1)
		hovered := g.Input.Cursor.In(line)
		g.highlight(line, row == rows.Selected, hovered)
		g.Write(indent(line), rows.Line(row))
		if hovered && g.Input.Clicked {
			picked, g.focused = row, l
		}
	}
	if g.focused == l && g.Input.Move != 0 && rows.Len > 0 {
		picked = min(max(rows.Selected+g.Input.Move, 0), rows.Len-1)
	}

	g.Fill(scrollbar, Track)
	if hidden := rows.Len - body.Dy(); hidden > 0 {
		thumb := max(body.Dy()*body.Dy()/rows.Len, 1)
		y := body.Min.Y + (body.Dy()-thumb)*l.top/hidden
		g.Fill(image.Rect(scrollbar.Min.X, y, scrollbar.Max.X, y+thumb), Bar)
	}
	return picked
}

func (l *List) scroll(in Input, body, scrollbar image.Rectangle, rows Rows) {
	hidden := max(rows.Len-body.Dy(), 0)
	l.dragging = in.Clicked && in.Cursor.In(scrollbar) || l.dragging && in.Held
	switch {
	case l.dragging:
		l.top = hidden * (in.Cursor.Y - body.Min.Y) / max(body.Dy()-1, 1)
	case in.Cursor.In(body.Union(scrollbar)):
		l.top += in.Scroll
	}
	if l.reveal && rows.Selected != None {
		l.top, l.reveal = min(max(l.top, rows.Selected-body.Dy()+1), rows.Selected), false
	}
	l.top = min(max(l.top, 0), hidden)
}

func indent(area image.Rectangle) image.Rectangle {
	area.Min.X++
	return area
}
