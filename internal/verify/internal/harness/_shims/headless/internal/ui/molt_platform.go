package ui

import (
	"image"
	"time"

	"github.com/hajimehoshi/ebiten/v2/internal/graphicsdriver"
	"github.com/hajimehoshi/ebiten/v2/internal/thread"
)

// A platform with no window, in place of the one for this system.

type userInterfaceImpl struct {
	graphicsDriver graphicsdriver.Graphics
	context        *context

	window      moltWindow
	fullscreen  bool
	cursorMode  CursorMode
	cursorShape CursorShape
	fpsMode     FPSModeType
}

func (u *UserInterface) init() error {
	u.window.size = image.Pt(640, 480)
	return nil
}

// Run keeps the engine on the game's goroutine.
func (u *UserInterface) Run(game Game, options *RunOptions) error {
	u.mainThread = thread.NewNoopThread()
	u.context = moltNewContext(game, options)
	u.graphicsDriver = &moltDriver{}
	u.setGraphicsLibrary(GraphicsLibraryOpenGL)
	u.setRunning(true)
	defer u.setRunning(false)
	for {
		if err := u.context.moltFrame(u.graphicsDriver, u.window.size); err != nil {
			return err
		}
	}
}

// moltSkip stands for the engine's waits between frames.
func moltSkip(time.Duration) {}

func (u *UserInterface) updateInputState() error                   { return nil }
func (u *UserInterface) updateInputStateForFrame(...float64) error { return nil }
func (u *UserInterface) readInputState(*InputState)                {}
func (u *UserInterface) updateIconIfNeeded() error                 { return nil }

func (u *UserInterface) KeyName(Key) string                   { return "" }
func (u *UserInterface) IsFocused() bool                      { return true }
func (u *UserInterface) CursorMode() CursorMode               { return u.cursorMode }
func (u *UserInterface) SetCursorMode(mode CursorMode)        { u.cursorMode = mode }
func (u *UserInterface) CursorShape() CursorShape             { return u.cursorShape }
func (u *UserInterface) SetCursorShape(shape CursorShape)     { u.cursorShape = shape }
func (u *UserInterface) IsFullscreen() bool                   { return u.fullscreen }
func (u *UserInterface) SetFullscreen(fullscreen bool)        { u.fullscreen = fullscreen }
func (u *UserInterface) IsRunnableOnUnfocused() bool          { return true }
func (u *UserInterface) SetRunnableOnUnfocused(bool)          {}
func (u *UserInterface) FPSMode() FPSModeType                 { return u.fpsMode }
func (u *UserInterface) SetFPSMode(mode FPSModeType)          { u.fpsMode = mode }
func (u *UserInterface) ScheduleFrame()                       {}
func (u *UserInterface) Window() Window                       { return &u.window }
func (u *UserInterface) RunOnMainThread(f func())             { f() }
func (u *UserInterface) RestoreIMMContextOnMainThread() error { return nil }

// Package textinput calls these on Linux.

func (u *UserInterface) X11InputContextOnMainThread() uintptr { return 0 }
func (u *UserInterface) ResetX11InputContextOnMainThread()    {}

func (u *UserInterface) SetX11TextInputHandlersOnMainThread(func(string, int, int), func(string), func() bool) {
}

func IsScreenTransparentAvailable() bool { return true }

func dipToNativePixels(x, _ float64) float64 { return x }

type moltWindow struct {
	nullWindow
	size image.Point
}

func (w *moltWindow) Size() (int, int)          { return w.size.X, w.size.Y }
func (w *moltWindow) SetSize(width, height int) { w.size = image.Pt(width, height) }

type Monitor struct{ name string }

var theMonitor = &Monitor{"none"}

func (m *Monitor) Name() string               { return m.name }
func (m *Monitor) DeviceScaleFactor() float64 { return 1 }
func (m *Monitor) Size() (int, int)           { return 1920, 1080 }

func (u *UserInterface) Monitor() *Monitor { return theMonitor }

func (u *UserInterface) AppendMonitors(monitors []*Monitor) []*Monitor {
	return append(monitors, theMonitor)
}
