package canvas

import (
	"image"

	"github.com/molt/molt/internal/verify/internal/harness/probe/mix"
)

// A Shader is what the canvas knows of a shader.
type Shader struct {
	Source uint64 // a hash of its text
	// NoCustom says that it does not read a vertex's custom values, which the engine leaves stale.
	NoCustom bool
	// Plain shaders do not read the source's region either.
	Plain bool
}

// A Draw is one call of the engine's lowest drawing function.
type Draw struct {
	// A vertex is x and y, u and v, a colour, and custom values up to Stride.
	Vertices []float32
	Stride   int
	Indices  []uint32

	Clip     image.Rectangle
	Sources  []*Image
	Regions  []image.Rectangle
	Shader   Shader
	Uniforms []uint32
	Style    uint64 // the blend, fill rule and anti-aliasing
}

const builtinFloats = 8

// A Triangle is one that was drawn, with enough to describe it.
type Triangle struct {
	Hash    uint64
	Source  uint64 // the history of the first source image
	Corners [3][2]float32
	Texel   [2]float32 // of the first corner
	Color   [4]float32 // of the first corner
}

// Draw adds the triangles of d. Those that lie outside its clip do not count,
// so a game may cull them.
func (m *Image) Draw(d *Draw) {
	m.shadow.drawn = true
	if !Follow {
		return
	}
	common, source := d.common()
	floats := d.Stride
	if d.Shader.NoCustom {
		floats = builtinFloats
	}
	left, top := float32(d.Clip.Min.X), float32(d.Clip.Min.Y)
	right, bottom := float32(d.Clip.Max.X), float32(d.Clip.Max.Y)
	for i := 0; i+2 < len(d.Indices); i += 3 {
		a := d.Vertices[int(d.Indices[i])*d.Stride:][:floats]
		b := d.Vertices[int(d.Indices[i+1])*d.Stride:][:floats]
		c := d.Vertices[int(d.Indices[i+2])*d.Stride:][:floats]
		if a[0] < left && b[0] < left && c[0] < left || a[0] > right && b[0] > right && c[0] > right ||
			a[1] < top && b[1] < top && c[1] < top || a[1] > bottom && b[1] > bottom && c[1] > bottom {
			continue
		}
		shape := mix.Pair(mix.Pair(vertexHash(a), vertexHash(b)), vertexHash(c))
		set := mix.Pair(common.Set, shape)
		m.History.add(mix.Pair(common.Ordered, shape), set)
		if m.Log != nil {
			corners := [3][2]float32{[2]float32(a), [2]float32(b), [2]float32(c)}
			*m.Log = append(*m.Log, Triangle{set, source, corners, [2]float32(a[2:]), [4]float32(a[4:])})
		}
	}
}

// common hashes what the triangles of d share, and gives its first source's history.
func (d *Draw) common() (common History, source uint64) {
	h := mix.Words(d.Style, d.Shader.Source, rectHash(d.Clip))
	for _, uniform := range d.Uniforms {
		h = mix.Pair(h, uint64(uniform))
	}
	if !d.Shader.Plain {
		for _, region := range d.Regions {
			h = mix.Pair(h, rectHash(region))
		}
	}
	common = History{h, h}
	for i, src := range d.Sources {
		if src == nil {
			continue
		}
		if i == 0 {
			source = src.History.Set
		}
		common.Ordered = mix.Pair(common.Ordered, src.History.Ordered+uint64(i))
		common.Set = mix.Pair(common.Set, src.History.Set+uint64(i))
	}
	return common, source
}

func vertexHash(v []float32) uint64 {
	h := mix.Pair(mix.Pair(pack(v[0], v[1]), pack(v[2], v[3])), mix.Pair(pack(v[4], v[5]), pack(v[6], v[7])))
	for i := builtinFloats; i+1 < len(v); i += 2 {
		h = mix.Pair(h, pack(v[i], v[i+1]))
	}
	return h
}

// cells is how many cells span the longer side of a screen.
const cells = 32

// Cell numbers the part of a screen that a point lies in. A button takes up a few.
func Cell(point, screen image.Point) int {
	side := max(screen.X, screen.Y)/cells + 1
	return point.Y/side*cells + point.X/side
}

// Spots returns the middle of one triangle for each cell of the screen that has
// any. The choice does not depend on their order.
func Spots(triangles []Triangle, screen image.Point) (spots []image.Point) {
	var chosen [cells * cells]*Triangle
	for i := range triangles {
		t := &triangles[i]
		if at := t.middle(); at.In(image.Rectangle{Max: screen}) {
			if cell := &chosen[Cell(at, screen)]; *cell == nil || t.Hash < (*cell).Hash {
				*cell = t
			}
		}
	}
	for _, t := range &chosen {
		if t != nil {
			spots = append(spots, t.middle())
		}
	}
	return spots
}

func (t *Triangle) middle() image.Point {
	c := &t.Corners
	return image.Pt(int(c[0][0]+c[1][0]+c[2][0])/3, int(c[0][1]+c[1][1]+c[2][1])/3)
}
