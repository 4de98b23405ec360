package quad

import (
	"image"
	"math"
	"math/rand/v2"
	"testing"
	"unsafe"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

//go:linkname engineVertices github.com/hajimehoshi/ebiten/v2/internal/graphics.QuadVerticesFromSrcAndMatrix
func engineVertices(dst []float32, sx0, sy0, sx1, sy1, a, b, c, d, tx, ty, cr, cg, cb, ca float32)

//go:linkname engineMipmapLevel github.com/hajimehoshi/ebiten/v2/internal/mipmap.mipmapLevelFromDistance
func engineMipmapLevel(dx0, dy0, dx1, dy1, sx0, sy0, sx1, sy1 float32) int

// randomQuads favours the values at which snapping changes its answer.
func randomQuads(n int) []Quad {
	r := rand.New(rand.NewPCG(1, 2))
	number := func(scale float64) float32 {
		x := float32(r.NormFloat64() * scale)
		sixteenth := float32(math.Round(float64(x)*16) / 16)
		return []float32{x, x, x, sixteenth, math.Nextafter32(sixteenth, -1e9), x * 1e-12, x * 0}[r.IntN(7)]
	}
	quads := make([]Quad, n)
	for i := range quads {
		corner := image.Pt(r.IntN(100), r.IntN(100))
		quads[i] = Quad{
			A: number(1), B: number(1), C: number(1), D: number(1), X: number(300), Y: number(30000),
			Source: RectOf(image.Rectangle{Min: corner, Max: corner.Add(image.Pt(r.IntN(70), r.IntN(70)))}),
			Color:  [4]float32{r.Float32(), r.Float32(), r.Float32(), r.Float32()},
		}
	}
	return quads
}

func TestVerticesAreTheEnginesBitForBit(t *testing.T) {
	quads := randomQuads(200_000)
	for name, expand := range map[string]func([]ebiten.Vertex, []Quad){"default": Expand, "scalar": expandScalar} {
		t.Run(name, func(t *testing.T) {
			got := make([]ebiten.Vertex, 4*len(quads))
			expand(got, quads)
			for i, q := range quads {
				var want [48]float32
				s, c := q.Source, q.Color
				engineVertices(want[:], s.Left, s.Top, s.Right, s.Bottom, q.A, q.B, q.C, q.D, q.X, q.Y, c[0], c[1], c[2], c[3])
				if *(*[48]uint32)(unsafe.Pointer(&want)) != *(*[48]uint32)(unsafe.Pointer(&got[4*i])) {
					require.Failf(t, "vertices differ", "%+v\nwant %v\ngot  %v", q, want, got[4*i:4*i+4])
				}
			}
		})
	}
}

func TestNoMipmapIsMissed(t *testing.T) {
	cleared := 0
	for _, q := range randomQuads(200_000) {
		if !q.Regular() || q.MayUseMipmap() || float64(q.A)*float64(q.D)-float64(q.B)*float64(q.C) >= 0.9992 {
			continue
		}
		cleared++
		var v [4]ebiten.Vertex
		Expand(v[:], []Quad{q})
		if engineMipmapLevel(v[0].DstX, v[0].DstY, v[1].DstX, v[1].DstY, v[0].SrcX, v[0].SrcY, v[1].SrcX, v[1].SrcY) != 0 {
			require.Failf(t, "the top edge asks for a mipmap", "%+v", q)
		}
	}
	assert.Greater(t, cleared, 10_000)
}

func TestRegular(t *testing.T) {
	source := Rect{Right: 10, Bottom: 10}
	assert.True(t, (&Quad{A: 1, D: -1, X: -5000, Source: source}).Regular())
	for name, q := range map[string]Quad{
		"flat":     {A: 1, Source: source},
		"far":      {A: 1, D: 1, Y: 1e7, Source: source},
		"huge":     {A: 1e6, D: 1, Source: source},
		"infinite": {A: 1, D: 1, X: float32(math.Inf(1)), Source: source},
		"NaN":      {A: float32(math.NaN()), D: 1},
	} {
		assert.False(t, q.Regular(), name)
	}
}

func TestTexture(t *testing.T) {
	require.True(t, engineKnown)
	whole := ebiten.NewImage(8, 8)
	part := whole.SubImage(image.Rect(1, 1, 7, 7)).(*ebiten.Image)
	shifted := ebiten.NewImageWithOptions(image.Rect(1, 1, 5, 5), nil)

	assert.Same(t, whole, Texture(whole))
	assert.Same(t, whole, Texture(part.SubImage(image.Rect(2, 2, 3, 3)).(*ebiten.Image)))
	assert.Nil(t, Texture(nil))
	assert.Nil(t, Texture(new(ebiten.Image)))
	assert.Nil(t, Texture(shifted))
	assert.Nil(t, Texture(shifted.SubImage(image.Rect(2, 2, 3, 3)).(*ebiten.Image)))
}

func BenchmarkExpand(b *testing.B) {
	quads := randomQuads(64)
	vertices := make([]ebiten.Vertex, 4*len(quads))
	b.Run("baseline", func(b *testing.B) {
		for b.Loop() {
			expandScalar(vertices, quads)
		}
	})
	b.Run("molt", func(b *testing.B) {
		for b.Loop() {
			Expand(vertices, quads)
		}
	})
}
