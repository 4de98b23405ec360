//go:build !purego

package render

import (
	"unsafe"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/molt/molt/bridge/render/internal/quad"
)

// A placing holds the kernel's constants, each laid out as a vector register.
type placing struct {
	sample Sprite
	moved  bool

	viewAC, viewBD, viewT [2]float64
	toCorner              [2]float64 // from the image's centre

	source        quad.Rect
	size          [4]float32 // w, w, h, h
	shortestEdge  [4]float32
	middle, sides [4]float32 // of the screen: twice its centre, and its size with a margin
}

//nolint:unused // The assembly uses them.
const (
	quadX      = unsafe.Offsetof(quad.Quad{}.X)
	quadSource = unsafe.Offsetof(quad.Quad{}.Source)
	quadColor  = unsafe.Offsetof(quad.Quad{}.Color)
	quadSize   = unsafe.Sizeof(quad.Quad{})
)

// placeAlike does what block.place does, for as long as the sprites have the
// look and plainly need no DrawImage. There must be a quad for each entry.
func placeAlike(quads []quad.Quad, entries []entry, s *stage, l *look) (read, written int) {
	w, h, v, screen := l.source.Right-l.source.Left, l.source.Bottom-l.source.Top, s.view, s.bounds
	p := placing{
		sample: Sprite{Image: l.image, Layer: l.layer, Blend: l.run.Blend, Filter: l.run.Filter},
		moved:  s.moved, viewAC: [2]float64{v.A, v.C}, viewBD: [2]float64{v.B, v.D}, viewT: [2]float64{v.TX, v.TY},
		toCorner: [2]float64{-float64(w) / 2, -float64(h) / 2},
		source:   l.source, size: [4]float32{w, w, h, h},
		middle: [4]float32{screen.Left + screen.Right, screen.Top + screen.Bottom},
		sides:  [4]float32{screen.Right - screen.Left + 2, screen.Bottom - screen.Top + 2},
	}
	if l.run.Filter == ebiten.FilterLinear {
		p.shortestEdge = [4]float32{w/2 + 1, w/2 + 1} // as in MayUseMipmap
	}
	return placeSSE2(quads[:len(entries)], entries, &p)
}

//go:noescape
func placeSSE2(quads []quad.Quad, entries []entry, p *placing) (read, written int)
