package render_test

import (
	"flag"
	"image"
	"log"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/stretchr/testify/require"

	"github.com/molt/molt/internal/frametest"
)

func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		log.Fatal(err)
	}
	frametest.Main(m)
}

const (
	benchSprites = 50_000
	benchWidth   = 640
	benchHeight  = 480
)

type placement struct{ x, y, angle float64 }

func placements() []placement {
	r := rand.New(rand.NewPCG(1, 1))
	all := make([]placement, benchSprites)
	for i := range all {
		all[i] = placement{r.Float64() * benchWidth, r.Float64() * benchHeight, r.Float64() * 2 * math.Pi}
	}
	return all
}

// noise returns an image in which a sample that is one texel off shows.
//
// It is unmanaged, so it stays out of the engine's atlas, where its place could
// change between the two draws of a comparison.
func noise(bounds image.Rectangle, seed uint64) *ebiten.Image {
	return fillWithNoise(ebiten.NewImageWithOptions(bounds, &ebiten.NewImageOptions{Unmanaged: true}), seed)
}

// packedNoise returns noise on the engine's atlas, where it stays as long as nothing draws on it.
func packedNoise(width, height int, seed uint64) *ebiten.Image {
	return fillWithNoise(ebiten.NewImage(width, height), seed)
}

func fillWithNoise(img *ebiten.Image, seed uint64) *ebiten.Image {
	bounds := img.Bounds()
	r := rand.New(rand.NewPCG(seed, 0))
	pixels := make([]byte, 4*bounds.Dx()*bounds.Dy())
	for i := 0; i < len(pixels); i += 4 {
		alpha := 64 + r.IntN(192)
		pixels[i], pixels[i+1], pixels[i+2], pixels[i+3] = byte(r.IntN(alpha)), byte(r.IntN(alpha)), byte(r.IntN(alpha)), byte(alpha)
	}
	img.WritePixels(pixels)
	return img
}

func part(img *ebiten.Image, x0, y0, x1, y1 int) *ebiten.Image {
	return img.SubImage(image.Rect(x0, y0, x1, y1)).(*ebiten.Image)
}

// requireSamePicture runs both functions on cleared canvases, and compares what they leave.
func requireSamePicture(t require.TestingT, want, got func(), canvases ...*ebiten.Image) {
	paint := func(draw func()) (pixels []byte) {
		frametest.Frame(func() {
			for _, canvas := range canvases {
				canvas.Clear()
			}
			draw()
			for _, canvas := range canvases {
				pixels = append(pixels, frametest.Pixels(canvas)...)
			}
		})
		return pixels
	}
	before, after := paint(want), paint(got)
	differing := 0
	for i := 0; i < len(before); i += 4 {
		if [4]byte(before[i:]) != [4]byte(after[i:]) {
			differing++
		}
	}
	require.Zero(t, differing, "pixels that differ")
}
