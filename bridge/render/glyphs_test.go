//nolint:staticcheck // Games use the older text package.
package render_test

// This file needs Ebitengine 2.10.

import (
	"bytes"
	"image"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hajimehoshi/ebiten/v2"
	textv1 "github.com/hajimehoshi/ebiten/v2/text"
	"github.com/hajimehoshi/ebiten/v2/text/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/image/font"
	"golang.org/x/image/font/basicfont"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
	"pgregory.net/rapid"

	"github.com/molt/molt/bridge/render"
	"github.com/molt/molt/bridge/render/batchdebug"
	"github.com/molt/molt/bridge/render/batchtext"
	"github.com/molt/molt/bridge/render/batchtextv1"
	"github.com/molt/molt/bridge/render/shapes"
	"github.com/molt/molt/internal/fixture"
	"github.com/molt/molt/internal/frametest"
)

func goFace(t require.TestingT) font.Face {
	parsed, err := opentype.Parse(goregular.TTF)
	require.NoError(t, err)
	face, err := opentype.NewFace(parsed, &opentype.FaceOptions{Size: 13.5, DPI: 72})
	require.NoError(t, err)
	return face
}

func fontSource(t require.TestingT, ttf []byte) *text.GoTextFaceSource {
	source, err := text.NewGoTextFaceSource(bytes.NewReader(ttf))
	require.NoError(t, err)
	return source
}

// A flatFace claims to have no height, so the engine drops glyphs that would show.
type flatFace struct{ font.Face }

func (flatFace) Metrics() font.Metrics { return font.Metrics{} }

// randomFace returns a function, so that one GoTextFace can change between draws as games have it do.
func randomFace(t *rapid.T, others []text.Face, shared *text.GoTextFace, sources []*text.GoTextFaceSource) func() text.Face {
	if rapid.Bool().Draw(t, "other face") {
		face := others[rapid.IntRange(0, len(others)-1).Draw(t, "face")]
		return func() text.Face { return face }
	}
	pick := func(name string, n int) int { return rapid.IntRange(0, n-1).Draw(t, name) }
	source, size := sources[pick("source", len(sources))], []float64{12, 17.3}[pick("size", 2)]
	direction, weight, kerning := text.Direction(pick("direction", 3)), 400+500*pick("weight", 2), pick("kerning", 2)
	return func() text.Face {
		shared.Source, shared.Size, shared.Direction = source, size, direction
		shared.SetVariation(text.MustParseTag("wght"), float32(weight))
		shared.SetFeature(text.MustParseTag("kern"), uint32(kerning))
		return shared
	}
}

func TestTextMatchesTheEngine(t *testing.T) {
	engineFonts := strings.TrimSpace(fixture.Run(t, ".", "go", "list", "-f", "{{.Dir}}", "github.com/hajimehoshi/ebiten/v2/text/v2"))
	var sources []*text.GoTextFaceSource
	for _, name := range []string{"RobotoFlex.ttf", "chromacheck-colr.ttf"} { // one with variations, one in colour
		ttf, err := os.ReadFile(filepath.Join(engineFonts, "testdata", name))
		require.NoError(t, err)
		sources = append(sources, fontSource(t, ttf))
	}
	oldFaces := []font.Face{goFace(t), basicfont.Face7x13, flatFace{basicfont.Face7x13}}
	others := []text.Face{text.NewGoXFace(oldFaces[0]), text.NewGoXFace(oldFaces[1]), text.NewGoXFace(oldFaces[2])}
	multi, err := text.NewMultiFace(others[1], others[0])
	require.NoError(t, err)
	others = append(others, multi)
	screen, shifted, sprite := noise(image.Rect(0, 0, 96, 96), 3), noise(image.Rect(-9, 4, 60, 70), 5), packedNoise(30, 20, 7)
	targets := rapid.SampledFrom([]*ebiten.Image{screen, screen, screen, part(screen, 10, 20, 70, 80), shifted})

	rapid.Check(t, func(t *rapid.T) {
		var calls []drawCall
		var shared text.GoTextFace
		for range rapid.IntRange(1, 4).Draw(t, "runs") {
			dst, str, blend, filter := targets.Draw(t, "dst"), words.Draw(t, "text"), blends.Draw(t, "blend"), filters.Draw(t, "filter")
			for range rapid.IntRange(1, 10).Draw(t, "draws") {
				op, old := randomOptions(t, blend, filter), oldFaces[rapid.IntRange(0, 2).Draw(t, "old face")]
				x, y, c := int(places.Draw(t, "x")), int(places.Draw(t, "y")), colors.Draw(t, "colour")
				face := randomFace(t, others, &shared, sources)
				var options *text.DrawOptions
				if op != nil {
					op.DisableMipmaps = true // they move on the atlas, so the engine would differ from itself
					if rapid.Bool().Draw(t, "upright") {
						op.GeoM.SetElement(0, 1, 0)
						op.GeoM.SetElement(1, 0, 0)
					}
					align := rapid.SampledFrom([]text.Align{text.AlignStart, text.AlignCenter})
					options = &text.DrawOptions{DrawImageOptions: *op, LayoutOptions: text.LayoutOptions{
						LineSpacing: 14.5, PrimaryAlign: align.Draw(t, "primary"), SecondaryAlign: align.Draw(t, "secondary"),
					}}
				}
				modern := drawCall{func() { text.Draw(dst, str, face(), options) }, func(b *shapes.Batch) { batchtext.Draw(b, dst, str, face(), options) }}
				calls = append(calls, rapid.SampledFrom([]drawCall{
					modern, modern, modern,
					{func() { textv1.Draw(dst, str, old, x, y, c) }, func(b *shapes.Batch) { batchtextv1.Draw(b, dst, str, old, x, y, c) }},
					{func() { textv1.DrawWithOptions(dst, str, old, op) }, func(b *shapes.Batch) { batchtextv1.DrawWithOptions(b, dst, str, old, op) }},
					imageCall(dst, sprite, op), randomShape(t, dst),
				}).Draw(t, "call"))
			}
		}
		requireBatchMatches(t, calls, screen, shifted)
	})
}

func TestTextIsHeldOnlyBetweenBeginAndEnd(t *testing.T) {
	var batch render.Batch
	screen, face := ebiten.NewImage(32, 16), text.NewGoXFace(basicfont.Face7x13)
	drawn := func() bool {
		defer screen.Clear()
		return bytes.Contains(frametest.Pixels(screen), []byte{255})
	}
	for name, draw := range map[string]func(){
		"text/v2": func() { batchtext.Draw(&batch, screen, "ab", face, nil) },
		"text":    func() { batchtextv1.Draw(&batch, screen, "ab", basicfont.Face7x13, 0, 12, image.White) },
		"debug":   func() { batchdebug.Print(&batch, screen, "ab") },
	} {
		frametest.Frame(func() {
			draw()
			assert.True(t, drawn(), "%s, before Begin", name)
			batch.Begin()
			draw()
			draw()
			assert.False(t, drawn(), "%s, after Begin", name)
			assert.Zero(t, testing.AllocsPerRun(10, draw), "%s allocates", name)
			batch.End()
			assert.True(t, drawn(), "%s, after End", name)
		})
	}
}

func TestAFaceIsWrappedOnceUnlessItMayHaveChanged(t *testing.T) {
	var batch render.Batch
	wrap := func(face font.Face) *text.GoXFace { return batchtext.NewGoXFace(&batch, face) }
	outline, bitmap, own := goFace(t), *basicfont.Face7x13, &flatFace{basicfont.Face7x13}
	first, narrow, unknown := wrap(outline), wrap(&bitmap), wrap(own)
	assert.Same(t, first, wrap(outline))
	assert.Same(t, narrow, wrap(&bitmap))
	assert.NotSame(t, unknown, wrap(own))

	assert.Equal(t, 7.0, text.Advance("a", narrow))
	bitmap.Advance = 9
	assert.Equal(t, 9.0, text.Advance("a", wrap(&bitmap)))

	for range 100 {
		wrap(&basicfont.Face{})
	}
	assert.NotSame(t, first, wrap(outline), "old ones are let go")
}
