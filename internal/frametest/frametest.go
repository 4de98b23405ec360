// Package frametest runs tests inside the frames of a real Ebitengine game,
// where images can be drawn and read back. It needs a display.
package frametest

import (
	"log"
	"os"
	"testing"

	"github.com/hajimehoshi/ebiten/v2"
)

var (
	started  = make(chan struct{})
	finished = make(chan struct{})
	exitCode = make(chan int)
)

// Main is the body of a TestMain. It runs the tests beside a game that
// advances only when they call [Frame].
func Main(m *testing.M) {
	go func() { exitCode <- m.Run() }()
	ebiten.SetVsyncEnabled(false)
	ebiten.SetTPS(ebiten.SyncWithFPS)
	ebiten.SetWindowSize(side, side)
	log.Fatal(ebiten.RunGame(game{}))
}

// Frame calls body on the caller's goroutine, during a frame of its own.
func Frame(body func()) {
	started <- struct{}{}
	defer func() { finished <- struct{}{} }()
	body()
}

// Pixels returns the RGBA bytes of img. Call it inside a [Frame].
func Pixels(img *ebiten.Image) []byte {
	size := img.Bounds().Size()
	pixels := make([]byte, 4*size.X*size.Y)
	img.ReadPixels(pixels)
	return pixels
}

const side = 16

type game struct{}

func (game) Update() error {
	select {
	case <-started:
		<-finished
	case code := <-exitCode:
		os.Exit(code)
	}
	return nil
}

func (game) Draw(*ebiten.Image) {}

func (game) Layout(int, int) (int, int) { return side, side }
