package quad

import (
	"math"

	"github.com/hajimehoshi/ebiten/v2"
)

// Expand writes four vertices for each regular quad: top left, top right,
// bottom left, bottom right.
func Expand(vertices []ebiten.Vertex, quads []Quad) {
	expand(vertices[:4*len(quads)], quads)
}

// Indices returns the triangles of n quads, in DrawImage's order.
func Indices(n int) []uint16 {
	indices := make([]uint16, 0, 6*n)
	for i := range n {
		v := uint16(4 * i)
		indices = append(indices, v, v+1, v+2, v+1, v+2, v+3)
	}
	return indices
}

func expandScalar(vertices []ebiten.Vertex, quads []Quad) {
	for i := range quads {
		q, v := &quads[i], (*[4]ebiten.Vertex)(vertices[4*i:])
		s := q.Source
		w, h := s.Right-s.Left, s.Bottom-s.Top
		// Where Go fuses a product with a sum, it must fuse the same ones here
		// as in the engine, so the sums keep the engine's order of terms.
		acrossX, downX, acrossY, downY := q.A*w, q.B*h, q.C*w, q.D*h
		q.corner(&v[0], q.X, q.Y, s.Left, s.Top)
		q.corner(&v[1], acrossX+q.X, acrossY+q.Y, s.Right, s.Top)
		q.corner(&v[2], downX+q.X, downY+q.Y, s.Left, s.Bottom)
		q.corner(&v[3], acrossX+downX+q.X, acrossY+downY+q.Y, s.Right, s.Bottom)
	}
}

func (q *Quad) corner(v *ebiten.Vertex, x, y, srcX, srcY float32) {
	v.DstX, v.DstY, v.SrcX, v.SrcY = snap(x), snap(y), srcX, srcY
	v.ColorR, v.ColorG, v.ColorB, v.ColorA = q.Color[0], q.Color[1], q.Color[2], q.Color[3]
}

// stops holds where DrawImage puts a corner, by the sixteenth of a pixel that
// it falls in. The last is for a tiny negative, whose fraction rounds to one.
var stops = [17]float32{
	0, 0, 0,
	5. / 16, 5. / 16, 5. / 16, 5. / 16, 5. / 16,
	11. / 16, 11. / 16, 11. / 16, 11. / 16, 11. / 16,
	1, 1, 1, 1,
}

func snap(x float32) float32 {
	whole := float32(math.Floor(float64(x)))
	return whole + stops[int((x-whole)*16)]
}
