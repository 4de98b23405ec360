package diff

import (
	"fmt"
	"image"
	"image/color"
	"image/draw"
)

// Pixels describes the first pixel in which two pictures differ.
func Pixels(before, after *image.RGBA) Change {
	if before.Rect != after.Rect {
		size := func(m *image.RGBA) string { return fmt.Sprintf("%d by %d", m.Rect.Dx(), m.Rect.Dy()) }
		return Change{Path: "the screen's size", Values: [2]string{size(before), size(after)}}
	}
	first, n := 0, 0
	for i := len(before.Pix) - 4; i >= 0; i -= 4 {
		if [4]byte(before.Pix[i:]) != [4]byte(after.Pix[i:]) {
			first, n = i, n+1
		}
	}
	return Change{
		Path:   fmt.Sprintf("the pixel at %d, %d (of %s)", first%before.Stride/4, first/before.Stride, Count(n, "that differs", "that differ")),
		Values: [2]string{fmt.Sprintf("#%x", before.Pix[first:first+4]), fmt.Sprintf("#%x", after.Pix[first:first+4])},
	}
}

// gap is the width of the bars between the panels of a triptych.
const gap = 8

// Triptych shows before, after and their difference side by side. In the
// third panel, the pixels that differ are red and the rest are dimmed.
func Triptych(before, after *image.RGBA) *image.RGBA {
	panel := before.Rect.Union(after.Rect)
	step := image.Pt(panel.Dx()+gap, 0)
	out := image.NewRGBA(panel.Union(panel.Add(step.Mul(2))))
	draw.Draw(out, out.Rect, image.White, image.Point{}, draw.Src)
	for y := range panel.Dy() {
		for x := range panel.Dx() {
			a, b := before.RGBAAt(x, y), after.RGBAAt(x, y)
			mark := color.RGBA{a.R / 4, a.G / 4, a.B / 4, 0}
			if a != b {
				mark = color.RGBA{R: 0xff}
			}
			for i, c := range []color.RGBA{a, b, mark} {
				c.A = 0xff // over black, as a window shows it
				out.SetRGBA(x+i*step.X, y, c)
			}
		}
	}
	return out
}
