package verify_test

import (
	"image/color"
	"image/png"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/molt/molt/internal/verify"
)

func needDisplay(t *testing.T) {
	if runtime.GOOS == "linux" && os.Getenv("DISPLAY") == "" {
		t.Skip("it needs a display; make test gives it one")
	}
}

func TestPixelsAreComparedAndSaved(t *testing.T) {
	needDisplay(t)
	t.Parallel()
	// The invisible draws, on the screen and on an image of the state, would count without Pixels.
	const draw, onSprite = "screen.DrawImage(g.sprite, &op)", "; g.sprite.DrawImage(ebiten.NewImage(1, 1), nil)"
	options := plant(t, draw, draw+onSprite+onSprite+`
		op.ColorScale.ScaleAlpha(0)
		screen.DrawImage(g.sprite, &op)
		if g.tick == 20 { screen.Set(3, 70, color.White) }`)
	options.Before = game(t, "shooter", draw, draw+onSprite)
	options.Picture = filepath.Join(t.TempDir(), "last.png")
	report := run(t, verify.Different, options)
	assert.Contains(t, report.String(), "different: frame 20, the pixel at 3, 70 (of 1 that differs), #00000000 before and #ffffffff after")

	file, err := os.Open(report.Picture)
	require.NoError(t, err)
	defer file.Close()
	picture, err := png.Decode(file)
	require.NoError(t, err)
	const panel = 64 + 8
	for i, want := range []color.RGBA{{0, 0, 0, 255}, {255, 255, 255, 255}, {255, 0, 0, 255}} {
		assert.Equal(t, want, color.RGBAModel.Convert(picture.At(3+i*panel, 70)))
	}
}

func TestARecordingKeepsItsSeedAndLength(t *testing.T) {
	needDisplay(t)
	t.Parallel()
	var text strings.Builder
	shooter := game(t, "shooter")
	frames, err := verify.Record(t.Context(), &text, verify.RecordOptions{Target: shooter, Frames: 12, Seed: 5})
	require.NoError(t, err)
	assert.Equal(t, 12, frames)
	events, ok := strings.CutPrefix(text.String(), "molt input 2\n")
	require.True(t, ok)
	report := run(t, verify.Same, verify.Options{Before: shooter, After: shooter, Input: recording(t, events)})
	assert.Equal(t, []any{12, uint64(5)}, []any{report.Frame, report.Seed})
}
