package main

import (
	"testing"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/molt/molt/bridge/render"
	"github.com/molt/molt/gameobject"
	"github.com/molt/molt/gameobject/scene"
)

// press holds a key for one frame, plays some more, and returns the game's hash.
func (g *game) press(t *testing.T, key ebiten.Key, frames int) uint64 {
	for frame := range frames {
		g.pressed = func(asked ebiten.Key) bool { return frame == 0 && asked == key }
		require.NoError(t, g.Update())
	}
	return g.Hash()
}

func TestTheFourKeys(t *testing.T) {
	g, err := newGame()
	require.NoError(t, err)
	first := g.press(t, ebiten.KeySpace, 200)
	second := g.press(t, ebiten.KeyS, 100)
	require.Positive(t, gameobject.Service[*Score](g.Tree()).Drained)
	assert.Equal(t, second, g.press(t, ebiten.KeyL, 100))
	assert.Equal(t, second, g.press(t, ebiten.KeyP, 100))
	assert.Equal(t, first, g.press(t, ebiten.KeyR, 200))
}

func TestASpritesLookIsReadAndWritten(t *testing.T) {
	g, err := newGame()
	require.NoError(t, err)
	ramp := g.Tree().Find("Left ramp")
	sprite := gameobject.Get[*render.Sprite](ramp)
	assert.InDelta(t, float64(0x5d)/0xff, sprite.Color.R(), 1e-6)
	sprite.Color, sprite.Filter = ebiten.ColorScale{}, ebiten.FilterLinear
	data, err := g.Types.Marshal(scene.YAML, ramp.Subtree())
	require.NoError(t, err)
	assert.Regexp(t, `image: dot(.|\n)*color: 1 1 1 1\s+blend: normal\s+filter: linear`, string(data))
}
