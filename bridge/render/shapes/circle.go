package shapes

import (
	"image/color"
	"math"
	"sync/atomic"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/vector"

	"github.com/molt/molt/bridge/render/internal/quad"
	"github.com/molt/molt/bridge/render/internal/queue"
)

// FillCircle stands for vector.FillCircle and vector.DrawFilledCircle.
func (b *Batch) FillCircle(dst *ebiten.Image, cx, cy, r float32, clr color.Color, antialias bool) {
	rim := b.rim(dst, r, antialias)
	if rim == nil {
		if speck := math.Pi*float64(r) <= 2; !speck || !b.holds(antialias) { // a speck has no triangle, so no place in the order
			b.Flush()
		}
		vector.DrawFilledCircle(dst, cx, cy, r, clr, antialias) //nolint:staticcheck // 2.8 has only this name.
		return
	}
	m, paint := b.mesh(dst, cx, cy, r, clr, len(rim), 3*(len(rim)-2))
	for i := range m.Vertices {
		paint.put(&m.Vertices[i], cx+r*rim[i].cos, cy+r*rim[i].sin)
	}
	// A fan around the first corner.
	for fan, corner := m.Indices, m.First+1; len(fan) >= 3; fan, corner = fan[3:], corner+1 {
		fan[0], fan[1], fan[2] = m.First, corner+1, corner
	}
}

// StrokeCircle stands for [vector.StrokeCircle].
func (b *Batch) StrokeCircle(dst *ebiten.Image, cx, cy, r, strokeWidth float32, clr color.Color, antialias bool) {
	outer, inner := r+strokeWidth/2, r-strokeWidth/2
	rim := b.rim(dst, outer, antialias)
	// The releases differ on when a thick stroke becomes a disc.
	if thin := 0 < strokeWidth && strokeWidth < r; rim == nil || !thin || 2*len(rim) > maxCorners {
		b.Flush()
		vector.StrokeCircle(dst, cx, cy, r, strokeWidth, clr, antialias)
		return
	}
	m, paint := b.mesh(dst, cx, cy, outer, clr, 2*len(rim), 6*len(rim))
	for i := range len(m.Vertices) / 2 {
		paint.put(&m.Vertices[2*i], cx+outer*rim[i].cos, cy+outer*rim[i].sin)
		paint.put(&m.Vertices[2*i+1], cx+inner*rim[i].cos, cy+inner*rim[i].sin)
		this, next := m.First+uint16(2*i), m.First+uint16(2*i+2)
		if i == len(rim)-1 {
			next = m.First
		}
		*(*[6]uint16)(m.Indices[6*i:]) = [6]uint16{this, this + 1, next, this + 1, next, next + 1}
	}
}

// A direction points from a circle's centre to one corner of its rim.
type direction struct{ cos, sin float32 }

// maxCorners lets a disc fit in one call. It is reached at a radius of 326, and by a ring at half that.
const maxCorners = queue.MaxVertices

// rims holds the directions for each number of corners, since the sines are most of a circle's cost.
var rims [maxCorners + 1]atomic.Pointer[[]direction]

// rim returns the corners that the engine gives a circle, or nil if the circle is left to the engine.
func (b *Batch) rim(dst *ebiten.Image, r float32, antialias bool) []direction {
	corners := math.Ceil(math.Pi * float64(r))
	if fits := corners >= 3 && corners <= maxCorners; !fits || !b.holds(antialias) || quad.Texture(dst) == nil {
		return nil
	}
	cached := &rims[int(corners)]
	if rim := cached.Load(); rim != nil {
		return *rim
	}
	rim := make([]direction, int(corners))
	for i := range rim {
		sin, cos := math.Sincos(float64(i) * (2 * math.Pi / corners))
		rim[i] = direction{float32(cos), float32(sin)}
	}
	cached.Store(&rim)
	return rim
}

// A paint is what the vertices of one shape have in common.
type paint struct{ srcX, srcY, r, g, b, a float32 }

func (p *paint) put(v *ebiten.Vertex, x, y float32) {
	v.DstX, v.DstY, v.SrcX, v.SrcY = x, y, p.srcX, p.srcY
	v.ColorR, v.ColorG, v.ColorB, v.ColorA = p.r, p.g, p.b, p.a
}

// mesh makes room for a circle that has a rim.
func (b *Batch) mesh(dst *ebiten.Image, cx, cy, r float32, clr color.Color, vertices, indices int) (queue.Mesh, paint) {
	red, green, blue, alpha := clr.RGBA()
	box := quad.Rect{Left: cx - r, Top: cy - r, Right: cx + r, Bottom: cy + r}
	m := b.queue().AddMesh(&queue.Run{Dst: dst, Source: quad.Texture(white)}, box, vertices, indices)
	const full = 0xffff
	return m, paint{1 + m.ShiftX, 1 + m.ShiftY, float32(red) / full, float32(green) / full, float32(blue) / full, float32(alpha) / full}
}
