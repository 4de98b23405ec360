package render

import (
	"image"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/stretchr/testify/require"

	"github.com/molt/molt/bridge/render/internal/quad"
	"github.com/molt/molt/bridge/render/internal/queue"
	"github.com/molt/molt/ecs/transform"
)

// A step is one quad or one DrawImage call.
type step struct {
	run     queue.Run
	layer   int
	quad    quad.Quad
	single  *ebiten.Image
	options string
}

func (b *block) appendSteps(steps []step) []step {
	for _, s := range b.spans {
		if s.single != nil {
			steps = append(steps, step{run: s.run, layer: s.layer, single: s.single, options: b.singly[s.start].GeoM.String()})
			continue
		}
		for _, q := range b.quads[s.start:s.end] {
			steps = append(steps, step{run: s.run, layer: s.layer, quad: q})
		}
	}
	return steps
}

// A block of one sprite never reaches the kernel.
func TestTheKernelAgreesWithPlacingOneByOne(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	sheet := ebiten.NewImage(64, 64)
	images := []*ebiten.Image{sheet, sheet.SubImage(image.Rect(5, 9, 26, 20)).(*ebiten.Image), ebiten.NewImage(3, 3), nil}
	changes := []func(*Sprite){
		func(s *Sprite) { s.Image = images[r.IntN(len(images))] },
		func(s *Sprite) { s.Layer++ },
		func(s *Sprite) { s.Filter = ebiten.Filter(r.IntN(2)) },
		func(s *Sprite) { s.Blend.BlendFactorSourceRGB = ebiten.BlendFactor(r.IntN(3)) },
		func(s *Sprite) { s.Blend.BlendOperationAlpha = ebiten.BlendOperation(r.IntN(3)) },
	}
	number := func(scale float64) float64 {
		if r.IntN(300) == 0 {
			return []float64{0, 1e6, 1e30, math.NaN(), math.Inf(-1)}[r.IntN(5)]
		}
		return r.NormFloat64() * scale
	}
	sprite, entries := Sprite{Image: sheet}, make([]entry, 30_000)
	for i := range entries {
		if r.IntN(30) == 0 {
			changes[r.IntN(len(changes))](&sprite)
		}
		own := sprite
		own.PivotX, own.PivotY = float32(number(5)), float32(number(5))
		own.Color.Scale(r.Float32(), r.Float32(), r.Float32(), r.Float32())
		m := transform.Compose(transform.Position{X: number(200), Y: number(200)}, transform.Rotation{Angle: number(3)}, transform.Scale{X: number(3), Y: number(3)})
		entries[i] = entry{&m, &own}
	}
	for _, camera := range []Camera{{}, {X: 7, Y: -3, ScreenX: 50, ScreenY: 60, Zoom: 0.9, Angle: 2}} {
		s := &stage{screen: ebiten.NewImage(1, 1), bounds: quad.Rect{Left: 10, Top: 20, Right: 300, Bottom: 200}, view: camera.view(), moved: camera != Camera{}}
		var b block
		var want []step
		for i := range entries {
			b.fill(s, entries[i:i+1])
			want = b.appendSteps(want)
		}
		b.fill(s, entries)
		got := b.appendSteps(nil)
		require.Len(t, got, len(want))
		require.Greater(t, len(want), 3000)
		for i := range want {
			if want[i] != got[i] {
				require.Equal(t, want[i], got[i], "step %d", i)
			}
		}
	}
}
