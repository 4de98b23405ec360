package render_test

import (
	"image"
	"image/color"
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/molt/molt/bridge/internal/frametest"
	"github.com/molt/molt/bridge/render"
)

const (
	benchSprites = 50_000
	benchWidth   = 640
	benchHeight  = 480
)

// benchImage is small, because only the rasteriser's time grows with its size.
var benchImage = sync.OnceValue(func() *ebiten.Image {
	img := image.NewRGBA(image.Rect(0, 0, 4, 4))
	img.Set(1, 1, color.White)
	return ebiten.NewImageFromImage(img)
})

type placement struct{ x, y, angle float64 }

func placements() []placement {
	r := rand.New(rand.NewPCG(1, 1))
	all := make([]placement, benchSprites)
	for i := range all {
		all[i] = placement{r.Float64() * benchWidth, r.Float64() * benchHeight, r.Float64() * 2 * math.Pi}
	}
	return all
}

func (p placement) options(op *ebiten.DrawImageOptions) *ebiten.DrawImageOptions {
	op.GeoM.Reset()
	op.GeoM.Rotate(p.angle)
	op.GeoM.Translate(p.x, p.y)
	return op
}

// measure reports the median time that draw takes in a frame of the real
// engine. Rasterising, the graphics card's job, falls between the timings.
func measure(b *testing.B, draw func(screen *ebiten.Image)) {
	screen := ebiten.NewImage(benchWidth, benchHeight)
	defer screen.Deallocate() // each live texture slows every DrawImage
	frame := func() (took time.Duration) {
		frametest.Frame(func() {
			start := time.Now()
			draw(screen)
			took = time.Since(start)
			screen.At(0, 0) // waits for the rasteriser
		})
		return took
	}
	for range 4 { // the engine's queues grow to their size
		frame()
	}
	var times []time.Duration
	for b.Loop() {
		times = append(times, frame())
	}
	slices.Sort(times)
	b.ReportMetric(float64(times[len(times)/2]), "ns/op")
}

func drawEach(src *ebiten.Image, all []placement) func(*ebiten.Image) {
	return func(screen *ebiten.Image) {
		var op ebiten.DrawImageOptions
		for _, p := range all {
			screen.DrawImage(src, p.options(&op))
		}
	}
}

func BenchmarkBatch(b *testing.B) {
	src, all := benchImage(), placements()
	b.Run("baseline", func(b *testing.B) { measure(b, drawEach(src, all)) })
	b.Run("molt", func(b *testing.B) {
		var batch render.Batch
		measure(b, func(screen *ebiten.Image) {
			var op ebiten.DrawImageOptions
			batch.Begin()
			for _, p := range all {
				batch.DrawImage(screen, src, p.options(&op))
			}
			batch.End()
		})
	})
}

// BenchmarkEngineFloor submits ready-made vertices: the engine's share of any batch.
func BenchmarkEngineFloor(b *testing.B) {
	const quads = 64
	src := benchImage()
	vertices := make([]ebiten.Vertex, 4*quads)
	var indices []uint16
	for v := uint16(0); v < 4*quads; v += 4 {
		indices = append(indices, v, v+1, v+2, v+1, v+2, v+3)
	}
	options := &ebiten.DrawTrianglesOptions{ColorScaleMode: ebiten.ColorScaleModePremultipliedAlpha}
	measure(b, func(screen *ebiten.Image) {
		for range benchSprites / quads {
			screen.DrawTriangles(vertices, indices, src, options)
		}
	})
}
