package render_test

import (
	"image"
	"image/color"
	"math"
	"testing"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/molt/molt/bridge/internal/frametest"
	"github.com/molt/molt/bridge/render"
)

type drawCall struct {
	dst, src *ebiten.Image
	options  *ebiten.DrawImageOptions
}

func requireBatchMatches(t require.TestingT, calls []drawCall, canvases ...*ebiten.Image) {
	requireSamePicture(t, func() {
		for _, c := range calls {
			c.dst.DrawImage(c.src, c.options)
		}
	}, func() {
		var batch render.Batch
		batch.Begin()
		for _, c := range calls {
			batch.DrawImage(c.dst, c.src, c.options)
		}
		batch.End()
	}, canvases...)
}

var (
	blends = rapid.SampledFrom([]ebiten.Blend{
		{}, {}, {}, ebiten.BlendSourceOver, ebiten.BlendLighter, ebiten.BlendCopy, ebiten.BlendXor, ebiten.BlendDestinationOut,
	})
	filters = rapid.SampledFrom([]ebiten.Filter{ebiten.FilterNearest, ebiten.FilterLinear})
	scales  = rapid.OneOf(rapid.SampledFrom([]float64{1, 1, -1, 0, 0.5, 0.49, 0.2, 2}), fraction(-3, 3))
	places  = rapid.OneOf(fraction(-20, 90), fraction(-20, 90), rapid.SampledFrom([]float64{0, 3. / 16, 7.5, -1e-9, 40, 1e7}))
)

// fraction spreads evenly, where rapid's floats crowd around zero.
func fraction(low, high float64) *rapid.Generator[float64] {
	return rapid.Map(rapid.Uint16(), func(n uint16) float64 {
		_, part := math.Modf(float64(n) * math.Phi)
		return low + part*(high-low)
	})
}

func randomOptions(t *rapid.T, blend ebiten.Blend, filter ebiten.Filter) *ebiten.DrawImageOptions {
	op := &ebiten.DrawImageOptions{Blend: blend, Filter: filter, DisableMipmaps: rapid.Bool().Draw(t, "no mipmaps")}
	op.GeoM.Scale(scales.Draw(t, "width"), scales.Draw(t, "height"))
	op.GeoM.Rotate(fraction(0, 7).Draw(t, "angle"))
	op.GeoM.Translate(places.Draw(t, "x"), places.Draw(t, "y"))
	tint := func() float32 { return float32(fraction(1.2, 0.2).Draw(t, "tint")) }
	op.ColorScale.Scale(tint(), tint(), tint(), tint())
	switch rapid.IntRange(0, 30).Draw(t, "oddity") {
	case 10:
		op.GeoM.Skew(0.4, -0.2)
	case 11:
		op.ColorM.RotateHue(1) //nolint:staticcheck // Older games set it.
	case 12:
		op.CompositeMode = ebiten.CompositeModeLighter //nolint:staticcheck // Older games set it.
	case 13:
		return nil
	}
	return op
}

func TestBatchMatchesDrawImage(t *testing.T) {
	sheet, shifted := noise(image.Rect(0, 0, 64, 48), 1), noise(image.Rect(-5, 7, 20, 30), 2)
	screen, offscreen, shiftedScreen := noise(image.Rect(0, 0, 96, 96), 3), noise(image.Rect(0, 0, 40, 40), 4), noise(image.Rect(-9, 4, 60, 70), 5)
	sources := rapid.SampledFrom([]*ebiten.Image{
		sheet, part(sheet, 3, 5, 30, 21), part(sheet, 32, 0, 64, 32), part(sheet, 9, 9, 10, 10), part(sheet, 0, 0, 0, 0),
		noise(image.Rect(0, 0, 17, 9), 6), shifted, part(shifted, 0, 10, 12, 22), offscreen,
	})
	targets := rapid.SampledFrom([]*ebiten.Image{
		screen, screen, part(screen, 10, 20, 70, 80), offscreen, shiftedScreen, part(shiftedScreen, 0, 10, 50, 50),
	})
	rapid.Check(t, func(t *rapid.T) {
		var calls []drawCall
		for range rapid.IntRange(1, 8).Draw(t, "runs") {
			dst, blend, filter := targets.Draw(t, "dst"), blends.Draw(t, "blend"), filters.Draw(t, "filter")
			for range rapid.IntRange(1, 12).Draw(t, "sprites") {
				if src := sources.Draw(t, "src"); src != dst {
					calls = append(calls, drawCall{dst, src, randomOptions(t, blend, filter)})
				}
			}
		}
		requireBatchMatches(t, calls, screen, offscreen, shiftedScreen)
	})
}

func TestBatchPassesTheIndexLimit(t *testing.T) {
	screen, src := ebiten.NewImage(400, 400), noise(image.Rect(0, 0, 2, 2), 1)
	calls := make([]drawCall, 40_000)
	for i := range calls {
		calls[i] = drawCall{screen, src, &ebiten.DrawImageOptions{}}
		calls[i].options.GeoM.Translate(float64(i%200*2), float64(i/200*2))
		calls[i].options.ColorScale.SetR(float32(i%251) / 251)
	}
	requireBatchMatches(t, calls, screen)
}

func TestBatchHoldsDrawsOnlyBetweenBeginAndEnd(t *testing.T) {
	frametest.Frame(func() {
		screen, src := ebiten.NewImage(4, 4), noise(image.Rect(0, 0, 4, 4), 1)
		drawn := func() bool {
			defer screen.Clear()
			return screen.At(0, 0) != color.RGBA{}
		}
		var batch render.Batch
		batch.DrawImage(screen, src, nil)
		assert.True(t, drawn(), "before Begin")

		batch.Begin()
		batch.Begin()
		batch.End()
		batch.DrawImage(screen, src, nil)
		assert.False(t, drawn(), "inside the outer Begin")
		batch.Flush()
		assert.True(t, drawn(), "after Flush")
		batch.DrawImage(screen, src, nil)
		batch.End()
		assert.True(t, drawn(), "after End")

		assert.PanicsWithValue(t, "render: Batch.End without a Batch.Begin before it", batch.End)
	})
}

func TestBatchPanicsWhereDrawImageDoes(t *testing.T) {
	frametest.Frame(func() {
		screen, src, disposed := ebiten.NewImage(4, 4), ebiten.NewImage(4, 4), ebiten.NewImage(4, 4)
		disposed.Dispose() //nolint:staticcheck // Older games call it.
		var batch render.Batch
		batch.Begin()
		batch.DrawImage(screen, src, nil)
		assert.PanicsWithValue(t, "ebiten: the given image to DrawImage must not be disposed", func() { batch.DrawImage(screen, disposed, nil) })
		assert.Panics(t, func() { batch.DrawImage(screen, part(screen, 0, 0, 2, 2), nil) })
		assert.Panics(t, func() { batch.DrawImage(screen, nil, nil) })
		assert.NotPanics(t, func() { batch.DrawImage(disposed, src, nil) })
		batch.End()
	})
}

func TestBatchDoesNotAllocate(t *testing.T) {
	screen, src := ebiten.NewImage(4, 4), ebiten.NewImage(4, 4)
	var batch render.Batch
	batch.Begin()
	frametest.Frame(func() {
		assert.Zero(t, testing.AllocsPerRun(100, func() { batch.DrawImage(screen, src, &ebiten.DrawImageOptions{}) }))
		batch.End()
	})
}
