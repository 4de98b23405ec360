package inspector

import (
	"image"
	"image/color"
	"testing"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/molt/molt/ecs"
	"github.com/molt/molt/internal/frametest"
)

// counter moves in Draw as well as in Update, as some games do.
type counter struct{ updates, draws uint8 }

func (c *counter) Update() error {
	c.updates++
	return nil
}

func (c *counter) Draw(screen *ebiten.Image) {
	c.draws++
	screen.Set(0, 0, color.RGBA{c.updates, c.draws, 0, 255})
}

func (*counter) Layout(int, int) (int, int) { return 16, 8 }

func TestPauseAndStep(t *testing.T) {
	const nothing = ebiten.Key(-1)
	game, screen := Attach(&counter{}, ecs.NewWorld()).(*inspected), ebiten.NewImage(16, 8)
	for i, frame := range []struct {
		key  ebiten.Key
		want uint8
	}{
		{nothing, 1}, {ebiten.KeyF2, 2}, {ebiten.KeyF1, 3}, // F2 does nothing until it is open
		{ebiten.KeyF2, 4}, {nothing, 4}, {ebiten.KeyF3, 5}, {nothing, 5}, {ebiten.KeyF2, 6}, {nothing, 7},
		{ebiten.KeyF3, 8}, {nothing, 8}, {ebiten.KeyF1, 9}, {nothing, 10},
	} {
		game.justPressed = func(key ebiten.Key) bool { return key == frame.key }
		frametest.Frame(func() {
			require.NoError(t, game.Update())
			screen.Clear()
			game.Draw(screen)
			assert.Equal(t, color.RGBA{frame.want, frame.want, 0, 255}, screen.At(0, 0), "frame %d", i)
		})
	}
}

func TestClosedItOnlyPassesThrough(t *testing.T) {
	world := ecs.NewWorld()
	game := Attach(&counter{}, world).(*inspected)
	frametest.Frame(func() {
		assert.Zero(t, testing.AllocsPerRun(100, func() { _ = game.Update() }))
	})
	width, height := game.LayoutF(640, 480)
	assert.Equal(t, []float64{16, 8}, []float64{width, height})
	assert.Nil(t, game.painter)
	assert.Empty(t, world.Resources())
}

func TestDrawsOnlyTheBottomOfTheWindow(t *testing.T) {
	world, update := portedGame(3)
	update()
	game := Attach(&counter{}, world).(*inspected)
	frametest.Frame(func() {
		window, screen := ebiten.NewImage(640, 480), ebiten.NewImage(16, 12)
		screen.Fill(color.White)
		var geoM ebiten.GeoM
		geoM.Scale(40, 40)
		game.toggle()
		game.DrawFinalScreen(window, screen, geoM)
		assert.Equal(t, color.RGBA{255, 255, 255, 255}, window.At(320, 100))
		assert.Less(t, window.At(500, 470).(color.RGBA).R, uint8(64))
	})
}

func TestFractionalScalingStaysSharp(t *testing.T) {
	frametest.Frame(func() {
		window, screen := ebiten.NewImage(45, 45), resized(nil, image.Pt(2, 2))
		screen.Fill(color.Black)
		screen.Set(1, 1, color.White)
		var geoM ebiten.GeoM
		geoM.Scale(22.5, 22.5)
		scaleToWindow(window, screen, geoM)
		red := func(x int) uint8 { return window.At(x, 30).(color.RGBA).R }
		assert.InDeltaSlice(t, []uint8{0, 128, 255}, []uint8{red(21), red(22), red(23)}, 2)
	})
}

func TestAttachRefusesNil(t *testing.T) {
	assert.Panics(t, func() { Attach(&counter{}, (*ecs.World)(nil)) })
}
