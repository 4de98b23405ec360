package render_test

import (
	"image"
	"image/color"
	"math"
	"reflect"
	"testing"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/colorm"
	"github.com/hajimehoshi/ebiten/v2/ebitenutil"
	"github.com/hajimehoshi/ebiten/v2/vector"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/molt/molt/bridge/render"
	"github.com/molt/molt/bridge/render/batchdebug"
	"github.com/molt/molt/bridge/render/internal/quad"
	"github.com/molt/molt/bridge/render/shapes"
	"github.com/molt/molt/internal/frametest"
)

// A drawCall is one draw, as the engine makes it and as a batch does.
type drawCall struct {
	direct  func()
	batched func(*shapes.Batch)
}

func imageCall(dst, src *ebiten.Image, options *ebiten.DrawImageOptions) drawCall {
	return drawCall{func() { dst.DrawImage(src, options) }, func(b *shapes.Batch) { b.DrawImage(dst, src, options) }}
}

func subImageCall(t *rapid.T, dst, src *ebiten.Image, options *ebiten.DrawImageOptions) drawCall {
	edge := rapid.IntRange(-2, 24)
	r := image.Rect(edge.Draw(t, "left"), edge.Draw(t, "top"), edge.Draw(t, "right"), edge.Draw(t, "bottom"))
	return drawCall{
		func() { dst.DrawImage(src.SubImage(r).(*ebiten.Image), options) },
		func(b *shapes.Batch) { b.DrawSubImage(dst, src, r, options) },
	}
}

func debugCall(t *rapid.T, dst *ebiten.Image) drawCall {
	str, place := words.Draw(t, "text"), rapid.IntRange(-20, 90)
	x, y := place.Draw(t, "x"), place.Draw(t, "y")
	return rapid.SampledFrom([]drawCall{
		{func() { ebitenutil.DebugPrintAt(dst, str, x, y) }, func(b *shapes.Batch) { batchdebug.PrintAt(b, dst, str, x, y) }},
		{func() { ebitenutil.DebugPrint(dst, str) }, func(b *shapes.Batch) { batchdebug.Print(b, dst, str) }},
	}).Draw(t, "print")
}

// otherCall is a use of images that the batch knows nothing of.
func otherCall(use func()) drawCall {
	return drawCall{use, func(b *shapes.Batch) { b.Flush(); use() }}
}

func requireBatchMatches(t require.TestingT, calls []drawCall, canvases ...*ebiten.Image) {
	requireSamePicture(t, func() {
		for _, c := range calls {
			c.direct()
		}
	}, func() {
		var batch shapes.Batch
		batch.Begin()
		for _, c := range calls {
			c.batched(&batch)
		}
		batch.End()
	}, canvases...)
}

// allFilters has FilterPixelated too, from 2.9 on.
func allFilters() []ebiten.Filter {
	return []ebiten.Filter{ebiten.FilterNearest, ebiten.FilterLinear, 2}[:min(quad.Release-6, 3)]
}

var (
	blends = rapid.SampledFrom([]ebiten.Blend{
		{}, {}, {}, ebiten.BlendSourceOver, ebiten.BlendLighter, ebiten.BlendCopy, ebiten.BlendXor, ebiten.BlendDestinationOut,
	})
	words   = rapid.SampledFrom([]string{"Score: 120", "AVAfi\nTo Wy", "x", "", " \n\n j", "é\t\xff", "a日b", "\uE900"})
	filters = rapid.SampledFrom(allFilters())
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
	case 14, 15:
		op.ColorM.Scale(float64(tint()), 0.7, 1, float64(tint())) //nolint:staticcheck // Older games set it.
	case 16:
		op.ColorM.Reset() //nolint:staticcheck // Older games set it.
	}
	return op
}

func randomColorM(t *rapid.T, dst, src *ebiten.Image, from *ebiten.DrawImageOptions) drawCall {
	var matrix colorm.ColorM
	switch rapid.IntRange(0, 5).Draw(t, "matrix") {
	case 3:
		matrix.ChangeHSV(1, 0.5, 1)
	case 4:
		matrix.Translate(0.2, 0, 0, 0)
	}
	var op *colorm.DrawImageOptions
	if from != nil {
		op = &colorm.DrawImageOptions{GeoM: from.GeoM, Blend: from.Blend, Filter: from.Filter}
		if scale := reflect.ValueOf(op).Elem().FieldByName("ColorScale"); scale.IsValid() { // not in 2.8
			scale.Set(reflect.ValueOf(from.ColorScale))
		}
	}
	return drawCall{func() { colorm.DrawImage(dst, src, matrix, op) }, func(b *shapes.Batch) { b.DrawColorM(dst, src, matrix, op) }}
}

func TestBatchMatchesTheEngine(t *testing.T) {
	sheet, shifted, packed := noise(image.Rect(0, 0, 64, 48), 1), noise(image.Rect(-5, 7, 20, 30), 2), packedNoise(30, 20, 7)
	screen, offscreen, shiftedScreen := noise(image.Rect(0, 0, 96, 96), 3), noise(image.Rect(0, 0, 40, 40), 4), noise(image.Rect(-9, 4, 60, 70), 5)
	onAtlas := rapid.SampledFrom([]*ebiten.Image{packed, part(packed, 4, 3, 19, 20), packedNoise(9, 13, 8), packedNoise(24, 24, 9)})
	sources := rapid.OneOf(onAtlas, rapid.SampledFrom([]*ebiten.Image{
		sheet, part(sheet, 3, 5, 30, 21), part(sheet, 32, 0, 64, 32), part(sheet, 9, 9, 10, 10), part(sheet, 0, 0, 0, 0),
		noise(image.Rect(0, 0, 17, 9), 6), shifted, part(shifted, 0, 10, 12, 22), offscreen,
	}))
	targets := rapid.SampledFrom([]*ebiten.Image{
		screen, screen, part(screen, 10, 20, 70, 80), offscreen, shiftedScreen, part(shiftedScreen, 0, 10, 50, 50),
	})
	for name, kinds := range map[string][]string{
		"images": {"image"}, "colorm": {"colorm"}, "shapes": {"shape"}, "parts": {"part"},
		"mixed": {"image", "shape", "image", "shape", "colorm", "part", "debug"},
	} {
		t.Run(name, rapid.MakeCheck(func(t *rapid.T) {
			var calls []drawCall
			for range rapid.IntRange(1, 8).Draw(t, "runs") {
				dst, blend, filter := targets.Draw(t, "dst"), ebiten.Blend{}, ebiten.FilterNearest
				if rapid.Bool().Draw(t, "styled") { // if not, sprites can share a call with shapes
					blend, filter = blends.Draw(t, "blend"), filters.Draw(t, "filter")
				}
				for range rapid.IntRange(1, 12).Draw(t, "draws") {
					switch kind, src := rapid.SampledFrom(kinds).Draw(t, "kind"), sources.Draw(t, "src"); {
					case kind == "shape":
						calls = append(calls, randomShape(t, dst))
					case kind == "debug":
						calls = append(calls, debugCall(t, dst))
					case src == dst:
					case kind == "part":
						calls = append(calls, subImageCall(t, dst, src, randomOptions(t, blend, filter)))
					case kind == "colorm":
						calls = append(calls, randomColorM(t, dst, src, randomOptions(t, blend, filter)))
					default:
						calls = append(calls, imageCall(dst, src, randomOptions(t, blend, filter)))
					}
				}
			}
			requireBatchMatches(t, calls, screen, offscreen, shiftedScreen)
		}))
	}
}

func TestBatchPassesTheIndexLimit(t *testing.T) {
	screen, sources := noise(image.Rect(0, 0, 400, 400), 1), []*ebiten.Image{packedNoise(2, 2, 1), packedNoise(2, 2, 2), packedNoise(2, 2, 3)}
	calls := make([]drawCall, 20_000)
	for i := range calls {
		x, y := float32(i%200*2), float32(i/200*4)
		op := &ebiten.DrawImageOptions{}
		op.GeoM.Translate(float64(x), float64(y))
		op.ColorScale.SetR(float32(i%251) / 251)
		if calls[i] = imageCall(screen, sources[i%3], op); i%700 == 1 {
			calls[i] = fillCircle(screen, x, y, 3.3, color.White, false)
		}
	}
	requireBatchMatches(t, calls, screen)
}

// The engine puts some changes to an image off until it is next drawn from, and others move it on the atlas.
func TestBatchSeesChangesToASource(t *testing.T) {
	screen, first := noise(image.Rect(0, 0, 24, 8), 1), packedNoise(8, 8, 2)
	for name, change := range map[string]func(*ebiten.Image){
		"Set":            func(img *ebiten.Image) { img.Set(2, 2, color.White) },
		"Set after At":   func(img *ebiten.Image) { img.At(0, 0); img.Set(2, 2, color.White) },
		"a smooth shape": func(img *ebiten.Image) { vector.StrokeLine(img, 0, 0, 8, 8, 2, color.White, true) },
		"DrawImage":      func(img *ebiten.Image) { img.DrawImage(first, nil) },
		"Deallocate":     (*ebiten.Image).Deallocate,
	} {
		t.Run(name, func(t *testing.T) {
			paint := func(draw func(dst, src *ebiten.Image, op *ebiten.DrawImageOptions)) {
				second := packedNoise(8, 8, 3)
				change(second)
				for i, src := range []*ebiten.Image{first, second, first} {
					op := &ebiten.DrawImageOptions{}
					op.GeoM.Translate(float64(8*i), 0)
					draw(screen, src, op)
				}
			}
			requireSamePicture(t, func() { paint((*ebiten.Image).DrawImage) }, func() {
				var batch render.Batch
				batch.Begin()
				paint(batch.DrawImage)
				batch.End()
			}, screen)
		})
	}
}

func TestImagesOnOneAtlasShareACall(t *testing.T) {
	if quad.Release != 10 {
		t.Skip("only 2.10's atlas is known")
	}
	screen, a, b := ebiten.NewImage(8, 8), packedNoise(4, 4, 1), packedNoise(4, 4, 2)
	frametest.Frame(func() {
		var batch shapes.Batch
		batch.Begin()
		batch.DrawImage(screen, a, nil)
		batch.FillCircle(screen, 2, 2, 2, color.White, false)
		batch.FillRect(screen, 0, 0, 0, 4, color.White, false)
		batch.FillCircle(screen, 2, 2, 0.1, color.White, false)
		batch.DrawImage(screen, b, nil)
		assert.Zero(t, screen.RGBA64At(1, 1), "nothing is submitted yet")
		batch.End()
		assert.NotZero(t, screen.RGBA64At(1, 1))
	})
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

		batch.Begin()
		batch.Begin()
		batch.DrawImage(screen, src, nil)
		batch.Leave()
		assert.False(t, drawn(), "after an inner Leave")
		batch.Begin()
		batch.End()
		assert.True(t, drawn(), "after an inner End")
		batch.DrawImage(screen, src, nil)
		batch.Leave()
		assert.True(t, drawn(), "after the outer Leave")

		assert.PanicsWithValue(t, "render: Batch.End or Leave without a Batch.Begin before it", batch.End)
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
