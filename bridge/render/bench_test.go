//go:build unix

package render_test

import (
	"image"
	"image/color"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/colorm"
	"github.com/hajimehoshi/ebiten/v2/vector"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"github.com/molt/molt/bridge/render"
	"github.com/molt/molt/bridge/render/shapes"
	"github.com/molt/molt/ecs"
	"github.com/molt/molt/ecs/transform"
	"github.com/molt/molt/internal/frametest"
)

// benchImage is small, because only the rasteriser's time grows with its size.
func benchImage() *ebiten.Image {
	img := image.NewRGBA(image.Rect(0, 0, 4, 4))
	img.Set(1, 1, color.White)
	return ebiten.NewImageFromImage(img)
}

func (p placement) options(op *ebiten.DrawImageOptions) *ebiten.DrawImageOptions {
	op.GeoM.Reset()
	op.GeoM.Rotate(p.angle)
	op.GeoM.Translate(p.x, p.y)
	return op
}

// measure reports the median CPU time that draw takes on its own thread, in a
// frame of the real engine, and the median time on the clock. Rasterising, the
// graphics card's job, falls between the timings.
func measure(b *testing.B, draw func(screen *ebiten.Image)) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	screen := ebiten.NewImage(benchWidth, benchHeight)
	defer screen.Deallocate() // each live texture slows every DrawImage
	var cpu, clock []time.Duration
	frame := func() {
		began, used := time.Now(), threadTime(b)
		draw(screen)
		cpu, clock = append(cpu, threadTime(b)-used), append(clock, time.Since(began))
		screen.At(0, 0) // waits for the rasteriser
	}
	const warmUp = 4 // frames in which the engine's queues grow to their size
	for range warmUp {
		frametest.Frame(frame)
	}
	for b.Loop() {
		frametest.Frame(frame)
	}
	b.ReportMetric(median(cpu[warmUp:]), "ns/op")
	b.ReportMetric(median(clock[warmUp:]), "clock-ns/op")
}

func threadTime(b *testing.B) time.Duration {
	var t unix.Timespec
	require.NoError(b, unix.ClockGettime(unix.CLOCK_THREAD_CPUTIME_ID, &t))
	return time.Duration(t.Nano())
}

func median(times []time.Duration) float64 {
	slices.Sort(times)
	return float64(times[len(times)/2])
}

// drawEach takes its sources in turn.
func drawEach(all []placement, sources ...*ebiten.Image) func(*ebiten.Image) {
	return func(screen *ebiten.Image) {
		var op ebiten.DrawImageOptions
		for i, p := range all {
			screen.DrawImage(sources[i%len(sources)], p.options(&op))
		}
	}
}

func compareBatch(b *testing.B, sources ...*ebiten.Image) {
	all := placements()
	b.Run("baseline", func(b *testing.B) { measure(b, drawEach(all, sources...)) })
	b.Run("molt", func(b *testing.B) {
		var batch render.Batch
		measure(b, func(screen *ebiten.Image) {
			var op ebiten.DrawImageOptions
			batch.Begin()
			for i, p := range all {
				batch.DrawImage(screen, sources[i%len(sources)], p.options(&op))
			}
			batch.End()
		})
	})
}

func BenchmarkBatch(b *testing.B) { compareBatch(b, benchImage()) }

// BenchmarkSeparateImages changes the image at every sprite.
func BenchmarkSeparateImages(b *testing.B) { compareBatch(b, benchImage(), benchImage()) }

// BenchmarkBatchWorstCase does so with images that are on no atlas, so nothing can be joined.
func BenchmarkBatchWorstCase(b *testing.B) {
	compareBatch(b, noise(image.Rect(0, 0, 4, 4), 1), noise(image.Rect(0, 0, 4, 4), 2))
}

// compareFew times 5,000 of something, drawn directly and through a batch.
func compareFew(b *testing.B, direct func(*ebiten.Image, placement), batched func(*shapes.Batch, *ebiten.Image, placement)) {
	all := placements()[:5000]
	b.Run("baseline", func(b *testing.B) {
		measure(b, func(screen *ebiten.Image) {
			for _, p := range all {
				direct(screen, p)
			}
		})
	})
	b.Run("molt", func(b *testing.B) {
		var batch shapes.Batch
		measure(b, func(screen *ebiten.Image) {
			batch.Begin()
			for _, p := range all {
				batched(&batch, screen, p)
			}
			batch.End()
		})
	})
}

// BenchmarkShapes fills circles with a radius of 2.
func BenchmarkShapes(b *testing.B) {
	compareFew(b, func(screen *ebiten.Image, p placement) {
		vector.DrawFilledCircle(screen, float32(p.x), float32(p.y), 2, color.White, false) //nolint:staticcheck // 2.8 has only this name.
	}, func(batch *shapes.Batch, screen *ebiten.Image, p placement) {
		batch.FillCircle(screen, float32(p.x), float32(p.y), 2, color.White, false)
	})
}

// BenchmarkSpritesWithBars draws a line with each sprite, as for its health.
func BenchmarkSpritesWithBars(b *testing.B) {
	src := benchImage()
	var op ebiten.DrawImageOptions
	compareFew(b, func(screen *ebiten.Image, p placement) {
		screen.DrawImage(src, p.options(&op))
		vector.StrokeLine(screen, float32(p.x), float32(p.y), float32(p.x+8), float32(p.y), 1, color.White, false)
	}, func(batch *shapes.Batch, screen *ebiten.Image, p placement) {
		batch.DrawImage(screen, src, p.options(&op))
		batch.StrokeLine(screen, float32(p.x), float32(p.y), float32(p.x+8), float32(p.y), 1, color.White, false)
	})
}

func BenchmarkColorM(b *testing.B) {
	src := benchImage()
	var matrix colorm.ColorM
	matrix.RotateHue(1)
	at := func(p placement) (op colorm.DrawImageOptions) {
		op.GeoM.Translate(p.x, p.y)
		return op
	}
	compareFew(b, func(screen *ebiten.Image, p placement) {
		op := at(p)
		colorm.DrawImage(screen, src, matrix, &op)
	}, func(batch *shapes.Batch, screen *ebiten.Image, p placement) {
		op := at(p)
		batch.DrawColorM(screen, src, matrix, &op)
	})
}

// BenchmarkPresent gives molt one worker, so that all its CPU time counts. The
// baseline also turns each angle into a matrix, which is transform.Propagate's job.
func BenchmarkPresent(b *testing.B) {
	src, all := benchImage(), placements()
	present := func(workers int, propagate bool) func(*testing.B) {
		return func(b *testing.B) {
			world := ecs.NewWorld()
			world.SetWorkers(workers)
			for _, p := range all {
				world.Spawn(render.Sprite{Image: src, PivotX: -2, PivotY: -2},
					transform.Position{X: p.x, Y: p.y}, transform.Rotation{Angle: p.angle}, transform.LocalToWorld{})
			}
			schedule, presenter := ecs.NewSchedule(transform.Propagate()), render.NewPresenter(world)
			schedule.Run(world)
			rotations := ecs.NewQuery(world, ecs.Writes[transform.Rotation]())
			measure(b, func(screen *ebiten.Image) {
				if propagate {
					for chunk := range rotations.Chunks() {
						ecs.Write[transform.Rotation](chunk)
					}
					schedule.Run(world)
				}
				presenter.Draw(screen, nil)
			})
		}
	}
	b.Run("baseline", func(b *testing.B) { measure(b, drawEach(all, src)) })
	b.Run("molt", present(1, false))
	b.Run("all-cores", present(0, false))
	b.Run("with-propagate", present(1, true))
}

// BenchmarkEngineFloor submits ready-made vertices: the engine's share of any batch.
func BenchmarkEngineFloor(b *testing.B) {
	const quads = 250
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
