package ebiten

import (
	"image"
	probe "moltprobe"
	"moltprobe/canvas"
	"moltprobe/mix"
	"sync/atomic"

	"github.com/hajimehoshi/ebiten/v2/internal/ui"
)

func RunGameWithOptions(game Game, options *RunGameOptions) error {
	probe.Start(game, moltKeys, moltParseKey)
	defer probe.Finish()
	// The probe sets the pace, and several windows run at once.
	ui.Get().SetFPSMode(ui.FPSModeVsyncOffMaximum)
	ui.Get().SetRunnableOnUnfocused(true)
	if options != nil && *options != (RunGameOptions{}) {
		probe.Set("RunGameOptions", options)
	}
	return real_RunGameWithOptions(game, options)
}

func (g *gameForUI) Update() error { return probe.Update(g.real_Update) }

func (g *gameForUI) DrawOffscreen() error {
	var final *canvas.Image
	if _, ok := g.game.(FinalScreenDrawer); ok && !canvas.Display && g.screen != nil {
		final = &g.screen.image.Molt
	}
	return probe.Draw(g.real_DrawOffscreen, &g.offscreen.image.Molt, final, g.offscreen.Bounds().Size(), g.offscreen.ReadPixels)
}

// MoltFingerprint stands for the image in the game's state.
func (i *Image) MoltFingerprint() uint64 {
	if i.image == nil {
		return 0
	}
	r := i.Bounds()
	return mix.Words(i.image.Molt.Content(), uint64(r.Min.X), uint64(r.Min.Y), uint64(r.Max.X), uint64(r.Max.Y))
}

// The game sees the same surroundings with any window or none: the size that
// it asked for, the focus and one ordinary monitor.

var moltWindow atomic.Pointer[image.Point]

func SetWindowSize(width, height int) {
	real_SetWindowSize(width, height)
	moltWindow.Store(&image.Point{width, height})
}

func WindowSize() (int, int) {
	if size := moltWindow.Load(); size != nil {
		return size.X, size.Y
	}
	return 640, 480
}

func (g *gameForUI) Layout(_, _ float64) (float64, float64) {
	width, height := WindowSize()
	return g.real_Layout(float64(width), float64(height))
}

func IsFocused() bool { return true }

func (m *MonitorType) DeviceScaleFactor() float64 { return 1 }

func (m *MonitorType) Size() (int, int) { return 1920, 1080 }

func ScreenSizeInFullscreen() (int, int) { return Monitor().Size() }
