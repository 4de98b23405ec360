package canvas_test

import (
	"image"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/molt/molt/internal/verify/internal/harness/probe/canvas"
)

var screen = image.Rect(0, 0, 100, 100)

func newImage(pixel ...byte) *canvas.Image {
	m := new(canvas.Image)
	m.Init(1, 1)
	m.Write(pixel, image.Rect(0, 0, 1, 1))
	return m
}

// at returns a call that draws a small triangle at each x.
func at(xs ...float32) *canvas.Draw {
	d := &canvas.Draw{
		Stride: 12, Clip: screen, Shader: canvas.Shader{Source: 1, NoCustom: true, Plain: true},
		Sources: []*canvas.Image{newImage(1, 2, 3, 4)}, Regions: []image.Rectangle{image.Rect(0, 0, 1, 1)},
	}
	for _, x := range xs {
		for _, corner := range [][2]float32{{x, 0}, {x + 5, 0}, {x, 5}} {
			d.Indices = append(d.Indices, uint32(len(d.Indices)))
			d.Vertices = append(d.Vertices, corner[0], corner[1], 0, 0, 1, 1, 1, 1, 0, 0, 0, 0)
		}
	}
	return d
}

func history(draws ...*canvas.Draw) canvas.History {
	var m canvas.Image
	m.Init(screen.Dx(), screen.Dy())
	for _, d := range draws {
		m.Draw(d)
	}
	return m.History
}

func changed(change func(*canvas.Draw)) canvas.History {
	d := at(0, 10)
	change(d)
	return history(d)
}

func TestWhatDrawsTheSameHasTheSameHistory(t *testing.T) {
	want := history(at(0, 10))
	assert.Equal(t, want, history(at(0), at(10)), "split into calls")
	assert.Equal(t, want, history(at(-50, 0, 10, 500)), "with triangles off the screen")
	assert.Equal(t, want, changed(func(d *canvas.Draw) { d.Vertices[9] = 7 }), "with a stale custom value")
	assert.Equal(t, want, changed(func(d *canvas.Draw) { d.Regions[0].Max.X = 9 }), "from a larger region")
	assert.Equal(t, want, changed(func(d *canvas.Draw) { d.Vertices[0] = float32(math.Copysign(0, -1)) }), "at -0")
}

func TestWhatMayDrawOtherwiseHasAnotherHistory(t *testing.T) {
	seen := []uint64{history(at(0, 10)).Set}
	for i, change := range []func(*canvas.Draw){
		func(d *canvas.Draw) { d.Vertices[1] = 1e-6 },
		func(d *canvas.Draw) { d.Vertices[14] = 1 },
		func(d *canvas.Draw) { d.Vertices[7] = 0.5 },
		func(d *canvas.Draw) { d.Style = 1 },
		func(d *canvas.Draw) { d.Clip.Max.X = 50 },
		func(d *canvas.Draw) { d.Uniforms = []uint32{1} },
		func(d *canvas.Draw) { d.Sources[0] = newImage(1, 2, 3, 5) },
		func(d *canvas.Draw) { d.Shader = canvas.Shader{Source: 9} },
		func(d *canvas.Draw) { d.Shader, d.Vertices[9] = canvas.Shader{Source: 9}, 7 },
		func(d *canvas.Draw) { d.Shader, d.Regions[0].Max.X = canvas.Shader{Source: 9}, 9 },
	} {
		got := changed(change).Set
		assert.NotContains(t, seen, got, "change %d", i)
		seen = append(seen, got)
	}
}

func TestOrderShowsInOneHashOnly(t *testing.T) {
	a, b := history(at(0, 10)), history(at(10, 0))
	assert.NotEqual(t, a.Ordered, b.Ordered)
	assert.Equal(t, a.Set, b.Set)
}

func TestPixelsCanBeReadBackUntilTrianglesAreDrawn(t *testing.T) {
	var m canvas.Image
	m.Init(screen.Dx(), screen.Dy())
	m.Fill([4]float32{1, 0, 0, 1}, screen)
	m.Write([]byte{1, 2, 3, 4}, image.Rect(6, 5, 7, 6))
	pixels := make([]byte, 8)
	assert.True(t, m.Read(pixels, image.Rect(5, 5, 7, 6)))
	assert.Equal(t, []byte{255, 0, 0, 255, 1, 2, 3, 4}, pixels)

	m.Draw(at(0))
	assert.False(t, m.Read(pixels, image.Rect(5, 5, 7, 6)))
	m.Clear()
	assert.True(t, m.Read(pixels, image.Rect(5, 5, 7, 6)))
	assert.Zero(t, slices.Max(pixels))
	assert.Equal(t, history(), m.History)
}
