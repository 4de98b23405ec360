package inspector

import (
	"image"
	"image/color"
	"math"
	"slices"
	"testing"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/molt/molt/bridge/inspector/internal/grid"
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
	screen.Fill(color.RGBA{c.updates, c.draws, 0, 255})
}

func (*counter) Layout(int, int) (int, int) { return 16, 8 }

// engine runs a game's frames as Ebitengine does, in a window of 320 by 160.
type engine struct{ screen *ebiten.Image }

func (e *engine) frame(t *testing.T, game *inspected) (window *ebiten.Image) {
	window = ebiten.NewImage(320, 160)
	width, height := game.LayoutF(320, 160)
	e.screen = resized(e.screen, image.Pt(int(math.Ceil(width)), int(math.Ceil(height))))
	require.NoError(t, game.Update())
	if ebiten.IsScreenClearedEveryFrame() {
		e.screen.Clear()
	}
	game.Draw(e.screen)
	var toWindow ebiten.GeoM
	scale := min(320/width, 160/height)
	toWindow.Scale(scale, scale)
	toWindow.Translate((320-width*scale)/2, (160-height*scale)/2)
	game.DrawFinalScreen(window, e.screen, toWindow)
	return window
}

func TestPauseAndStep(t *testing.T) {
	const nothing = ebiten.Key(-1)
	game, e := Attach(&counter{}, ecs.NewWorld()).(*inspected), &engine{}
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
			assert.Equal(t, color.RGBA{frame.want, frame.want, 0, 255}, e.frame(t, game).At(160, 10), "frame %d", i)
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

// mural paints its bottom row once, on a screen that is never cleared.
type mural struct {
	counter
	sizes []image.Point
}

func (m *mural) Draw(screen *ebiten.Image) {
	if m.sizes = append(m.sizes, screen.Bounds().Size()); len(m.sizes) == 1 {
		screen.SubImage(image.Rect(0, 7, 16, 8)).(*ebiten.Image).Fill(color.White)
	}
}

func TestTheGameKeepsItsWholeScreen(t *testing.T) {
	ebiten.SetScreenClearedEveryFrame(false)
	defer ebiten.SetScreenClearedEveryFrame(true)
	own, e, white := &mural{}, &engine{}, color.RGBA{255, 255, 255, 255}
	game := Attach(own, ecs.NewWorld()).(*inspected)
	afterF1 := func() *ebiten.Image {
		game.justPressed = func(key ebiten.Key) bool { return key == ebiten.KeyF1 }
		e.frame(t, game)
		game.justPressed = func(ebiten.Key) bool { return false }
		return e.frame(t, game)
	}
	frametest.Frame(func() {
		e.frame(t, game)
		open, top := afterF1(), place(image.Pt(320, 160), 1).top
		assert.Greater(t, top, 80)
		assert.Equal(t, white, open.At(160, top-3))
		assert.NotEqual(t, white, open.At(160, top+3))
		assert.Equal(t, white, afterF1().At(160, 157))
	})
	assert.Equal(t, []image.Point{{16, 8}}, slices.Compact(own.sizes))
}

func TestAReplacedWorldIsFollowed(t *testing.T) {
	var world *ecs.World
	game := Attach(&counter{}, func() *ecs.World { return world }).(*inspected)
	game.toggle()
	assert.Contains(t, look(game.panel, grid.Input{}), "Entities 0")
	world = ecs.NewWorld()
	world.Spawn(Score{})
	frametest.Frame(func() { require.NoError(t, game.Update()) })
	assert.Contains(t, look(game.panel, grid.Input{}), "Entities 1")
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
